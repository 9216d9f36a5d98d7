"""What the terminal shows, as lines. Whoever prints them makes them printable."""

import shutil
from collections.abc import Mapping, Sequence
from typing import Any

from cellsift.labelling.context import Context
from cellsift.labelling.descriptions import describe_stability
from cellsift.labelling.views import CellView, FindingsPage, RowView, Saved, Status
from cellsift.support.terminal import aligned, clip
from cellsift.support.wording import counted, quote_cell

Marks = Mapping[int, str | None]
"""The positions of the cells marked wrong, each with its correction if it has one."""

HINT = "Enter saves | 3 marks cell 3 wrong | 3=TEXT corrects it | ? 3 context | s u p q | h help"
HELP = """\
On the problem shown (a line is the cells with one value and one repair):
  a             approve: its cells are wrong, and fix applies the repairs shown
  d             dismiss: its cells are right
  Enter         leave it undecided, and show the next
  3 5           leave lines 3 and 5 out of the decision, or put them back
  x 42          leave out only the cell in row 42, or put it back
  =TEXT         repair all its cells to TEXT; = alone means they should be empty
  3=TEXT        the same for the cells of line 3
  keep 2        let spelling 2 survive
  ? 3           show the rows of line 3; "more" shows further lines
  reopen        take back its approval or dismissal
On the row shown (a cell goes by its number or its column's name):
  Enter         save the row: marked cells are wrong, the others right
  3 5           mark cells 3 and 5 wrong, or unmark them
  3=TEXT        mark cell 3 wrong and give its right value; 3= means it should be empty
  a 3           take the suggestion for cell 3
  ? 3           show cell 3 in full, the rows that share its key, and common values
  wrong 3       save only that cell 3 is wrong
  right 3       save only that cell 3 is right
  right row     a row with too many or too few fields is no fault; or "wrong row"
  accept 3      cell 3's value is right everywhere in its column
  s             not sure: skip the row
  clear         remove what is saved for the row
At any time:
  u             undo the last thing saved
  p [N]         list the problems, or open problem N
  preview       what fix will change, and what is still unrepaired
  f [NAME]      list the findings, or those of one column or kind; "more" goes on
  o 42          open row 42; "n" goes to the row worth labelling next
  smells        list the advice on columns
  ignore NAME   ignore a column, or a kind of error or smell
  labels        list what you have saved; "remove 2" takes back choice 2
  q             quit: what was confirmed is already saved""".splitlines()

_PARTS_SHOWN = 6


def width() -> int:
    return shutil.get_terminal_size().columns


def row_lines(view: RowView, marks: Marks, width: int) -> list[str]:
    value_width = max(16, min(60, width - 50))
    rows = [
        [
            "x" if position in marks else "?" if cell.suspect else "",
            str(position + 1),
            clip(cell.column, 20),
            quote_cell(cell.value, value_width),
            _remark(cell, position, marks),
        ]
        for position, cell in enumerate(view.cells)
    ]
    lines = ["", f"Row {view.source_row}  (? suspect, x marked wrong by you)"]
    if view.structure:
        lines.append(f"  ?  {view.structure}")
    return lines + [f"  {line}" for line in aligned(rows, right=[1])]


def _remark(cell: CellView, position: int, marks: Marks) -> str:
    if position in marks:
        correction = marks[position]
        return "wrong" if correction is None else f"wrong, should be {quote_cell(correction, 30)}"
    if not cell.suspect:
        return "ignored" if cell.ignored else ""
    suggestion = "" if cell.suggestion is None else f" suggested: {quote_cell(cell.suggestion, 30)}"
    return f"{cell.kind}?{suggestion}"


def evidence_lines(position: int, cell: CellView, context: Context) -> list[str]:
    """A suspect's context in brief."""
    lines = [f"  {position + 1} {clip(cell.column, 20)}: {clip(cell.reason or '', 200)}"]
    if (peers := context.peers) and peers.key != cell.column:
        lines.append(f"      same {clip(peers.key, 20)}: {_tallies(peers.values[:3])}")
    return [*lines, f"      common: {_tallies(context.common[:3])}"]


def context_lines(cell: CellView, context: Context, width: int) -> list[str]:
    lines = [f"{cell.column}: {quote_cell(cell.value, 5000)} (in {counted(context.count, 'row')})"]
    if cell.suspect and cell.reason:
        lines.append(f"Suspect: {cell.reason}")
    lines.append(f"Common values, of {context.distinct:,} distinct: {_tallies(context.common)}")
    if peers := context.peers:
        held = "" if peers.key == cell.column else f" {_tallies(peers.values)}"
        key = f"{peers.key} = {quote_cell(peers.key_value)}"
        lines.append(f"{counted(peers.count, 'other row')} with {key}:{held}")
        table = [["row", *(clip(name, 24) for name in peers.columns)]]
        table += [
            [str(row), *(quote_cell(text, 24) for text in texts)] for row, texts in peers.rows
        ]
        table[1][0] = f"> {table[1][0]}"
        lines += [clip(f"  {line}", width - 1) for line in aligned(table, right=[0])]
    return lines


def status_line(status: Status) -> str:
    cells = f" and {counted(status.labelled_cells, 'cell')}" if status.labelled_cells else ""
    labelled = f"{counted(status.labelled, 'row')}{cells} labelled"
    if status.failure:
        return f"{labelled} | the findings could not be updated: {status.failure}"
    if not status.revision:
        return f"{labelled} | working out the findings"
    stability = status.stability
    change = f" (+{stability.added:,} -{stability.removed:,})"
    if status.updating:
        change = " (updating)"
    elif not (stability.added or stability.removed):
        change = ""
    flagged = f"{counted(status.counts.flagged, 'cell')} flagged{change}"
    return f"{labelled} | {flagged} | {describe_stability(stability)}"


def findings_lines(page: FindingsPage, start: int, width: int) -> list[str]:
    if not page.findings:
        return ["No flagged cell here is left to review."]
    table = [["row", "column", "value", "kind", "suggestion"]]
    for finding in page.findings:
        suggestion = finding["suggestion"]
        table.append(
            [
                str(finding["source_row"]),
                clip(finding["column"] or "(whole row)", 20),
                quote_cell(finding["value"] or "", max(16, (width - 46) // 2)),
                finding["kind"],
                "" if suggestion is None else quote_cell(suggestion, max(16, (width - 46) // 2)),
            ]
        )
    end = start + len(page.findings)
    more = ' "more" goes on.' if page.later else ""
    return [
        f"Flagged by column: {_tallies(page.by_column[:_PARTS_SHOWN])}",
        *(f"  {line}" for line in aligned(table, right=[0])),
        f'{start + 1:,} to {end:,} of {end + page.later:,} to review. "o ROW" opens one.{more}',
    ]


def smell_lines(smells: Sequence[Mapping[str, Any]]) -> list[str]:
    lines = []
    for smell in smells:
        lines.append(f"{smell['kind']}: {clip(', '.join(smell['columns']), 100)}")
        lines.append(f"  {smell['reason']} {smell['advice']}")
    return [*lines, '"ignore KIND" leaves a kind out.'] if lines else ["Nothing to advise."]


def saved_lines(saved: Saved) -> list[str]:
    lines = [f"row {one.source_row}: {one.summary}" for one in reversed(saved.rows)]
    lines += [f"problem {key}: {words}" for key, words in reversed(saved.decisions)]
    for number, (_, description) in enumerate(saved.choices, start=1):
        lines.append(f"choice {number}: {description}")
    return lines or ["Nothing is saved yet."]


def _tallies(counts: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{quote_cell(value, 24)} ({count:,})" for value, count in counts)
