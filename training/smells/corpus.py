"""Real tables: as they are, and as a source of columns, categories and words."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from training.smells.material import Corpus, Specimen, pool

_DATE = re.compile(r"(\d{4}[-/]\d\d[-/]\d\d|\d\d?/\d\d?/\d{2,4})(.*)")
_ITEM = re.compile(r"(?=.*[A-Za-z]{2})[^,;|{]{2,45}")
_MARKED = re.compile(r"[A-Za-z] ?[,;:/(&-]")
_LABEL = re.compile(r"[A-Za-z][A-Za-z ]{1,28}")


def read_corpus(paths: Sequence[Path]) -> Corpus:
    """The tables must be those that the roles were labelled for: any other column is no part."""
    listed = tomllib.loads(Path(__file__).with_name("corpus_roles.toml").read_text("utf-8"))
    roles = {header: role for role, headers in listed.items() for header in headers.split("|")}
    tables = [
        [_specimen(series, roles) for series in pl.read_parquet(path).fill_null("")]
        for path in sorted(paths)
    ]
    plain = list({c.header: c for table in tables for c in table if c.role == "other"}.values())
    categories, items, words = [], [], Counter[str]()
    for column in plain:
        values = sorted({cell.strip() for cell in column.cells})
        if len(labels := [value for value in values if _LABEL.fullmatch(value)]) >= 4:
            categories.append(labels)
        if len(short := [value for value in values if _ITEM.fullmatch(value)]) >= 4:
            items.append(short[:: len(short) // 300 + 1])
        words.update(sorted(set(re.findall("[a-z]{3,12}", " ".join(values[:200]).lower()))))
    common = [word for word, columns in words.items() if columns > 1]
    marked = [c for c in plain if sum(map(bool, map(_MARKED.search, set(c.cells)))) > 1]
    facts = [columns for table in tables if len(columns := list(filter(_is_fact, table))) > 1]
    return Corpus(
        tables, plain, marked or plain, facts, items, categories, common + pool("en_US", "word")
    )


def _is_fact(column: Specimen) -> bool:
    cells = [cell.strip() for cell in column.cells[:200]]
    short = sum(0 < len(cell) <= 50 for cell in cells) >= 0.95 * len(cells)
    return short and len(set(cells)) > 2 and column.role in ("other", "date", "year")


def _specimen(series: pl.Series, roles: dict[str, str]) -> Specimen:
    cells = series.to_list()
    role = roles.get(series.name.strip().lower(), "other")
    dated = _DATE.fullmatch(next((cell for cell in cells if cell.strip()), ""))
    if dated and role == "other":
        role = "whole" if dated[2].strip(" T0:.+Z") else "date"
    return Specimen(series.name, cells, role)
