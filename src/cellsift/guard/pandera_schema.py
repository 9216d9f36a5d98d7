"""A detector's rules as the source of a Pandera schema. Users' text goes in only through `repr`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from cellsift.detector import Detector
from cellsift.guard.export import exact_rules
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import NUMERIC, Content
from cellsift.rules.kinds.base import StatedRule
from cellsift.support.terminal import printable

_ISO_DATE = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?$"
_OPENING = '''\
"""A Pandera schema, written by cellsift. Read a CSV file for it as text, to keep leading zeros:

    schema.validate(pl.read_csv(path, infer_schema=False), lazy=True)
"""

import pandera.polars as pa
import polars as pl
'''
_HELPERS = {
    "holds": '''
def holds(sql, error, dates=()):
    """A condition on each row. It may hold in decimals alone, where 0.1 + 0.2 is 0.3."""

    def check(data):
        times = [pl.col(name).cast(pl.String).str.to_datetime(strict=False) for name in dates]
        rows = data.lazyframe.with_columns(times)
        exact = pl.col(pl.Float64).cast(pl.String).cast(pl.Decimal(38, 12), strict=False)
        query = f"SELECT ({sql}) AS holds FROM self"
        plain, decimal = (each.sql(query).collect() for each in (rows, rows.with_columns(exact)))
        either = plain["holds"].fill_null(True) | decimal["holds"].fill_null(False)
        return either.to_frame().lazy()

    return pa.Check(check, error=error)
''',
    "matches": '''
def matches(regex):
    """By Polars' own regular expressions, some of which Python's would refuse."""
    return pa.Check(
        lambda data: data.lazyframe.select(pl.col(data.key).str.contains(regex)),
        error=f"matches {regex}",
    )
''',
    "determines": """
def determines(keys, column, error):
    agrees = pl.col(column).drop_nulls().n_unique().over(keys) <= 1
    blank = pl.any_horizontal(pl.col(*keys, column).is_null())
    return pa.Check(lambda data: data.lazyframe.select(agrees | blank), error=error)
""",
    "unique": """
def unique(columns, error):
    alone = pl.struct(columns).is_unique() | pl.any_horizontal(pl.col(columns).is_null())
    return pa.Check(lambda data: data.lazyframe.select(alone), error=error)
""",
}


@dataclass(frozen=True)
class Schema:
    source: str
    rules: int
    left_out: list[str]
    """The rules that Pandera has no way to check on these columns, in words."""


def pandera_schema(detector: Detector) -> Schema:
    columns = {each.name: each for each in detector.model.pipeline.profile.columns}
    types = {name: _type_of(columns[name]) for name in detector.table.cells.columns}
    checks: dict[str | None, dict[str, None]] = defaultdict(dict)
    filled, left_out = set(), []
    for words, rule in exact_rules(detector):
        name = rule.column.name
        if rule.kind == "not_empty":
            filled.add(name)
        elif check := _of_column(rule, types[name], detector.accept.get(name, ())):
            checks[name][check] = None
        elif check := _of_rows(rule, words, types, columns):
            checks[None][check] = None
        else:
            left_out.append(words)
    used = {check.partition("(")[0] for some in checks.values() for check in some}
    lines = [_OPENING, *(helper for name, helper in _HELPERS.items() if name in used)]
    lines += ["", *(f"# Left out: {printable(words)}" for words in left_out)]
    lines += ["schema = pa.DataFrameSchema(", "    {"]
    for name, dtype in types.items():
        settings = [
            "None, coerce=False" if dtype == "Date" else f"pl.{dtype}, coerce=True",
            f"nullable={name not in filled}",
            *([f"checks=[{', '.join(checks[name])}]"] if checks[name] else []),
        ]
        lines.append(f"        {name!r}: pa.Column({', '.join(settings)}),")
    lines += [
        "    },",
        "    checks=[",
        *(f"        {each}," for each in checks[None]),
        "    ],",
        ")",
    ]
    count = len(filled) + sum(map(len, checks.values()))
    return Schema("\n".join(lines) + "\n", count, left_out)


def _type_of(column: ColumnProfile) -> str:
    """Text, unless Polars reads every value as the number or date that it is."""
    values = column.values.filter(column.values != "")
    if column.content is Content.DATE:
        return "Date" if values.str.contains(_ISO_DATE).all() else "String"
    if column.content not in NUMERIC or values.cast(pl.Float64, strict=False).has_nulls():
        return "String"
    is_whole = column.content is not Content.MONEY and values.str.contains(r"^-?\d{1,18}$").all()
    return "Int64" if is_whole else "Float64"


def _of_column(rule: StatedRule, dtype: str, accepted: Sequence[str]) -> str | None:
    given, is_number = rule.parameters(), dtype in ("Int64", "Float64")
    if rule.kind in ("allowed", "references") and dtype != "Date":
        values = pl.Series([*map(str, given["values"]), *accepted])
        if is_number:
            values = values.cast(pl.Float64, strict=False).drop_nans().drop_nulls()
            values = values.filter(values.is_finite() & ((values % 1 == 0) | (dtype == "Float64")))
        return f"pa.Check.isin({values.cast(getattr(pl, dtype)).to_list()!r})"
    if rule.kind == "range" and is_number:
        ends = (("ge", given.get("min")), ("le", given.get("max")))
        return ", ".join(f"pa.Check.{op}({end!r})" for op, end in ends if end is not None)
    if rule.kind == "pattern" and dtype == "String":
        return f"matches({'^(?:' + given['regex'] + ')$'!r})"
    return None


def _of_rows(
    rule: StatedRule, words: str, types: dict[str, str], columns: dict[str, ColumnProfile]
) -> str | None:
    name, given = rule.column.name, rule.parameters()
    if rule.kind == "unique":
        return f"unique({[name, *rule.keys]!r}, {words!r})"
    if rule.kind == "determines":
        return f"determines({[*rule.keys]!r}, {name!r}, {words!r})"
    if rule.kind == "range" and types[name] == "Date":
        column = '"' + name.replace('"', '""') + '"'
        ends = [
            f"CAST({column} AS {kind}) {sign} CAST('{given[end]}' AS {kind})"
            for end, sign in (("min", ">="), ("max", "<="))
            if end in given and (kind := "TIMESTAMP" if ":" in given[end] else "DATE")
        ]
        return f"holds({' AND '.join(ends)!r}, {words!r}, {[name]!r})"
    if rule.kind == "expression":
        read = pl.sql_expr(given["holds"]).meta.root_names()
        if all(types[each] != "String" or columns[each].content not in NUMERIC for each in read):
            dates = sorted({each for each in read if types[each] == "Date"})
            return f"holds({given['holds']!r}, {words!r}, {dates!r})"
    return None
