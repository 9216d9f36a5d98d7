"""What rules files say, as plain data that a model can keep."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from cellsift.checks.rule import Rule
from cellsift.errors import CellsiftError
from cellsift.support.inputs import File

READER_OPTIONS = ("encoding", "separator", "header_row", "sheet", "table", "query")


@dataclass(frozen=True)
class Statement:
    """One `[[rule]]`: a rule that is stated or, unless `enabled`, the learned ones to drop."""

    kind: str
    column: str | None
    """None switches off a kind in every column."""
    keys: tuple[str, ...] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """JSON data."""
    enabled: bool = True
    place: str = field(default="", compare=False)
    """Where it stands, for messages: "rules.toml, rule 3"."""

    def covers(self, kind: str, column: str | None, keys: tuple[str, ...]) -> bool:
        """What it leaves unsaid matches anything."""
        has_keys = not self.keys or set(self.keys) == set(keys)
        return kind == self.kind and self.column in (None, column) and has_keys

    def record(self) -> dict[str, Any]:
        """As it would stand in a rules file, with the keys of any table that it references."""
        head = {"kind": self.kind, "column": self.column, "enabled": self.enabled}
        return head | ({"keys": list(self.keys)} if self.keys else {}) | dict(self.parameters)


@dataclass(frozen=True)
class RuleSet:
    statements: tuple[Statement, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict, compare=False)
    files: tuple[File, ...] = field(default=(), compare=False)
    """The rules file and the tables that it references. A model keeps neither of these two."""

    def switches_off(self, rule: Rule) -> bool:
        about = rule.kind, rule.column.name, rule.keys
        return any(not each.enabled and each.covers(*about) for each in self.statements)

    def reader_options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Those given, and the file's for the rest. A table and a query exclude each other."""
        given = {name: value for name, value in given.items() if value is not None}
        replaced = ("table", "query") if given.keys() & {"table", "query"} else ()
        names = (name for name in READER_OPTIONS if name in self.options and name not in replaced)
        return {name: self.options[name] for name in names} | given

    def followed_by(self, later: "RuleSet") -> "RuleSet":
        """Both, less what `later` switches off or says again."""

        def is_replaced(old: Statement) -> bool:
            return any(
                new.covers(old.kind, old.column, old.keys)
                and (not new.enabled or _without_keys_read(new) == _without_keys_read(old))
                for new in later.statements
            )

        kept = (each for each in self.statements if not is_replaced(each))
        return RuleSet((*kept, *later.statements), later.options, self.files + later.files)


def _without_keys_read(statement: Statement) -> dict[str, Any]:
    """A reference to the same table is the same rule, though the table has since changed."""
    return statement.record() | ({"values": None} if statement.kind == "references" else {})


@contextmanager
def blaming(place: str, kind: object = None, column: object = None) -> Iterator[None]:
    """Say which rule an error raised inside is about."""
    try:
        yield
    except CellsiftError as error:
        on = f" on {column!r}" if column is not None else ""
        which = f" ({kind}{on})" if kind is not None else ""
        raise type(error)(f"{place}{which}: {error}") from error
