"""The terminal's commands on one row."""

from collections.abc import Callable

import numpy as np

from cellsift.errors import UsageError
from cellsift.labelling.session import Session
from cellsift.labelling.terminal import display
from cellsift.labelling.views import CellView, RowView
from cellsift.storage.label_entries import Choice

_SUSPECTS_EXPLAINED = 4
# The row is already on the screen; this is how long its status line waits for fresh counts.
_STATUS_SECONDS = 0.15


class RowScreen:
    def __init__(self, session: Session, say: Callable[..., None]) -> None:
        self._session = session
        self._say = say
        self._view: RowView | None = None
        self._marks: dict[int, str | None] = {}
        self._drafts: dict[int, dict[int, str | None]] = {}
        """The unsaved marks of rows that were left for another."""
        self._bare: dict[str, Callable[[], None]] = {
            "": self._save,
            "s": self._skip,
            "skip": self._skip,
            "clear": self._clear,
        }
        self._with_argument: dict[str, Callable[[str], None]] = {
            "a": self._take_suggestion,
            "?": self._context,
            "wrong": lambda cell: self._judge(cell, wrong=True),
            "right": lambda cell: self._judge(cell, wrong=False),
            "accept": self._accept,
        }

    def prompt(self) -> str:
        if self._view is None:
            return "> "
        verdict = f"{len(self._marks)} wrong" if self._marks else "all right"
        return f"row {self._view.source_row}, {verdict}> "

    def unsaved(self) -> list[str]:
        self._keep_draft()
        source_rows = self._session.table.source_rows
        return [f"The marks on row {source_rows[row]} were not saved." for row in self._drafts]

    def names_a_cell(self, line: str) -> bool:
        """A column may be named like a command."""
        return self._find(line.partition("=")[0]) is not None

    def column_of(self, name: str) -> str:
        return name if self._find(name) is None else self._cell(name).column

    def obey(self, line: str) -> None:
        text = line.strip()
        word, _, argument = ("? " + text[1:] if text[:1] == "?" else text).partition(" ")
        cell, equals, correction = line.partition("=")
        if text.lower() in self._bare:
            self._bare[text.lower()]()
        elif equals and self._find(cell) is not None:
            self._marks[self._position(cell)] = correction.strip()
            self._redraw()
        elif word.lower() in self._with_argument and self._find(text) is None:
            self._with_argument[word.lower()](argument.strip())
        else:
            self._toggle([text] if self._find(text) is not None else text.replace(",", " ").split())

    def show(self, view: RowView | None) -> None:
        self._keep_draft()
        self._view = view
        if view is None:
            self._marks = {}
            self._say("", "Every row is labelled or skipped. Type f for the findings, q to quit.")
        else:
            self._marks = self._drafts.pop(view.row, _saved_marks(view))
            self._redraw()
            suspects = [(at, cell) for at, cell in enumerate(view.cells) if cell.suspect]
            for position, cell in suspects[:_SUSPECTS_EXPLAINED]:
                context = self._session.context(view.row, cell.column)
                self._say(*display.evidence_lines(position, cell, context))
        self._session.wait_for_findings(_STATUS_SECONDS)
        self._say("", display.status_line(self._session.status()), display.HINT)

    def reload(self) -> None:
        """Show the row afresh, keeping marks that are not saved yet."""
        if self._view is not None:
            self._view = self._session.row(self._view.row)
            self._redraw()

    def open(self, number: str) -> None:
        source_rows = self._session.table.source_rows
        rows = np.flatnonzero(source_rows == (int(number) if number.isdecimal() else -1))
        if not len(rows):
            raise UsageError(
                f"There is no row {number!r}. Rows run from {source_rows[0]} to {source_rows[-1]}."
            )
        self.show(self._session.row(int(rows[0])))

    def _keep_draft(self) -> None:
        if self._view and self._marks != _saved_marks(self._view):
            self._drafts[self._view.row] = self._marks

    def _move_on(self, view: RowView | None) -> None:
        """After the row's marks are saved, or given up."""
        self._view = None
        self.show(view)

    def _redraw(self) -> None:
        self._say(*display.row_lines(self._row, self._marks, display.width()))

    def _toggle(self, cells: list[str]) -> None:
        for position in {self._position(cell) for cell in cells}:
            if position in self._marks:
                del self._marks[position]
            else:
                self._marks[position] = None
        self._redraw()

    def _take_suggestion(self, name: str) -> None:
        cell = self._cell(name)
        if not cell.suspect or cell.suggestion is None:
            raise UsageError(f"There is no suggestion for that cell. Type {name}=TEXT instead.")
        self._marks[self._position(name)] = cell.suggestion
        self._redraw()

    def _context(self, name: str) -> None:
        cell = self._cell(name)
        context = self._session.context(self._row.row, cell.column)
        self._say(*display.context_lines(cell, context, display.width()))

    def _save(self) -> None:
        marks = {self._row.cells[position].column: new for position, new in self._marks.items()}
        corrections = {column: new for column, new in marks.items() if new is not None}
        self._say(self._session.label(self._row.row, marks, corrections).message)
        self._move_on(self._session.next_row())

    def _skip(self) -> None:
        self._say(self._session.skip(self._row.row).message)
        self._move_on(self._session.next_row())

    def _clear(self) -> None:
        self._say(self._session.clear(self._row.row).message)
        self._move_on(self._session.row(self._row.row))

    def _judge(self, name: str, wrong: bool) -> None:
        if name == "row" and self._row.structure and self._find(name) is None:
            self._say(self._session.label_cell(self._row.row, None, wrong).message)
            return
        position, column = self._position(name), self._cell(name).column
        outcome = self._session.label_cell(self._row.row, column, wrong, self._marks.get(position))
        if wrong:
            self._marks.setdefault(position, None)
        else:
            self._marks.pop(position, None)
        self.reload()
        self._say(outcome.message, "Type n for the next row, or f for the findings.")

    def _accept(self, name: str) -> None:
        cell = self._cell(name)
        self._marks.pop(self._position(name), None)
        outcome = self._session.choose(Choice(cell.column, cell.value))
        self.reload()
        self._say(outcome.message)

    @property
    def _row(self) -> RowView:
        if self._view is None:
            raise UsageError("No row is open. Type o ROW to open one, or q to quit.")
        return self._view

    def _cell(self, name: str) -> CellView:
        return self._row.cells[self._position(name)]

    def _position(self, name: str) -> int:
        count, position = len(self._row.cells), self._find(name)
        if position is None:
            raise UsageError(
                f"{name!r} is neither a command nor a cell (1 to {count}). Type h for help."
            )
        return position

    def _find(self, name: str) -> int | None:
        """A cell's position, from its number or else its column's name."""
        name, columns = name.strip(), self._session.table.cells.columns
        if name.isdecimal() and 1 <= int(name) <= len(columns):
            return int(name) - 1
        return columns.index(name) if name in columns else None


def _saved_marks(view: RowView) -> dict[int, str | None]:
    return {position: cell.correction for position, cell in enumerate(view.cells) if cell.wrong}
