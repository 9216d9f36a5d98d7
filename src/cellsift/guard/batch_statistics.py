"""What is watched in a batch as a whole: its columns, its size and its rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from cellsift.guard.column_statistics import HABIT, MIX
from cellsift.guard.history import History
from cellsift.guard.incident import Incident, past_batches
from cellsift.guard.intervals import ABOVE, EITHER, Statistic
from cellsift.guard.scales import Count, Scale, Share
from cellsift.profile.batch_summary import BatchSummary
from cellsift.support.arrays import Floats
from cellsift.support.wording import counted

_VOLUME = 0.11
_WEIGHT = 0.1
"""Of all the columns' statistics together, for each of the whole batch's."""
_KEY = 0.95


def batch_statistics(history: History, new: BatchSummary, others: int) -> Iterator[Statistic]:
    """`others` is how many statistics the columns have."""
    batches = [*history.batches, new]
    rows = np.array([batch.rows for batch in batches], np.float64)

    def watch(
        kind: str, name: str, values: Floats, among: Floats, scale: Scale, swing: float, side: int
    ) -> Statistic:
        values = np.where(np.arange(len(values)) < history.start_of(kind), np.nan, values)
        weight = _WEIGHT * max(others, 1) * (4 if kind == "volume" else 1)
        return Statistic(kind, None, name, values, among, scale, swing, side, weight)

    yield watch("volume", "{} rows", rows, rows, Count(1), _VOLUME, EITHER)
    repeated = np.array([batch.repeated_rows for batch in batches]) / rows
    name = "{} of the rows repeat another"
    yield watch("repeated_rows", name, repeated, rows, Share(), HABIT, ABOVE)
    broken = np.array([batch.broken_rows for batch in batches]) / rows
    name = "{} of the rows have too many or too few fields"
    yield watch("broken_rows", name, broken, rows, Share(0.001), HABIT, ABOVE)
    sketches = [batch.sketch for batch in batches]
    found, tried = np.array([each.shared_with(sketches[:at]) for at, each in enumerate(sketches)]).T
    shared = np.append(np.nan, found[1:] / np.where(tried[1:], tried[1:], np.nan))
    name = "{} of the rows came in an earlier batch"
    yield watch("seen_before", name, shared, tried, Share(), MIX, ABOVE)


def key_statistics(history: History, new: BatchSummary, header: str) -> Iterator[Statistic]:
    counts = [each is not None for each in history.of_column(header)]
    shares = np.array([each.unique_shares.get(header, 0.0) for each in (*history.batches, new)])
    shares[:-1][np.logical_not(counts)] = np.nan
    if header in new.unique_shares and np.nanmin(shares[:-1]) >= _KEY:
        rows = np.array([each.rows for each in (*history.batches, new)], np.float64)
        name = "{} of the values repeat another"
        yield Statistic("repeated_keys", header, name, 1 - shares, rows, Share(), MIX, ABOVE)


def sent_again(history: History, new: BatchSummary) -> Iterator[Incident]:
    """Unless the feed is one that sometimes sends the same rows."""
    marks = [(batch.rows, batch.sketch.checksum) for batch in history.batches]
    if (mark := (new.rows, new.sketch.checksum)) in marks and len(set(marks)) == len(marks):
        age = len(marks) - marks.index(mark)
        which = "the last batch" if age == 1 else f"the batch that came {age} batches ago"
        if (name := history.batches[-age].name) != "table":
            which += f" ({name})"
        reason = f"the same {counted(new.rows, 'row')} as {which}"
        yield Incident("seen_before", None, "new rows", f"the rows of {which}", reason)


def column_changes(history: History, headers: Sequence[str]) -> Iterator[Incident]:
    known = history.headers
    for header in known:
        if header not in headers and history.requires(header):
            had = past_batches(sum(each is not None for each in history.of_column(header)))
            reason = f"{header}: the column is missing; {had} had it"
            yield Incident("missing_column", header, "the column", "no such column", reason)
    for header in headers:
        if header not in known:
            reason = f"{header}: a new column; {past_batches(len(history.batches))} lacked it"
            yield Incident("new_column", header, "no such column", "the column", reason)
