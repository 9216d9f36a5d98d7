import numpy as np
import pytest

from cellsift.checks import increments
from tests.checks.flagging import rng, rules, suggestions


def statement():
    amounts = rng().normal(0, 80, 100).round(2)
    return {"amount": amounts, "balance": (5000 + np.cumsum(amounts)).round(2)}


@pytest.mark.parametrize("name", ["amount", "balance"])
@pytest.mark.parametrize("way", [1, -1])
def test_the_wrong_one_of_a_change_and_its_total_is_found(name, way):
    table = {header: cells[::way] for header, cells in statement().items()}
    right = table[name][40]
    table[name][40] = round(right + 27, 2)
    found = suggestions(increments, table)
    assert {cell: float(text) for cell, text in found.items()} == {(40, name): right}


def test_unrelated_columns_have_no_such_rule():
    assert not rules(increments, statement() | {"amount": rng(1).normal(0, 80, 100).round(2)})
