"""The lines of a labels file, and their form as JSON."""

from dataclasses import dataclass
from typing import Any

from cellsift.labels import RowLabel
from cellsift.problems.decision import Decision
from cellsift.storage.decision_records import decision_from, decision_record


@dataclass(frozen=True)
class RowKey:
    """A row known by its text, so that it is found again wherever it moves."""

    cells: frozenset[tuple[str, str]]
    """Pairs of column and value."""
    copy: int = 0
    """How many identical rows stand before it."""


@dataclass(frozen=True)
class RowEntry:
    """All that is said of a row; it replaces earlier entries. No label and no skip clears it."""

    key: RowKey
    source_row: int
    """Where the row stood when this was written. Only messages use it."""
    label: RowLabel | None = None
    skipped: bool = False


@dataclass(frozen=True)
class Choice:
    """A value accepted throughout the column `name` or, with no value, a name ignored."""

    name: str
    value: str | None = None


@dataclass(frozen=True)
class ChoiceEntry:
    choice: Choice
    active: bool = True


@dataclass(frozen=True)
class DecisionEntry:
    """It replaces earlier entries on the problem. No decision reopens it."""

    problem: str
    decision: Decision | None = None


Entry = RowEntry | ChoiceEntry | DecisionEntry


def to_record(entry: Entry) -> dict[str, Any]:
    if isinstance(entry, DecisionEntry):
        if entry.decision is None:
            return {"action": "reopen", "problem": entry.problem}
        return decision_record(entry.decision)
    if isinstance(entry, ChoiceEntry):
        name, value = entry.choice.name, entry.choice.value
        if value is None:
            return {"action": "ignore", "name": name, "active": entry.active}
        return {"action": "accept", "column": name, "value": value, "active": entry.active}
    record: dict[str, Any] = {
        "action": "skip" if entry.skipped else "clear",
        "source_row": entry.source_row,
    }
    if entry.label is not None:
        record |= {
            "action": "label",
            "wrong": sorted(entry.label.wrong),
            "corrections": dict(entry.label.corrections),
            "right": sorted(entry.label.right),
        }
        if entry.label.structure is not None:
            record["structure"] = entry.label.structure
        if entry.skipped:
            record["skipped"] = True
    return record | {"cells": dict(sorted(entry.key.cells)), "copy": entry.key.copy}


def from_record(record: object) -> Entry:
    """The inverse of `to_record`. A ValueError says what is amiss."""
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    action = checked_field(record, "action", str)
    if action in ("approve", "dismiss", "reopen"):
        decision = None if action == "reopen" else decision_from(record)
        return DecisionEntry(checked_field(record, "problem", str), decision)
    if action == "ignore":
        return ChoiceEntry(
            Choice(checked_field(record, "name", str)), checked_field(record, "active", bool)
        )
    if action == "accept":
        choice = Choice(checked_field(record, "column", str), checked_field(record, "value", str))
        return ChoiceEntry(choice, checked_field(record, "active", bool))
    if action not in ("label", "skip", "clear"):
        raise ValueError(f"the action {action!r} is unknown")
    cells, copy = checked_field(record, "cells", dict), checked_field(record, "copy", int)
    if not cells or copy < 0:
        raise ValueError("it names no row")
    label = _label(record, set(cells)) if action == "label" else None
    key = RowKey(frozenset(cells.items()), copy)
    skipped = action == "skip" or record.get("skipped") is True
    return RowEntry(key, checked_field(record, "source_row", int), label, skipped)


def _label(record: dict[str, Any], columns: set[str]) -> RowLabel:
    wrong = frozenset(checked_field(record, "wrong", list))
    right = frozenset(checked_field(record, "right", list))
    corrections = checked_field(record, "corrections", dict)
    if not wrong | right <= columns:
        raise ValueError("it judges a column that is not among its cells")
    if wrong & right or not corrections.keys() <= wrong:
        raise ValueError("it calls a cell both right and wrong")
    structure = checked_field(record, "structure", bool) if "structure" in record else None
    return RowLabel(wrong, right, corrections, structure)


def checked_field(record: dict[str, Any], name: str, kind: type) -> Any:
    """A field of a JSON object. A list or a dict may hold only text."""
    value: Any = record.get(name)
    if type(value) is not kind:
        raise ValueError(f"'{name}' is missing or of the wrong type")
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        if not all(isinstance(item, str) for item in items):
            raise ValueError(f"'{name}' holds something other than text")
    return value
