"""The rules that read rows in their order. They run first, on long stretches of the sorted table.

Each violation is then sent to the partition that judges its row.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import polars as pl
import pyarrow as pa

from cellsift.checks.rule import Rule, TableRule, Violation, Violations
from cellsift.checks.running import table_violations
from cellsift.pipeline import Pipeline
from cellsift.profile.content import Content
from cellsift.spark.exchange import ADDRESS
from cellsift.support.arrays import Ints
from cellsift.support.wording import quoted

STRETCH_CELLS = 30_000_000
"""As many as one task can hold. A table up to this size is judged as one machine would."""
RULE = "rule"
VIOLATIONS = pa.schema(
    {
        ADDRESS: pa.int64(),
        RULE: pa.int32(),
        "strength": pa.float64(),
        "reason": pa.string(),
        "expected": pa.string(),
        "cause": pa.string(),
    }
)


def ordered_rules(rules: Iterable[Rule]) -> list[Rule]:
    return [rule for rule in rules if isinstance(rule, TableRule) and not rule.compares_batches]


def note_on_order(pipeline: Pipeline) -> str | None:
    """What to tell the user who names no order. Dates may be a series that the sample hides."""
    dated = (each for each in pipeline.profile.columns if each.content is Content.DATE)
    columns = [*(rule.column for rule in ordered_rules(pipeline.rules)), *dated]
    if not columns:
        return None
    names = quoted(dict.fromkeys(each.name for each in columns))
    return (
        f"The checks that need the rows in their order were not run, as on {names}: a spike, a "
        "running total that falls, a value out of sequence. Give order_by the column that "
        "orders the rows."
    )


def found_in(rules: Sequence[Rule], cells: pl.DataFrame, addresses: Ints) -> pa.Table:
    """One stretch's violations, as `VIOLATIONS`. A rule goes by its place in `rules`."""
    records = [
        (int(addresses[row]), rules.index(each.rule), *each.found[place][1:])
        for each in table_violations(ordered_rules(rules), cells)
        for row, place in zip(each.rows.tolist(), each.places.tolist(), strict=True)
    ]
    columns = zip(*records, strict=True) if records else [[]] * len(VIOLATIONS)
    return pa.table(list(map(list, columns)), VIOLATIONS)


def received(rules: Sequence[Rule], records: pa.Table, addresses: Ints) -> Iterator[Violations]:
    """What `found_in` sent, among the rows with these addresses."""
    rows = pl.DataFrame({ADDRESS: addresses, "row": np.arange(len(addresses))})
    placed = pl.DataFrame(records.select(VIOLATIONS.names)).join(rows, ADDRESS).sort(RULE, "row")
    for own in placed.partition_by(RULE):
        found = own.select("row", *VIOLATIONS.names[2:]).iter_rows()
        yield Violations.of(rules[own[RULE][0]], [Violation(*each) for each in found])
