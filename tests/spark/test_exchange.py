"""What partitions tell each other gives the whole table's evidence. Spark is not started here."""

import numpy as np
import polars as pl
import pytest

import cellsift
from benchmarks.generated.orders import order_chunks
from cellsift.grouping.dependencies import Dependency
from cellsift.representation.relations.agreement import Agreement
from cellsift.representation.relations.tally import count
from cellsift.support.hashing import hash_texts

pytestmark = pytest.mark.spark

TALLIED = [Dependency((0,), 1), Dependency((0, 2), 1), Dependency((0,), 1, source=2)]


def random_cells(rng, rows, keys):
    """Keys, values with a long tail and many ties, and sources. Any may be blank."""
    numbers = rng.integers(keys, size=rows), rng.zipf(1.2, rows) - 1, rng.integers(4, size=rows)
    cells = pl.DataFrame({str(at): each for at, each in enumerate(numbers)}).cast(pl.String)
    return cells.select(pl.all().replace("1", ""))


def answered(tallied, tallies, parts, reference, shards):
    """The answers that each part gets."""
    import pyarrow as pa

    from cellsift.spark import exchange

    counts = pa.concat_tables(exchange.deal(tallies(p), at, shards) for at, p in enumerate(parts))
    answerer = exchange.Answerer(tallied, reference)
    answers = pa.concat_tables(
        answerer.answer(counts.filter(counts["shard"].to_numpy() == shard))
        for shard in range(shards)
    )
    return [answers.filter(answers["address"].to_numpy() == at) for at in range(len(parts))]


def told(tallied, parts, reference, shards):
    """Each part's tallies after the exchange."""
    from cellsift.spark.exchange import whole_tallies

    def tallies(part):
        return [count(each, part) for each in tallied]

    answers = answered(tallied, tallies, parts, reference, shards)
    return [whole_tallies(tallies(part), own) for part, own in zip(parts, answers, strict=True)]


def evidence(dependency, tally, reference, cells):
    agreement = Agreement(dependency, tally.merged(count(dependency, reference)))
    claims = agreement.locate(lambda at: hash_texts(cells.to_series(at)))
    counts = (agreement.same, agreement.peers, agreement.blanks, agreement.rival_rows)
    rivals = [*agreement.texts, None]
    return [each[claims].tolist() for each in counts], [rivals[r] for r in agreement.rivals[claims]]


@pytest.mark.parametrize("seed", range(12))
def test_each_partition_sees_what_the_whole_table_would_show(seed):
    rng = np.random.default_rng(seed)
    keys = rng.choice([3, 30, 300])
    table, reference = random_cells(rng, 600, keys), random_cells(rng, 150, keys)
    parts = list(table.iter_slices(int(rng.integers(60, 400))))
    for part, tallies in zip(parts, told(TALLIED, parts, reference, 3), strict=True):
        for dependency, tally in zip(TALLIED, tallies, strict=True):
            whole = count(dependency, table)
            assert evidence(dependency, tally, reference, part) == evidence(
                dependency, whole, reference, part
            )
        # Votes weighted by source need every report.
        assert tallies[2].rows.sum() == whole.rows[np.isin(whole.keys, tallies[2].keys)].sum()
        assert len(tallies[2].rows) == np.isin(whole.keys, tallies[2].keys).sum()


def test_a_key_with_many_values_is_not_copied_to_every_partition():
    table = pl.DataFrame({"0": "key", "1": [str(at) for at in range(1000)]})
    for (tally,) in told(TALLIED[:1], list(table.iter_slices(100)), table.head(1), 2):
        assert tally.rows.sum() == 1000
        assert len(tally.rows) <= 100 + 4


def test_a_task_that_is_run_again_gives_the_same_records():
    """Its rows then come in another order, and Spark fails the job if the records differ."""
    import pyarrow as pa

    from cellsift.spark import exchange, tasks

    cells = random_cells(np.random.default_rng(0), 900, 30)
    cells = cells.with_columns((pl.col("0") + "x").alias("3"))
    rows = cells.select(pl.all().name.prefix("cell")).with_columns(address=pl.int_range(900))
    detector = cellsift.Detector().fit(pl.concat([cells] * 3))
    job = tasks.Job(tasks.packed(detector), cells.columns, 2, True, False, tasks.releases())
    answerer = exchange.Answerer(tasks.tallied(detector.model), cells.head(10))

    def records(step):
        parts = [part[::step].to_arrow() for part in [*rows.iter_slices(300)][::step]]
        counts = pa.Table.from_batches(b for part in parts for b in job.count(part.to_batches()))
        answers = answerer.answer(counts)
        return [sorted(map(str, each.to_pylist())) for each in (counts, answers)]

    assert all(records(1)) and records(1) == records(-1)


def test_short_and_long_partitions_find_what_one_machine_does(monkeypatch):
    """The pipeline takes another path for a long batch, and a long partition is cut in slices."""
    from cellsift.spark import ordering, tasks

    monkeypatch.setattr(tasks, "_SLICE_ROWS", 4500)
    table = next(order_chunks(8000)).dirty
    detector = cellsift.Detector().fit(table.head(1000))
    surging = pl.when(pl.int_range(8000) % 3 == 0).then(pl.lit("held")).otherwise("status")
    table = table.with_columns(status=surging)
    pipeline, layout = detector.model.pipeline, detector.model.layout
    cells = layout.arrange(table)
    parts = {0: cells[:6000], 6000: cells[6000:7999], 7999: cells[7999:]}
    job = tasks.Job(tasks.packed(detector), layout.headers, 3, True, False, tasks.releases())
    tallied, rules = tasks.tallied(detector.model), job._detector.model.pipeline.rules
    answers = answered(tallied, job._tallies, parts.values(), pipeline.reference.cells, 2)
    sent = ordering.found_in(rules, cells, np.arange(8000))
    found = pl.concat(
        errors.with_columns(pl.col("row") + first + start)
        for (first, part), own in zip(parts.items(), answers, strict=True)
        for start, errors in job.errors(
            part, own, [*ordering.received(rules, sent, first + np.arange(len(part)))]
        )
    )
    found, expected = (
        each.drop("source_row").sort("row", "column").rows()
        for each in (found, detector.detect(table).errors)
    )
    assert found == expected
