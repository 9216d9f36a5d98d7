"""Phone numbers that their country does not have, in a column of ones that it does."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.checks.faults import FaultRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.values.contacts import Fault
from cellsift.values.phones import has_phone_form, is_assigned, region_of

_TRIED = 20
_MOST_LOOKED_UP = 2000


@dataclass(frozen=True, eq=False)
class Phones(FaultRule):
    kind = "phones"
    habit = Habit(0.85, 0.05)

    def sentence(self) -> str:
        return f"{self.column.name} holds phone numbers that can exist"

    def faults(self, values: pl.Series) -> Iterator[tuple[int, Fault | None]]:
        if not self._region:
            return
        digits = values.str.replace_all(r"[^0-9+x]", "")
        starts = digits.str.head(4) + digits.str.len_bytes().cast(pl.String)
        frame = pl.DataFrame({"start": starts, "value": values}).with_row_index()
        groups = frame.group_by("start", maintain_order=True).agg("index", pl.first("value"))
        # Numbers of one length that begin alike stand or fall together, so one is looked up.
        rarest = groups.sort(pl.col("index").list.len(), maintain_order=True).head(_MOST_LOOKED_UP)
        for _, places, value in rarest.iter_rows():
            if self._is_wrong(value, self._region):
                wrong = (at for at in places if self._is_wrong(values[at], self._region))
                yield from ((at, Fault("is not a phone number that can exist")) for at in wrong)

    @staticmethod
    def _is_wrong(value: str, region: str) -> bool:
        is_one_number = has_phone_form(value) or sum(map(str.isdigit, value)) < 7
        return is_one_number and not is_assigned(value, region)

    @cached_property
    def _region(self) -> str | None:
        real = self.column.values.filter(self.column.is_real)
        return region_of(real.gather_every(max(len(real) // _TRIED, 1)).to_list())


def find(profile: TableProfile) -> list[Phones]:
    return [Phones(column) for column in profile.columns if column.content == Content.PHONE]
