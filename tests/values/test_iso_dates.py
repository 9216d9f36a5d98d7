import numpy as np
import polars as pl
import pytest

from cellsift.values.dates import YEAR_FIRST, DateStyle
from cellsift.values.iso_dates import read_iso_days
from cellsift.values.texts import Texts


@pytest.mark.parametrize("time", ["", " 07:05", "T23:59:58", "T01:02:03.250Z"])
def test_the_short_cut_reads_what_the_grammar_reads(time):
    texts = pl.Series(
        [day + time for day in ("2024-02-29", "1931-12-01", "2023-02-29", "0202-01-01")]
    )
    by_grammar = DateStyle(YEAR_FIRST).read(Texts(texts))[0]
    np.testing.assert_allclose(read_iso_days(texts, texts[0]), by_grammar, atol=1e-7, rtol=0)


def test_another_layout_has_no_short_cut():
    assert read_iso_days(pl.Series(["2024/02/29"]), "2024/02/29") is None
