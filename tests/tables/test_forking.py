import multiprocessing
import subprocess
import sys

import pytest

SCRIPT = """
import multiprocessing, sys
import cellsift
from cellsift.tables.reading import read_table

def rows(path):
    return read_table(path).cells.height

def in_a_fork():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(rows, [sys.argv[1]]).get(60)

print(in_a_fork(), rows(sys.argv[1]))
try:
    in_a_fork()
except cellsift.CellsiftError as error:
    print(error)
"""


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_fork_works_before_the_first_scan_and_says_why_not_after(files):
    command = [sys.executable, "-c", SCRIPT, files / "comma.csv"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert lines[0] == "6 6"
    assert 'get_context("spawn")' in lines[1]
