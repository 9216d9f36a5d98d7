"""The fields of one table of a rules file, each checked as it is taken."""

from collections.abc import Mapping
from typing import Any

from cellsift.errors import UsageError
from cellsift.support.unknown import unknown_name
from cellsift.support.wording import listed

_NAMES = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list in square brackets",
    dict: "a table",
}


class Fields:
    """Its messages name the cause and the mend; the caller adds where the table stands."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._table, self._asked = table, dict[str, None]()

    def optional(self, name: str, *types: type) -> Any:
        self._asked[name] = None
        value = self._table.get(name)
        if value is not None and type(value) not in types:
            wanted = " or ".join(dict.fromkeys(_NAMES.get(each, "a date") for each in types))
            raise UsageError(f"'{name}' must be {wanted}, but it is {value!r}.")
        return value

    def required(self, name: str, example: str, *types: type) -> Any:
        if (value := self.optional(name, *types)) is None:
            found = [repr(other) for other in self._table if other not in self._asked]
            instead = f" It has {listed(found)}." if found else ""
            raise UsageError(
                f"'{name}' is missing.{instead} Add a line such as {name} = {example}."
            )
        return value

    def names(self, name: str) -> list[str]:
        """One text or a list of them; none if the field is absent."""
        given = self.optional(name, list, str) or []
        names = [given] if isinstance(given, str) else given
        if not all(isinstance(each, str) for each in names):
            raise UsageError(f"'{name}' must hold names in quotes, but it is {given!r}.")
        return list(dict.fromkeys(names))

    def refuse_others(self) -> None:
        """A misspelt field must not pass for one that was left out."""
        for name in self._table:
            if name not in self._asked:
                raise unknown_name("field", name, [*self._asked])
