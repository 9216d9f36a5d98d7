"""Remembering, accepting, cutting, saving."""

import gzip
import json
from pathlib import Path

import polars as pl
import pytest

from cellsift import CellsiftError, Detector, Guard
from cellsift.errors import CellsiftWarning, OutputError, SavedFileError, TableError, UsageError
from cellsift.guard.history import MOST_BATCHES
from tests.guard.feed import changed, day, days, told

FORMAT_1 = Path(__file__).parents[1] / "detector" / "format1.cellsift"


def in_cents(batch):
    for column in ("price", "total"):
        batch = changed(batch, column, lambda cell: f"{float(cell) * 100:.0f}")
    return batch


def test_check_changes_nothing_and_a_saved_guard_gives_the_same(guard, tuesday, tmp_path):
    guard.save(before := tmp_path / "before")
    verdict = guard.check(in_cents(tuesday))
    guard.save(after := tmp_path / "after")
    assert before.read_bytes() == after.read_bytes()
    assert Guard.load(after).check(in_cents(tuesday)).incidents.equals(verdict.incidents)


def test_require_raises_with_the_incidents(guard, tuesday):
    assert guard.check(tuesday).require() is None
    with pytest.raises(CellsiftError, match=r"stopped, 1 incident.*\n- note: the column is miss"):
        guard.check(tuesday.drop("note")).require()


def test_the_result_judges_the_columns_that_came(guard, tuesday):
    batch = changed(tuesday.drop("note"), "city", lambda cell: "Chciago", 0.003)
    assert "Chciago" in guard.check(batch).result.errors["value"]


def test_a_remembered_batch_is_known_again_and_is_kept_once(guard, tuesday):
    guard.remember(tuesday)
    guard.remember(tuesday)
    assert len(guard.batches) == 23
    assert told(guard.check(tuesday)) == [("seen_before", None)]


CHANGES = {
    "unit": in_cents,
    "column added": lambda batch: batch.with_columns(coupon=pl.lit("none given")),
    "column dropped": lambda batch: batch.drop("note"),
    "date form": lambda b: changed(b, "due", lambda cell: ".".join(cell.split("-")[::-1])),
    "size": lambda batch: batch.gather_every(4),
}


@pytest.mark.parametrize("name", CHANGES)
def test_the_guard_goes_by_an_accepted_change(guard, tmp_path, name):
    change = CHANGES[name]
    assert not guard.check(change(day(22))).passed
    guard.accept_change(change(day(22)))
    guard.save(tmp_path / "model")
    guard = Guard.load(tmp_path / "model")
    assert told(guard.check(change(day(23)))) == []
    assert not guard.check(day(23)).passed
    fahrenheit = changed(change(day(23)), "temp", lambda cell: f"{float(cell) * 1.8 + 32:.1f}")
    assert "last 23 batches" in guard.check(fahrenheit).incidents["reason"][0]


def test_a_stated_rule_cannot_be_accepted_away_but_goes_with_its_column(tmp_path):
    (rules := tmp_path / "rules.toml").write_text(
        'format = 1\n[[rule]]\nkind = "range"\ncolumn = "price"\nmax = 900\n'
    )
    guard = Guard(rules=rules).fit(day(0))
    with pytest.raises(UsageError, match="enabled = false"):
        guard.accept_change(in_cents(day(1)))
    with pytest.warns(CellsiftWarning, match="dropped"):
        guard.accept_change(day(1).drop("price"))
    assert guard.check(day(2).drop("price")).passed


def test_columns_kinds_and_values_can_be_left_out(tuesday, tmp_path):
    batch = changed(tuesday, "channel", lambda cell: cell.replace("Web", "App"), 0.8)
    batch = changed(batch, "temp", lambda cell: "").gather_every(3)
    assert Guard().fit(days(22)[-5:-3]).check(batch).incidents.height == 3
    guard = Guard(ignore=["temp", "volume"], accept={"channel": ["App"]}).fit(days(22)[-5:-3])
    guard.save(tmp_path / "model")
    assert told(Guard.load(tmp_path / "model").check(batch)) == []
    with pytest.raises(UsageError, match="'tmep'"):
        Guard(ignore=["tmep"]).fit(tuesday)


def test_the_history_and_the_file_stay_bounded(tmp_path):
    def batch(at):
        return pl.DataFrame({"id": [f"A{at:03}{row:03}" for row in range(50)], "n": range(50)})

    guard, sizes = Guard().fit([*map(batch, range(MOST_BATCHES + 3))]), []
    for at in range(100, 120):
        guard.remember(batch(at))
        guard.save(tmp_path / "model")
        sizes.append(len(gzip.decompress((tmp_path / "model").read_bytes())))
    assert len(guard.batches) == MOST_BATCHES
    assert max(sizes) < 1.01 * sizes[0]


@pytest.mark.filterwarnings("ignore:The model")
def test_a_format_1_model_is_a_history_of_one_batch(tmp_path):
    guard, old = Guard.load(FORMAT_1), Detector.load(FORMAT_1)
    cells = old.table.cells
    assert told(guard.check(pl.concat([cells] * 4)))[0][1] is None
    blank = cells.with_columns(pl.lit("").alias(cells.columns[-1]))
    assert ("empty", cells.columns[-1]) in told(guard.check(blank))
    guard.remember(cells[1:])
    guard.save(tmp_path / "model")
    assert len(Guard.load(tmp_path / "model").batches) == 2
    assert [*Detector.load(tmp_path / "model").labels.values()] == [*old.labels.values()] != []


def test_one_kind_of_model_serves_both_and_keeps_labels(guard, tuesday, tmp_path):
    guard.save(path := tmp_path / "model")
    detector = Detector.load(path)
    detector.label(3, corrections={"city": "Oslo"})
    detector.save(path)
    with Guard.updating(path) as loaded:
        assert loaded.batches == guard.batches
        loaded.remember(tuesday)
    ((row, label),) = (again := Detector.load(path)).labels.items()
    assert label.corrections == {"city": "Oslo"}
    assert again.table.cells.row(row) == detector.table.cells.row(3)


def test_a_guard_on_one_table_holds_the_detector_of_that_table(orders, tmp_path):
    Guard().fit(orders).save(tmp_path / "model")
    errors = Detector.load(tmp_path / "model").detect().errors
    assert errors.equals(Detector().fit(orders).detect().errors)


@pytest.mark.parametrize(
    "damage",
    [
        lambda history: history.pop("batches"),
        lambda history: history["samples"][0].append(10**6),
        lambda history: history["batches"][0]["columns"]["temp"]["quantiles"].pop(),
        lambda history: history["batches"][0].update(rows="many"),
    ],
)
def test_a_damaged_history_gets_a_message(damage, tmp_path):
    Guard().fit(days(2, rows=20)).save(path := tmp_path / "model")
    document = json.loads(gzip.decompress(path.read_bytes()))
    damage(document["history"])
    path.write_bytes(gzip.compress(json.dumps(document).encode()))
    with pytest.raises(SavedFileError, match="damaged"):
        Guard.load(path)


def test_bad_calls_are_refused(guard, tuesday, orders):
    for call in (guard.check, guard.remember, guard.accept_change, Guard().fit):
        with pytest.raises(TableError, match="no rows"):
            call(tuesday.clear())
    with pytest.raises(UsageError, match="no batches"):
        Guard().fit([])
    with pytest.raises(UsageError, match="no history yet"):
        Guard().check(tuesday)
    with pytest.raises(OutputError, match="it is an input"):
        Guard().fit([orders, orders.with_name("orders.clean.csv")]).save(orders)


def test_a_long_table_is_cut_into_days(guard, tuesday):
    long = pl.concat(days(22)).sample(fraction=1, shuffle=True, seed=1)
    cut = Guard().fit(long, by="ordered", every="day")
    assert cut.batches[::21] == ["the day of 2024-01-01", "the day of 2024-01-22"]
    assert told(cut.check(tuesday)) == []
    assert told(cut.check(day(21))) == [("seen_before", None)]


def test_partial_periods_and_undated_rows_are_left_out():
    long = changed(pl.concat(days(31, rows=30)[3:]), "ordered", lambda cell: "", 0.01)
    with pytest.warns(CellsiftWarning, match="rows with no date, the week of 2024-01-01, which"):
        guard = Guard().fit(long, by="ordered", every="week")
    assert guard.batches == [f"the week of 2024-01-{at:02}" for at in (8, 15, 22)]
    months = Guard().fit(pl.concat(days(60, rows=5)), by="ordered", every="month")
    assert months.batches == ["the month of 2024-01", "the month of 2024-02"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "ordered"}, "day, week or month"),
        ({"every": "day"}, "name its column"),
        ({"by": "when", "every": "day"}, "no column 'when'"),
        ({"by": "city", "every": "day"}, "are not dates"),
    ],
)
def test_a_cut_that_cannot_be_made_gets_a_message(tuesday, options, message):
    with pytest.raises(CellsiftError, match=message):
        Guard().fit(tuesday, **options)
