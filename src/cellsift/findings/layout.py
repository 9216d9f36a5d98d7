"""The columns in an order that depends on their contents alone, and so do the findings."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.errors import TableError
from cellsift.support.wording import counted, listed

_GLANCED_ROWS = 300


@dataclass(frozen=True)
class Layout:
    headers: tuple[str, ...]

    @staticmethod
    def of(cells: pl.DataFrame) -> "Layout":
        glance = _by_position(cells).gather_every(-(-cells.height // _GLANCED_ROWS))
        texts = glance.select(pl.all().str.head(40).str.join("\0")).row(0)
        marks = [zlib.crc32(text.encode()) for text in texts]
        ranked = sorted(zip(marks, map(str.lower, cells.columns), cells.columns, strict=True))
        return Layout(tuple(header for *_, header in ranked))

    @cached_property
    def positions(self) -> dict[str, int]:
        return {header: at for at, header in enumerate(self.headers)}

    def matched(self, headers: list[str]) -> "Layout":
        """This layout under another table's headers, which may differ in order and case."""
        exact = set(headers)
        loose = {
            header.strip().lower(): header for header in headers if header not in self.positions
        }
        found = [h if h in exact else loose.pop(h.strip().lower(), None) for h in self.headers]
        if missing := [
            own for own, other in zip(self.headers, found, strict=True) if other is None
        ]:
            extra = [repr(header) for header in headers if header not in found]
            raise TableError(
                f"The table lacks {counted(len(missing), 'column')} that the model needs: "
                f"{listed([*map(repr, missing)])}. "
                + (f"It has {listed(extra)}, which the model does not know. " if extra else "")
                + "Restore the names, or fit a new model."
            )
        return Layout(tuple(header for header in found if header is not None))

    def arrange(self, cells: pl.DataFrame) -> pl.DataFrame:
        """The pipeline's form of a table: these columns, named by position."""
        return _by_position(pl.DataFrame([cells.get_column(header) for header in self.headers]))


def _by_position(cells: pl.DataFrame) -> pl.DataFrame:
    # Polars takes a header such as `*` or `^a$` for a pattern.
    renamed = cells.clone()
    renamed.columns = [str(at) for at in range(cells.width)]
    return renamed
