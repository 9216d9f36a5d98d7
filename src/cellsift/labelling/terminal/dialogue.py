"""The commands of the terminal mode."""

import shutil
from collections.abc import Callable

import numpy as np

from cellsift.errors import CellsiftError, UsageError
from cellsift.findings.findings import ERROR_KINDS
from cellsift.labelling.session import Session
from cellsift.labelling.terminal import display
from cellsift.labelling.views import CellView, RowView
from cellsift.storage.label_entries import Choice

_PAGE_SIZE = 20
_SUSPECTS_EXPLAINED = 4
# The row is already on the screen; this is how long its status line waits for fresh counts.
_STATUS_SECONDS = 0.15


class Dialogue:
    """`say` prints lines safely. `ask` prompts for one, and raises EOFError when input ends."""

    def __init__(
        self, session: Session, say: Callable[..., None], ask: Callable[[str], str]
    ) -> None:
        self._session = session
        self._say = say
        self._ask = ask
        self._view: RowView | None = None
        self._marks: dict[int, str | None] = {}
        self._filter: dict[str, str] = {}
        self._next_finding = 0
        self._bare: dict[str, Callable[[], None]] = {
            "": self._save,
            "s": self._skip,
            "skip": self._skip,
            "u": self._undo,
            "undo": self._undo,
            "n": lambda: self._show(session.next_row()),
            "clear": self._clear,
            "f": lambda: self._findings(""),
            "more": self._more,
            "smells": self._smells,
            "labels": lambda: say(*display.decision_lines(session.decisions())),
            "h": lambda: say(*display.HELP),
            "help": lambda: say(*display.HELP),
            "?": lambda: say(*display.HELP),
        }
        self._with_argument: dict[str, Callable[[str], None]] = {
            "a": self._take_suggestion,
            "?": self._context,
            "wrong": lambda cell: self._judge(cell, wrong=True),
            "right": lambda cell: self._judge(cell, wrong=False),
            "accept": self._accept,
            "ignore": self._ignore,
            "remove": self._remove,
            "f": self._findings,
            "o": self._open,
        }

    def run(self) -> None:
        self._show(self._session.next_row())
        while True:
            try:
                line = self._ask(self._prompt())
            except EOFError:
                self._say("")
                break
            if line.strip().lower() in ("q", "quit", "exit"):
                break
            try:
                self._obey(line)
            except CellsiftError as error:
                self._say(str(error))
        if self._view and self._marks != _saved_marks(self._view):
            self._say(f"The marks on row {self._view.source_row} were not saved.")

    def _prompt(self) -> str:
        if self._view is None:
            return "> "
        verdict = f"{len(self._marks)} wrong" if self._marks else "all right"
        return f"row {self._view.source_row}, {verdict}> "

    def _obey(self, line: str) -> None:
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

    def _show(self, view: RowView | None) -> None:
        self._view = view
        if view is None:
            self._marks = {}
            self._say("", "Every row is labelled or skipped. Type f for the findings, q to quit.")
        else:
            self._marks = _saved_marks(view)
            self._redraw()
            suspects = [(at, cell) for at, cell in enumerate(view.cells) if cell.suspect]
            for position, cell in suspects[:_SUSPECTS_EXPLAINED]:
                context = self._session.context(view.row, cell.column)
                self._say(*display.evidence_lines(position, cell, context))
        self._session.wait_for_findings(_STATUS_SECONDS)
        self._say("", display.status_line(self._session.status()), display.HINT)

    def _redraw(self) -> None:
        self._say(*display.row_lines(self._row, self._marks, _width()))

    def _reload(self) -> None:
        """Show the row afresh, keeping marks that are not saved yet."""
        if self._view is not None:
            self._view = self._session.row(self._view.row)
            self._redraw()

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
        self._say(*display.context_lines(cell, context, _width()))

    def _save(self) -> None:
        marks = {self._row.cells[position].column: new for position, new in self._marks.items()}
        corrections = {column: new for column, new in marks.items() if new is not None}
        self._say(self._session.label(self._row.row, marks, corrections).message)
        self._show(self._session.next_row())

    def _skip(self) -> None:
        self._say(self._session.skip(self._row.row).message)
        self._show(self._session.next_row())

    def _clear(self) -> None:
        self._say(self._session.clear(self._row.row).message)
        self._show(self._session.row(self._row.row))

    def _judge(self, name: str, wrong: bool) -> None:
        position, column = self._position(name), self._cell(name).column
        outcome = self._session.label_cell(self._row.row, column, wrong, self._marks.get(position))
        if wrong:
            self._marks.setdefault(position, None)
        else:
            self._marks.pop(position, None)
        self._reload()
        self._say(outcome.message, "Type n for the next row, or f for the findings.")

    def _accept(self, name: str) -> None:
        cell = self._cell(name)
        self._marks.pop(self._position(name), None)
        self._choose(Choice(cell.column, cell.value))

    def _ignore(self, name: str) -> None:
        self._choose(Choice(name if self._find(name) is None else self._cell(name).column))

    def _remove(self, number: str) -> None:
        choices = self._session.decisions().choices
        if not (number.isdecimal() and 1 <= int(number) <= len(choices)):
            raise UsageError(f"There is no choice {number!r}. Type labels to list them.")
        self._choose(choices[int(number) - 1][0], active=False)

    def _choose(self, choice: Choice, active: bool = True) -> None:
        outcome = self._session.choose(choice, active)
        self._reload()
        self._say(outcome.message)

    def _undo(self) -> None:
        outcome = self._session.undo()
        self._say(outcome.message)
        if outcome.row is None:
            self._reload()
        else:
            self._show(self._session.row(outcome.row))

    def _open(self, number: str) -> None:
        source_rows = self._session.table.source_rows
        rows = np.flatnonzero(source_rows == (int(number) if number.isdecimal() else -1))
        if not len(rows):
            raise UsageError(
                f"There is no row {number!r}. Rows run from {source_rows[0]} to {source_rows[-1]}."
            )
        self._show(self._session.row(int(rows[0])))

    def _findings(self, name: str) -> None:
        if name in self._session.table.cells.columns:
            self._filter = {"column": name}
        elif name in ERROR_KINDS:
            self._filter = {"kind": name}
        elif name:
            raise UsageError(f"There is no column or kind of error called {name!r}.")
        else:
            self._filter = {}
        self._next_finding = 0
        self._more()

    def _more(self) -> None:
        self._wait()
        page = self._session.findings(**self._filter, start=self._next_finding, count=_PAGE_SIZE)
        self._next_finding = page.start + _PAGE_SIZE
        status = self._session.status()
        self._say(*display.findings_lines(page, status, _width()), display.status_line(status))

    def _smells(self) -> None:
        self._wait()
        self._say(*display.smell_lines(self._session.smells()))

    def _wait(self) -> None:
        if not self._session.wait_for_findings(1.0):
            self._say("Working out the findings...")
            self._session.wait_for_findings()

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


def _width() -> int:
    return shutil.get_terminal_size().columns
