"""Text that was read in the wrong encoding."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.blemish import is_bare_numbers, shown
from cellsift.checks.rule import ValueRule, Violation
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.values.garbling import PERHAPS_MISDECODED, is_garbled, redecoded

_UNDONE, _LOST = 0.98, 0.93
_REVERSIBLE = rf"{PERHAPS_MISDECODED}|[\x{{80}}-\x{{9F}}]|‚Ä"


@dataclass(frozen=True, eq=False)
class Misdecoded(ValueRule):
    kind = "misdecoded"
    error_kind = "encoding"
    is_general = True

    def sentence(self) -> str:
        return f"{self.column.name} has no text read in the wrong encoding"

    def violations(self, column: Column) -> Iterator[Violation]:
        if is_bare_numbers(column):
            return
        value = pl.col("value")
        frame = column.values.to_frame("value").with_row_index()
        odd = frame.filter(is_garbled(value) | value.str.contains(PERHAPS_MISDECODED))
        if not odd.height:
            return
        texts = zip(odd["value"], odd["value"].str.contains(_REVERSIBLE), strict=True)
        mends = [redecoded(text) if is_reversible else text for text, is_reversible in texts]
        odd = odd.with_columns(mended=pl.Series(mends))
        odd = odd.with_columns(is_lost=is_garbled(pl.col("mended")))
        for at, text, mended, is_lost in odd.iter_rows():
            if is_lost:
                reason = f"{shown(text, None)} has characters that a wrong encoding destroyed"
                yield Violation(at, _LOST, reason, None, "destroyed")
            elif mended != text:
                reason = f"{shown(text, mended)} was read in the wrong encoding"
                yield Violation(at, _UNDONE, reason, mended)


def find(profile: TableProfile) -> list[Misdecoded]:
    return [Misdecoded(column) for column in profile.columns]
