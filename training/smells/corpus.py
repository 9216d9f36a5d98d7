"""Real tables: as they are, and as a source of columns, categories and words."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from training.smells.material import Specimen, Values, pool

_DATE = re.compile(r"(\d{4}[-/]\d\d[-/]\d\d|\d\d?/\d\d?/\d{2,4})(.*)")
_LABEL = re.compile(r"[A-Za-z][A-Za-z ]{1,28}")


@dataclass(frozen=True)
class Corpus:
    tables: list[list[Specimen]]
    plain: list[Specimen]
    """Columns with no part to play, to stand among generated ones."""
    categories: list[Values]
    words: Values


def read_corpus(folder: Path) -> Corpus:
    listed = tomllib.loads(Path(__file__).with_name("corpus_roles.toml").read_text("utf-8"))
    roles = {header: role for role, headers in listed.items() for header in headers.split("|")}
    tables = [
        [_specimen(series, roles) for series in pl.read_parquet(path).fill_null("")]
        for path in sorted(folder.glob("*.parquet"))
    ]
    if not tables:
        raise SystemExit(f"There are no .parquet tables in {folder}.")
    plain = list({c.header: c for table in tables for c in table if c.role == "other"}.values())
    categories, words = [], Counter[str]()
    for column in plain:
        values = sorted({cell.strip() for cell in column.cells})
        if len(labels := [value for value in values if _LABEL.fullmatch(value)]) >= 4:
            categories.append(labels)
        words.update(sorted(set(re.findall("[a-z]{3,12}", " ".join(values[:200]).lower()))))
    common = [word for word, columns in words.items() if columns > 1]
    return Corpus(tables, plain, categories, common + pool("en_US", "word"))


def _specimen(series: pl.Series, roles: dict[str, str]) -> Specimen:
    cells = series.to_list()
    role = roles.get(series.name.strip().lower(), "other")
    dated = _DATE.fullmatch(next((cell for cell in cells if cell.strip()), ""))
    if dated and role == "other":
        role = "whole" if dated[2].strip(" T0:.+Z") else "date"
    return Specimen(series.name, cells, role)
