"""Words that look misspelt, beside the column's other words and an English word list."""

from typing import ClassVar

import numpy as np

from cellsift.representation.signals.signal import Readings, Values
from cellsift.support.arrays import Floats, Hashes, Ints, sums_by
from cellsift.support.hashing import Index, encode, padded
from cellsift.values.lexicon import LONGEST, SHORTEST, Spellings, load_lexicon

_MOSTLY_GIBBERISH = 0.7


class Words:
    FEATURES: ClassVar[tuple[str, ...]] = (
        *("lone_word", "word_ratio", "unlisted_word_ratio"),
        *("unlisted_word", "slipped_word", "word_surprise"),
    )

    def __init__(self, reference: Values) -> None:
        owners, starts, lengths, hashes = reference.texts.words(SHORTEST, LONGEST)
        self._applies = len(hashes) > 0
        if not self._applies:
            return
        firsts, codes = encode(hashes)
        words = Spellings(reference.texts, starts[firsts], lengths[firsts])
        self._index = Index(words.hashes)
        counts = sums_by(codes, reference.counts[owners])
        self._counts, self._words = padded(counts), np.append(words.words(), "")
        # Two words are one slip apart when they are the same less a letter of either or both.
        repeated = np.flatnonzero(counts > 1)
        repeated = repeated[np.argsort(-counts[repeated], kind="stable")]
        variants = _variants(words)[repeated]
        places, _ = encode(variants.ravel())
        self._variants = Index(variants.ravel()[places])
        self._variant_words = padded(repeated[places // variants.shape[1]], -1)
        self._scores, self._near = self._judge(words, counts)
        # Hashes and random codes would cost much to examine and show nothing.
        gibberish = np.average(self._scores[:, 5] > 2.4, weights=counts)
        self._applies = bool(gibberish < _MOSTLY_GIBBERISH)

    def measure(self, values: Values) -> Readings:
        if not self._applies:
            return {}
        owners, starts, lengths, hashes = values.texts.words(SHORTEST, LONGEST)
        places = self._index.find(hashes)
        scores, near, spelt = self._scores, self._near, self._words[:-1]
        if len(unseen := np.flatnonzero(places < 0)):
            firsts, codes = encode(hashes[unseen])
            words = Spellings(values.texts, starts[unseen[firsts]], lengths[unseen[firsts]])
            new_scores, new_near = self._judge(words, np.ones(len(firsts)))
            places[unseen] = len(scores) + codes
            scores, near = np.vstack([scores, new_scores]), np.append(near, new_near)
            spelt = np.append(spelt, words.words())
        oddness = scores[:, 2:5].sum(axis=1) + scores[:, :2].sum(axis=1) / 100
        odd = np.flatnonzero(oddness.take(places) > 0)
        owners, places = owners[odd], places[odd]
        features = np.zeros((len(self.FEATURES), len(values.texts)), np.float32)
        for feature, score in zip(features, scores.T, strict=True):
            np.maximum.at(feature, owners, score.take(places))
        # The last write wins, so each value is left with its most doubtful word.
        order = np.argsort(oddness.take(places), kind="stable")
        worst = np.full(len(values.texts), -1)
        worst[owners[order]] = places[order]
        nearest = padded(near, -1)[worst]
        return dict(zip(self.FEATURES, features, strict=True)) | {
            "word": np.append(spelt, "").astype(object)[worst],
            "word_is_unlisted": padded(scores[:, 3])[worst] > 0,
            "near_word": self._words.astype(object)[nearest],
            "near_word_count": self._counts[nearest],
        }

    def _judge(self, words: Spellings, counts: Floats) -> tuple[Floats, Ints]:
        """Each word's features, and the more frequent word one slip from it, or -1."""
        variants = _variants(words)
        rivals = self._variant_words[self._variants.find(variants.ravel())].reshape(variants.shape)
        near = rivals[np.arange(len(rivals)), self._counts[rivals].argmax(axis=1)]
        near[self._counts[near] < 2 * counts] = -1
        size = np.minimum(words.lengths - 2, 5) / 5
        ratio = np.log(np.maximum(self._counts[near] / counts, 1)) * size
        lexicon = load_lexicon()
        is_english = words.letters.max(axis=1) <= ord("z")
        unlisted = ~lexicon.holds(words.hashes)
        rare = (unlisted & is_english) / counts**2 * (counts <= 3)
        scores = [
            (counts == 1) * size,
            ratio,
            ratio * unlisted,
            rare * size,
            rare * size * lexicon.is_one_slip_away(words),
            rare * lexicon.surprise(words),
        ]
        return np.column_stack(scores).astype(np.float32), near


def _variants(words: Spellings) -> Hashes:
    whole = words.hashes[:, None]
    return np.hstack([whole, np.where(words.inside, words.shortened(), whole)])
