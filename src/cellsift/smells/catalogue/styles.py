"""Sorting a column's values by the way they are written."""

from collections.abc import Callable
from itertools import islice

from cellsift.smells.profile import Column, shapes_of
from cellsift.smells.smell import Smell
from cellsift.support.wording import listed, quote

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


def mixture(kind: str, column: Column, styles: Styles, what: str, advice: str) -> Smell:
    """The finding for several styles. Its count is of the cells that are not in the first."""
    counts = [column.count(values) for values in styles.values()]
    samples = [column.commonest(values)[0] for values in styles.values()]
    tally = listed(
        f"{count:,} like {quote(sample)}" for count, sample in zip(counts, samples, strict=True)
    )
    return Smell(kind, [column.name], f"{what}: {tally}", advice, sum(counts[1:]), samples)
