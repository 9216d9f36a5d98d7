"""A Parquet file as its footer and its column chunks, which can be put together anew."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

from cellsift.tables.content import Data
from cellsift.tables.parquet.thrift import I64, STRUCT, Reader, Struct

MAGIC = b"PAR1"


# The numbers of the fields in the format's own definition, parquet.thrift.
class Footer(IntEnum):
    SCHEMA = 2
    ROWS = 3
    ROW_GROUPS = 4
    METADATA = 5
    COLUMN_ORDERS = 7


class Element(IntEnum):
    TYPE = 1
    LENGTH = 2
    REPETITION = 3
    NAME = 4
    CHILDREN = 5
    CONVERTED_TYPE = 6
    SCALE = 7
    PRECISION = 8
    LOGICAL_TYPE = 10


class Group(IntEnum):
    CHUNKS = 1
    UNPACKED_BYTES = 2
    ROWS = 3
    SORTING = 4
    START = 5
    BYTES = 6


class Meta(IntEnum):
    TYPE = 1
    ENCODINGS = 2
    PATH = 3
    CODEC = 4
    VALUES = 5
    UNPACKED_BYTES = 6
    BYTES = 7
    DATA_START = 9
    INDEX_START = 10
    DICTIONARY_START = 11
    BLOOM_START = 14
    BLOOM_BYTES = 15


class Physical(IntEnum):
    BOOLEAN = 0
    INT32 = 1
    INT64 = 2
    INT96 = 3
    FLOAT = 4
    DOUBLE = 5
    BYTES = 6
    FIXED_BYTES = 7


_CHUNK_START, _CHUNK_META = 2, 3
_PAGE_INDEXES = dict.fromkeys(range(4, 8))


@dataclass(frozen=True)
class Chunk:
    """One leaf column's pages in one row group."""

    data: Data
    entry: Struct
    """Its entry in the footer, whose positions are in `data`."""

    @property
    def meta(self) -> Struct:
        return self.entry[_CHUNK_META]

    @property
    def start(self) -> int:
        # Some writers give 0 for a page that they did not write.
        starts = self.meta.get(Meta.DICTIONARY_START), self.meta[Meta.DATA_START]
        return min(filter(None, starts), default=0)

    @property
    def pages(self) -> bytes:
        return self.data[self.start : self.start + self.meta[Meta.BYTES]]

    def with_meta(self, meta: Struct) -> "Chunk":
        return Chunk(self.data, self.entry.changed({_CHUNK_META: meta}))

    def entry_at(self, position: int) -> Struct:
        """Page indexes and Bloom filters lie outside the chunk, and only speed up a search."""
        meta, shift = self.meta, position - self.start
        starts = Meta.DATA_START, Meta.INDEX_START, Meta.DICTIONARY_START
        moved: dict[int, int | None] = {
            each: meta[each] + shift for each in starts if meta.get(each)
        }
        meta = meta.changed(moved | {Meta.BLOOM_START: None, Meta.BLOOM_BYTES: None})
        return self.entry.changed({_CHUNK_START: position, _CHUNK_META: meta, **_PAGE_INDEXES})


@dataclass(frozen=True)
class Column:
    """A column as the user sees it. A nested one has several elements."""

    elements: Sequence[Struct]
    leaves: slice
    """Of the chunks of a row group."""

    @property
    def is_flat(self) -> bool:
        return len(self.elements) == 1 and self.elements[0].get(Element.REPETITION, 0) < 2


RowGroup = tuple[Struct, Sequence[Chunk]]


class ParquetFile:
    def __init__(self, data: Data) -> None:
        if data[-4:] != MAGIC:
            raise ValueError("its footer is missing or encrypted")
        self.data = data
        self.footer = Reader(data[-8 - int.from_bytes(data[-8:-4], "little") : -8]).struct()

    @cached_property
    def columns(self) -> list[Column]:
        """The schema is a tree, listed depth first after its root."""
        columns, elements, leaves, awaited = [], [], slice(0, 0), 0
        for element in self.footer[Footer.SCHEMA][1:]:
            elements.append(element)
            leaves = slice(leaves.start, leaves.stop + (Element.TYPE in element))
            awaited = max(awaited - 1, 0) + element.get(Element.CHILDREN, 0)
            if not awaited:
                columns.append(Column(elements, leaves))
                elements, leaves = [], slice(leaves.stop, leaves.stop)
        return columns

    def row_groups(self) -> Iterator[RowGroup]:
        for group in self.footer[Footer.ROW_GROUPS]:
            yield group, [Chunk(self.data, entry) for entry in group[Group.CHUNKS]]


def assembled(footer: Struct, groups: Iterable[RowGroup]) -> Iterator[bytes]:
    """A file with these row groups, and all else as `footer` has it."""
    yield MAGIC
    position, placed = len(MAGIC), []
    for group, chunks in groups:
        start, entries = position, []
        for chunk in chunks:
            entries.append(chunk.entry_at(position))
            yield (pages := chunk.pages)
            position += len(pages)
        unpacked = sum(chunk.meta[Meta.UNPACKED_BYTES] for chunk in chunks)
        sizes: dict[int, Any] = {
            Group.START: start,
            Group.BYTES: position - start,
            Group.UNPACKED_BYTES: unpacked,
        }
        placed.append(group.changed({Group.CHUNKS: entries} | sizes))
    rows = sum(group[Group.ROWS] for group in placed)
    written = bytes(footer.changed({Footer.ROW_GROUPS: placed, Footer.ROWS: rows}))
    yield written + len(written).to_bytes(4, "little") + MAGIC


def chunk_of(pages: bytes, meta: Struct) -> Chunk:
    """New pages. Positions in `meta` count from where a file's first page is."""
    return Chunk(MAGIC + pages, Struct({_CHUNK_START: (I64, 0), _CHUNK_META: (STRUCT, meta)}))
