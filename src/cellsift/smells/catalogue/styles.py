"""Sorting a column's values by the way they are written."""

from collections.abc import Callable

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.smells.picking import commonest
from cellsift.smells.smell import Smell
from cellsift.support.arrays import Mask
from cellsift.support.hashing import encode, hash_texts
from cellsift.support.wording import listed, quote

Styles = dict[str, Mask]
"""The values in each style, commonest style first."""

_GLANCE = 6
_LONGEST = 60


def by_style(column: ColumnProfile, style_of: Callable[[str], str | None], share: float) -> Styles:
    """Empty unless at least `share` of the cells have a style at all.

    Values that differ only in their digits are taken to have one style.
    """
    if not column.has_digits:
        return {}
    short = column.is_real & (column.texts.lengths <= _LONGEST)
    # A glance at a few values spares a column of other things the full pass.
    places = np.flatnonzero(short)
    glanced = places[:: len(places) // _GLANCE + 1].tolist()
    if not any(style_of(column.values[at]) for at in glanced):
        return {}
    layouts = column.values.gather(places).str.replace_all("[0-9]", "9")
    firsts, codes = encode(hash_texts(layouts))
    found = [style_of(text) or "" for text in column.values.gather(places[firsts]).to_list()]
    names, numbers = np.unique(found, return_inverse=True)
    of_value = np.full(len(short), -1)
    of_value[places] = numbers[codes]
    styles = {name: of_value == at for at, name in enumerate(names.tolist()) if name}
    if sum(map(column.rows_with, styles.values())) < share * column.real_rows:
        return {}
    return commonest_first(column, styles)


def commonest_first(column: ColumnProfile, styles: Styles) -> Styles:
    present = [(name, marks) for name, marks in styles.items() if marks.any()]
    return dict(sorted(present, key=lambda style: -column.rows_with(style[1])))


def mixture(kind: str, column: ColumnProfile, styles: Styles, what: str, advice: str) -> Smell:
    """The finding for several styles. Its count is of the cells that are not in the first."""
    counts = [column.rows_with(marks) for marks in styles.values()]
    samples = [commonest(column, marks, 1)[0] for marks in styles.values()]
    tally = listed(
        f"{count:,} like {quote(sample)}" for count, sample in zip(counts, samples, strict=True)
    )
    return Smell(kind, [column.name], f"{what}: {tally}", advice, sum(counts[1:]), samples)
