"""The accepted batches: a summary of each, and which of the model's rows the latest gave."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cellsift.profile.batch_summary import BatchSummary
from cellsift.profile.column_summary import ColumnSummary
from cellsift.support.arrays import Ints

MOST_BATCHES = 60
"""Over a year of weeks, and two months of days."""

Subject = tuple[str, str]
"""What can change on purpose: ("column", its header), or ("batch", a kind of incident)."""


@dataclass(frozen=True, eq=False)
class History:
    batches: tuple[BatchSummary, ...] = ()
    """Oldest first."""
    samples: tuple[Ints, ...] = ()
    """For each of the last few batches, its sample's places among the model's reference rows."""
    starts: dict[Subject, int] = field(default_factory=dict)
    """The first batch that counts, for each subject whose change was accepted."""

    def extended(
        self,
        batches: Sequence[BatchSummary],
        samples: Sequence[Ints],
        changed: Collection[Subject] = (),
    ) -> "History":
        starts = self.starts | dict.fromkeys(changed, len(self.batches))
        dropped = max(len(self.batches) + len(batches) - MOST_BATCHES, 0)
        return replace(
            self,
            batches=(*self.batches, *batches)[dropped:],
            samples=tuple(samples),
            starts={subject: at - dropped for subject, at in starts.items() if at > dropped},
        )

    def start_of(self, kind: str) -> int:
        return self.starts.get(("batch", kind), 0)

    def of_column(self, header: str) -> list[ColumnSummary | None]:
        """One for each batch, or None where the batch lacks it or no longer counts."""
        start = self.starts.get(("column", header), 0)
        return [None] * start + [batch.columns.get(header) for batch in self.batches[start:]]

    @property
    def headers(self) -> list[str]:
        """The columns that a batch may have, in the last batch's order."""
        every = dict.fromkeys(header for batch in self.batches[::-1] for header in batch.columns)
        return [header for header in every if any(self.of_column(header))]

    def requires(self, header: str) -> bool:
        """Whether every batch has had the column since it first came."""
        held = [each is not None for each in self.of_column(header)]
        return all(held[held.index(True) :])

    def plain(self) -> dict[str, Any]:
        return {
            "batches": [batch.plain() for batch in self.batches],
            "samples": [rows.tolist() for rows in self.samples],
            "starts": [[*subject, at] for subject, at in self.starts.items()],
        }

    @staticmethod
    def from_plain(data: dict[str, Any], reference_rows: int) -> "History":
        history = History(
            tuple(map(BatchSummary.from_plain, data["batches"])),
            tuple(np.array(rows, np.intp) for rows in data["samples"]),
            {(str(what), str(name)): int(at) for what, name, at in data["starts"]},
        )
        count = len(history.batches)
        if not (
            0 < len(history.samples) <= count
            and all(0 <= rows.min() <= rows.max() < reference_rows for rows in history.samples)
            and all(0 <= at < count for at in history.starts.values())
        ):
            raise ValueError("the parts do not fit together")
        return history
