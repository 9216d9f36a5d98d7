import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.storage.row_keys import find_rows, key_of

NAMES = ["row", "^a.*$", "*"]
ROWS = st.lists(st.tuples(*[st.sampled_from(["", "a", "a,b"])] * 3), min_size=1, max_size=12)


def frame(rows, order=(0, 1, 2)):
    return pl.DataFrame({NAMES[at]: [row[at] for row in rows] for at in order})


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(rows=ROWS, added=ROWS, data=st.data())
def test_each_key_finds_a_row_of_its_own_after_sorting_and_growth(rows, added, data):
    keys = [key_of(frame(rows), row) for row in range(len(rows))]
    assert find_rows(frame(rows), keys) == {key: row for row, key in enumerate(keys)}

    moved = data.draw(st.permutations(rows + added))
    found = find_rows(frame(moved, data.draw(st.permutations([0, 1, 2]))), keys)
    assert [moved[found[key]] for key in keys] == rows
    assert len(set(found.values())) == len(rows)


def test_values_from_different_rows_do_not_make_a_match():
    before = frame([("a", "b", "c"), ("x", "y", "z")])
    after = frame([("a", "y", "c"), ("x", "b", "z")])
    assert find_rows(after, [key_of(before, 0), key_of(before, 1)]) == {}


def test_the_key_of_a_deleted_duplicate_does_not_pass_to_its_twin():
    twins = frame([("a", "b", "c")] * 2)
    first, second = key_of(twins, 0), key_of(twins, 1)
    assert find_rows(twins.head(1), [first, second]) == {first: 0}
