"""Change cells in a copy of a Parquet file or folder.

Only the chunks that hold a changed cell are written anew. The schema, the metadata and all other
chunks are copied, since Polars would give back other types than it was given.
"""

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from cellsift.tables.content import chunks
from cellsift.tables.parquet.file import (
    Chunk,
    Column,
    Element,
    Group,
    Meta,
    ParquetFile,
    RowGroup,
    assembled,
)
from cellsift.tables.parquet.pages import stored_dictionary, stored_values, written_chunk
from cellsift.tables.parquet.reading import ParquetOrigin, Part, refusing_damage
from cellsift.tables.parquet.storing import storable
from cellsift.tables.parquet.thrift import Struct
from cellsift.tables.table import Table
from cellsift.tables.text import is_opaque
from cellsift.tables.typed_values import scattered, typed_values

_Rewrite = Callable[[int, Struct, list[Chunk], pl.DataFrame], list[Chunk]]
"""From a row group's first row, its entry, a column's chunks and the changes, to new chunks."""


def patch_parquet(table: Table, changes: pl.DataFrame, draft: Path) -> pl.DataFrame:
    """Write the copy and return the changes made: those that their column's type can hold."""
    origin: ParquetOrigin = table.origin
    names = dict(zip(origin.frame.columns, table.cells.columns, strict=True))
    made, start = [changes.clear()], 0
    for part in origin.parts:
        own = changes.filter(pl.col("row").is_between(start, start + part.frame.height, "left"))
        patch = _Patch(part, start)
        for (name,), some in own.group_by("column"):
            # A column that the file lacks comes from its path, or from other files.
            for place in (at for at, each in enumerate(part.frame.columns) if names[each] == name):
                whole = origin.frame.to_series(table.cells.get_column_index(name))
                made.append(patch.take(place, some, is_opaque(whole)))
        path = draft
        if origin.folder and part.content.path:
            path = draft / part.content.path.relative_to(origin.folder)
            path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines(patch.pieces())
        start += part.frame.height
    return changes.join(pl.concat(made), ["row", "column"], "semi", maintain_order="left")


class _Patch:
    def __init__(self, part: Part, start: int) -> None:
        """`start` is the file's first row in the table."""
        self._part, self._start = part, start
        with refusing_damage(part.content.name):
            self._file = ParquetFile(part.content.load())
        self._rewrites: list[tuple[Column, pl.DataFrame, _Rewrite]] = []

    def take(self, place: int, changes: pl.DataFrame, in_hex: bool) -> pl.DataFrame:
        """Take on those of one column's changes that can be made, and return them."""
        column, values = self._file.columns[place], self._part.frame.to_series(place)
        texts = changes["new"].unique().to_list()
        rewrite: _Rewrite
        if column.is_flat:
            stored = storable(texts, values, column.elements[0], in_hex=in_hex)
            fitting, rewrite = list(stored), partial(self._flat, column.elements[0], stored)
        else:
            is_alike = _structure(_by_polars(values.clear()).columns[0]) == _structure(column)
            fits = (typed_values(pl.Series([text]), values.dtype) is not None for text in texts)
            fitting = [text for text, fit in zip(texts, fits, strict=True) if fit and is_alike]
            rewrite = partial(self._nested, values)
        changes = changes.filter(pl.col("new").is_in(pl.Series(fitting, dtype=pl.String).implode()))
        if changes.height:
            self._rewrites.append((column, changes, rewrite))
        return changes

    def pieces(self) -> Iterator[bytes]:
        if not self._rewrites:
            return chunks(self._file.data, 0, len(self._file.data))
        return assembled(self._file.footer, self._row_groups())

    def _row_groups(self) -> Iterator[RowGroup]:
        first = 0
        for group, old in self._file.row_groups():
            new, within = list(old), pl.col("row").is_between(0, group[Group.ROWS], "left")
            for column, changes, rewrite in self._rewrites:
                own = changes.with_columns(pl.col("row") - self._start - first).filter(within)
                if own.height:
                    with refusing_damage(self._part.content.name):
                        new[column.leaves] = rewrite(first, group, new[column.leaves], own)
                    group = group.changed({Group.SORTING: None})
            yield group, new
            first += group[Group.ROWS]

    def _flat(
        self,
        element: Struct,
        stored: dict[str, Any],
        _: int,
        group: Struct,
        old: list[Chunk],
        changes: pl.DataFrame,
    ) -> list[Chunk]:
        source = self._file.footer, group, element, old[0]
        values = stored_values(*source)
        new = pl.Series([stored[text] for text in changes["new"]], dtype=values.dtype)
        dictionary = stored_dictionary(*source) if values.dtype == pl.Binary else values.clear()
        return [written_chunk(scattered(values, changes["row"], new), dictionary, element, old[0])]

    @staticmethod
    def _nested(
        values: pl.Series, first: int, group: Struct, old: list[Chunk], changes: pl.DataFrame
    ) -> list[Chunk]:
        new = typed_values(changes["new"], values.dtype)
        assert new is not None
        changed = scattered(values.slice(first, group[Group.ROWS]), changes["row"], new)
        ((_, written),) = _by_polars(changed).row_groups()
        return [
            chunk.with_meta(chunk.meta.changed({Meta.PATH: before.meta[Meta.PATH]}))
            for chunk, before in zip(written, old, strict=True)
        ]


def _by_polars(values: pl.Series) -> ParquetFile:
    written = io.BytesIO()
    values.rechunk().to_frame().write_parquet(
        written, statistics=False, row_group_size=max(len(values), 1)
    )
    return ParquetFile(written.getvalue())


def _structure(column: Column) -> list[list[Any]]:
    """All that decides how a column's values are stored."""
    fields = [Element.TYPE, Element.REPETITION, Element.CHILDREN, Element.CONVERTED_TYPE]
    fields += [Element.LENGTH, Element.SCALE]
    return [[each.get(field) or 0 for field in fields] for each in column.elements]
