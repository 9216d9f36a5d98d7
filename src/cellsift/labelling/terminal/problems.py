"""The terminal's commands on one problem."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from cellsift.errors import UsageError
from cellsift.labelling.history import ConflictError
from cellsift.labelling.problem_views import Amendments, ProblemView
from cellsift.labelling.session import Session
from cellsift.labelling.terminal import display, problem_display

_LINES_AT_ONCE = 10


class ProblemScreen:
    def __init__(self, session: Session, say: Callable[..., None]) -> None:
        self._session = session
        self._say = say
        self._view: ProblemView | None = None
        self._lines = _LINES_AT_ONCE
        self._order: list[str] = []
        """Ids as first listed, so that a problem keeps its number."""
        self._drafts: dict[str, Amendments] = {}
        self._bare: dict[str, Callable[[], None]] = {
            "": self.show_next,
            **dict.fromkeys(["a", "approve"], lambda: self._decide(approved=True)),
            **dict.fromkeys(["d", "dismiss"], lambda: self._decide(approved=False)),
            "reopen": self._reopen,
        }
        self._with_argument: dict[str, Callable[[str], None]] = {
            "x": self._leave_out_row,
            "keep": self._keep_spelling,
            "?": self._show_rows,
        }

    def prompt(self) -> str:
        return f"problem {self._number(self._view.problem)}> " if self._view else "> "

    def unsaved(self) -> list[str]:
        edited = [key for key, draft in self._drafts.items() if draft != Amendments()]
        return [f"Your edits to problem {self._number(key)} were not saved." for key in edited]

    def obey(self, line: str) -> None:
        text = line.strip()
        word, _, argument = ("? " + text[1:] if text[:1] == "?" else text).partition(" ")
        number, equals, repair = text.partition("=")
        if text.lower() in self._bare:
            self._bare[text.lower()]()
        elif equals and not number:
            self._amend(repair=repair.strip(), spelling=None)
        elif equals:
            repairs = {**self._draft.change_repairs, self._change(number)["row"]: repair.strip()}
            self._amend(change_repairs=repairs, spelling=None)
        elif word.lower() in self._with_argument:
            self._with_argument[word.lower()](argument.strip())
        else:
            rows = {self._change(number)["row"] for number in text.replace(",", " ").split()}
            self._amend(changes_left_out=_toggled(self._draft.changes_left_out, rows))

    def show_list(self) -> None:
        numbered = [(self._number(key), problem) for key, problem in self._listed().items()]
        self._say(*problem_display.list_lines(numbered, display.width()))

    def named(self, name: str) -> str:
        """A problem's id, from its number or its id."""
        for key in self._listed():
            if name in (key, str(self._number(key))):
                return key
        raise UsageError(f"There is no problem {name!r}. Type p to list them.")

    def show(self, problem: str) -> None:
        self._view, self._lines = self._session.problem(problem), _LINES_AT_ONCE
        self._redraw()

    def show_next(self) -> None:
        """The next that is open, going round to the first."""
        here = self._number(self._view.problem) if self._view else 0
        waiting = [key for key, problem in self._listed().items() if problem["state"] == "open"]
        if waiting:
            self.show(next((key for key in waiting if self._number(key) > here), waiting[0]))
        else:
            self._view = None
            self._say("", "Every problem is decided. Type preview, n to label rows, or q to quit.")

    def reload(self) -> None:
        self._session.wait_for_findings()
        if self._view and self._view.problem in self._listed():
            self.show(self._view.problem)
        else:
            self.show_next()

    def more(self) -> None:
        view = self._problem
        self._lines += _LINES_AT_ONCE
        if view.later and self._lines > len(view.changes):
            page = self._session.problem(view.problem, len(view.changes))
            self._view = replace(view, changes=view.changes + page.changes, later=page.later)
        self._redraw()

    def _redraw(self) -> None:
        view = self._problem
        draft = self._drafts.get(view.problem, Amendments())
        left_out = self._session.table.source_rows[[*draft.cells_left_out]].tolist()
        number = self._number(view.problem)
        self._say(*problem_display.problem_lines(view, number, self._lines, draft, left_out))

    def _decide(self, approved: bool) -> None:
        view, draft = self._problem, self._draft
        try:
            outcome = self._session.decide(view.problem, view.stamp, approved, draft)
        except ConflictError:
            self.reload()
            raise
        self._drafts.pop(view.problem, None)
        self._say(outcome.message)
        self.show_next()

    def _reopen(self) -> None:
        self._say(self._session.reopen(self._problem.problem).message)
        self.reload()

    def _amend(self, **changes: Any) -> None:
        self._drafts[self._problem.problem] = replace(self._draft, **changes)
        self._redraw()

    def _leave_out_row(self, number: str) -> None:
        wanted = int(number) if number.isdecimal() else -1
        rows = np.flatnonzero(self._session.table.source_rows == wanted).tolist()
        if not set(rows) & set(self._session.problem_rows(self._problem.problem)):
            raise UsageError(f"This problem has no cell in row {number!r}. Type ? 1 to see rows.")
        self._amend(cells_left_out=_toggled(self._draft.cells_left_out, rows))

    def _keep_spelling(self, number: str) -> None:
        spellings = [text for text, _ in self._problem.spellings]
        if not (number.isdecimal() and 1 <= int(number) <= len(spellings)):
            raise UsageError(f"This problem has no spelling {number!r}. Type =TEXT for a repair.")
        spelling = spellings[int(number) - 1] if int(number) > 1 else None
        self._amend(spelling=spelling, repair=None, change_repairs={})

    def _show_rows(self, number: str) -> None:
        change, table = self._change(number), self._session.table
        cells = self._session.change_cells(self._problem.problem, change["row"])
        columns, own = table.cells.columns, self._problem.column
        self._say(*problem_display.rows_lines(change, cells, columns, own, display.width()))

    def _listed(self) -> dict[str, dict[str, Any]]:
        problems = {problem["problem"]: problem for problem in self._session.problems()}
        self._order = [*dict.fromkeys([*self._order, *problems])]
        return {key: problems[key] for key in self._order if key in problems}

    def _number(self, problem: str) -> int:
        return self._order.index(problem) + 1

    def _change(self, number: str) -> dict[str, Any]:
        changes = self._problem.changes[: self._lines]
        if not (number.strip().isdecimal() and 1 <= int(number) <= len(changes)):
            raise UsageError(
                f"{number!r} is neither a command nor a line (1 to {len(changes)}). "
                "Type h for help."
            )
        return changes[int(number) - 1]

    @property
    def _problem(self) -> ProblemView:
        if self._view is None:
            raise UsageError("No problem is open. Type p to list them, or n to label rows.")
        return self._view

    @property
    def _draft(self) -> Amendments:
        if self._problem.state != "open":
            raise UsageError(f"This problem is {self._problem.state}. Type reopen to change that.")
        return self._drafts.get(self._problem.problem, Amendments())


def _toggled(rows: Collection[int], others: Collection[int]) -> tuple[int, ...]:
    return tuple(sorted({*rows} ^ {*others}))
