"""Sorting a column's values by the way they are written."""

from collections.abc import Callable
from itertools import islice

from cellsift.smells.profile import Column, shapes_of
from cellsift.smells.wording import listing, quote

Styles = dict[str, list[str]]

_GLANCE = 24


def by_style(column: Column, style_of: Callable[[str], str | None], share: float) -> Styles:
    """Values by the style of their shape, commonest style first.

    Empty unless at least `share` of the cells have a style at all.
    """
    # A glance at the first shapes spares a text column the full pass.
    glance = set(shapes_of(list(islice(column.counts, _GLANCE))))
    if not any(map(style_of, glance)):
        return {}
    styles: Styles = {}
    for shape, values in column.by_shape.items():
        if style := style_of(shape):
            styles.setdefault(style, []).extend(values)
    styles = commonest_first(column, styles)
    return styles if sum(map(column.count, styles.values())) >= share * column.filled else {}


def commonest_first(column: Column, styles: Styles) -> Styles:
    return dict(sorted(styles.items(), key=lambda style: -column.count(style[1])))


def samples(column: Column, styles: Styles) -> list[str]:
    return [column.commonest(values)[0] for values in styles.values()]


def tally(column: Column, styles: Styles) -> str:
    """As in "90 like '2020-01-31' and 10 like '1/31/2020'"."""
    return listing(
        f"{column.count(values):,} like {quote(sample)}"
        for values, sample in zip(styles.values(), samples(column, styles), strict=True)
    )


def minority(column: Column, styles: Styles) -> int:
    """The cells that are not in the first style."""
    return sum(map(column.count, list(styles.values())[1:]))
