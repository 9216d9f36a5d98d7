"""Which flagged cells belong together: one column, one cause, one kind of repair."""

from collections.abc import Mapping
from hashlib import blake2b

import polars as pl

SURE = 0.9
"""The confidence from which a few right examples vouch for the rest of a problem."""
VARIANTS = "variants"
"""The kind of rule whose cause is the spelling that survives."""

_TRAITS = ("column", "kind", "rule", "cause", "rewrite", "standing")
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"


def with_groups(flagged: pl.DataFrame, learned_names: Mapping[str, str]) -> pl.DataFrame:
    """Add `group`, the id of each cell's problem while nothing is decided.

    It depends on the cell alone, so no other row, and no way of cutting a table, can change it.
    """
    standing = (
        pl.when(pl.col("suggestion").is_null())
        .then(pl.lit("none"))
        .when("safe")
        .then(pl.lit("safe"))
        .when(pl.col("confidence") >= SURE)
        .then(pl.lit("sure"))
        .otherwise(pl.lit("unsure"))
    )
    traits = flagged.with_columns(*_cause(), standing=standing)
    # Nor is a name's variant set apart by the way in which it differs.
    traits = traits.with_columns(pl.when(pl.col("rule").ne_missing(VARIANTS)).then("rewrite"))
    traits = traits.select(_TRAITS)
    groups = traits.unique()
    ids = [short_id(learned_names.get(name), *rest) for name, *rest in groups.iter_rows()]
    groups = groups.with_columns(group=pl.Series(ids, dtype=pl.String))
    found = traits.join(groups, _TRAITS, "left", nulls_equal=True, maintain_order="left")
    return flagged.with_columns(found["group"])


def _cause() -> tuple[pl.Expr, pl.Expr]:
    """`rule` and `cause`, as far as they would matter to a person who decides."""
    # Of several rules of a kind, such as two keys for one column, any may be the strongest.
    rule = pl.col("rule").str.splitn("\t", 2).struct[0].alias("rule")
    is_trimmed = (pl.col("value").str.strip_chars() == pl.col("suggestion")).fill_null(False)
    is_named = pl.col("stated") | pl.col("corrected") | ((rule == VARIANTS) & ~is_trimmed)
    # A rewrite is its own cause, and a slip is a slip whichever sign gave it away.
    is_mended = (pl.col("kind") == "format") & pl.col("suggestion").is_not_null()
    is_slip = (pl.col("kind") == "typo") | is_mended
    counts = is_named | (pl.col("rewrite").is_null() & ~is_slip)
    return pl.when(counts).then(rule), pl.when(counts).then("cause")


def short_id(*parts: str | None) -> str:
    """A letter and seven hexadecimal digits, which no spreadsheet takes for a number."""
    digest = blake2b("\x1f".join(part or "" for part in parts).encode(), digest_size=5).digest()
    return _ID_LETTERS[digest[0] % len(_ID_LETTERS)] + digest[1:].hex()[:7]
