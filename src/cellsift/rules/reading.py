"""Read a rules file. It is data alone: nothing in it is ever run."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cellsift.checks.rule import Rule
from cellsift.checks.running import all_checks
from cellsift.errors import SavedFileError, UsageError
from cellsift.rules.fields import Fields
from cellsift.rules.kinds import STATED_KINDS
from cellsift.rules.statement import RuleSet, Statement, blaming
from cellsift.support.inputs import File, files_behind
from cellsift.support.unknown import unknown_name
from cellsift.support.urls import Url
from cellsift.tables.reading import read_table

FORMAT = 1

_FILE_OPTIONS = {"encoding": (str,), "separator": (str,), "header_row": (int,), "sheet": (str,)}
_OPTIONS: dict[str, tuple[type, ...]] = {
    **_FILE_OPTIONS,
    **dict.fromkeys(("table", "query", "method", "labels_file"), (str,)),
    "seed": (int,),
    "threshold": (float, int),
    "accept": (dict,),
}
_SEPARATOR_NAMES = {"tab": "\t"}


def read_rules(path: str | os.PathLike[str]) -> RuleSet:
    """The keys of any table that a rule references are read too."""
    document, folder = Fields(_parse(path)), Path(path).parent
    with blaming(str(path)):
        version = document.optional("format", int)
        if version is not None and version != FORMAT:
            raise SavedFileError(
                f"It is in format {version}, and this release reads format {FORMAT}. "
                + ("Upgrade cellsift." if version > FORMAT else f"Write format = {FORMAT}.")
            )
        records, options = document.optional("rule", list, dict), document.optional("options", dict)
        document.refuse_others()
        if isinstance(records, dict) or not all(isinstance(each, dict) for each in records or ()):
            raise UsageError("Begin each rule with [[rule]], in double brackets.")
    with blaming(f"{path}, [options]"):
        options = _options(Fields(options or {}), folder)
    statements, files = [], list(files_behind([Path(path)]))
    for number, record in enumerate(records or (), start=1):
        place = f"{path}, rule {number}"
        if record.get("kind") == "references" and record.get("enabled") is not False:
            with blaming(place, "references", record.get("column")):
                record = _with_keys(record, folder, files)
        if statement := statement_from(record, place):
            statements.append(statement)
    return RuleSet(tuple(statements), options, tuple(files))


def statement_from(record: Mapping[str, Any], place: str) -> Statement | None:
    """None for a record of what was learned, which states nothing."""
    fields = Fields(record)
    with blaming(place, record.get("kind"), record.get("column")):
        kind = fields.required("kind", '"not_empty"', str)
        enabled, learned = fields.optional("enabled", bool), fields.optional("learned", bool)
        if learned and enabled is not False:
            return None
        if kind not in STATED_KINDS:
            _check_learned_kind(kind, enabled is not False)
        if enabled is False:
            column, keys = fields.optional("column", str), tuple(fields.names("keys"))
            return Statement(kind, column, keys, enabled=False, place=place)
        column = fields.required("column", '"city"', str)
        keys = tuple(fields.names("keys")) if STATED_KINDS[kind].takes_keys else ()
        if column in keys:
            raise UsageError(f"{column!r} is both its column and one of its keys. Name it once.")
        parameters = STATED_KINDS[kind].checked(fields)
        fields.refuse_others()
    return Statement(kind, column, keys, parameters, place=place)


def _parse(path: str | os.PathLike[str]) -> dict[str, Any]:
    import tomllib

    mend = "Write one with 'cellsift rules TABLE -o rules.toml'."
    try:
        return tomllib.loads(Path(path).read_bytes().decode("utf-8-sig"))
    except OSError as error:
        raise SavedFileError(
            f"Cannot read the rules file {path}: {error.strerror}. {mend}"
        ) from error
    except UnicodeDecodeError as error:
        raise SavedFileError(
            f"The rules file {path} is not UTF-8 text. Save it as that."
        ) from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        mend = "Mend that line."
        if "escape" in str(error).lower() or "hex" in str(error):
            mend = "Put text that holds a backslash in single quotes."
        raise SavedFileError(f"The rules file {path} is not valid TOML: {error}. {mend}") from error


def _check_learned_kind(kind: str, enabled: bool) -> None:
    all_checks()  # Their classes exist once they are imported.
    learned = sorted({each.kind for each in _subclasses(Rule) if hasattr(each, "kind")})
    if kind not in learned:
        raise unknown_name("kind", kind, [*STATED_KINDS] if enabled else learned)
    if enabled:
        raise UsageError(
            "A rule of this kind is only ever learned, so it cannot be stated. "
            "Give it learned = true to leave it as it is, or enabled = false to switch it off."
        )


def _subclasses(parent: type) -> Iterator[Any]:
    child: type
    for child in parent.__subclasses__():
        yield child
        yield from _subclasses(child)


def _options(fields: Fields, folder: Path) -> dict[str, Any]:
    given = _reading(fields, _OPTIONS)
    given["ignore"] = fields.names("ignore")
    fields.refuse_others()
    if "labels_file" in given:
        given["labels_file"] = str(folder / given["labels_file"])
    if not 0 <= given.get("threshold", 0) <= 1:
        raise UsageError(f"'threshold' is a probability from 0 to 1, not {given['threshold']}.")
    return given


def _reading(fields: Fields, types: Mapping[str, tuple[type, ...]]) -> dict[str, Any]:
    given = {name: fields.optional(name, *each) for name, each in types.items()}
    given["separator"] = _SEPARATOR_NAMES.get(given["separator"], given["separator"])
    return {name: value for name, value in given.items() if value is not None}


def _with_keys(record: Mapping[str, Any], folder: Path, files: list[File]) -> dict[str, Any]:
    """The record with its table's keys, and with no more of its address than a name."""
    fields = Fields(record)
    source, key = (
        fields.required("table", '"airports.csv"', str),
        fields.required("key", '"id"', str),
    )
    options = _reading(fields, _FILE_OPTIONS)
    url = Url.parse(source)
    if url and url.file and not Path(url.file).is_absolute():
        source, url = url.file, None
    table = read_table(
        source if url else folder / Path(source).expanduser(),
        table=fields.optional("table_name", str),
        **options,
    )
    if key not in table.cells.columns:
        raise unknown_name(f"column of {table.name} called", key, table.cells.columns)
    if table.cells.is_empty():
        raise UsageError(f"{table.name} has no rows, so no value could obey it. Check that table.")
    files += table.inputs
    rest = {name: each for name, each in record.items() if name not in (*options, "table_name")}
    keys = table.cells.get_column(key).alias("").unique().sort().to_list()
    return rest | {"table": table.name if url else Path(source).name, "values": keys}
