from decimal import Decimal

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.values.number_style import NumberStyle
from cellsift.values.numbers import read_amount, read_numbers

seeded = settings(max_examples=150, deadline=None, derandomize=True, database=None)


@pytest.mark.parametrize(
    ("text", "number", "unit", "limit"),
    [
        ("1,200.50", "1200.50", "", ""),
        ("12,34,567", "1234567", "", ""),
        ("1'200", "1200", "", ""),
        ("($559.92)", "-559.92", "$", ""),
        ("$(559.92)", "-559.92", "$", ""),
        ("-$5", "-5", "$", ""),
        ("$-5", "-5", "$", ""),
        ("−4.0", "-4", "", ""),
        ("75.00-", "-75", "", ""),
        ("+3", "3", "", ""),
        ("2.5 mg", "2.5", "mg", ""),
        ("12.0 oz.", "12", "oz.", ""),
        ("5 (est)", "5", "(est)", ""),
        ("€12.50", "12.5", "€", ""),
        ("Rs.500", "500", "Rs.", ""),
        ("$.50", "0.5", "$", ""),
        ("SO-1001", "1001", "SO-", ""),
        ("<5", "5", "", "<"),
        ("≥ 0.5 mg", "0.5", "mg", ">="),
        ("65+", "65", "", ">="),
        ("1 1/2 in", "1.5", "in", ""),
        ("-¾", "-0.75", "", ""),
        ("1.5E+3", "1500", "", ""),
        ("12345678901234567890123456789012.5", "12345678901234567890123456789012.5", "", ""),
    ],
)
def test_an_amount_is_read_exactly(text, number, unit, limit):
    amount = read_amount(text)
    assert (amount.number, amount.unit, amount.limit) == (Decimal(number), unit, limit)
    assert read_numbers(pl.Series([text]), False)[0] == float(number)


@pytest.mark.parametrize(
    "text", ["", "-", "nan", "inf", "1,5", "1,2,3", "(5", "5)", "3/10", "10-20", "1.2.3", "1e999"]
)
def test_other_texts_are_no_amounts(text):
    assert read_amount(text) is None
    assert np.isnan(read_numbers(pl.Series([text]), False)[0])


def test_a_decimal_comma():
    texts = ["1.234,5 €", "1 234,5", "1.234", "12,-", "1.5"]
    np.testing.assert_equal(
        read_numbers(pl.Series(texts), True), [1234.5, 1234.5, 1234, 12, np.nan]
    )


PIECES = [*"0179.,-−+()$€%<~e /'½\u00a0\n", "000", "25", "1/2", "kg", "Rs", "SO-", "inf"]


@seeded
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=60))
def test_a_series_is_read_as_its_texts_are(texts):
    for comma in (False, True):
        amounts = [read_amount(text, comma) for text in texts]
        np.testing.assert_allclose(
            read_numbers(pl.Series(texts, dtype=pl.String), comma),
            [float(each.number) if each else np.nan for each in amounts],
        )


@seeded
@given(
    st.decimals(-(10**12), 10**12, places=3),
    st.sampled_from(["-1234.50", "($1,234.50)", "1.234,50 €-", "−1234,5 kg", "-CHF 1'234.5"]),
)
def test_a_number_written_in_a_style_reads_back(number, example):
    style = NumberStyle.of(pl.Series([example]))
    assert style.write(-1234.5) == example
    assert read_amount(style.write(number), style.mark == ",").number == number
