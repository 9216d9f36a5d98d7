"""Sums and products between columns that nearly every row obeys."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations, islice
from typing import Any

import numpy as np

from cellsift.checks.exceptions import Exceptions, find_exceptions, firmness
from cellsift.checks.rule import RowRule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Floats, Ints, Mask
from cellsift.support.wording import quote

_LEAST_SHARE = 0.65
_SCREEN_ROWS = 16
_VERIFIED = 12
_MOST_COLUMNS = {1: 40, 2: 40, 3: 14, 4: 14, 5: 12}
"""By number of operands, so that wide tables cost no more than these."""


@dataclass(frozen=True)
class Form:
    text: str
    compute: Callable[..., Floats]
    interchangeable: int
    others: int = 0


def _sum(parts: int) -> Form:
    text = " + ".join(f"{{{part}}}" for part in range(parts))
    return Form(text, lambda first, *others: sum(others, first), parts)


_FORMS = (
    *map(_sum, (2, 3, 4, 5)),
    Form("{0} × {1}", lambda a, b: a * b, 2),
    Form("{0} × {1} / 100", lambda a, b: a * b / 100, 2),
    Form("{0} × (1 − {1})", lambda a, b: a * (1 - b), 1, 1),
    Form("{0} × (1 + {1})", lambda a, b: a * (1 + b), 1, 1),
    Form("{0} less {1} percent", lambda a, b: a * (1 - b / 100), 1, 1),
    Form("{0} plus {1} percent", lambda a, b: a * (1 + b / 100), 1, 1),
    Form("{0} / {1}", lambda a, b: a / b, 1, 1),
    Form("100 × {0} / {1}", lambda a, b: 100 * a / b, 1, 1),
    Form("{0} + {1} − {2}", lambda a, b, c: a + b - c, 2, 1),
    Form("{0} × {1} × {2}", lambda a, b, c: a * b * c, 3),
    Form("{0} × {1} + {2}", lambda a, b, c: a * b + c, 2, 1),
    Form("{0} × {1} − {2}", lambda a, b, c: a * b - c, 2, 1),
    Form("{0} × {1} × (1 − {2})", lambda a, b, c: a * b * (1 - c), 2, 1),
    Form("{0} × {1} × (1 + {2})", lambda a, b, c: a * b * (1 + c), 2, 1),
    Form("{0} × {1} less {2} percent", lambda a, b, c: a * b * (1 - c / 100), 2, 1),
    Form("{0} × {1} plus {2} percent", lambda a, b, c: a * b * (1 + c / 100), 2, 1),
)


@dataclass(frozen=True, eq=False)
class Formula(RowRule):
    kind = "formula"
    error_kind = "conflict"
    confirms = True

    form: Form
    operands: tuple[ColumnProfile, ...]
    decimals: int | None
    exceptions: Exceptions = field(default_factory=Exceptions)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.operands)

    def sentence(self) -> str:
        return f"{self.column.name} = {self.form.text.format(*self.keys)}"

    def parameters(self) -> dict[str, Any]:
        return {"keys": list(self.keys)}

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        result = columns[self.column.at]
        with np.errstate(all="ignore"):
            expected = self.form.compute(*(columns[each.at].numbers for each in self.operands))
        broken = ~_agrees(expected, result.numbers, self.decimals)
        rows = np.flatnonzero(broken & np.isfinite(expected) & np.isfinite(result.numbers))
        if not len(rows):
            return
        strength = firmness(self.obeying, self.tested - self.obeying)
        strengths = self.exceptions.strengths(columns, strength)[rows].tolist()
        numbers = expected[rows].round(6 if self.decimals is None else self.decimals).tolist()
        rule, is_date = f"{self.sentence()} in {self.support()}", result.holds_dates
        texts = result.cells.gather(rows).to_list()
        for row, text, number, strength in zip(
            rows.tolist(), texts, numbers, strengths, strict=True
        ):
            if is_date:
                yield Violation(row, strength, f"{rule}, but here that does not give {quote(text)}")
            else:
                right = self.column.number_style.write(number)
                reason = f"{rule}, but here that gives {quote(right)}, not {quote(text)}"
                yield Violation(row, strength, reason, right)


def find(profile: TableProfile) -> list[Formula]:
    """The best formula for each column that has one, and one for any set of columns."""
    numeric = list(islice(filter(_varies, profile.columns), _MOST_COLUMNS[2]))
    if len(numeric) < 3:
        return []
    numbers = np.array([each.row_numbers for each in numeric])
    decimals = [_decimals(each) for each in numbers]
    found: list[tuple[Formula, Mask, Mask]] = []
    with np.errstate(all="ignore"):
        for form, operands, target in _screen(numbers, decimals):
            expected, actual = form.compute(*numbers[operands]), numbers[target]
            tested = np.isfinite(expected) & np.isfinite(actual)
            obeys = _agrees(expected, actual, decimals[target])
            by_luck = _agrees(expected, np.roll(actual, len(actual) // 2 + 1), decimals[target])
            # A column that merely equals another is a copy, whatever is added to it.
            telling = obeys & (actual != 0) & (numbers[operands] != actual).all(axis=0)
            if (
                obeys.sum() >= _LEAST_SHARE * tested.sum()
                and telling.sum() >= max(8, 0.1 * tested.sum())
                and by_luck.sum() < 0.5 * obeys.sum()
                and _needs_each(form, numbers[operands], actual, decimals[target], obeys)
            ):
                # Rows of zeros obey any formula.
                tested &= ~obeys | (actual != 0)
                parts = tuple(numeric[operand] for operand in operands)
                support: dict[str, Any] = {
                    "obeying": int((obeys & tested).sum()),
                    "tested": int(tested.sum()),
                }
                formula = Formula(numeric[target], form, parts, decimals[target], **support)
                found.append((formula, tested & ~obeys, tested))
    kept: list[Formula] = []
    for formula, broken, tested in sorted(found, key=lambda each: _demerit(each[0])):
        members = {formula.column, *formula.operands}
        if all(k.column != formula.column and {k.column, *k.operands} != members for k in kept):
            exceptions, covered = find_exceptions(profile, broken, tested, [formula.column.at])
            rest = tested & ~covered
            support = {"obeying": int((rest & ~broken).sum()), "tested": int(rest.sum())}
            kept.append(replace(formula, exceptions=exceptions, **support))
    return kept


def _needs_each(
    form: Form, operands: Floats, actual: Floats, decimals: int | None, obeys: Mask
) -> bool:
    """An operand that another row's would replace, being tiny or steady, is there by chance."""
    for at in range(len(operands)):
        moved = operands.copy()
        moved[at] = np.roll(moved[at], len(actual) // 2 + 1)
        if (obeys & _agrees(form.compute(*moved), actual, decimals)).sum() > 0.9 * obeys.sum():
            return False
    return True


def _demerit(formula: Formula) -> float:
    """A quotient hides small errors in its rounding, so the same rule as a product comes first."""
    return 0.01 * len(formula.operands) + 0.12 * formula.form.text.endswith("/ {1}") - formula.share


def _varies(column: ColumnProfile) -> bool:
    is_known = np.isfinite(column.numbers)
    known = column.numbers[is_known]
    return column.is_quantity and column.rows_with(is_known) >= 8 and known.min() < known.max()


def _decimals(numbers: Floats) -> int | None:
    """The places to which the numbers are rounded, if they are."""
    sample = numbers[np.isfinite(numbers)][:300]
    for places in range(7):
        if np.mean(abs(sample - sample.round(places)) < 1e-9) > 0.9:
            return places
    return None


def _slack(actual: Floats, decimals: int | None) -> Floats:
    if decimals is None:
        return 1e-6 + 1e-6 * abs(actual)
    # Parts that were rounded one by one can miss by a whole unit of the last place.
    return (1.01 * 10.0**-decimals if decimals else 0.501) + 1e-12 * abs(actual)


def _agrees(expected: Floats, actual: Floats, decimals: int | None) -> Mask:
    with np.errstate(invalid="ignore"):
        return abs(expected - actual) <= _slack(actual, decimals)


def _screen(numbers: Floats, decimals: list[int | None]) -> Iterator[tuple[Form, Ints, int]]:
    """Try every formula on a few well-filled rows, and yield the most promising."""
    gaps = np.sum(np.isnan(numbers) + 0.1 * (numbers == 0), axis=0)
    full = np.flatnonzero(gaps <= np.median(gaps))
    few = numbers[:, full[np.linspace(0, len(full) - 1, _SCREEN_ROWS).astype(np.intp)]]
    slack = np.array([_slack(*each) for each in zip(few, decimals, strict=True)])
    low, high = few - slack, np.where(few == 0, np.nan, few + slack)
    needed = np.maximum(0.5 * np.isfinite(high).sum(axis=1), 3)
    promising: list[list[tuple[int, Form, Ints]]] = [[] for _ in few]
    for form in _FORMS:
        width = min(len(few), _MOST_COLUMNS[form.interchangeable + form.others])
        choices = _operand_choices(width, form.interchangeable, form.others)
        if not len(choices):
            continue
        results = np.ascontiguousarray(form.compute(*few[choices.T]).T)
        inside = (results >= low[:, :, None]) & (results <= high[:, :, None])
        hits = inside.sum(axis=1, dtype=np.int8)
        hits[choices.T, np.arange(len(choices))] = 0
        for target in np.flatnonzero(hits.max(axis=1) >= needed):
            for choice in np.argsort(-hits[target], kind="stable")[:3]:
                promising[target].append((int(hits[target, choice]), form, choices[choice]))
    best = [sorted(found, key=lambda each: -each[0])[:_VERIFIED] for found in promising]
    trials = [(form, parts, at) for at, found in enumerate(best) for _, form, parts in found]
    yield from sorted(trials, key=lambda trial: _FORMS.index(trial[0]))


@cache
def _operand_choices(width: int, interchangeable: int, others: int) -> Ints:
    choices = list(combinations(range(width), interchangeable))
    if others:
        choices = [(*some, last) for some in choices for last in range(width) if last not in some]
    return np.array(choices, np.intp)
