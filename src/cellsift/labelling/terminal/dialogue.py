"""The terminal mode: its loop, and the commands that work at any time."""

from collections.abc import Callable

from cellsift.errors import CellsiftError, UsageError
from cellsift.findings.findings import ERROR_KINDS
from cellsift.labelling.session import Session
from cellsift.labelling.terminal import display, problem_display
from cellsift.labelling.terminal.problems import ProblemScreen
from cellsift.labelling.terminal.rows import RowScreen
from cellsift.labelling.unjudged import Cell
from cellsift.storage.label_entries import Choice

_PAGE_SIZE = 20


class Dialogue:
    """`say` prints lines safely. `ask` prompts for one, and raises EOFError when input ends."""

    def __init__(
        self, session: Session, say: Callable[..., None], ask: Callable[[str], str]
    ) -> None:
        self._session = session
        self._say = say
        self._ask = ask
        self._rows, self._problems = RowScreen(session, say), ProblemScreen(session, say)
        self._screen: RowScreen | ProblemScreen = self._problems
        self._filter: dict[str, str] | None = None
        """Of the findings, while "more" goes on with them."""
        self._seen: list[Cell] = []
        self._bare: dict[str, Callable[[], None]] = {
            **dict.fromkeys(["u", "undo"], self._undo),
            **dict.fromkeys(["h", "help", "?"], lambda: say(*display.HELP)),
            "n": lambda: self._show_row(None),
            "p": self._list_problems,
            "preview": self._preview,
            "f": lambda: self._findings(""),
            "more": self._more,
            "smells": self._smells,
            "labels": lambda: say(*display.saved_lines(session.saved())),
        }
        self._with_argument: dict[str, Callable[[str], None]] = {
            "ignore": self._ignore,
            "remove": self._remove,
            "f": self._findings,
            "o": self._open_row,
            "p": self._open_problem,
        }

    def run(self) -> None:
        self._wait()
        if any(problem["state"] == "open" for problem in self._session.problems()):
            self._problems.show_next()
        else:
            self._show_row(None)
        while True:
            try:
                line = self._ask(self._screen.prompt())
            except EOFError:
                self._say("")
                break
            if line.strip().lower() in ("q", "quit", "exit"):
                break
            try:
                self._obey(line)
            except CellsiftError as error:
                self._say(str(error))
        for line in self._problems.unsaved() + self._rows.unsaved():
            self._say(line)

    def _obey(self, line: str) -> None:
        word, _, argument = line.strip().partition(" ")
        is_cell = self._screen is self._rows and self._rows.names_a_cell(line)
        if not argument and word.lower() in self._bare:
            self._bare[word.lower()]()
        elif word.lower() in self._with_argument and not is_cell:
            self._with_argument[word.lower()](argument.strip())
        else:
            self._screen.obey(line)

    def _show_row(self, row: int | None) -> None:
        self._screen = self._rows
        self._rows.show(self._session.next_row() if row is None else self._session.row(row))

    def _open_row(self, number: str) -> None:
        self._rows.open(number)
        self._screen = self._rows

    def _list_problems(self) -> None:
        self._wait()
        self._problems.show_list()

    def _open_problem(self, name: str) -> None:
        self._problems.show(self._problems.named(name))
        self._screen, self._filter = self._problems, None

    def _preview(self) -> None:
        self._wait()
        self._say(*problem_display.preview_lines(self._session.repaired().preview()))

    def _ignore(self, name: str) -> None:
        self._choose(Choice(self._rows.column_of(name) if self._screen is self._rows else name))

    def _remove(self, number: str) -> None:
        choices = self._session.saved().choices
        if not (number.isdecimal() and 1 <= int(number) <= len(choices)):
            raise UsageError(f"There is no choice {number!r}. Type labels to list them.")
        self._choose(choices[int(number) - 1][0], active=False)

    def _choose(self, choice: Choice, active: bool = True) -> None:
        outcome = self._session.choose(choice, active)
        self._screen.reload()
        self._say(outcome.message)

    def _undo(self) -> None:
        outcome = self._session.undo()
        self._say(outcome.message)
        if outcome.problem is not None:
            self._open_problem(outcome.problem)
        elif outcome.row is not None:
            self._show_row(outcome.row)
        else:
            self._screen.reload()

    def _findings(self, name: str) -> None:
        if name in self._session.table.cells.columns:
            self._filter = {"column": name}
        elif name in ERROR_KINDS:
            self._filter = {"kind": name}
        elif name:
            raise UsageError(f"There is no column or kind of error called {name!r}.")
        else:
            self._filter = {}
        self._seen = []
        self._more()

    def _more(self) -> None:
        if self._filter is None and self._screen is self._problems:
            self._problems.more()
            return
        self._wait()
        page = self._session.findings(**(self._filter or {}), seen=self._seen, count=_PAGE_SIZE)
        lines = display.findings_lines(page, len(self._seen), display.width())
        self._say(*lines, display.status_line(self._session.status()))
        self._seen += [(finding["row"], finding["column"]) for finding in page.findings]

    def _smells(self) -> None:
        self._wait()
        self._say(*display.smell_lines(self._session.smells()))

    def _wait(self) -> None:
        if not self._session.wait_for_findings(1.0):
            self._say("Working out the findings...")
            self._session.wait_for_findings()
