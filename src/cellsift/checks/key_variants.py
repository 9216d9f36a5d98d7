"""Rows with one key whose name is written at another length, or a little otherwise."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl
from rapidfuzz import fuzz

from cellsift.checks.blemish import WEAKEST, shown
from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import STANDARDS, WORDS, Content
from cellsift.profile.table import TableProfile
from cellsift.profile.variants import UNTIDY
from cellsift.representation.column import Column
from cellsift.support.wording import counted, quote
from cellsift.values.variants import unaccented

_HABIT = Habit(0.92, 0.12)
_KEYS = STANDARDS | {
    Content.CHECKED_CODE,
    Content.ID,
    Content.CODE,
    Content.COUNT,
    Content.EMAIL,
    Content.PHONE,
}


@dataclass(frozen=True, eq=False)
class KeyVariants(RowRule):
    kind = "key_variants"
    error_kind = "typo"
    is_general = True
    key: ColumnProfile
    usual: pl.DataFrame
    """For each key, its `usual` value and the `usual_rows` that hold it."""
    others: pl.DataFrame
    """The `rows` of each other value that a key has."""
    strength: float

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key.name,)

    def sentence(self) -> str:
        return f"rows with the same {self.key.name} spell {self.column.name} alike"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        rows = pl.DataFrame(
            {"key": columns[self.key.at].cells, "value": columns[self.column.at].cells}
        )
        odd = (
            rows.with_row_index()
            .join(self.usual, on="key")
            .filter(pl.col("value") != pl.col("usual"))
        )
        odd = odd.join(self.others, on=["key", "value"], how="left").sort("index")
        groups = odd.group_by(
            "key", "value", "usual", "usual_rows", "rows", maintain_order=True
        ).agg("index")
        plain = (unaccented(groups[name]).to_list() for name in ("value", "usual"))
        for (key, value, usual, usual_rows, own_rows, places), *texts in zip(
            groups.iter_rows(), *plain, strict=True
        ):
            strength = self.strength / (1 + ((own_rows or 1) / usual_rows) ** 2)
            if (strength := strength * _likeness(*texts)) >= WEAKEST:
                reason = (
                    f"{shown(value, usual)} is written {shown(usual, value)} in"
                    f" {counted(usual_rows, 'row')} with the {self.key.name} {quote(key)}"
                )
                yield from (Violation(at, strength, reason, usual, usual) for at in places)


def _likeness(text: str, other: str) -> float:
    """The chance that two names with one key are the same, and not a part and its whole."""
    short, long = sorted(
        (re.findall(r"[^\W_]+", each) for each in (text, other)),
        key=lambda words: len("".join(words)),
    )
    if not short or re.findall(r"\d+", text) != re.findall(r"\d+", other):
        return 0
    initials = {"".join(word[0] for word in long if len(word) > least) for least in (0, 3)}
    if "".join(short) in (*initials, "".join(long)):
        return 1
    if fuzz.token_sort_ratio(" ".join(short), " ".join(long)) >= 88:
        return 0.9
    rest = iter(long)
    is_cut = all(any(word.startswith(start) for word in rest) for start in short)
    return is_cut * (1 if len(short) == len(long) else 0.75)


def find(profile: TableProfile) -> Iterator[KeyVariants]:
    for dependency in profile.dependencies:
        key, column = profile.columns[dependency.keys[0]], profile.columns[dependency.column]
        is_name = column.content in WORDS - {Content.PROSE} and len(column.values) > 5
        is_name &= key.content in _KEYS
        if len(dependency.keys) > 1 or dependency.lift < 0.7 or not is_name:
            continue
        is_real = key.is_real[key.codes] & column.is_real[column.codes]
        pairs = pl.DataFrame({"key": key.cells, "value": column.cells}).filter(is_real)
        pairs = pairs.group_by("key", "value").len("rows")
        pairs = pairs.sort(
            pl.col("value").str.contains(UNTIDY), pl.col("rows").cast(int).neg(), "value"
        )
        is_usual = pl.col("key").is_first_distinct()
        usual, others = pairs.filter(is_usual), pairs.filter(~is_usual)
        breaking = others["key"].n_unique()
        keeping = usual.filter(pl.col("rows") > 1).height - breaking
        if (strength := _HABIT.strength(max(keeping, 0), breaking)) >= WEAKEST:
            usual = usual.rename({"value": "usual", "rows": "usual_rows"})
            yield KeyVariants(column, key, usual, others, strength)
