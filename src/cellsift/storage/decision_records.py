"""A decision as JSON, for the labels file and the model."""

from typing import Any

from cellsift.problems.decision import Decision


def decision_record(decision: Decision) -> dict[str, Any]:
    """Parts that are empty are left out."""
    action = "approve" if decision.approved else "dismiss"
    always = {name: getattr(decision, name) for name in _REQUIRED}
    others = {name: part for name in _OPTIONAL if (part := getattr(decision, name))}
    return {"action": action, **always, **others}


def decision_from(record: dict[str, Any]) -> Decision:
    """The inverse of `decision_record`. A ValueError says what is amiss."""
    parts: dict[str, Any] = {name: record.get(name) for name in _REQUIRED}
    parts |= {name: record[name] for name in _OPTIONAL if name in record}
    for name, part in parts.items():
        if not (_REQUIRED | _OPTIONAL)[name](part):
            raise ValueError(f"'{name}' is missing or of the wrong type")
    parts["rows"] = {key: tuple(pair) for key, pair in record.get("rows", {}).items()}
    parts["row_columns"] = tuple(record.get("row_columns", ()))
    if (parts["rows"] or record.get("left_out")) and not parts["row_columns"]:
        raise ValueError("'row_columns' is missing")
    return Decision(approved=record["action"] == "approve", **parts)


def _is_text(part: Any) -> bool:
    return isinstance(part, str)


def _is_text_or_null(part: Any) -> bool:
    return part is None or isinstance(part, str)


def _is_change(part: Any) -> bool:
    return type(part) is list and len(part) == 2 and _is_text(part[0]) and _is_text_or_null(part[1])


_REQUIRED = {
    "problem": _is_text,
    "column": _is_text_or_null,
    "kind": _is_text,
    "reason": _is_text,
    "cells": lambda part: type(part) is int,
}
_OPTIONAL = {
    "is_rewrite": lambda part: type(part) is bool,
    "values": lambda part: type(part) is dict and all(map(_is_text_or_null, part.values())),
    "rows": lambda part: type(part) is dict and all(map(_is_change, part.values())),
    "left_out": lambda part: type(part) is dict and all(map(_is_text, part.values())),
    "row_columns": lambda part: type(part) is list and all(map(_is_text, part)),
}
