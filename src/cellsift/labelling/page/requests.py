"""The fields of a request, checked."""

from typing import Any

from flask import request

from cellsift.errors import UsageError
from cellsift.labelling.problem_views import Amendments
from cellsift.labelling.unjudged import Cell
from cellsift.storage.label_entries import checked_field


def sent(name: str, kind: type, optional: bool = False) -> Any:
    body = request.get_json()
    if not isinstance(body, dict):
        raise UsageError("The request must be a JSON object.")
    try:
        return None if optional and body.get(name) is None else checked_field(body, name, kind)
    except ValueError as error:
        raise UsageError(f"The request makes no sense: {error}.") from error


def start() -> int:
    return max(request.args.get("start", 0, type=int), 0)


def seen_cells() -> list[Cell]:
    """Each is sent as "ROW COLUMN", or as "ROW" for a whole row."""
    parts = (cell.partition(" ") for cell in sent("seen", list, optional=True) or ())
    return [(_row(row), column if space else None) for row, space, column in parts]


def amendments() -> Amendments:
    def rows(name: str) -> list[int]:
        return [_row(row) for row in sent(name, list, optional=True) or ()]

    def texts(name: str) -> dict[int, str]:
        return {_row(row): text for row, text in (sent(name, dict, optional=True) or {}).items()}

    return Amendments(
        spelling=sent("spelling", str, optional=True),
        repair=sent("repair", str, optional=True),
        change_repairs=texts("changeRepairs"),
        cell_repairs=texts("cellRepairs"),
        changes_left_out=rows("changesLeftOut"),
        cells_left_out=rows("cellsLeftOut"),
    )


def _row(text: str) -> int:
    if not text.isdecimal() or len(text) > 18:
        raise UsageError(f"The request makes no sense: {text!r} is not a row.")
    return int(text)
