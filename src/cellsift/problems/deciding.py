"""From a problem as the user saw it to a decision that can be replayed on any batch."""

from collections.abc import Collection, Mapping
from typing import Any

import polars as pl

from cellsift.errors import UsageError
from cellsift.problems.decision import Decision
from cellsift.problems.review import Review
from cellsift.support.wording import listed, quote

_ABOUT_THE_TEXT = ("typo", "format", "encoding")
"""Kinds whose repair follows from the cell's text, and so holds for any cell with that text."""
_ABOUT_THE_ROW = ("conflict", "duplicate", "structure")
"""Kinds that say nothing against the text itself."""


def decide(
    review: Review,
    problem: str,
    approved: bool,
    *,
    leave_out: Collection[int] = (),
    repair: str | Mapping[Any, str] | None = None,
    spelling: str | None = None,
) -> Decision:
    """`repair` replaces the suggestions: one text for all, or some by their old texts or rows.

    `spelling` is the one of `spellings` that survives: all the others become it.
    """
    if problem in review.decisions:
        review = _before(review, problem)
    cells, said = cells_of(review, problem), review.problems.filter(problem=problem)
    header, kind, reason = said.select("column", "kind", "reason").row(0)
    flags, name = review.flags, review.flags.learned_names.get(header)
    if spelling is not None:
        _check_spelling(review, problem, spelling, repair)
        cells = _variants(review, problem)
    is_out = pl.col("row").is_in(_checked_rows(leave_out, cells, problem))
    outside, cells = cells.filter(is_out), cells.filter(~is_out)
    if not approved and cells["labelled"].all():
        raise UsageError(
            f"You labelled the cells of problem {problem} wrong, so it cannot be dismissed. "
            "Change those labels instead."
        )
    if name is None and not (repair is None and spelling is None):
        raise UsageError(f"Problem {problem} is about whole rows, so it cannot take a repair.")
    if isinstance(repair, Mapping):
        _check_typed(repair, pl.concat([cells, outside]), problem)
    is_typed = repair is not None or spelling is not None
    survivor = cells["suggestion"][0]
    cells = cells.with_columns(new=_new_texts(approved, repair if spelling is None else spelling))

    values: dict[str, str | None] = {}
    if name is not None:
        general = _general(cells, approved or is_typed, spelling is not None)
        values = _whole_values(general, flags.column(name), outside)
    if spelling is not None and spelling != survivor:
        values[survivor] = spelling
    singles = cells.filter(~pl.col("value").is_in(pl.Series([*values], dtype=pl.String).implode()))
    names = tuple(sorted(flags.headers)) if singles.height or outside.height else ()
    rows = zip(
        flags.fingerprints(names, singles["row"]), singles["value", "new"].rows(), strict=True
    )
    left_out = zip(flags.fingerprints(names, outside["row"]), outside["value"], strict=True)
    # What is left over from a decision on a rewrite says nothing about cells still to come.
    is_rewrite = not is_typed and not cells["rewrite"].has_nulls() and cells["group"][0] == problem
    about = problem, approved, name, kind, reason, cells.height
    return Decision(*about, values, dict(rows), dict(left_out), names, is_rewrite)


def cells_of(review: Review, problem: str) -> pl.DataFrame:
    cells = review.cells.filter(pl.col("problem") == str(problem))
    if cells.is_empty():
        raise UsageError(
            f"There is no problem {problem!r} in {review.flags.table.name}. Take the id from the "
            "problems of this table, found with the same labels and options."
        )
    return cells


def spellings(review: Review, problem: str) -> list[tuple[str, int]]:
    """Where a problem's cells are variants of one text: it, then each of them, with their rows."""
    if (cells := _variants(review, problem)).is_empty():
        return []
    header, survivor = cells.select("column", "suggestion").row(0)
    column = review.flags.column(review.flags.learned_names[header])
    variants = cells["value"].value_counts().sort("count", "value", descending=[True, False])
    return [(survivor, int((column == survivor).sum())), *variants.rows()]


def _variants(review: Review, problem: str) -> pl.DataFrame:
    """The problem's cells and any others that would become the same text; none if they differ."""
    cells = cells_of(review, problem)
    header, survivor = cells.select("column", "suggestion").row(0)
    is_variant = pl.col("kind").is_in(_ABOUT_THE_TEXT) & pl.col("suggestion").eq_missing(survivor)
    if not survivor or not cells.select(is_variant.all()).item():
        return cells.clear()
    return review.cells.filter(is_variant, column=header, corrected=False)


def _before(review: Review, problem: str) -> Review:
    """A problem that is decided again is taken as it was before the first decision."""
    others = {other: each for other, each in review.decisions.items() if other != problem}
    return Review(review.flags, others)


def _checked_rows(rows: Collection[int], cells: pl.DataFrame, problem: str) -> list[int]:
    own = set(cells["row"].to_list()) if len(rows) else set()
    if strangers := [repr(row) for row in rows if row not in own]:
        raise UsageError(
            f"Problem {problem} has no cell in row {listed(strangers)}. "
            "Leave out rows by the numbers in the column 'row' of errors."
        )
    if own and own == set(rows):
        raise UsageError(f"Every cell of problem {problem} is left out, so nothing is decided.")
    return [int(row) for row in rows]


def _check_typed(repair: Mapping[Any, str], cells: pl.DataFrame, problem: str) -> None:
    own = {*cells["value"].to_list(), *cells["row"].to_list()}
    if strangers := [repr(key) for key in repair if key not in own]:
        raise UsageError(
            f"Problem {problem} has no cell with the text or the row {listed(strangers)}. "
            "Key repairs by the columns 'value' or 'row' of errors."
        )


def _check_spelling(review: Review, problem: str, spelling: str, repair: object) -> None:
    if repair is not None:
        raise UsageError("Give either a repair or the spelling that survives, not both.")
    known = [text for text, _ in spellings(review, problem)]
    if not known:
        raise UsageError(
            f"The cells of problem {problem} are not spellings of one name. Give a repair instead."
        )
    if not spelling:
        raise UsageError(f"Choose a spelling that is not empty: {listed([*map(quote, known)])}.")


def _new_texts(approved: bool, typed: str | Mapping[Any, str] | None) -> pl.Expr:
    if not approved:
        return pl.lit(None, pl.String)
    if isinstance(typed, str):
        return pl.lit(typed)
    new = pl.col("suggestion")
    for name, key in (("value", str), ("row", int)):
        if some := {at: text for at, text in (typed or {}).items() if isinstance(at, key)}:
            new = pl.col(name).replace_strict(some, default=new, return_dtype=pl.String)
    return new


def _general(cells: pl.DataFrame, approved: bool, is_spelling: bool) -> pl.DataFrame:
    """The cells whose decision is about their text, whatever row it stands in."""
    if is_spelling:
        return cells
    if not approved:
        return cells.filter(~pl.col("kind").is_in(_ABOUT_THE_ROW))
    is_emptied = (pl.col("kind") == "placeholder") & (pl.col("new") == "")
    by_text = pl.col("kind").is_in(_ABOUT_THE_TEXT) & (pl.col("value").str.strip_chars() != "")
    return cells.filter(by_text | is_emptied | pl.col("rewrite").is_not_null())


def _whole_values(
    cells: pl.DataFrame, column: pl.Series, left_out: pl.DataFrame
) -> dict[str, str | None]:
    """The texts that are decided alike in every cell that holds them, but for those left out."""
    decided = cells.group_by("value").agg(
        pl.col("new").first(), alike=pl.col("new").n_unique() == 1
    )
    seen = pl.concat([cells["value"], left_out["value"]]).value_counts()
    held = column.filter(column.is_in(decided["value"].implode())).alias("value").value_counts()
    whole = decided.filter("alike").join(seen.join(held, ["value", "count"]), "value", "semi")
    return dict(whole.sort("value").select("value", "new").rows())
