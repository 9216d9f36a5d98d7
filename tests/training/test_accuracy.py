import numpy as np
import polars as pl
import pytest

from benchmarks.accuracy import calibration, labels, locales
from benchmarks.accuracy.pairs import f1
from benchmarks.generated.orders import write_orders


def test_f1_counts_misses_and_false_alarms():
    wrong = np.array([[True, True], [True, False]])
    assert f1(np.array([[True, False], [False, True]]), wrong) == pytest.approx(0.4)
    assert f1(wrong, wrong) == 1
    assert f1(np.zeros_like(wrong), wrong) == 0


def test_calibration_error_weighs_each_bin_by_its_cells():
    cells = pl.DataFrame(
        {"probability": [0.25] * 4 + [1.0, 0.9], "wrong": [True, False, False, False, True, False]}
    )
    assert calibration.calibration_error(calibration.binned(cells)) == pytest.approx(0.45 * 2 / 6)


@pytest.mark.parametrize("name", [name for name in locales.TWINS if name != "English"])
def test_a_twin_looks_different_and_keeps_its_errors_in_place(name):
    english, twin = locales.twin("English", 0), locales.twin(name, 0)
    assert not twin.clean.equals(english.clean)
    assert not (twin.wrong & ~english.wrong).any()
    assert twin.wrong.sum() > 0.8 * english.wrong.sum()


def test_labelling_every_row_from_the_truth_scores_one(tmp_path, capsys):
    write_orders(tmp_path / "orders", 50)
    labels.measure([tmp_path], seeds=1, method="default")
    row = capsys.readouterr().out.splitlines()[2].strip("| ").split(" | ")
    assert (row[0], row[-2]) == ("orders", "1.000")
