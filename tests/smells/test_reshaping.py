import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.errors import UsageError
from cellsift.smells.reshaping import join_split, split_multiple
from cellsift.smells.semantic.separators import SEPARATORS
from cellsift.smells.semantic.wholes import DATE


def test_date_parts_are_joined_in_their_own_order_and_place():
    cells = pl.DataFrame(
        {
            "id": ["1", "2", "3", "4"],
            "birth_day": ["5", "28", "17", ""],
            "city": ["Oslo", "Rome", "Lima", "Bern"],
            "birth_month": ["3", "11", "", ""],
            "birth_year": ["1980", "1975", "1991", ""],
        }
    )
    joined = join_split(cells, ["birth_day", "birth_month", "birth_year"])
    assert joined.columns == ["id", "birth_date", "city"]
    assert joined["birth_date"].to_list() == ["1980-03-05", "1975-11-28", "1991--17", ""]


@pytest.mark.parametrize(
    ("parts", "whole"),
    [
        ({"month": "January", "year": "2017"}, "2017-01"),
        ({"month": "März", "year": "2017.0"}, "2017-03"),
        ({"year": "2020", "week": "7"}, "2020-W07"),
        ({"year": "2020", "quarter": "1", "month": "2"}, "2020-02 Q1"),
        ({"year": "2020", "month": "2", "day": "3", "hour": "9"}, "2020-02-03 09:00"),
        ({"hour": "9", "minute": "5"}, "09:05"),
    ],
)
def test_dates_are_written_so_that_they_sort(parts, whole):
    assert DATE.join(parts) == whole


def test_a_joined_column_never_overwrites_another():
    cells = pl.DataFrame(
        {"name": ["a", "b"], "last_name": ["Smith", "Jones"], "first_name": ["Mary", ""]}
    )
    assert join_split(cells, ["last_name", "first_name"]).to_dict(as_series=False) == {
        "name": ["a", "b"],
        "name_2": ["Mary Smith", "Jones"],
    }


def test_coordinates_with_decimal_commas_stay_apart():
    cells = pl.DataFrame({"latitude": ["48,137", "52,520"], "longitude": ["11,575", "13,405"]})
    assert join_split(cells, cells.columns).rows() == [("48,137; 11,575",), ("52,520; 13,405",)]


def test_columns_of_no_known_whole_are_joined_as_given():
    cells = pl.DataFrame({"^status.*$": ["open", "closed"], "color": ["red", "blue"]})
    assert join_split(cells, ["color", "^status.*$"]).rows() == [("red open",), ("blue closed",)]


@pytest.mark.parametrize(
    ("values", "pieces"),
    [
        (["a; b; c", "", "d", "a; b; c"], ["a,b,c", ",,", "d,,", "a,b,c"]),
        (["Heat (1995)", "Up (2009)"], ["Heat,1995", "Up,2009"]),
        (["['salt', 'oil']", "['rice']"], ["salt,oil", "rice,"]),
        (["Ann ($1,200)", "Bo (May 3, 2021)"], ["Ann,$1,200", "Bo,May 3, 2021"]),
        (["[a] x; y [b]", "z; w"], ["[a] x,y [b]", "z,w"]),
        (["101,102", "7,8"], ["101,102", "7,8"]),
        (["A/B", "C/D | E"], ["A/B,", "C/D,E"]),
        (["Ann||Oslo", "Bo|41|Rome"], ["Ann,,Oslo", "Bo,41,Rome"]),
        (["a", "b", *map(str, range(99)), "c|d"], None),
    ],
)
def test_splitting_keeps_every_piece_in_its_row(values, pieces):
    cells = pl.DataFrame({"v": values, "n": map(str, range(len(values)))})
    split = split_multiple(cells, "v")
    assert split.columns[:2] == ["v_1", "v_2"]
    assert split.to_series(-1).equals(cells["n"])
    rows = [",".join(row) for row in split.drop("n").rows()]
    assert rows == (pieces or [f"{value}," for value in values[:-1]] + ["c,d"])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("aZ1 ,;|/-:()[]{}'\"<>@\n\0", max_size=16))
def test_no_separator_loses_a_letter_or_a_digit(value):
    for separator in SEPARATORS:
        kept = filter(str.isalnum, "".join(separator.split(value)))
        assert list(kept) == list(filter(str.isalnum, value))


def test_what_cannot_be_reshaped_gets_a_message():
    cells = pl.DataFrame({"a": ["x", "y"], "long": ["x," * 500, "y,z"]})
    with pytest.raises(UsageError, match="no column 'b'"):
        join_split(cells, ["a", "b"])
    with pytest.raises(UsageError, match="two different columns"):
        join_split(cells, ["a", "a"])
    with pytest.raises(UsageError, match="no separator"):
        split_multiple(cells, "a")
    with pytest.raises(UsageError, match="501 pieces"):
        split_multiple(cells, "long")
