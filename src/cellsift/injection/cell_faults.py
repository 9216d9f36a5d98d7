"""Faults that damage cells one at a time."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from random import Random

import numpy as np

from cellsift.injection import editors, quantities
from cellsift.injection.clean_table import CleanTable, Edit


def _example(table: CleanTable, rng: Random, column: int) -> str:
    return max(rng.choices(table.cells[column], k=5), key=bool)


def _spread(table: CleanTable, rng: Random, column: int) -> list[int]:
    """One column, or often several: a careless typist does not keep to one."""
    return [column, *rng.sample(range(table.width), rng.choice((0, rng.randrange(table.width))))]


def _sparingly(table: CleanTable, rng: Random, edits: Iterator[Edit]) -> Iterator[Edit]:
    """Gaps in much of a column are more often its nature than an accident."""
    return islice(edits, 1 + table.height // rng.choice((60, 40, 40, 20, 20, 20, 6)))


def typo(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    columns = _spread(table, rng, column)
    sample = "".join(_example(table, rng, each) for each in columns * 5)
    return table.edit(rng, columns, editors.typo(rng, sample))


def missing(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    return _sparingly(table, rng, table.edit(rng, [column], lambda text: ""))


def placeholder(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    edits = table.edit(rng, _spread(table, rng, column), editors.placeholder(rng))
    return _sparingly(table, rng, edits)


def reformat(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    return table.edit(rng, [column], editors.reformat(rng, _example(table, rng, column)))


def encoding(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if wordy := table.matching(r"\pL", 0.7):
        yield from table.edit(rng, rng.sample(wordy, min(len(wordy), 2)), editors.garble(rng))


def out_of_domain(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    others = [each for each in range(table.width) if each != column]
    if others:
        yield from table.edit(rng, [column], lambda _: _example(table, rng, rng.choice(others)))


def unit(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if not table.numeric:
        return
    column, factor = (
        rng.choice(table.numeric),
        rng.choice((1000, 100, 60, 0.01, 0.001, 10, 12, 2.54)),
    )
    converted = quantities.resized(table.columns[column], lambda size: size * factor)
    name = rng.choice(editors.UNITS) if rng.random() < 0.4 else ""
    yield from table.edit(rng, [column], lambda text: converted(text) + name)


def outlier(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if not (measures := table.numeric + table.dated):
        return
    column = rng.choice(measures)
    if column in table.dated:

        def in_another_age(day: date) -> date:
            return day.replace(day.year + rng.choice((-100, -100, 100, 50, 200, 1000, -60)))

        yield from table.edit(
            rng, [column], quantities.redated(table.columns[column], in_another_age)
        )
        return
    low, high = np.nanquantile(abs(table.columns[column].numbers), [0.02, 0.98])
    change = rng.choice(
        (
            lambda number: max(number, high) * rng.choice((10, 100, 1000)),
            lambda number: number * rng.choice((10, 100, 1000)),
            lambda number: high + (high - low + 1e-3 * high) * 10 ** rng.uniform(0.3, 2),
        )
    )
    yield from table.edit(rng, [column], quantities.resized(table.columns[column], change))


def noise(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """Numbers that a faulty meter or conversion has moved, though not always out of range."""
    if not table.numeric:
        return
    spread = rng.choice((0.02, 0.1, 0.3, 0.5, 1))

    def disturbed(size: float) -> float:
        return size * (1 + rng.choice((-1, 1)) * spread * rng.uniform(0.1, 1))

    column = rng.choice(table.numeric)
    raw = rng.random() < 0.35 and table.columns[column].number_style.fewest_decimals > 0
    yield from table.edit(rng, [column], quantities.resized(table.columns[column], disturbed, raw))


def copied(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """Values from a few other rows, as a careless fill or a bad join leaves them."""
    varied = [at for at, each in enumerate(table.columns) if len(each.values) > table.height / 3]
    column = rng.choice(varied) if varied and rng.random() < 0.8 else column
    donors = [_example(table, rng, column) for _ in range(rng.choice((1, 3, 8, 20, 40)))]
    weights = [rng.expovariate(1) for _ in donors]
    return table.edit(rng, [column], lambda text: rng.choices(donors, weights)[0] or text)


def negative(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if positive := [at for at in table.numeric if not (table.columns[at].numbers < 0).any()]:
        sign = re.compile(r"^(?=.*[1-9])")
        yield from table.edit(rng, [rng.choice(positive)], lambda text: sign.sub("-", text))


def impossible_date(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if table.dated:
        column = rng.choice(table.dated)
        yield from table.edit(rng, [column], quantities.impossible_date(rng, table.columns[column]))


def systematic(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """One fault of an export or a conversion, which hits every cell that meets its condition."""
    values, example = table.cells[column], _example(table, rng, column)
    editor = editors.reformat(rng, example)
    style = rng.random()
    if style < 0.25 and "" in values:
        marker = editors.placeholder(rng)("")
        yield [(row, column, marker) for row, text in enumerate(values) if not text]
        return
    rows = list(range(table.height))
    if style < 0.33:
        # One common value is lost wherever it stands.
        rows, editor = [row for row in rows if values[row] == example], lambda text: ""
    elif style < 0.6 and (parts := len(re.findall(r"\d+", example))):
        # Numbers in some range are miswritten, in a way that leaves them looking ordinary.
        which = rng.randrange(min(parts, 3))
        numbers = [int([*re.findall(r"\d{1,9}", text)[which:], "-1"][0]) for text in values]
        cut, below = rng.choice(numbers), rng.random() < 0.5
        rows = [row for row in rows if numbers[row] >= 0 and (numbers[row] <= cut) == below]
        if rows and rng.random() < 0.7:
            alike = [values[row] for row in rows]
            editor = lambda text: max(rng.choices(alike, k=8), key=text.__ne__)  # noqa: E731
    elif style < 0.8:
        rows = rng.sample(rows, int(len(rows) * rng.uniform(0.25, 0.95)))
    yield [(row, column, editor(values[row])) for row in rows if values[row]]
