"""Joins the embeddings and numbers of each cell, and attends over the rows of its group."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.method import Method
from cellsift.representation.joint import sentences
from cellsift.representation.joint.attention import attend
from cellsift.representation.joint.numbers import NumberScale, parse_numbers
from cellsift.representation.joint.vectors import identities, projection, unit
from cellsift.representation.joint.words import WordEmbedding
from cellsift.support.arrays import Floats, Ints

BATCH_ROWS = 5_000
_KEY_ROWS = 3_000
_CONTEXT_COLUMNS = 3
_OWN_WEIGHT = 0.3
"""A cell's part in its row's key. It is small, so that a wrong cell still finds its peers."""
_SHARPNESS = 25
"""The attention score of two equal rows; that of others is this times their cosine."""
_LENGTH_WEIGHT = 2.0
_IDENTITY_WIDTH = 32
_ROW_WIDTH = 48


@dataclass(frozen=True, eq=False)
class _Column:
    """One column of some rows, with a vector for each distinct text."""

    texts: list[str]
    codes: Ints
    vectors: Floats

    def take(self, rows: Ints) -> "_Column":
        return _Column([self.texts[row] for row in rows], self.codes[rows], self.vectors)


class JointRepresentation:
    """A row's vectors depend on that row and the reference alone, never on its batch."""

    def __init__(
        self,
        reference: pl.DataFrame,
        groups: Mapping[str, Sequence[str]],
        method: Method,
        seed: int,
    ) -> None:
        parts = method.representation
        columns = _texts(reference)
        self._groups = {name: (name, *groups.get(name, ())[:_CONTEXT_COLUMNS]) for name in columns}
        self._sentences = self._words = self._scales = self._keys = None
        if "sentence" in parts:
            self._sentences = sentences.SentenceEmbedding(method.sentence_model)
        if "word2vec" in parts:
            self._words = WordEmbedding(columns, self._groups.values(), seed)
        if "numbers" in parts:
            self._scales = {name: NumberScale(texts) for name, texts in columns.items()}
        self._reference, self._embedded = reference, self._embed(reference)
        if "attention" in parts:
            rows = np.sort(np.random.default_rng(seed).permutation(reference.height)[:_KEY_ROWS])
            self._keys = {name: column.take(rows) for name, column in self._embedded.items()}

    def cell_vectors(self, cells: pl.DataFrame) -> dict[str, Floats]:
        """For each column, a vector for each row; all have one width."""
        if cells is self._reference:
            return self._reference_vectors
        return self._attended(self._embed(cells))

    def row_vectors(self, cells: pl.DataFrame) -> Floats:
        """The row's cell vectors end to end, projected to few dimensions."""
        rows = np.zeros((cells.height, _ROW_WIDTH), dtype=np.float32)
        for name, vectors in self.cell_vectors(cells).items():
            rows += vectors @ projection(vectors.shape[1], _ROW_WIDTH, name.casefold())
        return rows

    @cached_property
    def _reference_vectors(self) -> dict[str, Floats]:
        return self._attended(self._embedded)

    def _attended(self, columns: Mapping[str, _Column]) -> dict[str, Floats]:
        if self._keys is None:
            return {name: each.vectors[each.codes] for name, each in columns.items()}
        return {name: self._in_context(name, columns, self._keys) for name in columns}

    def _embed(self, cells: pl.DataFrame) -> dict[str, _Column]:
        columns = _texts(cells)
        distinct = {name: list(dict.fromkeys(texts)) for name, texts in columns.items()}
        numbers = {name: parse_numbers(texts) for name, texts in distinct.items()}
        blocks: dict[str, list[Floats]] = {name: [] for name in columns}
        if self._sentences:
            texts = [text for each in distinct.values() for text in each]
            wordy = np.isnan(np.concatenate(list(numbers.values())))
            vectors = np.zeros((len(texts), sentences.WIDTH), dtype=np.float32)
            vectors[wordy] = self._sentences.embed([texts[at] for at in np.flatnonzero(wordy)])
            ends = np.cumsum([len(each) for each in distinct.values()])
            for name, block in zip(columns, np.split(vectors, ends[:-1]), strict=True):
                blocks[name].append(block)
        embedded = {}
        for name, texts in distinct.items():
            if self._words:
                blocks[name].append(self._words.embed(name, texts))
            if self._scales:
                blocks[name].append(self._scales[name].embed(numbers[name]))
            vectors = unit(np.hstack(blocks[name] or [identities(texts, _IDENTITY_WIDTH)]))
            embedded[name] = _Column(columns[name], _codes(columns[name], texts), vectors)
        return embedded

    def _in_context(
        self, name: str, columns: Mapping[str, _Column], known: Mapping[str, _Column]
    ) -> Floats:
        """A cell's vector, how it differs from what attention expects, and by how much."""
        group = [columns[member] for member in self._groups[name]]
        key_group = [known[member] for member in self._groups[name]]
        query_rows, query_first, query_codes = _distinct_rows(group)
        key_rows, key_first, key_codes = _distinct_rows(key_group)
        own = group[0].vectors[group[0].codes[query_first]]
        residuals = own - attend(
            _joined(group, query_first),
            _joined(key_group, key_first),
            values=key_group[0].vectors[key_group[0].codes[key_first]],
            counts=np.bincount(key_codes),
            own_values=own,
            new=_codes(query_rows, key_rows) < 0,
        )
        lengths = np.linalg.norm(residuals, axis=1, keepdims=True)
        vectors = np.hstack([own, residuals, _LENGTH_WEIGHT * lengths])
        return vectors[query_codes]


def _texts(cells: pl.DataFrame) -> dict[str, list[str]]:
    return {column.name: column.to_list() for column in cells.get_columns()}


def _codes(items: Sequence[Hashable], distinct: Sequence[Hashable]) -> Ints:
    """Each item's position in `distinct`, or -1."""
    positions = {item: position for position, item in enumerate(distinct)}
    return np.array([positions.get(item, -1) for item in items], dtype=np.intp)


def _distinct_rows(group: Sequence[_Column]) -> tuple[list[tuple[str, ...]], Ints, Ints]:
    """The group's distinct rows, where each first stands, and which of them each row is."""
    rows = list(zip(*(column.texts for column in group), strict=True))
    distinct = list(dict.fromkeys(rows))
    codes = _codes(rows, distinct)
    return distinct, np.unique(codes, return_index=True)[1], codes


def _joined(group: Sequence[_Column], rows: Ints) -> Floats:
    """The rows' vectors across the group, at the length that gives attention its sharpness."""
    own, *context = (column.vectors[column.codes[rows]] for column in group)
    joined = unit(np.hstack([_OWN_WEIGHT * own, *context]))
    return joined * (_SHARPNESS**0.5 * joined.shape[1] ** 0.25)
