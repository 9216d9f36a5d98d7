"""Cells as Word2Vec sees them, trained on the table itself (JCED eq. 10)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from cellsift.representation.joint.vectors import unit
from cellsift.support.arrays import Floats
from cellsift.support.extras import require

_SIZE = 24
_VALUE_WEIGHT = 0.6
_MAX_CHARACTERS = 200
_TRAINING_TOKENS = 60_000
_EPOCHS = 5


class _Vocabulary:
    """One Word2Vec model. Tokens that it has no vector for share one."""

    def __init__(
        self, counts: Counter[str], sentences: Sequence[Sequence[str]], seed: int, **options: Any
    ) -> None:
        models = require("gensim.models", "neural", "The Word2Vec embedding")
        # One worker, or the vectors would differ from run to run.
        model = models.Word2Vec(vector_size=_SIZE, workers=1, seed=seed % 2**32, **options)
        model.build_vocab_from_freq(counts)
        vectors = np.zeros((0, _SIZE))
        if len(model.wv):
            order = np.random.default_rng(seed).permutation(len(sentences))
            lengths = np.array([len(sentence) for sentence in sentences])[order]
            corpus = [list(sentences[at]) for at in order[lengths.cumsum() <= _TRAINING_TOKENS]]
            model.train(corpus, total_examples=len(corpus), epochs=_EPOCHS)
            # On a small corpus all vectors lean one way, which says nothing about any token.
            vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
        self._index = model.wv.key_to_index
        self._vectors = unit(np.vstack([vectors, np.ones(_SIZE)]))

    def average(self, sentences: Iterable[Sequence[str]]) -> Floats:
        tokens: list[int] = []
        starts = []
        for sentence in sentences:
            starts.append(len(tokens))
            tokens += [self._index.get(token, -1) for token in sentence or [""]]
        return unit(np.add.reduceat(self._vectors[tokens], np.array(starts, dtype=int)))


class WordEmbedding:
    """Two readings of a table: cells as the words of a group's row, and characters as a cell's."""

    def __init__(
        self, columns: Mapping[str, list[str]], groups: Iterable[Sequence[str]], seed: int
    ) -> None:
        values = Counter(chain.from_iterable(columns.values()))
        distinct_groups = dict.fromkeys(tuple(sorted(group)) for group in groups)
        rows = [
            row
            for group in distinct_groups
            for row in zip(*(columns[name] for name in group), strict=True)
        ]
        self._values = _Vocabulary(values, rows, seed, min_count=2, sg=1)
        spellings = [text[:_MAX_CHARACTERS] for text in values]
        characters = Counter("".join(spellings))
        self._characters = _Vocabulary(characters, spellings, seed, min_count=1, window=2)

    def embed(self, texts: Sequence[str]) -> Floats:
        values = self._values.average([text] for text in texts)
        characters = self._characters.average(text[:_MAX_CHARACTERS] for text in texts)
        return np.hstack([_VALUE_WEIGHT * values, characters])
