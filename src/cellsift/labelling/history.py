"""What one window has seen and done, so that it neither overwrites nor undoes another's work."""

from collections.abc import Mapping
from dataclasses import dataclass

from cellsift.errors import UsageError
from cellsift.labelling.views import Verdict
from cellsift.storage.label_entries import Entry, RowEntry


class ConflictError(UsageError):
    """What the user acted on has changed since they saw it, so nothing was saved."""


@dataclass(frozen=True)
class Step:
    before: Entry
    written: Entry
    row: int | None = None
    cell: Verdict | None = None
    """What stood before, if the step judged one cell."""


class History:
    def __init__(self, rows: Mapping[int, RowEntry]) -> None:
        self.steps: list[Step] = []
        self._seen = {row: verdicts_of(entry) for row, entry in rows.items()}

    def see(self, row: int, entry: RowEntry | None) -> None:
        self._seen[row] = verdicts_of(entry)

    def would_overwrite(self, row: int, old: RowEntry, new: RowEntry) -> bool:
        """Whether `new` changes a verdict of `old` that this window was never shown."""
        seen, after = self._seen.get(row, {}), verdicts_of(new)
        return any(
            verdict not in (seen.get(column), after.get(column))
            for column, verdict in verdicts_of(old).items()
        )

    def wrote(self, row: int, old: RowEntry, new: RowEntry) -> None:
        before = verdicts_of(old)
        own = {name: one for name, one in verdicts_of(new).items() if one != before.get(name)}
        self._seen.setdefault(row, {}).update(own)


def verdicts_of(entry: RowEntry | None) -> dict[str | None, Verdict]:
    if entry is None or (label := entry.label) is None:
        return {}
    verdicts = [
        Verdict(column, column in label.wrong, label.corrections.get(column))
        for column in label.wrong | label.right
    ]
    if label.structure is not None:
        verdicts.append(Verdict(None, label.structure))
    return {verdict.column: verdict for verdict in verdicts}
