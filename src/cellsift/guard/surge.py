"""Wrong cells that are too few in any one column, but too many in all."""

from collections.abc import Mapping, Sequence

import numpy as np

from cellsift.guard.column_statistics import HABIT
from cellsift.guard.incident import Incident
from cellsift.guard.intervals import ABOVE, Statistic, literal
from cellsift.guard.reference import Reference
from cellsift.guard.scales import Share
from cellsift.support.arrays import Mask
from cellsift.support.wording import listed

_ODDITIES = ("encoding", "null_marker", "empty", "case", "form", "impossible_dates", "new_category")
_RARE = 0.1
_WORTH_A_LOOK = 0.004
_FAULT_OF_A_COLUMN = 0.3


def is_suspected(statistics: Sequence[Statistic], headers: Sequence[str]) -> bool:
    """Whether the summaries show enough unusual cells to be worth the detector's time."""
    extra: dict[str | None, float] = {}
    for each in statistics:
        known = each.values[np.isfinite(each.values)]
        if each.kind in _ODDITIES and len(known) > 1 and np.isfinite(each.values[-1]):
            usual = known[:-1].max()
            beyond = known[-1] - usual - 1 / each.rows[-1] if usual < _RARE else 0
            extra[each.column] = max(extra.get(each.column, 0), beyond)
    return sum(extra.get(header, 0) for header in headers) > _WORTH_A_LOOK * len(headers)


def is_slight(incident: Incident) -> bool:
    """Whether it may be the worst column of a surge, and no fault of its own."""
    trace = incident.trace
    is_oddity = incident.kind in (*_ODDITIES, "learned_rule", "repeated_keys")
    return bool(
        is_oddity and trace and abs(trace.values[-1] - trace.values[-2]) < _FAULT_OF_A_COLUMN
    )


def surge_statistic(
    before: Mapping[str, Mask],
    now: Mapping[str, Mask],
    reference: Reference,
    batches: int,
) -> Statistic:
    """`before` and `now` mark the wrong cells of the reference and of the batch, by column."""
    headers = [*now]
    # So many are no slips but a change in the column, such as a new month, and it passed as one.
    shares = {h: now[h].mean() * (now[h].mean() < _FAULT_OF_A_COLUMN) for h in headers}
    by_row = np.mean([before[header] for header in headers], axis=0)
    past = [by_row[places].mean() for places in reference.places]
    values = reference.padded([*past, np.mean([*shares.values()])], batches)
    cells = reference.padded([*map(len, reference.places), len(now[headers[0]])], batches)
    worst = [header for header in sorted(now, key=lambda h: -now[h].sum()) if now[header].any()]
    name = f"{{}} of the cells look wrong, in {literal(listed(worst or headers, 3))}"
    scale = Share(0.005)
    return Statistic("wrong_cells", None, name, values, cells * len(headers), scale, HABIT, ABOVE)
