"""What the user wants flagged, whatever the classifier thinks."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from cellsift.errors import UsageError
from cellsift.findings.findings import ERROR_KINDS
from cellsift.problems.decision import Decision
from cellsift.support.unknown import unknown_name

KIND_PREFIX = "kind:"
"""Names a kind where a column has the same name."""


@dataclass(frozen=True)
class Choices:
    threshold: float = 0.5
    ignore: tuple[str, ...] = ()
    """Columns, and kinds of error or smell."""
    accept: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Values that are right, by column."""
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    """By problem, oldest first."""

    def ignored_kinds(self, columns: Collection[str]) -> list[str]:
        """A name that is one of the table's columns means that column alone."""
        return [name.removeprefix(KIND_PREFIX) for name in self.ignore if name not in columns]

    def check_names(self, columns: list[str]) -> None:
        for name in self.accept.keys() - columns:
            raise unknown_name("column", name, columns)
        if others := set(self.ignored_kinds(columns)) - set(ERROR_KINDS):
            from cellsift.smells import SMELL_KINDS

            for name in others - set(SMELL_KINDS):
                raise unknown_name("column or kind", name, [*columns, *ERROR_KINDS, *SMELL_KINDS])

    def plus(self, options: Mapping[str, Any]) -> "Choices":
        """With any `threshold` of the options, and their `ignore` and `accept` as well."""
        threshold = self.threshold if options.get("threshold") is None else options["threshold"]
        more = Choices.checked(threshold, options.get("ignore"), options.get("accept"))
        accept = {
            name: (*self.accept.get(name, ()), *more.accept.get(name, ()))
            for name in {**self.accept, **more.accept}
        }
        return Choices.checked(threshold, (*self.ignore, *more.ignore), accept, self.decisions)

    @staticmethod
    def checked(
        threshold: Any, ignore: Any, accept: Any, decisions: Mapping[str, Decision] | None = None
    ) -> "Choices":
        if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
            raise UsageError(
                f"threshold is a probability from 0 to 1, but {threshold!r} was given."
            )
        if not isinstance(accept or {}, Mapping):
            raise UsageError("accept takes values by column, as in accept={'city': ['Ely']}.")
        accepted = {str(column): texts(values) for column, values in (accept or {}).items()}
        return Choices(float(threshold), texts(ignore), accepted, dict(decisions or {}))


def texts(given: Any) -> tuple[str, ...]:
    """One item or several, as the text that a table would hold."""
    if given is None:
        return ()
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(dict.fromkeys(map(text_of, items)))


def text_of(value: Any) -> str:
    return "" if value is None else str(value)
