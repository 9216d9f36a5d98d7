"""Faults that damage cells one at a time."""

import re
from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from cellsift.injection import editors
from cellsift.injection.scene import Edit, Scene


def _example(scene: Scene, rng: Random, column: int) -> str:
    return max(rng.choices(scene.cells[column], k=5), key=bool)


def _spread(scene: Scene, rng: Random, column: int) -> list[int]:
    """One column, or often several: a careless typist does not keep to one."""
    return [column, *rng.sample(range(scene.width), rng.choice((0, rng.randrange(scene.width))))]


def _sparingly(scene: Scene, rng: Random, edits: Iterator[Edit]) -> Iterator[Edit]:
    """Gaps in much of a column are more often its nature than an accident."""
    return islice(edits, 1 + scene.height // rng.choice((60, 40, 40, 20, 20, 20, 6)))


def typo(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    columns = _spread(scene, rng, column)
    sample = "".join(_example(scene, rng, each) for each in columns * 5)
    return scene.edit(rng, columns, editors.typo(rng, sample))


def missing(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    return _sparingly(scene, rng, scene.edit(rng, [column], lambda text: ""))


def placeholder(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    edits = scene.edit(rng, _spread(scene, rng, column), editors.placeholder(rng))
    return _sparingly(scene, rng, edits)


def reformat(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    return scene.edit(rng, [column], editors.reformat(rng, _example(scene, rng, column)))


def encoding(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    if wordy := sorted({*scene.mostly("has_lower"), *scene.mostly("has_upper")}):
        yield from scene.edit(rng, rng.sample(wordy, min(len(wordy), 2)), editors.garble(rng))


def out_of_domain(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    others = [each for each in range(scene.width) if each != column]
    if others:
        yield from scene.edit(rng, [column], lambda _: _example(scene, rng, rng.choice(others)))


def unit(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    if numeric := scene.mostly("is_number"):
        yield from scene.edit(rng, [rng.choice(numeric)], editors.change_unit(rng))


def outlier(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    if not (measures := scene.mostly("is_number") + scene.mostly("is_date")):
        return
    column = rng.choice(measures)
    if scene.columns[column].holds_dates:

        def in_another_age(text: str) -> str:
            years = rng.choice((-100, -100, 100, 50, 200, 1000, -60))
            return re.sub(r"(?:19|20)\d\d", lambda year: str(int(year[0]) + years), text, count=1)

        yield from scene.edit(rng, [column], in_another_age)
        return
    low, high = np.nanquantile(abs(scene.columns[column].numbers), [0.02, 0.98])
    change = rng.choice(
        (
            lambda number: max(number, high) * rng.choice((10, 100, 1000)),
            lambda number: number * rng.choice((10, 100, 1000)),
            lambda number: high + (high - low + 1e-3 * high) * 10 ** rng.uniform(0.3, 2),
        )
    )
    yield from scene.edit(rng, [column], lambda text: editors.with_number(text, change))


def noise(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    """Numbers that a faulty meter or conversion has moved, though not always out of range."""
    if not (numeric := scene.mostly("is_number")):
        return
    spread = rng.choice((0.02, 0.1, 0.3, 0.5, 1))
    raw = rng.random() < 0.35

    def disturb(text: str) -> str:
        factor = 1 + rng.choice((-1, 1)) * spread * rng.uniform(0.1, 1)
        if raw and re.fullmatch(r"-?\d{1,15}\.\d+", text):
            return repr(float(text) * factor)
        return editors.with_number(text, lambda number: number * factor)

    yield from scene.edit(rng, rng.sample(numeric, min(len(numeric), rng.randint(1, 3))), disturb)


def copied(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    """Values from a few other rows, as a careless fill or a bad join leaves them."""
    varied = [at for at, each in enumerate(scene.columns) if len(each.texts) > scene.height / 3]
    column = rng.choice(varied) if varied and rng.random() < 0.8 else column
    donors = [_example(scene, rng, column) for _ in range(rng.choice((1, 3, 8, 20, 40)))]
    weights = [rng.expovariate(1) for _ in donors]
    return scene.edit(rng, [column], lambda text: rng.choices(donors, weights)[0] or text)


def negative(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    numeric = scene.mostly("is_number")
    if positive := [at for at in numeric if not scene.columns[at].readings["is_negative"].any()]:
        sign = re.compile(r"^(?=.*[1-9])")
        yield from scene.edit(rng, [rng.choice(positive)], lambda text: sign.sub("-", text))


def impossible_date(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    if dated := scene.mostly("is_date"):
        yield from scene.edit(rng, [rng.choice(dated)], lambda t: editors.impossible_date(rng, t))


def systematic(scene: Scene, rng: Random, column: int) -> Iterator[Edit]:
    """One fault of an export or a conversion, which hits every cell that meets its condition."""
    values, example = scene.cells[column], _example(scene, rng, column)
    editor = editors.reformat(rng, example)
    style = rng.random()
    if style < 0.25 and "" in values:
        marker = editors.placeholder(rng)("")
        yield [(row, column, marker) for row, text in enumerate(values) if not text]
        return
    rows = list(range(scene.height))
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
