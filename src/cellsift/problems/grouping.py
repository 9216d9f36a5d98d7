"""Which flagged cells belong together: one column, one cause, one kind of repair."""

from collections.abc import Mapping
from hashlib import blake2b

import polars as pl

SURE = 0.9
"""The confidence from which a few right examples vouch for the rest of a problem."""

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
    # Of several rules of a kind, such as two keys for one column, any may be the strongest.
    rule_kind = pl.col("rule").str.splitn("\t", 2).struct[0].alias("rule")
    traits = flagged.with_columns(rule_kind, standing=standing).select(_TRAITS)
    groups = traits.unique()
    ids = [short_id(learned_names.get(name), *rest) for name, *rest in groups.iter_rows()]
    groups = groups.with_columns(group=pl.Series(ids, dtype=pl.String))
    found = traits.join(groups, _TRAITS, "left", nulls_equal=True, maintain_order="left")
    return flagged.with_columns(found["group"])


def short_id(*parts: str | None) -> str:
    """A letter and seven hexadecimal digits, which no spreadsheet takes for a number."""
    digest = blake2b("\x1f".join(part or "" for part in parts).encode(), digest_size=5).digest()
    return _ID_LETTERS[digest[0] % len(_ID_LETTERS)] + digest[1:].hex()[:7]
