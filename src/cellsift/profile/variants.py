"""Which of a column's values are other spellings of one that it uses more."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import WORDS
from cellsift.values.variants import LEGAL_FORMS, full_words, loose_form, unaccented

UNTIDY = r"^\s|[\s,;]$|\s\s|[\xA0\u200B\uFEFF\u0300-\u0308]"
"""A spelling with one of these never survives one without, however common it is."""
_LONGEST = 150
_MOST_USUAL = 1000
_OPTIONAL_WORDS = LEGAL_FORMS | {"the"}
_ORDER_MATTERS = r"(?i)\d|\b(to|from|vs|at|over|of|per|than|not|then)\b|[-→>/;|`]|,.*,"


class Difference(StrEnum):
    SPACES = "spaces"
    CASE = "case"
    ACCENTS = "accents"
    PUNCTUATION = "punctuation or spaces"
    ABBREVIATION = "an abbreviation"
    ORDER = "the order of its words"
    OPTIONAL_WORD = "an article or a legal form"


class Variant(NamedTuple):
    at: int
    survivor: int
    """A place among the column's own values."""
    difference: Difference


class VariantSearch:
    def __init__(self, column: ColumnProfile) -> None:
        self._column, self._has_words = column, column.content in WORDS

    @cached_property
    def own(self) -> list[Variant]:
        return self._search(self._ranked)

    def among(self, values: pl.Series) -> list[Variant]:
        """`values` may come from a later batch."""
        return self._search(self._with_forms(values))

    @cached_property
    def _ranked(self) -> pl.DataFrame:
        frame = self._with_forms(self._column.values)
        frame = frame.with_columns(rows=self._column.counts[frame["at"].to_numpy()])
        frame = frame.with_columns(is_untidy=pl.col("value").str.contains(UNTIDY))
        return frame.sort("is_untidy", -pl.col("rows"), "value")

    @cached_property
    def _survivors(self) -> pl.DataFrame:
        return self._ranked.unique("form", keep="first", maintain_order=True)

    def _with_forms(self, values: pl.Series) -> pl.DataFrame:
        frame = (
            values.to_frame("value").with_row_index("at").filter(values.str.len_bytes() < _LONGEST)
        )
        texts = frame["value"]
        forms = loose_form(texts) if self._has_words else texts.str.strip_chars().str.to_lowercase()
        return frame.with_columns(form=forms).filter(forms != "")

    def _search(self, given: pl.DataFrame) -> list[Variant]:
        found = []
        if given is not self._ranked or self._survivors.height < given.height:
            pairs = given.join(self._survivors, on="form", suffix="_usual")
            pairs = pairs.filter(pl.col("value") != pl.col("value_usual")).sort("at")
            is_alike = unaccented(pairs["value"]) == unaccented(pairs["value_usual"])
            rows = pairs.select("at", "at_usual", "value", "value_usual", alike=is_alike).rows()
            found = [Variant(at, usual, _difference(*texts)) for at, usual, *texts in rows]
        if self._has_words and self._usual_by_outline:
            taken = {each.at for each in found}
            found += (each for each in self._reworded(given) if each.at not in taken)
        return found

    @cached_property
    def _usual_by_outline(self) -> dict[int, list[tuple[int, str, list[str]]]]:
        """The repeated values of several words, the most used first."""
        # Among values that seldom repeat, only a much used one can outweigh its like.
        fewest = 2 + 4 * self._column.share(self._column.counts == 1)
        usual = self._survivors.filter(pl.col("rows") >= fewest, pl.col("value").str.contains(" "))
        found = defaultdict(list)
        for outline, at, value, words in _outlined(usual.head(_MOST_USUAL)):
            found[outline].append((at, value, words))
        return found

    def _reworded(self, given: pl.DataFrame) -> Iterator[Variant]:
        """Values with a much used one's words, but shortened, reordered or less a legal form."""
        for outline, at, value, words in _outlined(given, list(self._usual_by_outline)):
            for survivor, usual, others in self._usual_by_outline[outline]:
                if usual == value:
                    break
                if difference := _rewording(value, words, others):
                    yield Variant(at, survivor, difference)
                    break


def _outlined(frame: pl.DataFrame, among: list[int] | None = None) -> list[tuple[Any, ...]]:
    """Outline, place, value and words. All rewordings share an outline of their words' starts."""
    if not frame.height:
        return []
    word = pl.col("word")
    starts = (word.str.head(3).hash() // 2**20).cast(pl.Int64) * ~word.is_in(list(_OPTIONAL_WORDS))
    words = full_words(frame["value"]).with_columns(outline=starts)
    found = words.group_by("at", maintain_order=True).agg(pl.sum("outline"), word)
    if among is not None:
        found = found.filter(pl.col("outline").is_in(among))
    rows = frame.select("at", "value")[found["at"]]
    return rows.select(found["outline"], "at", "value", found["word"]).rows()


def _difference(value: str, usual: str, is_alike_unaccented: bool) -> Difference:
    if value.split() == usual.split():
        return Difference.SPACES
    if value.lower().split() == usual.lower().split():
        return Difference.CASE
    return Difference.ACCENTS if is_alike_unaccented else Difference.PUNCTUATION


def _rewording(value: str, words: list[str], usual: list[str]) -> Difference | None:
    if words == usual:
        return Difference.ABBREVIATION
    if sorted(words) == sorted(usual):
        return None if re.search(_ORDER_MATTERS, value) else Difference.ORDER
    longer, shorter = sorted((words, usual), key=len, reverse=True)
    if len(longer) > len(shorter):
        is_bare = shorter and [word for word in longer if word not in _OPTIONAL_WORDS] == shorter
        return Difference.OPTIONAL_WORD if is_bare else None
    dotted = {each.lower() for each in re.findall(r"([^\W\d_]{3,})\.", value)}
    is_shortened = all(
        word == full or (word in dotted and full.startswith(word) and len(full) > len(word) + 1)
        for word, full in zip(words, usual, strict=True)
    )
    return Difference.ABBREVIATION if is_shortened else None
