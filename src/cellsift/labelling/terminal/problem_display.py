"""Problems and the preview, as lines. Whoever prints them makes them printable."""

from collections.abc import Mapping, Sequence
from typing import Any

from rapidfuzz.distance import Prefix

from cellsift.labelling.problem_views import Amendments, ProblemView
from cellsift.labelling.repaired import Preview
from cellsift.reports.summary import WHOLE_ROW
from cellsift.support.terminal import aligned, clip
from cellsift.support.wording import counted, listed, quote_cell, quote_from

HINT = "a approves | d dismisses | Enter next | 3 leaves line 3 out | =TEXT repairs | h help"
_REPAIRS = {"applied": "fix repairs it", "proposed": "needs approval", "none": "no repair known"}
_ROWS_SHOWN = 10

Record = Mapping[str, Any]


def problem_lines(
    view: ProblemView, number: int, most: int, draft: Amendments, rows_left_out: Sequence[int]
) -> list[str]:
    table = []
    for line, change in enumerate(view.changes[:most], start=1):
        row, count = change["row"], change["cells"]
        typed = (draft.spelling, draft.change_repairs.get(row), draft.repair, change["suggestion"])
        new = next((text for text in typed if text is not None), None)
        is_out = row in draft.changes_left_out
        where = f"row {change['source_row']}" if count == 1 else counted(count, "row")
        shown = _change(change["value"], None if is_out else new)
        table.append([str(line), *shown, f"{where}, left out" if is_out else where])
    lines = ["", f"Problem {number}: {_title(vars(view))} ({_state(vars(view))})"]
    lines += [f"  {clip(view.reason, 400)}", *(f"  {line}" for line in aligned(table, right=[0]))]
    if later := len(view.changes[most:]) + view.later:
        lines.append(f'  and {counted(later, "more line")}; "more" shows them')
    if rows_left_out:
        lines.append(f"  Left out: the cell in row {listed(map(str, rows_left_out))}")
    if len(view.spellings) > 1:
        spellings = [
            f"{at} {quote_cell(text)} ({count:,})"
            for at, (text, count) in enumerate(view.spellings[: most + 1], start=1)
        ]
        lines.append(f'  Spellings, for "keep N": {", ".join(spellings)}')
    if draft.spelling is not None:
        usual, count = view.spellings[0]
        lines.append(
            f"  Also, in {counted(count, 'row')}: {' '.join(_change(usual, draft.spelling))}"
        )
    return [*lines, HINT if view.state == "open" else '"reopen" takes the decision back.']


def list_lines(numbered: Sequence[tuple[int, Record]], width: int) -> list[str]:
    table = [[str(at), _title(one), _state(one), _example(one)] for at, one in numbered]
    lines = [clip(f"  {line}", max(width - 1, 60)) for line in aligned(table, right=[0])]
    return [*lines, '"p N" opens one.'] if lines else ["No problem was found."]


def rows_lines(
    change: Record, cells: Sequence[Record], columns: list[str], own: str | None, width: int
) -> list[str]:
    order = sorted(range(len(columns)), key=lambda at: columns[at] != own)
    table = [["row", *(clip(columns[at], 24) for at in order)]]
    for cell in cells[:_ROWS_SHOWN]:
        table.append([str(cell["source_row"]), *(clip(cell["texts"][at], 24) for at in order)])
    lines = [clip(f"  {line}", width - 1) for line in aligned(table, right=[0])]
    rest = change["cells"] - len(table) + 1
    return [change["reason"], *lines, *([f"  and {counted(rest, 'more row')}"] if rest else [])]


def preview_lines(preview: Preview) -> list[str]:
    lines = []
    sides = {"fix will change": preview.changed, "Still unrepaired:": preview.unrepaired}
    for heading, problems in sides.items():
        lines.append(f"{heading} {counted(sum(one['cells'] for one in problems), 'cell')}")
        lines += [f"  {line}" for line in aligned([[_title(p), _example(p)] for p in problems])]
    return lines + preview.notes


def _title(problem: Record) -> str:
    column = problem["column"]
    size = counted(problem["cells"], "row" if column is None else "cell")
    return f"{WHOLE_ROW if column is None else clip(column, 30)}, {problem['kind']}, {size}"


def _state(problem: Record) -> str:
    return _REPAIRS[problem["repair"]] if problem["state"] == "open" else str(problem["state"])


def _example(problem: Record) -> str:
    examples = (problem["examples"] or [])[:1]
    return "".join(" ".join(_change(one["value"], one["suggestion"])) for one in examples)


def _change(old: str, new: str | None) -> list[str]:
    """Long texts are shown from where they part."""
    place = Prefix.similarity(old, new or "")
    before, after = (quote_from(text, place) if text else quote_cell("") for text in (old, new))
    return [before, "" if new in (None, old) else f"-> {after}"]
