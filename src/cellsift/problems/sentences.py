"""What is wrong with a problem's cells, said of them all."""

import polars as pl

from cellsift.support.wording import quote

_BY_KIND = {
    "typo": "look misspelt",
    "format": "are written unlike the rest",
    "missing": "are empty",
    "placeholder": "stand in for a missing value",
    "outlier": "are far from the rest",
    "conflict": "disagree with the rest of their rows",
    "duplicate": "are repeated",
    "encoding": "hold garbled text",
}


def sentences(cells: pl.DataFrame) -> pl.DataFrame:
    """`problem` and `reason`. The first of a problem's cells serves as its example."""
    old, new = pl.col("value"), pl.col("suggestion")
    changes = {
        "end in a space": old.str.strip_chars_end() == new,
        "start with a space": old.str.strip_chars_start() == new,
        "have spaces around them": old.str.strip_chars() == new,
        "are in another case than the rest": old.str.to_lowercase() == new.str.to_lowercase(),
    }
    traits = cells.with_columns(
        (holds.fill_null(False) & (new != "")).alias(said) for said, holds in changes.items()
    )
    facts = traits.group_by("problem").agg(
        pl.col("column", "kind", "reason", "value", "suggestion", "rewrite", "cause").first(),
        pl.col("stated", "labelled", "corrected").all(),
        cells=pl.len(),
        repairs=new.n_unique(),
        is_rewrite=pl.col("rewrite").is_not_null().all() & (pl.col("rewrite").n_unique() == 1),
        change=pl.coalesce(pl.when(pl.col(said).all()).then(pl.lit(said)) for said in changes),
    )
    reasons = [_sentence(**each) for each in facts.drop("problem").iter_rows(named=True)]
    return facts.select("problem", reason=pl.Series(reasons, dtype=pl.String))


def _sentence(
    column: str | None,
    kind: str,
    reason: str,
    value: str,
    suggestion: str | None,
    rewrite: str | None,
    cause: str,
    stated: bool,
    labelled: bool,
    corrected: bool,
    cells: int,
    repairs: int,
    is_rewrite: bool,
    change: str | None,
) -> str:
    if cells == 1:
        return reason
    if column is None:
        return f"{cells:,} rows are broken; for example, {reason}"
    subject = f"{cells:,} values of {column}"
    if labelled:
        return f"you corrected {subject}" if corrected else f"you labelled {subject} wrong"
    if stated:
        return f"{subject} break your rule that {cause}" + f", such as {quote(value)}" * bool(value)
    if change:
        return f"{subject} {change}, such as {quote(value)}"
    if suggestion and repairs == 1 and (kind == "typo" or cause == suggestion):
        return f"{subject} are other spellings of {quote(suggestion)}, such as {quote(value)}"
    if is_rewrite:
        return f"{subject} {_BY_KIND.get(kind, 'look wrong')}, such as {quote(value)}: {rewrite}"
    return f"{subject} {_BY_KIND.get(kind, 'look wrong')}; for example, {reason}"
