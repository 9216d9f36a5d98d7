"""Slips in letters alone, and the witnesses that confirm them."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist

from cellsift.profile.content import WORDS, Content
from cellsift.repair.cases import Case
from cellsift.repair.stray_letters import StrayLetters
from cellsift.repair.usage import Usage
from cellsift.values.lexicon import load_lexicon
from cellsift.values.shapes import PARTS
from cellsift.values.spelling import is_listed, spell

_SHORTEST_WORD = 4
_ROMAN = re.compile("(?i)[ivxlc]+")
_FREQUENT, _LEAD = 5, 8
"""A frequent neighbour has this many rows, and this many times those of the slip."""
_OFTEN_MISTYPED = 4
"""No word or name has this many real variants that the word lists lack."""
_SAMPLED_WORDS, _KNOWN = 300, 0.85
_BY_CHANCE = 0.05
_UNSPEAKABLE = 9.0
"""The surprise of three letters that hardly a word or a name has."""
_WITHOUT_SPELLING = {Content.ID, Content.CHECKED_CODE, Content.EMAIL, Content.URL}


class Slip(NamedTuple):
    """The one word in which two values differ."""

    written: str
    meant: str

    @property
    def is_at_an_edge(self) -> bool:
        short, long = sorted(self, key=len)
        return short in (long[1:], long[:-1])

    @property
    def is_in_a_word(self) -> bool:
        """A few letters, or a Roman numeral, are a code in which each letter counts."""
        return len(self.meant) >= _SHORTEST_WORD and not _ROMAN.fullmatch(self.meant)


def slip_between(old: str, new: str, most_edits: int = 1) -> Slip | None:
    """None if they differ in anything but the letters of one word."""
    olds, news = PARTS.split(old), PARTS.split(new)
    if len(olds) != len(news):
        return None
    differing = [Slip(*pair) for pair in zip(olds, news, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1 or not "".join(slip := differing[0]).isalpha():
        return None
    return slip if OSA.distance(slip.written, slip.meant) <= most_edits else None


class Spelt(NamedTuple):
    """What the word lists say of a slip."""

    is_a_word: bool
    """The word as written exists, so it may be meant."""
    mends_to_a_word: bool
    is_of_the_finger: bool
    """The two differ as real words and names do not."""


def consult_word_lists(slips: Sequence[Slip]) -> list[Spelt]:
    if not slips:
        return []
    words = spell([word for slip in slips for word in slip])
    listed = is_listed(words).reshape(-1, 2).tolist()
    surprises = load_lexicon().surprise(words).reshape(-1, 2).tolist()
    return [
        Spelt(written, meant, _is_of_the_finger(slip, *surprise))
        for slip, (written, meant), surprise in zip(slips, listed, surprises, strict=True)
    ]


def _is_of_the_finger(slip: Slip, surprise: float, meant_surprise: float) -> bool:
    """No list has every name, and names differ by a letter: Clark, Clarke; Meier, Meyer."""
    written, meant = slip
    if re.search("[a-z][A-Z]", written) and not re.search("[a-z][A-Z]", meant):
        return not written[0].isupper() or meant.isupper()
    if written.isascii() and surprise > max(_UNSPEAKABLE, meant_surprise + 1):
        return True
    at = Prefix.similarity(written, meant)
    if sorted(written) == sorted(meant):
        return not re.fullmatch("(?i)[aeiouy]{2}|e[lr]|[lr]e", written[at : at + 2])
    is_inner = 0 < at < min(len(written), len(meant)) - 1
    return meant.islower() and len(meant) > 5 and len(written) != len(meant) and is_inner


class Witnesses:
    """To the slips of one column: a frequent neighbour, the key, and the word lists."""

    def __init__(self, usage: Usage) -> None:
        self._usage = usage
        self._slips: dict[str, int] = {}

    def confirm(self, case: Case, text: str, slip: Slip, spelt: Spelt) -> bool:
        """Whether two of them speak for `text`, and none against it."""
        content = self._usage.column.content
        if spelt.is_a_word or not slip.is_in_a_word or content in _WITHOUT_SPELLING:
            return False
        if not self._is_rare(slip) or _key_objects(case, text):
            return False
        # In a value that no row has, a letter at a word's edge may be meant, as in `iSchool`, or
        # belong to the next word.
        if slip.is_at_an_edge and not self._usage.counts[text] and " " in text:
            return False
        # Among codes, a few letters are a word only if the column's many slips show it.
        if content not in WORDS and not self.is_often_mistyped(slip.meant):
            return False
        is_slip = spelt.is_of_the_finger or self.is_often_mistyped(slip.meant)
        lists = spelt.mends_to_a_word and is_slip and self._lists_know_the_column
        # In running text a capital marks a name, and no list has every name.
        lists &= not (content is Content.PROSE and slip.written.istitle())
        return lists + key_agrees(case, text, self._usage) + self._is_frequent_neighbour(slip) >= 2

    def confirm_stray_letter(self, case: Case, text: str) -> bool:
        is_possible = len(case.value) == len(text) + 1 and not _key_objects(case, text)
        return is_possible and self._strays.confirm(case.value, text)

    @cached_property
    def _strays(self) -> StrayLetters:
        return StrayLetters(self._usage)

    @cached_property
    def _lists_know_the_column(self) -> bool:
        """Among many languages or foreign names, a word that the lists lack is no surprise."""
        rows = self._usage.words.rows
        words = list(rows)[:: len(rows) // _SAMPLED_WORDS + 1]
        frequent = [word for word, count in rows.most_common(_SAMPLED_WORDS) if count > 1]
        if not frequent:
            return False
        slips = cdist(words, frequent, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8)
        is_known = is_listed(spell(words)) | (slips == 1).any(axis=1)
        return bool(np.average(is_known, weights=[rows[word] for word in words]) >= _KNOWN)

    def _is_rare(self, slip: Slip) -> bool:
        """A spelling that recurs is somebody's choice, unless slips are so many that some must."""
        rows = self._usage.words.rows
        if rows[slip.written] <= 1:
            return True
        is_outnumbered = rows[slip.written] * _LEAD <= rows[slip.meant]
        return is_outnumbered and self._slips_of(slip.meant) >= 2 * len(slip.meant)

    def _is_frequent_neighbour(self, slip: Slip) -> bool:
        """It must also be the only one: `Wast` is as near to `East` as to `West`."""
        words = self._usage.words
        least = max(_FREQUENT, words.rows[slip.meant] / _LEAD)
        near = words.one_slip_from(slip.written)
        return [word for word in near if words.rows[word] >= least] == [slip.meant]

    def is_often_mistyped(self, word: str) -> bool:
        return self._slips_of(word) >= _OFTEN_MISTYPED

    def _slips_of(self, word: str) -> int:
        """How many of the column's rare words are one slip from this one, and do not exist."""
        if word not in self._slips:
            rows, near = self._usage.words.rows, self._usage.words.one_slip_from(word)
            rare = [each for each in near if rows[each] * _LEAD <= rows[word]]
            self._slips[word] = int(np.count_nonzero(~is_listed(spell(rare)))) if rare else 0
        return self._slips[word]


def _key_objects(case: Case, text: str) -> bool:
    return case.peer_value not in (None, text) and case.peer_share > 0.5


def key_agrees(case: Case, text: str, usage: Usage) -> bool:
    """Whether the rows with the same key hold `text`, as they would not by chance."""
    share = usage.counts[text] / usage.rows
    is_telling = case.peer_share - share >= (1 - share) / 2 and case.peer_count >= 2
    return case.peer_value == text and is_telling and share**case.peer_count < _BY_CHANCE
