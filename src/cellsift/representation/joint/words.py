"""Cells as Word2Vec sees them, trained on the table itself (JCED eq. 10)."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from cellsift.representation.joint.vectors import unit
from cellsift.support.arrays import Floats, Ints
from cellsift.support.extras import require

Sentence = Sequence[str]

_SIZE = 24
_VALUE_WEIGHT = 0.6
_MAX_CHARACTERS = 200
_TRAINING_TOKENS = 40_000
_EPOCHS = 5
_LEAST_RARITY = 0.3
_ZEROS = str.maketrans("123456789", "0" * 9)
_WORD = re.compile(r"[^\W\d]+|\d+|\W")
_LOWER, _UPPER = re.compile("[a-z]+"), re.compile("[A-Z]+")


def _words(text: str) -> Sentence:
    return _WORD.findall(text.translate(_ZEROS))


def _shape_trigrams(text: str) -> Sentence:
    shape = f"^{_UPPER.sub('A', _LOWER.sub('a', text.translate(_ZEROS)))}$"
    return [shape[start : start + 3] for start in range(len(shape) - 2)]


_SPLITTERS: dict[Callable[[str], Sentence], float] = {list: 0.7, _words: 0.6, _shape_trigrams: 0.6}
"""The ways to cut a cell into tokens, and each one's weight in the cell's vector."""


class _Vocabulary:
    """One Word2Vec model. Tokens seen only once share the last vector with those never seen."""

    def __init__(
        self, counts: Counter[str], sentences: Sequence[Sentence], seed: int, **options: Any
    ) -> None:
        models = require("gensim.models", "word2vec", "The Word2Vec embedding")
        # One worker, or the vectors would differ from run to run.
        model = models.Word2Vec(vector_size=_SIZE, min_count=2, workers=1, seed=seed, **options)
        model.build_vocab_from_freq(counts)
        vectors = np.zeros((0, _SIZE))
        if len(model.wv):
            order = np.random.default_rng(seed).permutation(len(sentences))
            lengths = np.array([len(sentence) for sentence in sentences])[order]
            corpus = [sentences[at] for at in order[lengths.cumsum() <= _TRAINING_TOKENS]]
            model.train(corpus, total_examples=len(corpus), epochs=_EPOCHS)
            # On a small corpus all vectors lean one way, which says nothing about any token.
            vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
        self._index = model.wv.key_to_index
        self.vectors = unit(np.vstack([vectors, np.ones(_SIZE)]))

    def find(self, tokens: Iterable[str]) -> Ints:
        return np.fromiter(map(self._index.get, tokens, repeat(len(self._index))), np.intp)


class _Reading:
    """A cell as the mean of its tokens, weighted by their rarity in its column."""

    def __init__(
        self, split: Callable[[str], Sentence], columns: Mapping[str, Counter[str]], seed: int
    ) -> None:
        self._split = split
        cut = {name: self._cut(counts) for name, counts in columns.items()}
        sentences = list(chain.from_iterable(cut.values()))
        frequencies = chain.from_iterable(counts.values() for counts in columns.values())
        repeated = (each for each, rows in zip(sentences, frequencies, strict=True) if rows > 1)
        tokens = Counter(chain.from_iterable(chain(sentences, repeated)))
        self._vocabulary = _Vocabulary(tokens, sentences, seed, window=2)
        self._rarities = {name: self._rarity(cut[name], columns[name]) for name in columns}

    def embed(self, column: str, texts: Sequence[str]) -> Floats:
        tokens, lengths = self._find(self._cut(texts))
        weighted = self._vocabulary.vectors[tokens] * self._rarities[column][tokens, None]
        return unit(np.add.reduceat(weighted, lengths.cumsum() - lengths))

    def _cut(self, texts: Iterable[str]) -> list[Sentence]:
        return [self._split(text[:_MAX_CHARACTERS]) or [""] for text in texts]

    def _find(self, sentences: Sequence[Sentence]) -> tuple[Ints, Ints]:
        lengths = np.array([len(sentence) for sentence in sentences], np.intp)
        return self._vocabulary.find(chain.from_iterable(sentences)), lengths

    def _rarity(self, sentences: Sequence[Sentence], counts: Counter[str]) -> Floats:
        """Each token's inverse document frequency, where the column's cells are the documents."""
        tokens, lengths = self._find(sentences)
        size = len(self._vocabulary.vectors)
        owners = np.repeat(np.arange(len(sentences)), lengths)
        texts, held = np.divmod(np.unique_counts(owners * size + tokens).values, size)
        cells = np.bincount(held, np.array(list(counts.values()))[texts], size)
        return np.log((counts.total() + 1) / (cells + 1), dtype=np.float32) + _LEAST_RARITY


class WordEmbedding:
    """Whole cells as the words of their group's row, and then each cell as a sentence itself."""

    def __init__(
        self, columns: Mapping[str, list[str]], groups: Iterable[Sequence[str]], seed: int
    ) -> None:
        distinct_groups = dict.fromkeys(tuple(sorted(group)) for group in groups)
        rows = [
            row
            for group in distinct_groups
            for row in zip(*(columns[name] for name in group), strict=True)
        ]
        self._values = _Vocabulary(Counter(chain.from_iterable(columns.values())), rows, seed, sg=1)
        counts = {name: Counter(texts) for name, texts in columns.items()}
        self._readings = {
            _Reading(split, counts, seed): weight for split, weight in _SPLITTERS.items()
        }

    def embed(self, column: str, texts: Sequence[str]) -> Floats:
        values = _VALUE_WEIGHT * self._values.vectors[self._values.find(texts)]
        parts = (weight * each.embed(column, texts) for each, weight in self._readings.items())
        return np.hstack([values, *parts])
