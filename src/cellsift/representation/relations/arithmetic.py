"""Sums and products between columns that nearly every row obeys."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from cellsift.representation.column import Column
from cellsift.support.arrays import Floats, Ints, Mask

FEATURES = ("wrong_result", "wrong_operand", "sums_hold")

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


@dataclass(frozen=True)
class Formula:
    form: Form
    operands: tuple[int, ...]
    column: int
    decimals: int | None
    obeying: int
    tested: int

    @property
    def share(self) -> float:
        return self.obeying / self.tested

    def expected(self, columns: list[Column]) -> Floats:
        with np.errstate(all="ignore"):
            return self.form.compute(*(columns[operand].numbers for operand in self.operands))


def find_formulas(columns: list[Column]) -> tuple[Formula, ...]:
    """The best formula for each column that has one, and one for any set of columns."""
    numeric = [at for at, column in enumerate(columns) if _varies(column)][: _MOST_COLUMNS[2]]
    if len(numeric) < 3:
        return ()
    numbers = np.array([columns[at].numbers for at in numeric])
    decimals = [_decimals(each) for each in numbers]
    found: list[Formula] = []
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
            ):
                parts = tuple(numeric[operand] for operand in operands)
                counts = int(obeys.sum()), int(tested.sum())
                found.append(Formula(form, parts, numeric[target], decimals[target], *counts))
    kept: list[Formula] = []
    for formula in sorted(found, key=_demerit):
        members = {formula.column, *formula.operands}
        if all(k.column != formula.column and {k.column, *k.operands} != members for k in kept):
            kept.append(formula)
    return tuple(kept)


def measure(formulas: tuple[Formula, ...], columns: list[Column]) -> None:
    for formula in formulas:
        result, expected = columns[formula.column], formula.expected(columns)
        holds = _agrees(expected, result.numbers, formula.decimals)
        broken = ~holds & np.isfinite(expected) & np.isfinite(result.numbers)
        weight = -np.log(1.01 - formula.share) / 4
        result.raise_to("wrong_result", broken * weight)
        result.context["expected"] = np.where(holds, np.nan, expected)
        for member in (formula.column, *formula.operands):
            columns[member].raise_to("sums_hold", holds * weight)
        for operand in formula.operands:
            columns[operand].raise_to("wrong_operand", broken * weight)


def _demerit(formula: Formula) -> float:
    """A quotient hides small errors in its rounding, so the same rule as a product comes first."""
    return 0.01 * len(formula.operands) + 0.05 * formula.form.text.endswith("/ {1}") - formula.share


def _varies(column: Column) -> bool:
    known = column.numbers[np.isfinite(column.numbers)]
    return len(known) >= 8 and known.min() < known.max()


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
