import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.errors import OutputError, SavedFileError, UsageError
from cellsift.labels import RowLabel
from cellsift.storage.label_entries import Choice, ChoiceEntry, RowEntry, RowKey
from cellsift.storage.labels_file import LabelsFile, default_labels_path

HEADER = b'{"cellsift": "labels", "format": 2}\n'
SOUND = b'{"action": "ignore", "name": "a", "active": true}\n'
LABEL = (
    b'{"action": "label", "source_row": 2, "wrong": ["a"], "corrections": {}, "right": [], '
    b'"cells": {"a": "1"}, "copy": 0}\n'
)


def ignoring(name):
    return ChoiceEntry(Choice(name))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.csv.labels.jsonl"


def test_default_path_stays_beside_the_table():
    assert default_labels_path("d/t.csv", None) == Path("d/t.csv.labels.jsonl")
    assert default_labels_path("d/t.xlsx", "Q1") == Path("d/t.xlsx.Q1.labels.jsonl")
    assert default_labels_path("d/t.xlsx", "a/b|c") == Path("d/t.xlsx.a%2Fb%7Cc.labels.jsonl")


def test_reading_creates_nothing(path):
    assert LabelsFile(path).read().entries == ()
    assert not list(path.parent.iterdir())


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(cells=st.dictionaries(st.text(), st.text(), min_size=1), new=st.text())
def test_any_text_comes_back(tmp_path_factory, cells, new):
    path = tmp_path_factory.mktemp("labels") / "l.jsonl"
    first, *rest = cells
    label = RowLabel(frozenset([first]), frozenset(rest), {first: f"{new}\u2028\x85\r"})
    entries = (
        RowEntry(RowKey(frozenset(cells.items())), 2, label),
        ChoiceEntry(Choice(first, new)),
    )
    for entry in entries:
        LabelsFile(path).append(entry)
    assert LabelsFile(path).read().entries == entries


def test_an_entry_is_synced_before_append_returns(path, monkeypatch):
    labels, synced, fsync = LabelsFile(path), [], os.fsync
    labels.append(ignoring("a"))
    monkeypatch.setattr(os, "fsync", lambda file: (fsync(file), synced.append(path.read_bytes())))
    labels.append(ignoring("b"))
    assert synced == [path.read_bytes()]


@pytest.mark.parametrize("padding", [b"", b"\0\0\0"])
def test_a_line_cut_at_any_byte_is_dropped_and_work_goes_on(path, padding):
    line = '{"action": "ignore", "name": "é", "active": true}'.encode()
    for length in range(1, len(line)):
        path.write_bytes(HEADER + SOUND + line[:length] + padding)
        labels = LabelsFile(path)
        assert (labels.read().entries, labels.read().torn) == ((ignoring("a"),), True)
        labels.append(ignoring("b"))
        assert path.read_bytes() == HEADER + SOUND + SOUND.replace(b'"a"', b'"b"')


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + HEADER + SOUND,
        (HEADER + SOUND).replace(b"\n", b"\r\n"),
        HEADER + SOUND.rstrip(),
        HEADER + b"\n" + SOUND + b"\n  ",
        HEADER + HEADER + SOUND,
    ],
)
def test_a_file_saved_by_an_editor_or_joined_is_read_and_extended(path, content):
    path.write_bytes(content)
    LabelsFile(path).append(ignoring("b"))
    assert LabelsFile(path).read().entries == (ignoring("a"), ignoring("b"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id,name\n1,Ada\n", "not a cellsift labels file"),
        (b'{"id": 1}\n', "not a cellsift labels file"),
        (b'{"cellsift": "model", "format": 1}\n', "not a cellsift labels file"),
        (b'{"action": "ign', "not a cellsift labels file"),
        (b"PK\x03\x04\xff\xfe", "not a cellsift labels file"),
        (b'{"cellsift": "labels", "format": 99}\n{"new": 1}\n', "newer cellsift"),
        (HEADER + SOUND[:20] + b"\n" + SOUND, "damaged at line 2"),
        (HEADER + SOUND + b"stray words", "damaged at line 3"),
        (HEADER + SOUND.replace(b'"a"', b'"\\ud800"'), "damaged at line 2"),
        (HEADER + SOUND.replace(b"ignore", b"dance"), "'dance' is unknown"),
        (HEADER + LABEL.replace(b'"1"', b"1"), "other than text"),
        (HEADER + LABEL.replace(b'["a"]', b'["b"]'), "not among its cells"),
        (HEADER + LABEL.replace(b"[]", b'["a"]'), "both right and wrong"),
        (HEADER + LABEL.replace(b": 0", b": -1"), "names no row"),
    ],
)
def test_a_bad_file_is_named_and_left_untouched(path, content, message):
    path.write_bytes(content)
    with pytest.raises(SavedFileError, match=message):
        LabelsFile(path).read()
    with pytest.raises(SavedFileError, match=message):
        LabelsFile(path).append(ignoring("b"))
    assert path.read_bytes() == content


def test_a_reader_sees_a_file_that_grew_or_was_replaced(path):
    labels = LabelsFile(path)
    labels.append(ignoring("a"))
    labels.read()
    LabelsFile(path).append(ignoring("b"))
    assert labels.read().entries == (ignoring("a"), ignoring("b"))
    path.write_bytes(HEADER + SOUND.replace(b'"a"', b'"c"'))
    assert labels.read().entries == (ignoring("c"),)


def test_what_cannot_be_saved_is_explained(path):
    with pytest.raises(UsageError, match="not valid Unicode"):
        LabelsFile(path).append(ignoring("\udce9"))
    path.write_bytes(HEADER)
    with pytest.raises(OutputError, match="Cannot save"):
        LabelsFile(path / "below-a-file").append(ignoring("a"))


def test_a_failed_save_leaves_no_part_of_its_line(path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path.write_bytes(HEADER + SOUND)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OutputError, match="No space left"):
        LabelsFile(path).append(ignoring("b"))
    assert path.read_bytes() == HEADER + SOUND


def test_two_processes_lose_nothing(path):
    script = (
        "import sys\n"
        "from cellsift.storage.label_entries import Choice, ChoiceEntry\n"
        "from cellsift.storage.labels_file import LabelsFile\n"
        "labels = LabelsFile(sys.argv[1])\n"
        "print(flush=True); input()\n"
        "for n in range(60): labels.append(ChoiceEntry(Choice(f'{sys.argv[2]}{n}')))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, path, who], **pipes) for who in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        os.write(writer.stdin.fileno(), b"\n")
    for writer in writers:
        writer.communicate()
    names = [entry.choice.name for entry in LabelsFile(path).read().entries]
    assert sorted(names) == sorted(f"{who}{n}" for who in "ab" for n in range(60))
