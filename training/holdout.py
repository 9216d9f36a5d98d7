"""Which corpus tables are trained on, and which are kept out to validate the training."""

import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

import polars as pl

HELD_OUT_SHARE = 0.2
# A larger family would fill the held-out side with one kind of table.
LARGEST_HELD_OUT_FAMILY = 4
SHARED_HEADERS = 0.35


def split(folder: str | Path) -> tuple[list[Path], list[Path]]:
    """The folder's Parquet tables as (training, held out), with each family on one side.

    A `sources.tsv` may name each table's family; a quarter of those are held out.
    """
    paths = sorted(Path(folder).glob("*.parquet"))
    if not paths:
        raise FileNotFoundError(f"{folder} holds no .parquet tables; give the corpus folder.")
    if (sources := Path(folder) / "sources.tsv").is_file():
        listed = pl.read_csv(sources, separator="\t", quote_char=None, infer_schema=False)
        family = dict(listed.select("name", "family").rows())
        held_out = {path for path in paths if zlib.crc32(family[path.stem].encode()) % 4 == 0}
    else:
        held_out = {path for each in families(paths) if _is_held_out(each) for path in each}
    return [path for path in paths if path not in held_out], sorted(held_out)


def some_table(corpus: Sequence[Path], rng: Random) -> Path:
    """A folder with four times the tables is drawn from twice as often."""
    sizes = Counter(path.parent for path in corpus)
    return rng.choices(corpus, [sizes[path.parent] ** -0.5 for path in corpus])[0]


def families(paths: list[Path]) -> list[set[Path]]:
    """Tables linked, directly or through others, by their name's first word or their headers."""
    headers = {path: {name.lower() for name in pl.read_parquet_schema(path)} for path in paths}

    def related(one: Path, other: Path) -> bool:
        shared = len(headers[one] & headers[other]) / len(headers[one] | headers[other])
        return shared >= SHARED_HEADERS or _first_word(one) == _first_word(other)

    found: list[set[Path]] = []
    for path in paths:
        joined = [family for family in found if any(related(path, other) for other in family)]
        found = [family for family in found if family not in joined]
        found.append({path}.union(*joined))
    return found


def _first_word(path: Path) -> str:
    # Five letters, so that covid_19_cases meets covid19stats.
    return path.stem.lower().split("_")[0][:5]


def _is_held_out(family: set[Path]) -> bool:
    draw = zlib.crc32(min(path.stem for path in family).encode()) / 2**32
    return len(family) <= LARGEST_HELD_OUT_FAMILY and draw < HELD_OUT_SHARE
