"""Rows that share a key, such as a postcode, and must share a value, such as the city."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from cellsift.checks.exceptions import Exceptions, find_exceptions, firmness
from cellsift.checks.rule import RowRule, Violation
from cellsift.grouping.dependencies import Dependency
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, WORDS, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.representation.relations.agreement import Agreement
from cellsift.support.arrays import Ints
from cellsift.support.hashing import padded
from cellsift.support.wording import counted, listed, quote

_LEAST_STRENGTH = 0.9
_GROUP_POWER = 0.9
"""The rows of one group are not quite independent cases."""
_STRAY_SHARE = 0.04
"""Under this share of a group, a value may recur by chance."""
_MISSPELT = 0.7
_COINCIDENCE = 0.45
"""Scales the strength of a dependency that is no look-up, leaving it as evidence."""
_BLANK = 0.8
"""Scales the strength for an empty cell: people leave out what they would not get wrong."""


@dataclass(frozen=True, eq=False)
class Determines(RowRule):
    kind = "determines"
    error_kind = "conflict"

    key_columns: tuple[ColumnProfile, ...]
    exceptions: Exceptions = Exceptions()  # noqa: RUF009 (a tuple)
    strength: float = 0.0

    @staticmethod
    def of(profile: TableProfile, dependency: Dependency) -> "Determines":
        keys = tuple(profile.columns[at] for at in dependency.keys)
        return Determines(profile.columns[dependency.column], keys)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.key_columns)

    def sentence(self) -> str:
        return f"rows with the same {listed(self.keys)} have the same {self.column.name}"

    def parameters(self) -> dict[str, Any]:
        return {"keys": list(self.keys)}

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        """The rows that stand all but alone against the rest of their group."""
        keys = tuple(each.at for each in self.key_columns)
        if keys not in (counted_by := columns[self.column.at].claims):
            return
        agreement, claims = counted_by[keys]
        alike = np.where(padded(agreement.filled), agreement.same, agreement.blanks)
        backing = agreement.rival_rows / (alike + 1) ** 2
        is_stray = alike <= _STRAY_SHARE * agreement.peers
        is_stray &= agreement.rival_rows >= np.maximum(
            0.8 * (agreement.peers + agreement.blanks), 2
        )
        rows = np.flatnonzero(is_stray[claims])
        if not len(rows):
            return
        claims = claims[rows]
        strengths = self.strength * backing[claims] / (backing[claims] + 3)
        # A value that another key vouches for points at two things of one name, as Paris, Texas.
        vouched = [other.support[found[rows]] for other, found in counted_by.values()]
        strengths *= 1 - 0.6 * np.max(vouched, axis=0)
        strengths *= np.where(agreement.filled[claims], 1, _BLANK)
        strengths = np.minimum(strengths, self.exceptions.strengths(columns, 1.0)[rows])
        said = others_have(agreement, claims, columns, rows)
        for row, strength, (reason, right) in zip(
            rows.tolist(), strengths.tolist(), said, strict=True
        ):
            yield Violation(row, strength, reason, right)


def others_have(
    agreement: Agreement, claims: Ints, columns: Sequence[Column], rows: Ints
) -> Iterator[tuple[str, str]]:
    """For each row, a sentence on what most others with its key hold, and that value."""
    header = columns[agreement.dependency.column].profile.name
    rivals = agreement.texts.gather(agreement.rivals[claims]).to_list()
    counts = agreement.rival_rows[claims].astype(np.intp).tolist()
    keys = key_phrases(columns, agreement.dependency.keys, rows)
    for count, key, rival in zip(counts, keys, rivals, strict=True):
        verb = "has" if count == 1 else "have"
        yield f"{counted(count, 'other row')} with {key} {verb} {header} {quote(rival)}", rival


def key_phrases(columns: Sequence[Column], keys: Sequence[int], rows: Ints) -> list[str]:
    """For each row, its values in these columns, as in "zip '35233'"."""
    parts = [
        [
            f"{columns[at].profile.name} {quote(text)}"
            for text in columns[at].cells.gather(rows).to_list()
        ]
        for at in keys
    ]
    return [" and ".join(each) for each in zip(*parts, strict=True)]


def find(profile: TableProfile) -> Iterator[Determines]:
    for dependency in profile.dependencies:
        if (
            dependency.source is None
            and min(dependency.strength, dependency.lift) >= _LEAST_STRENGTH
        ):
            yield _tested(profile, Determines.of(profile, dependency))


def _tested(profile: TableProfile, rule: Determines) -> Determines:
    column, groups = rule.column, np.zeros(profile.rows, np.intp)
    filled = (column.texts.lengths > 0)[column.codes]
    for key in rule.key_columns:
        groups = groups * len(key.values) + key.codes
        filled &= (key.texts.lengths > 0)[key.codes]
    groups = np.unique(groups, return_inverse=True)[1] if len(rule.key_columns) > 1 else groups
    pairs, codes, sizes = np.unique(
        (groups * len(column.values) + column.codes)[filled],
        return_inverse=True,
        return_counts=True,
    )
    owners = pairs // len(column.values)
    most = np.zeros(groups.max() + 1, np.intp)
    np.maximum.at(most, owners, sizes)
    totals = np.bincount(owners, sizes)[owners]
    dissents = (sizes < most[owners]) | (2 * sizes <= totals)
    broken, tested = np.zeros((2, profile.rows), np.bool_)
    broken[filled], tested[filled] = dissents[codes], totals[codes] > 1
    exceptions, covered = find_exceptions(profile, broken, tested, [column.at])
    # A value that recurs against its group is no slip, and tells more against the rule.
    against = np.where(sizes < _STRAY_SHARE * totals, sizes, np.minimum(sizes, 5) ** 2)[dissents]
    if column.content in WORDS and len(against):
        # A misspelling of its group's value bears the rule out.
        leaders = np.zeros(len(most), np.intp)
        leaders[owners[sizes == most[owners]]] = pairs[sizes == most[owners]]
        own, usual = (
            column.texts.clipped.gather(each % len(column.values)).to_list()
            for each in (pairs[dissents], leaders[owners[dissents]])
        )
        likeness = cpdist(own, usual, scorer=OSA.normalized_similarity, processor=str.lower)
        against = against[(likeness < _MISSPELT) | (sizes == most[owners])[dissents]]
    strength = firmness(((most[most > 1] - 1) ** _GROUP_POWER).sum(), against.sum())
    strength *= _like_a_lookup(rule, int(np.count_nonzero(most > 1)))
    rest = tested & ~covered
    support: dict[str, Any] = {"obeying": int((rest & ~broken).sum()), "tested": int(rest.sum())}
    return Determines(column, rule.key_columns, exceptions, float(strength), **support)


def _like_a_lookup(rule: Determines, groups: int) -> float:
    """A look-up has many keys that name things. Amounts and flags go together only as a rule."""
    amounts = NUMERIC - {Content.YEAR}
    is_by_amount = any(key.content in amounts and len(key.values) > 12 for key in rule.key_columns)
    is_a_flag = np.count_nonzero(rule.column.is_real & (rule.column.counts > 2)) <= 2
    return groups / (groups + 1.5) * (_COINCIDENCE if is_by_amount or is_a_flag else 1)
