"""In a column of lists: an item misspelt, given twice, or parted in another way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.checks.blemish import WEAKEST, shown
from cellsift.checks.habit import Habit, evidence
from cellsift.checks.near_values import NearValues
from cellsift.checks.rule import ValueRule, Violation
from cellsift.checks.variants import Variants
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote

_SEPARATORS = (";", "|", ",")
_SECOND_STYLE = 5
"""A spelling in this many different lists is as likely meant as not."""
_TWICE = Habit(0.8, 0.03)
_UNKNOWN = Habit(0.85, 0.04)
_OTHER_SEPARATOR = Habit(0.8, 0.05)


@dataclass(frozen=True, eq=False)
class ListItems(ValueRule):
    kind = "list_items"
    error_kind = "typo"
    is_general = True
    separator: str
    items: ColumnProfile
    """Of the items of the column's distinct values."""
    source: ColumnProfile | None
    """The column whose values the items are."""

    def sentence(self) -> str:
        return f"the items listed in {self.column.name} are written alike"

    def violations(self, column: Column) -> Iterator[Violation]:
        frame = _items(column.values, self.separator)
        if not frame.height:
            return
        items = Column(self.items.cells if column.is_reference else frame["item"], self.items)
        found = {each.at: each for each in sorted(self._of_items(items), key=lambda v: v.strength)}
        violations = []
        for place in np.flatnonzero(np.isin(items.codes, list(found))).tolist():
            (at, item), each = frame.row(place), found[items.codes[place]]
            whole = rf"(?<![^\W_]){re.escape(item)}(?=\s*({re.escape(self.separator)}|$))"
            right = (each.expected or "").replace("\\", r"\\")
            expected = re.sub(whole, right, column.values[at]) if right else None
            violations.append(each._replace(at=at, expected=expected))
        violations += self._twice(column, frame)
        yield from sorted(violations, key=lambda each: -each.strength)

    def _of_items(self, items: Column) -> Iterator[Violation]:
        for rule in self._item_rules:
            for each in rule.violations(items):
                item = items.values[each.at]
                if self._has_sentence_case and item[1:] == (each.expected or "")[1:]:
                    continue
                lists = self.items.rows_with(self.items.values == item)
                strength = each.strength / (1 + (lists / _SECOND_STYLE) ** 2)
                reason = re.sub(r"\brow(s?)$", r"list\1", each.reason)
                yield each._replace(strength=strength, reason=reason)
        if self.source:
            is_known = self.items.values.is_in(self.source.values.implode())
            strength = _UNKNOWN.strength(self.items.rows_with(is_known), int((~is_known).sum()))
            for at in (~items.values.is_in(self.source.values.implode())).arg_true():
                reason = f"{quote(items.values[at])} is in no row's {self.source.name}"
                yield Violation(at, strength, reason)
        # Two usual items with another mark between them.
        usual = set(self.items.values.filter(self.items.counts > 2))
        marks = "".join(each for each in _SEPARATORS if each != self.separator)
        joined = {
            at: parts
            for at in items.values.str.contains(f"[{marks}]").arg_true()
            if usual.issuperset(parts := re.split(rf"\s*[{marks}]\s*", items.values[at]))
        }
        strength = _OTHER_SEPARATOR.strength(len(self.column.values), len(joined))
        for at, parts in joined.items():
            item, separator = quote(items.values[at]), quote(self.separator)
            reason = f"{item} is not parted by {separator} as the other items are"
            yield Violation(at, strength, reason, self._joint.join(parts))

    def _twice(self, column: Column, frame: pl.DataFrame) -> Iterator[Violation]:
        repeats = frame.filter(frame.is_duplicated()).unique(
            "at", keep="first", maintain_order=True
        )
        if not repeats.height:
            return
        own = frame if column.is_reference else _items(self.column.values, self.separator)
        breaking = own.filter(own.is_duplicated())["at"].n_unique()
        strength = _TWICE.strength(evidence(self.column.counts).sum(), breaking)
        for at, item in repeats.iter_rows() if strength >= WEAKEST else ():
            value = column.values[at]
            once = self._joint.join(dict.fromkeys(map(str.strip, value.split(self.separator))))
            yield Violation(at, strength, f"{shown(value, once)} lists {quote(item)} twice", once)

    @cached_property
    def _joint(self) -> str:
        """The separator, with the space that usually follows it."""
        values = self.column.values
        is_spaced, all_ = (
            values.str.contains(self.separator + gap, literal=True).sum() for gap in (" ", "")
        )
        return self.separator + " " * (2 * is_spaced > all_)

    @cached_property
    def _has_sentence_case(self) -> bool:
        """Whether only a list's first item tends to begin with a capital."""
        first, any_ = (
            each.share(each.values.str.contains("^[A-Z]")) for each in (self.column, self.items)
        )
        return first > any_ + 0.15

    @cached_property
    def _item_rules(self) -> list[ValueRule]:
        has_words = self.items.content in WORDS
        return [Variants(self.items), *[NearValues(self.items)] * has_words]


def _items(values: pl.Series, separator: str) -> pl.DataFrame:
    frame = values.str.split(separator).to_frame("item").with_row_index("at").explode("item")
    return frame.with_columns(pl.col("item").str.strip_chars()).filter(pl.col("item") != "")


def _source_of(items: ColumnProfile, profile: TableProfile) -> ColumnProfile | None:
    for column in profile.columns if not profile.is_sample else ():
        is_key = len(column.values) > max(0.9 * column.rows, 20)
        if is_key and items.values.is_in(column.values.implode()).mean() > 0.9:  # type: ignore[operator]
            return column
    return None


def find(profile: TableProfile) -> Iterator[ListItems]:
    for column in profile.columns:
        if column.content not in WORDS | {Content.CODE} or len(column.values) < 10:
            continue
        for separator in _SEPARATORS:
            if column.values.str.contains(separator, literal=True).sum() < len(column.values) / 3:
                continue
            items = ColumnProfile(column.name, column.at, _items(column.values, separator)["item"])
            # A list's items come again in other lists; the clauses of a sentence do not.
            is_plain = items.values.str.contains('[{}"]').sum() < len(items.values) / 10
            if is_plain and items.real_rows and items.share(items.counts > 1) > 0.6:
                yield ListItems(column, separator, items, _source_of(items, profile))
                break
