"""What the terminal shows, as lines. Whoever prints them makes them printable."""

from collections.abc import Mapping, Sequence
from typing import Any

from cellsift.labelling.context import Context
from cellsift.labelling.descriptions import describe_stability
from cellsift.labelling.views import CellView, Decisions, FindingsPage, RowView, Status
from cellsift.support.terminal import aligned, clip
from cellsift.support.wording import counted

Marks = Mapping[int, str | None]
"""The positions of the cells marked wrong, each with its correction if it has one."""

HINT = "Enter saves | 3 marks cell 3 wrong | 3=TEXT corrects it | ? 3 context | s u f q | h help"
HELP = """\
On the row shown (a cell goes by its number or its column's name):
  Enter         save the row: marked cells are wrong, the others right
  3 5           mark cells 3 and 5 wrong, or unmark them
  3=TEXT        mark cell 3 wrong and give its right value; 3= means it should be empty
  a 3           take the suggestion for cell 3
  ? 3           show cell 3 in full, the rows that share its key, and common values
  wrong 3       save only that cell 3 is wrong
  right 3       save only that cell 3 is right
  accept 3      cell 3's value is right everywhere in its column
  s             not sure: skip the row
  clear         remove what is saved for the row
At any time:
  u             undo the last thing saved
  f [NAME]      list the findings, or those of one column or kind; "more" goes on
  o 42          open row 42; "n" returns to the row worth labelling next
  smells        list the advice on columns
  ignore NAME   ignore a column, or a kind of error or smell
  labels        list your labels and choices; "remove 2" takes back choice 2
  q             quit: what was confirmed is already saved""".splitlines()

_PARTS_SHOWN = 6


def quoted(text: str, limit: int = 40) -> str:
    """In quotes where its edges would not show."""
    shown = clip(text, limit)
    return shown if text and text == text.strip() else f'"{shown}"'


def row_lines(view: RowView, marks: Marks, width: int) -> list[str]:
    value_width = max(16, min(60, width - 50))
    rows = [
        [
            "x" if position in marks else "?" if cell.suspect else "",
            str(position + 1),
            clip(cell.column, 20),
            quoted(cell.value, value_width),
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
        return "wrong" if correction is None else f"wrong, should be {quoted(correction, 30)}"
    if not cell.suspect:
        return "ignored" if cell.ignored else ""
    suggestion = "" if cell.suggestion is None else f" suggested: {quoted(cell.suggestion, 30)}"
    return f"{cell.kind}?{suggestion}"


def evidence_lines(position: int, cell: CellView, context: Context) -> list[str]:
    """A suspect's context in brief."""
    lines = [f"  {position + 1} {clip(cell.column, 20)}: {clip(cell.reason or '', 200)}"]
    if (peers := context.peers) and peers.key != cell.column:
        lines.append(f"      same {clip(peers.key, 20)}: {_tallies(peers.values[:3])}")
    return [*lines, f"      common: {_tallies(context.common[:3])}"]


def context_lines(cell: CellView, context: Context, width: int) -> list[str]:
    lines = [f"{cell.column}: {quoted(cell.value, 5000)} (in {counted(context.count, 'row')})"]
    if cell.suspect and cell.reason:
        lines.append(f"Suspect: {cell.reason}")
    lines.append(f"Common values, of {context.distinct:,} distinct: {_tallies(context.common)}")
    if peers := context.peers:
        held = "" if peers.key == cell.column else f" {_tallies(peers.values)}"
        key = f"{peers.key} = {quoted(peers.key_value)}"
        lines.append(f"{counted(peers.count, 'other row')} with {key}:{held}")
        table = [["row", *(clip(name, 24) for name in peers.columns)]]
        table += [[str(row), *(quoted(text, 24) for text in texts)] for row, texts in peers.rows]
        table[1][0] = f"> {table[1][0]}"
        lines += [clip(f"  {line}", width - 1) for line in aligned(table, right=[0])]
    return lines


def status_line(status: Status) -> str:
    labelled = f"{counted(status.labelled, 'row')} labelled"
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
    flagged = f"{counted(status.flagged, 'cell')} flagged{change}"
    return f"{labelled} | {flagged} | {describe_stability(stability)}"


def findings_lines(page: FindingsPage, status: Status, width: int) -> list[str]:
    if not page.findings:
        return ["No flagged cell here is left to review."]
    table = [["row", "column", "value", "kind", "suggestion"]]
    for finding in page.findings:
        suggestion = finding["suggestion"]
        table.append(
            [
                str(finding["source_row"]),
                clip(finding["column"] or "(whole row)", 20),
                quoted(finding["value"] or "", max(16, (width - 46) // 2)),
                finding["kind"],
                "" if suggestion is None else quoted(suggestion, max(16, (width - 46) // 2)),
            ]
        )
    end = page.start + len(page.findings)
    more = ' "more" goes on.' if end < page.total else ""
    return [
        f"Flagged by column: {_tallies(status.by_column[:_PARTS_SHOWN])}",
        *(f"  {line}" for line in aligned(table, right=[0])),
        f'{page.start + 1:,} to {end:,} of {page.total:,} to review. "o ROW" opens one.{more}',
    ]


def smell_lines(smells: Sequence[Mapping[str, Any]]) -> list[str]:
    lines = []
    for smell in smells:
        lines.append(f"{smell['kind']}: {clip(', '.join(smell['columns']), 100)}")
        lines.append(f"  {smell['reason']} {smell['advice']}")
    return [*lines, '"ignore KIND" leaves a kind out.'] if lines else ["Nothing to advise."]


def decision_lines(decisions: Decisions) -> list[str]:
    lines = [f"row {one.source_row}: {one.summary}" for one in reversed(decisions.rows)]
    for number, (_, description) in enumerate(decisions.choices, start=1):
        lines.append(f"choice {number}: {description}")
    return lines or ["Nothing is saved yet."]


def _tallies(counts: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{quoted(value, 24)} ({count:,})" for value, count in counts)
