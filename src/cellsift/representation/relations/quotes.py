"""Columns whose text is quoted in another column, as a city is in a full address."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.representation.column import Column
from cellsift.support.arrays import Mask

FEATURES = ("not_quoted", "misquotes", "quote_holds")

_MOST_COLUMNS = 40
_SCREEN_ROWS = 16
_LEAST_SHARE = 0.55
_PER_COLUMN = 2


@dataclass(frozen=True)
class Quote:
    part: int
    whole: int
    obeying: int
    tested: int


def find_quotes(columns: list[Column]) -> tuple[Quote, ...]:
    varied = [at for at, column in enumerate(columns) if len(column.texts) > 2][:_MOST_COLUMNS]
    rows = np.linspace(0, len(columns[0].codes) - 1, _SCREEN_ROWS).astype(np.intp)
    few = {at: [text[:200].lower() for text in columns[at].cells.gather(rows)] for at in varied}
    quotes: list[Quote] = []
    for part in varied:
        stems = [(row, text[:8]) for row, text in enumerate(few[part]) if len(text) > 1]
        hits = {at: sum(stem in few[at][row] for row, stem in stems) for at in varied if at != part}
        likely = [at for at in hits if hits[at] >= max(0.4 * len(stems), 4)]
        for whole in sorted(likely, key=lambda at: -hits[at])[:_PER_COLUMN]:
            parts, wholes = columns[part].cells, columns[whole].cells
            holds, tested = _is_quoted(parts, wholes)
            by_luck = _is_quoted(parts, wholes.reverse())[0]
            if holds.sum() >= max(_LEAST_SHARE * tested.sum(), 2 * by_luck.sum(), 12):
                quotes.append(Quote(part, whole, int(holds.sum()), int(tested.sum())))
    return tuple(quotes)


def measure(quotes: tuple[Quote, ...], columns: list[Column]) -> None:
    for number, quote in sorted(enumerate(quotes), key=lambda each: _weight(each[1])):
        part, whole = columns[quote.part], columns[quote.whole]
        holds, tested = _is_quoted(part.cells, whole.cells)
        broken = tested & ~holds
        for column, name in ((part, "not_quoted"), (whole, "misquotes")):
            column.raise_to(name, broken * _weight(quote))
            column.raise_to("quote_holds", holds * _weight(quote))
            column.context["quote"] = np.where(broken, number, column.context.get("quote", -1))


def _weight(quote: Quote) -> float:
    return float(-np.log(1.01 - quote.obeying / quote.tested) / 4)


def _is_quoted(parts: pl.Series, wholes: pl.Series) -> tuple[Mask, Mask]:
    """Whether each part is in its whole, and whether both are filled."""
    part, whole = pl.col("part"), pl.col("whole")
    # A long fraction may have been rounded in its last place.
    stem = part.str.replace(r"(\.\d{3,})\d$", "${1}").str.to_lowercase()
    tested = (part != "") & (whole != "")
    holds = tested & whole.str.to_lowercase().str.contains(stem, literal=True)
    found = pl.DataFrame({"part": parts, "whole": wholes}).select(holds=holds, tested=tested)
    return found["holds"].to_numpy(), found["tested"].to_numpy()
