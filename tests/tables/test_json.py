import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.errors import TableError
from cellsift.tables import json_reading
from cellsift.tables.reading import read_table
from cellsift.tables.writing import write_copy

LINES = (
    '{"id": "007", "price": 1.50, "tags": [1.0, {"a": null}], "ok": true}\r\n'
    "\r\n"
    '{"price":12345678901234567890,"id":"\\u00e9","ok":null}\r\n'
    '{"id": "9", "price": "n/a", "late": 1E-12}'
)


def test_values_keep_their_text(saved):
    table = read_table(saved("\ufeff" + LINES, "t.jsonl"))
    assert table.cells.to_dict(as_series=False) == {
        "id": ["007", "é", "9"],
        "price": ["1.50", "12345678901234567890", "n/a"],
        "tags": ['[1.0, {"a": null}]', "", ""],
        "ok": ["true", "", ""],
        "late": ["", "", "1E-12"],
    }
    assert table.source_rows.tolist() == [1, 3, 4]


@pytest.mark.parametrize("name", ["t.jsonl", "t.json", "no extension"])
def test_an_array_of_objects(saved, name):
    table = read_table(saved('[\n {"a": 1},\n {\n"a": NaN}\n]\n', name))
    assert table.cells["a"].to_list() == ["1", "NaN"]


@pytest.mark.parametrize("text", ['{"count": 1, "rows": [{"a": 1}]}', '{"a": {"0": 1, "1": 2}}'])
def test_a_table_inside_one_object_is_not_taken_for_a_row(saved, text):
    with pytest.raises(TableError, match="nested in it"):
        read_table(saved(text, "t.json"))
    assert read_table(saved(text, "t.jsonl")).cells.height == 1


def test_a_repeated_key_is_an_odd_row(saved):
    [odd] = read_table(saved('{"a": 1}\n{"a": 2, "a": 3}\n', "t.jsonl")).odd_rows
    assert (odd.row, odd.text) == (1, '{"a": 2, "a": 3}')


def test_half_a_surrogate_pair_is_shown_as_its_escape(saved):
    cells = read_table(saved('{"\\ud83d": "\\ud83d"}', "t.jsonl")).cells
    assert cells.to_dicts() == [{"\\ud83d": "\\ud83d"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}\n{"a": \n{"a": 3}\n', "line 2"),
        ('{"a": 1}\n[1, 2]\n', "line 2.*not an object"),
        ('[{"a": 1},\n', "one array"),
        ('{"a": ' + "[" * 100_000, "too deeply"),
        ("\n", "is empty"),
        ("{}\n", "no columns"),
    ],
    ids=range(6),
)
def test_bad_json_names_the_cause(saved, text, message):
    with pytest.raises(TableError, match=message):
        read_table(saved(text, "t.jsonl"))


def test_a_copy_changes_only_those_values(saved, tmp_path, changes):
    wanted = changes((0, "ok", ""), (1, "id", "8"), (2, "price", "2.50"), (2, "ok", "false"))
    write_copy(read_table(saved(LINES, "t.jsonl")), wanted, tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_bytes().decode() == (
        LINES.replace("true", "null")
        .replace("\\u00e9", "8")
        .replace('"n/a"', "2.50")
        .replace("1E-12", '1E-12, "ok": false')
    )


AWKWARD = st.text(', "\\:{}é😀\nul', max_size=4) | st.just("null")
SCALARS = AWKWARD | st.none() | st.booleans() | st.integers() | st.floats()


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(
    records=st.lists(
        st.dictionaries(st.sampled_from(["a", "b", "é", "a: b", "^a$"]), SCALARS, min_size=1),
        min_size=1,
        max_size=6,
    ),
    spacing=st.sampled_from([(", ", ": "), (",", ":"), (",", ": ")]),
    escaped=st.booleans(),
    line_end=st.sampled_from(["\n", "\r\n", "\n\n"]),
    block=st.sampled_from([30, 1000]),
)
def test_flat_lines_are_read_quickly_and_as_the_decoder_reads_them(
    records, spacing, escaped, line_end, block
):
    lines = (json.dumps(each, separators=spacing, ensure_ascii=escaped) for each in records)
    data = "".join(line + line_end for line in lines).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_reading, "_BLOCK_CHARACTERS", block)
        patch.setattr(json_reading, "_members", None)
        quick = read_table(io.BytesIO(data))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_reading, "flat_members", lambda lines: None)
        decoded = read_table(io.BytesIO(data))
    assert quick.cells.equals(decoded.cells)
    assert quick.source_rows.tolist() == decoded.source_rows.tolist()
    assert quick.origin.starts.tolist() == decoded.origin.starts.tolist()
    assert quick.origin.unquoted == decoded.origin.unquoted


def test_keys_that_grow_with_the_rows_are_refused(saved):
    lines = [f'{{"id": {row}, "k{row}": 1}}\n' for row in range(1500)]
    assert read_table(saved("".join(lines[:100]), "t.jsonl")).cells.shape == (100, 101)
    with pytest.raises(TableError, match=r"1,501 different keys in 1,500 rows.*2,000,000 cells"):
        read_table(saved("".join(lines), "t.jsonl"))
