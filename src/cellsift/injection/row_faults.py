"""Faults that put a cell at odds with its row, or with the rows that share its key."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np

from cellsift.injection import editors, quantities
from cellsift.injection.clean_table import CleanTable, Edit
from cellsift.profile.content import Content


def _break(table: CleanTable, rng: Random, keys: int) -> Iterator[Edit]:
    strong = [d for d in table.profile.dependencies if len(d.keys) == keys and d.coverage > 0.25]
    if not (strong := [each for each in strong if each.lift > 0.6]):
        return
    broken = rng.choices(strong, [each.lift**6 for each in strong])[0]
    column = broken.column if rng.random() < 0.75 else rng.choice(broken.keys)
    pool = table.cells[column] if rng.random() < 0.7 else sorted(set(table.cells[column]))
    pool = [text for text in pool if text]
    if rng.random() < 0.2:
        pool = [rng.choice(pool)]
    if rng.random() < 0.15:
        yield from table.edit(rng, [column], lambda text: editors.nudge(rng, text))
    yield from table.edit(rng, [column], lambda text: rng.choice(pool))


def dependency(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    return _break(table, rng, keys=1)


def combination(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    return _break(table, rng, keys=2)


def arithmetic(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if not (formulas := [each for each in table.formulas if each.share > 0.95]):
        return
    column = rng.choice(formulas).column.at
    off = quantities.resized(table.columns[column], lambda size: size * rng.uniform(0.5, 1.6) + 1)

    def miscalculate(text: str) -> str:
        if rng.random() < 0.3:
            return rng.choice(table.cells[column]) or text
        return off(text)

    yield from table.edit(rng, [column], miscalculate)


def order(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    if not (strict := [each for each in table.orders if each.obeying == each.tested]):
        return
    broken = rng.choice([each for each in strict if each.column.date_style] or strict)
    pair = table.columns[broken.lesser], table.columns[broken.greater]
    lesser, greater = (each.numbers[each.codes] for each in pair)
    ranked = np.argsort(greater)
    earlier = np.searchsorted(greater[ranked], np.nan_to_num(lesser, nan=-np.inf))
    reach = rng.choice((0.02, 0.1, 1))
    for row in table.shuffled_rows(rng):
        if row < len(earlier) and earlier[row] > 0 and table.cells[broken.greater][row]:
            donor = ranked[earlier[row] - 1 - int(rng.random() * reach * earlier[row])]
            yield [(row, broken.greater, table.cells[broken.greater][donor])]


def duplicate(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    coded = [table.columns[at] for at in table.holding({Content.ID, Content.CHECKED_CODE})]
    if ids := [each.at for each in coded if each.counts[each.is_real].max() == 1]:
        column = rng.choice(ids)
        # Many repeats would leave nothing to show that the column was ever unique.
        for row in table.shuffled_rows(rng)[: table.height // 12]:
            yield [(row, column, table.cells[column][rng.randrange(row or table.height)])]


def shifted(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    span = list(range(column, table.width))[: rng.choice((2, 2, 3, table.width))]
    for row in table.shuffled_rows(rng):
        texts = [table.cells[at][row] for at in span]
        moved = texts[::-1] if len(span) == 2 else ["", *texts[:-1]]
        yield [(row, at, text) for at, text in zip(span, moved, strict=True)]


def merged(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    joint = rng.choice((" ", " ", ", ", "", ";"))
    for row in table.shuffled_rows(rng) if column + 1 < table.width else ():
        left, right = table.cells[column][row], table.cells[column + 1][row]
        if left and right:
            yield [(row, column, left + joint + right), (row, column + 1, "")]


def foreign_rows(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """Rows from another system, which writes several columns in its own way."""
    styles = {}
    for at in rng.sample(range(table.width), max(1, int(table.width * rng.uniform(0.2, 0.7)))):
        values = table.cells[at]
        styles[at] = editors.reformat(rng, max(rng.choices(values, k=5), key=bool))
        if rng.random() < 0.3:
            styles[at] = rng.choice((lambda _: "", lambda _, pool=values: rng.choice(pool)))
    for row in table.shuffled_rows(rng)[: table.height // 5]:
        filled = [at for at in styles if table.cells[at][row]]
        yield [(row, at, styles[at](table.cells[at][row])) for at in filled]


def sources(table: CleanTable, rng: Random, column: int) -> Iterator[Edit]:
    """Sources that report on the same things, some carelessly and some by copying others."""
    if (layout := _reports(table)) is None:
        return
    key, source, attributes = layout
    names = sorted(set(table.cells[source]))
    camps = max(3, int(len(names) * rng.uniform(0.3, 1.5)))
    camp_of = {name: rng.randrange(camps) for name in names}
    carelessness = [rng.lognormvariate(0, 1.3) for _ in range(camps)]
    reports = defaultdict(list)
    for row, (entity, name) in enumerate(zip(table.cells[key], table.cells[source], strict=True)):
        reports[entity, camp_of[name]].append(row)
    queue = []
    for at in attributes:
        difficulty = rng.lognormvariate(0, 0.6)
        rates = [each * difficulty * rng.lognormvariate(0, 0.8) for each in carelessness]
        queue += [(rng.expovariate(rates[camp]), entity, camp, at) for entity, camp in reports]
    manners = defaultdict[tuple[int, int], float](rng.random)
    blanks, notes = rng.choice((0, 0.2, 0.4)), editors.reformat(rng, "a 1")
    for _, entity, camp, at in sorted(queue):
        rows = reports[entity, camp]
        text = true = table.cells[at][rows[0]]
        if not true or manners[camp, at] < blanks:
            text = ""
        elif manners[camp, at] > 0.92:
            text = notes(true)
        elif manners[camp, at] < 0.8:
            text = editors.nudge(rng, true)
        text = rng.choice(table.cells[at]) if text == true else text
        yield [(row, at, text) for row in rows]


def _reports(table: CleanTable) -> tuple[int, int, list[int]] | None:
    """A key, a column that tells its rows apart, and the columns that the key determines."""
    determined = defaultdict(list)
    for each in table.profile.dependencies:
        if len(each.keys) == 1 and each.strength > 0.98 and each.coverage > 0.8:
            determined[each.keys[0]].append(each.column)
    sizes = [len(column.values) for column in table.columns]
    rows = len(table.columns[0].codes)
    for key in sorted(determined, key=lambda at: (-len(determined[at]), -sizes[at])):
        for source in sorted(range(table.width), key=lambda at: sizes[at]):
            pairs = table.columns[key].codes * sizes[source] + table.columns[source].codes
            if 3 <= sizes[source] <= 80 and sizes[key] < rows / 3 < len(np.unique(pairs)) / 2.7:
                return key, source, determined[key]
    return None
