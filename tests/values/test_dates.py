from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.values.date_format import DateFormat
from cellsift.values.dates import ORDERS, DateStyle, learn_date_style, read_moments
from cellsift.values.months import MONTH_NAMES, month_number
from cellsift.values.shapes import pattern_of, shape_of
from cellsift.values.texts import Texts

seeded = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def style_of(values):
    return learn_date_style(Texts(pl.Series(values)), np.ones(len(values)))


@pytest.mark.parametrize(
    "text",
    [
        *("2021-03-25", "3/25/21", "25.03.2021", "20210325", "2021年3月25日", "25MAR2021"),
        *("March 25th, 2021", "Thu, 25 Mar 2021", "25. März 2021", "25 mars 2021", "25-mrt-21"),
        *("25 de marzo de 2021", "25 marca 2021", "25 марта 2021", "2021-Mar-25"),
    ],
)
def test_a_date_is_read_however_it_is_written(text):
    assert [each.day for each in read_moments(text).values()] == [date(2021, 3, 25)]


def test_a_date_may_have_two_meanings_or_none():
    assert {each.day.month for each in read_moments("03/04/2021").values()} == {3, 4}
    for text in ("2021-02-30", "2021-03", "1.2.3", "5 Market 2020", "0001-01-01"):
        assert not read_moments(text)


def test_every_month_has_its_number():
    for names in MONTH_NAMES.values():
        assert [month_number(name) for name in names] == list(range(1, 13))
        assert all(month_number(name[:3]) in (at, None) for at, name in enumerate(names, 1))


@pytest.mark.parametrize(
    ("years", "short", "year"),
    [
        (range(1935, 2005), "42", 1942),
        (range(2020, 2060), "55", 2055),
        ([f"{year % 100:02}" for year in range(1935, 2005)], "42", 1942),
        (range(24, 33), "32", 2032),
    ],
)
def test_a_short_year_falls_among_the_columns_own(years, short, year):
    style = style_of([f"3/25/{each}" for each in years])
    assert style.read_one(f"3/25/{short}").day.year == year


@seeded
@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2099, 1, 1)),
    st.integers(-48, 56),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f%z", "%m/%d/%Y %I:%M:%S %p %z", "%d/%b/%Y:%H:%M:%S %z"]),
)
def test_a_moment_is_read_as_the_standard_library_reads_it(moment, quarters, layout):
    text = moment.replace(tzinfo=timezone(timedelta(minutes=15 * quarters))).strftime(layout)
    days = (datetime.strptime(text, layout) - datetime(1970, 1, 1, tzinfo=UTC)) / timedelta(1)
    style = style_of([datetime(2020, 3, 25, tzinfo=UTC).strftime(layout)])
    assert style.read_one(text).days == pytest.approx(days, abs=1e-7)
    assert style.read(Texts(pl.Series([text])))[0][0] == pytest.approx(days, abs=1e-7)


PART = st.sampled_from(["1", "02", "12", "13", "30", "99", "2020", "0001", "Feb", "août", "x", ""])
MARK = st.sampled_from(["-", "/", ".", " ", ", ", ""])
TAIL = st.sampled_from(["", ".", " 9:30", "T23:59:59.5Z", " 12:05 am", " 10:30+05:30", " (2) 5"])
STYLES = [DateStyle(order) for order in ORDERS]
STYLES += [DateStyle((2, 0, 1), named_month=True), DateStyle((0, 1, 2), compact=True)]


@seeded
@given(st.lists(st.tuples(PART, MARK, PART, PART, TAIL), min_size=20, max_size=60))
def test_a_column_is_read_as_its_texts_are(pieces):
    texts = [mark.join((a, b, c)) + tail for a, mark, b, c, tail in pieces]
    for style in STYLES:
        moments = [style.read_one(text) for text in texts]
        np.testing.assert_allclose(
            style.read(Texts(pl.Series(texts)))[0],
            [each.days if each else np.nan for each in moments],
        )


@pytest.mark.parametrize(
    ("examples", "written"),
    [
        (["2020-01-25", "2020-11-03"], "2021-07-04"),
        (["1/25/20 0:00", "11/3/20 0:00"], "7/4/21 0:00"),
        (["25 janvier 2020", "3 février 2020"], "4 juillet 2021"),
        (["25-JAN-20", "03-FEB-20"], "04-JUL-21"),
        (["20200125", "20201103"], "20210704"),
    ],
)
def test_a_date_is_written_as_its_column_writes_them(examples, written):
    assert DateFormat.of(examples, style_of(examples)).write(date(2021, 7, 4)) == written


def test_no_date_is_written_into_another_century():
    examples = ["1/25/20", "11/3/20"]
    assert DateFormat.of(examples, style_of(examples)).write(date(1899, 12, 30)) is None


def test_one_texts_pattern_and_shape_group_as_the_columns_hashes_do():
    values = ["Route 66", "Élysée 12", "Route 6", "Plaza 10", "A-1", "B-2", "a-1"]
    hashes = Texts(pl.Series(values)).shapes
    for name, of in (("pattern", pattern_of), ("shape", shape_of)):
        pairs = set(zip(hashes[name].tolist(), map(of, values), strict=True))
        assert len(pairs) == len(set(hashes[name].tolist())) == len(set(map(of, values)))
