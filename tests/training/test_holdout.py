import polars as pl
import pytest

from training.holdout import families, split


def write(folder, name, headers):
    pl.DataFrame({header: ["x"] for header in headers}).write_parquet(folder / f"{name}.parquet")


def test_families_join_by_name_and_by_headers(tmp_path):
    write(tmp_path, "rivers_2008", "ab")
    write(tmp_path, "rivers_2010", "cde")
    write(tmp_path, "estuaries", "CDEF")
    write(tmp_path, "schools", "ghi")
    found = families(sorted(tmp_path.iterdir()))
    names = sorted(sorted(path.stem for path in family) for family in found)
    assert names == [["estuaries", "rivers_2008", "rivers_2010"], ["schools"]]


def test_twins_stay_together_and_new_tables_move_no_others(tmp_path):
    for number in range(40):
        for year in (2019, 2020):
            write(tmp_path, f"t{number}_{year}", [f"c{number}_{year}"])
    training, held_out = split(tmp_path)
    assert sorted(training + held_out) == sorted(tmp_path.iterdir())
    assert 0 < len(held_out) < len(training)
    assert not {path.stem[:-5] for path in training} & {path.stem[:-5] for path in held_out}

    write(tmp_path, "another", "z")
    assert [path for path in split(tmp_path)[1] if path.stem != "another"] == held_out


def test_a_folder_without_tables_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"no \.parquet tables"):
        split(tmp_path)
