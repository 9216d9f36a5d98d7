"""Put smells into a clean table. The original columns stay, as the clean examples."""

import re
from pathlib import Path
from random import Random

import polars as pl

from cellsift.smells.bert.records import BaseTable, filled_values

_NUMBER = r"-?\d+(?:\.\d+)?"
_WORD = r"\p{Lu}[\p{L}'-]+"
_PLACE = r"(?<city>[\p{L} .'-]+), (?<state>[A-Z]{2})"
# Whole values; each group is a part, and gives its name to the part's column.
_WHOLES = (
    r"(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)",
    r"(?<month>0?[1-9]|1[0-2])/(?<day>\d\d?)/(?<year>\d{4})",
    r"(?<day>\d\d?)[/.](?<month>\d\d?)[/.](?<year>\d{4})",
    r"(?<date>\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4})[ T](?<time>\d\d?:\d\d.*)",
    r"(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d))?",
    r"(?<user>[^@\s]+)@(?<domain>[^@\s]+)",
    r"(?<protocol>https?)://(?<host>[^/\s]+)(?<path>/\S*)?",
    r"\(?(?<area_code>\d{3})\)?[ .-](?<exchange>\d{3})[ .-](?<line>\d{4})",
    r"\(?(?<latitude>-?\d+\.\d+), ?(?<longitude>-?\d+\.\d+)\)?",
    rf"(?<street>\d+ [^,]+), {_PLACE},? (?<zip>\d{{5}})",
    _PLACE,
    rf"(?<value>{_NUMBER}) (?<currency>[A-Z]{{3}})",
    r"(?<currency>[$€£¥])(?<value>[\d,.]+)",
    rf"(?<value>{_NUMBER}) ?(?<unit>[a-z]{{1,4}}|[KMGT]B)",
    r"(?<stem>[\w-]+)\.(?<extension>[a-z][a-z0-9]{1,4})",
    r"(?<prefix>[A-Z]+)-(?<number>\d+)",
)
# Two capitalised words may as well be a town, so this one also needs the header's word.
_PERSON = rf"(?<first_name>{_WORD}) (?:(?<middle_name>\p{{Lu}}\S*) )?(?<last_name>{_WORD})"
# As a header on its own, one of these would not say that it is a part of anything.
_VAGUE_PARTS = frozenset({"value", "number", "date", "time"})
_MATCHING_SHARE = 0.9
_SEPARATORS = (",", ", ", ";", "; ", "|", " | ", " / ", " - ")


def inject_splits(name: str, cells: pl.DataFrame, random: Random) -> BaseTable:
    """Add the parts of every column that holds dates, names, addresses and the like."""
    parts = {}
    for column in cells:
        # "customer_name" gives "customer_first_name".
        subject = re.sub(r"[ _]?name$", "", column.name, flags=re.IGNORECASE)
        prefixed = random.random() < 0.5
        for part in _parts_of(column):
            says_whose = subject and (prefixed or part.name in _VAGUE_PARTS)
            parts[f"{subject}_{part.name}" if says_whose else part.name] = part
    return _with_smelly(name, cells, parts)


def inject_merges(name: str, cells: pl.DataFrame, random: Random) -> BaseTable:
    """Add a column that merges facts of one row, and one that lists like items."""
    columns = [column for column in cells if len(filled_values(column))]
    added = {}
    if len(columns) > 1:
        merged = random.sample(columns, min(len(columns), random.choice((2, 3))))
        first, second = merged[0].name, merged[1].name
        header = random.choice(
            (f"{Path(name).stem}_info", "details", f"{first}_{second}", f"{first}s")
        )
        added[header] = _joined(merged, random.choice(_SEPARATORS))
    if columns:
        listed = random.choice(columns)
        count = random.choice((2, 3, 4))
        items = [listed.alias("item").shuffle(random.getrandbits(32)) for _ in range(count)]
        header = random.choice((f"{listed.name}s", f"{listed.name}_list", f"other_{listed.name}"))
        added[header] = _joined(items, random.choice(_SEPARATORS))
    return _with_smelly(name, cells, added)


def _parts_of(column: pl.Series) -> list[pl.Series]:
    values = filled_values(column)
    names_people = re.search("name|person|author|contact|owner", column.name, re.IGNORECASE)
    for whole in (*_WHOLES, _PERSON) if names_people else _WHOLES:
        pattern = f"^(?:{whole})$"
        if len(values) and values.str.contains(pattern).sum() >= _MATCHING_SHARE * len(values):
            parts = column.alias("whole").str.strip_chars().str.extract_groups(pattern)
            return [part.fill_null("") for part in parts.struct.unnest() if part.count()]
    return []


def _joined(columns: list[pl.Series], separator: str) -> pl.Series:
    """Empty where any of the values is, as what is left might be one value alone."""
    rows = zip(*columns, strict=True)
    return pl.Series([separator.join(row) if all(map(str.strip, row)) else "" for row in rows])


def _with_smelly(name: str, cells: pl.DataFrame, added: dict[str, pl.Series]) -> BaseTable:
    new = {header: column for header, column in added.items() if header not in cells.columns}
    columns = [column.alias(header) for header, column in new.items()]
    return BaseTable(name, cells.hstack(columns), frozenset(new))
