"""The pages of a flat column's chunk, to and from the values as they are stored.

Polars cannot write INT96, bytes of a fixed size or a column that allows no nulls, so the pages
are written here, in the plainest encodings.
"""

import gzip
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from cellsift.tables.parquet.file import (
    MAGIC,
    Chunk,
    Element,
    Footer,
    Group,
    Meta,
    Physical,
    assembled,
    chunk_of,
)
from cellsift.tables.parquet.thrift import BOOL, I32, I64, LIST, STRUCT, Reader, Struct, varint

INT96_BYTES = 12
_PAGE_ROWS = 20_000
_PLAIN, _RLE, _RLE_DICTIONARY = 0, 3, 8
_DATA_PAGE, _DICTIONARY_PAGE, _DATA_PAGE_V2 = 0, 2, 3
# A page header's field for the header of each kind of page.
_HEADER_FIELDS = {_DATA_PAGE: 5, _DICTIONARY_PAGE: 7, _DATA_PAGE_V2: 8}
_PAGE_KIND, _PAGE_BYTES, _PAGE_VALUES = 1, 3, 1
_UNCOMPRESSED, _GZIP = 0, 2
_REQUIRED = 0


def stored_values(footer: Struct, group: Struct, element: Struct, chunk: Chunk) -> pl.Series:
    """Truths, numbers or bytes. Polars reads them from a file that does not say what they mean."""
    notes = Element.CONVERTED_TYPE, Element.LOGICAL_TYPE, Element.SCALE, Element.PRECISION
    element = element.changed(dict.fromkeys(notes))
    meta = Struct(
        {n: field for n, field in chunk.meta.fields.items() if n <= Meta.DICTIONARY_START}
    )
    if element[Element.TYPE] == Physical.INT96:
        as_bytes = {Element.TYPE: (I32, Physical.FIXED_BYTES), Element.LENGTH: (I32, INT96_BYTES)}
        element = Struct(element.fields | as_bytes)
        meta = meta.changed({Meta.TYPE: Physical.FIXED_BYTES})
    schema = [footer[Footer.SCHEMA][0].changed({Element.CHILDREN: 1}), element]
    bare = footer.changed(
        {Footer.SCHEMA: schema, Footer.METADATA: None, Footer.COLUMN_ORDERS: None}
    )
    alone = group.changed({Group.SORTING: None}), [chunk.with_meta(meta)]
    return pl.read_parquet(io.BytesIO(b"".join(assembled(bare, [alone])))).to_series().alias("")


def stored_dictionary(footer: Struct, group: Struct, element: Struct, chunk: Chunk) -> pl.Series:
    """The chunk's dictionary, whose order is that of a column of categories."""
    pages = chunk.pages
    reader = Reader(pages)
    header = reader.struct()
    if header[_PAGE_KIND] != _DICTIONARY_PAGE:
        return pl.Series(dtype=pl.Binary)
    if not (size := header[_HEADER_FIELDS[_DICTIONARY_PAGE]][_PAGE_VALUES]):
        return pl.Series(dtype=pl.Binary)
    # It is read through a page that lists every entry. Only this kind of page may go unpacked
    # in a chunk that is packed.
    dictionary, listing = pages[: reader.position + header[_PAGE_BYTES]], _indexes(np.arange(size))
    details = _numbers(size, 0, size, _RLE_DICTIONARY, 0, 0) | {7: (BOOL, False)}
    pages = dictionary + _header(_DATA_PAGE_V2, len(listing), len(listing), details) + listing
    meta = _meta(chunk.meta, chunk.meta[Meta.CODEC], size, len(pages), len(pages), len(dictionary))
    required = element.changed({Element.REPETITION: _REQUIRED})
    return stored_values(footer, group.changed({Group.ROWS: size}), required, chunk_of(pages, meta))


def written_chunk(values: pl.Series, dictionary: pl.Series, element: Struct, like: Chunk) -> Chunk:
    """`values` are as `stored_values` gives them. New bytes join the end of `dictionary`."""
    bodies = []
    if is_listed := values.dtype == pl.Binary and values.null_count() < len(values):
        dictionary = pl.concat([dictionary, values.drop_nulls()]).unique(maintain_order=True)
        values = values.replace_strict(dictionary, np.arange(len(dictionary)), default=None)
        listed = b"".join(_plain_bytes(dictionary, element))
        bodies.append((_DICTIONARY_PAGE, listed, _numbers(len(dictionary), _PLAIN)))
    for start in range(0, len(values), _PAGE_ROWS):
        some = values.slice(start, _PAGE_ROWS)
        filled = some.drop_nulls().to_numpy()
        body = _levels(some, element) + (_indexes(filled) if is_listed else _plain(filled))
        encoding = _RLE_DICTIONARY if is_listed else _PLAIN
        bodies.append((_DATA_PAGE, body, _numbers(len(some), encoding, _RLE, _RLE)))
    # Of the format's codecs, gzip is the one that Python has.
    codec = _UNCOMPRESSED if like.meta[Meta.CODEC] == _UNCOMPRESSED else _GZIP
    pages, unpacked = [], 0
    for kind, body, details in bodies:
        packed = gzip.compress(body, 4, mtime=0) if codec == _GZIP else body
        header = _header(kind, len(body), len(packed), details)
        pages.append(header + packed)
        unpacked += len(header) + len(body)
    whole = b"".join(pages)
    meta = _meta(like.meta, codec, len(values), unpacked, len(whole), len(pages[0]) * is_listed)
    return chunk_of(whole, meta)


def _plain_bytes(values: pl.Series, element: Struct) -> Iterator[bytes]:
    has_sizes = element[Element.TYPE] == Physical.BYTES
    return (len(each).to_bytes(4, "little") + each if has_sizes else each for each in values)


def _plain(values: np.ndarray) -> bytes:
    return (np.packbits(values, bitorder="little") if values.dtype == bool else values).tobytes()


def _levels(values: pl.Series, element: Struct) -> bytes:
    """Which values are not null, as one run of bits."""
    if element.get(Element.REPETITION, _REQUIRED) == _REQUIRED:
        return b""
    bits = _plain(values.is_not_null().to_numpy())
    run = varint(len(bits) << 1 | 1) + bits
    return len(run).to_bytes(4, "little") + run


def _indexes(indexes: np.ndarray) -> bytes:
    """One run of packed bits, in groups of eight. At a width of whole bytes it is an array."""
    padded = np.pad(indexes, (0, -len(indexes) % 8 if len(indexes) else 8))
    padded = padded.astype(np.min_scalar_type(padded.max()))
    return bytes([8 * padded.itemsize]) + varint(len(padded) // 8 << 1 | 1) + padded.tobytes()


def _numbers(*values: int) -> dict[int, tuple[int, int]]:
    return {number: (I32, value) for number, value in enumerate(values, 1)}


def _header(kind: int, unpacked: int, packed: int, details: dict[int, tuple[int, int]]) -> bytes:
    own = {_HEADER_FIELDS[kind]: (STRUCT, Struct(details))}
    return bytes(Struct({**_numbers(kind, unpacked, packed), **own}))


def _meta(like: Struct, codec: int, values: int, unpacked: int, packed: int, listed: int) -> Struct:
    """`listed` is the size of the dictionary's page. The old statistics are left behind."""
    fields: dict[int, tuple[int, Any]] = {
        Meta.TYPE: like.fields[Meta.TYPE],
        Meta.ENCODINGS: (LIST, (I32, [_PLAIN, _RLE] + [_RLE_DICTIONARY] * bool(listed))),
        Meta.PATH: like.fields[Meta.PATH],
        Meta.CODEC: (I32, codec),
        Meta.VALUES: (I64, values),
        Meta.UNPACKED_BYTES: (I64, unpacked),
        Meta.BYTES: (I64, packed),
        Meta.DATA_START: (I64, len(MAGIC) + listed),
    }
    if listed:
        fields[Meta.DICTIONARY_START] = I64, len(MAGIC)
    return Struct(fields)
