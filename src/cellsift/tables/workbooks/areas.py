"""Blocks of a sheet's cells that act as one: merged cells, and the results of an array formula."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from cellsift.support.arrays import Ints


class Area(NamedTuple):
    numbers: range
    """Its rows, as the spreadsheet numbers them."""
    places: range


def is_inside(areas: Iterable[Area], number: int, place: int) -> bool:
    return any(number in area.numbers and place in area.places for area in areas)


def hidden_parts(merged: Iterable[Area]) -> Iterable[Area]:
    """All of each area but its first cell."""
    for numbers, places in merged:
        yield Area(numbers[:1], places[1:])
        yield Area(numbers[1:], places)


def rows_within(areas: Iterable[Area], numbers: Ints, places: Mapping[str, int]) -> dict[str, Ints]:
    """By column, the positions of the table's cells in the areas. `numbers` are its rows'."""
    names = {place: name for name, place in places.items()}
    masks: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(numbers), bool))
    width = max(names, default=-1) + 1
    for area in areas:
        start, stop = numbers.searchsorted([area.numbers.start, area.numbers.stop])
        for place in area.places[:width] if start < stop else ():
            if place in names:
                masks[names[place]][start:stop] = True
    return {name: np.flatnonzero(mask) for name, mask in masks.items()}
