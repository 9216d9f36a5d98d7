"""The .xlsx report: the table with its flagged cells coloured, and the findings beside it."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from cellsift.errors import OutputError
from cellsift.findings.findings import Findings
from cellsift.reports import summary
from cellsift.reports.excerpt import Excerpt, Limits, excerpt_of, taking_turns
from cellsift.reports.palette import KIND_COLOURS, tint
from cellsift.support.wording import chance, counted

EXCEL_CELL_LENGTH = 32_767
EXCEL_COLUMNS = 16_384

LIMITS = Limits(
    whole_table=300_000, cells=150_000, characters=20_000_000, cell_length=EXCEL_CELL_LENGTH
)
MOST_FINDINGS = 25_000
MOST_NOTES = 500

_CUT_MARK = " [cut]"
_NOTE_LENGTH = 400
_FINDING_WIDTHS = {
    "source_row": 13,
    "column": 20,
    "value": 26,
    "suggestion": 26,
    "kind": 13,
    "probability": 13,
    "reason": 90,
    "cell in Table": 15,
    "problem": 12,
}
_PROBLEM_WIDTHS = {
    "problem": 12,
    "column": 20,
    "cells": 9,
    "reason": 70,
    "repair": 11,
    "kind": 13,
    "probability": 13,
    "example row": 14,
    "value": 26,
    "suggestion": 26,
}
_SMELL_WIDTHS = {"kind": 20, "columns": 30, "probability": 13, "reason": 60, "advice": 60}

Places = dict[tuple[int, str | None], tuple[int, int]]
"""Where a finding's row and column lie on the Table sheet."""


def write(findings: Findings, path: Path) -> list[str]:
    if findings.table.cells.width >= EXCEL_COLUMNS:
        raise OutputError(
            f"A workbook holds {EXCEL_COLUMNS:,} columns, too few for this table. "
            "Write the report as .html or .csv."
        )
    excerpt = excerpt_of(findings, findings.errors["row"], LIMITS)
    listed = findings.errors
    if listed.height > MOST_FINDINGS:
        listed = taking_turns(listed).head(MOST_FINDINGS).sort(-pl.col("probability"), "row")
    book = _Book()
    _add_problems(book, summary.with_examples(findings, MOST_FINDINGS))
    places = _add_table(book, findings, excerpt)
    _add_findings(book, listed, places)
    _add_smells(book, findings.smells)

    left_out = list(excerpt.left_out)
    if listed.height < findings.errors.height:
        left_out.append(
            f"The Findings sheet lists {listed.height:,} of {findings.errors.height:,} findings: "
            f"the likeliest of each problem. {summary.WHERE_ALL_ARE}"
        )
    if findings.problems.height > MOST_FINDINGS:
        left_out.append(
            f"The Problems sheet lists the first {MOST_FINDINGS:,} of "
            f"{findings.problems.height:,} problems. A .json report holds them all."
        )
    if book.cut:
        left_out.append(
            f"Text past Excel's limit of {EXCEL_CELL_LENGTH:,} characters is cut in "
            f"{counted(book.cut, 'cell')}, which then ends with{_CUT_MARK}."
        )
    _add_summary(book, findings, left_out)
    path.write_bytes(book.finish())
    return left_out


class _Book:
    """A workbook in which text is never taken for a formula, a link or a number."""

    def __init__(self) -> None:
        self.cut = 0
        """How many cells were too long."""
        # In memory, so that an interrupted run leaves no temporary files.
        self._buffer = io.BytesIO()
        self._workbook = xlsxwriter.Workbook(self._buffer, {"in_memory": True})
        style = self._workbook.add_format
        self.heading = style({"bold": True, "bg_color": "#eef0f4", "bottom": 1})
        self.title = style({"bold": True, "font_size": 14})
        self.warning = style({"bold": True, "font_color": "#9a4a00"})
        self.wrapped = style({"text_wrap": True, "valign": "top"})
        self.probability = style({"num_format": "0.00", "valign": "top", "align": "left"})
        self.share = style({"num_format": "0.00%", "align": "left"})
        self.count = style({"align": "left"})
        self.kinds = {
            kind: style({"bg_color": tint(colour), "valign": "top"})
            for kind, colour in KIND_COLOURS.items()
        }

    def add_sheet(self, name: str, widths: Sequence[float]) -> Any:
        sheet = self._workbook.add_worksheet(name)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        return sheet

    def add_list(self, name: str, widths: dict[str, int], rows: int) -> Any:
        """A sheet with a frozen, filterable heading."""
        sheet = self.add_sheet(name, list(widths.values()))
        self.put_row(sheet, 0, list(widths), [self.heading] * len(widths))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, rows, len(widths) - 1)
        return sheet

    def put_row(
        self, sheet: Any, row: int, values: Sequence[Any], styles: Sequence[Any] = ()
    ) -> None:
        styles = styles or [None] * len(values)
        for column, (value, style) in enumerate(zip(values, styles, strict=True)):
            if not isinstance(value, str | None):
                sheet.write_number(row, column, value, style or self.count)
            elif value:
                sheet.write_string(row, column, self._fitted(value), style)
            else:
                sheet.write_blank(row, column, None, style)

    def finish(self) -> bytes:
        self._workbook.close()
        return self._buffer.getvalue()

    def _fitted(self, text: str) -> str:
        if len(text) <= EXCEL_CELL_LENGTH // 2:
            return text
        # Excel counts UTF-16 units, so an emoji is two.
        units = text.encode("utf-16-le")
        if len(units) <= 2 * EXCEL_CELL_LENGTH:
            return text
        self.cut += 1
        kept = units[: 2 * (EXCEL_CELL_LENGTH - len(_CUT_MARK))]
        return kept.decode("utf-16-le", errors="ignore") + _CUT_MARK


def _add_table(book: _Book, findings: Findings, excerpt: Excerpt) -> Places:
    cells = excerpt.cells
    lengths = cells.head(1000).select(pl.all().str.len_chars().quantile(0.95).fill_null(0)).row(0)
    widths = {
        name: min(max(len(name) + 4, int(length) + 2), 45)
        for name, length in zip(cells.columns, lengths, strict=True)
    }
    if excerpt.left_out:
        heading = "source_row"
        while heading in widths:
            heading += "_"
        numbers = pl.Series(heading, findings.table.source_rows[excerpt.rows.to_numpy()])
        cells, widths = pl.DataFrame([numbers, *cells]), {heading: 13} | widths
    sheet = book.add_list("Table", widths, cells.height)

    lines = {row: line for line, row in enumerate(excerpt.rows, start=1)}
    positions = {name: position for position, name in enumerate(cells.columns)}
    styles = [[None] * cells.width for _ in range(cells.height + 1)]
    places: Places = {}
    shown = findings.errors.filter(pl.col("row").is_in(excerpt.rows.implode()))
    for error in shown.iter_rows(named=True):
        line, position = lines[error["row"]], positions.get(error["column"], 0)
        places[error["row"], error["column"]] = line, position
        colour = book.kinds[error["kind"]]
        if error["column"] is None:
            styles[line] = [style or colour for style in styles[line]]
        else:
            styles[line][position] = colour
        if len(places) <= MOST_NOTES:
            sheet.write_comment(line, position, _note_on(error), {"x_scale": 2.2, "y_scale": 1.4})
    for line, values in enumerate(cells.iter_rows(), start=1):
        book.put_row(sheet, line, values, styles[line])
    return places


def _note_on(error: dict[str, Any]) -> str:
    note = f"{error['kind']}, {chance(error['probability'])}: {error['reason']}"
    if error["suggestion"] is not None:
        note += f"\nSuggestion: {error['suggestion'] or '(empty)'}"
    return note[:_NOTE_LENGTH]


def _add_problems(book: _Book, problems: pl.DataFrame) -> None:
    sheet = book.add_list("Problems", _PROBLEM_WIDTHS, problems.height)
    rows = problems.rename({"source_row": "example row"}).with_columns(
        pl.col("column").fill_null(summary.WHOLE_ROW),
        pl.col("value", "suggestion").replace("", "(empty)"),
    )
    for line, problem in enumerate(rows.select(*_PROBLEM_WIDTHS).iter_rows(named=True), start=1):
        styles = dict.fromkeys(problem, book.wrapped)
        styles |= {"kind": book.kinds[problem["kind"]], "probability": book.probability}
        book.put_row(sheet, line, [*problem.values()], [*styles.values()])


def _add_findings(book: _Book, errors: pl.DataFrame, places: Places) -> None:
    sheet = book.add_list("Findings", _FINDING_WIDTHS, errors.height)
    for line, error in enumerate(errors.iter_rows(named=True), start=1):
        place = places.get((error["row"], error["column"]))
        error["cell in Table"] = xl_rowcol_to_cell(*place) if place else None
        if error["suggestion"] == "":
            error["suggestion"] = "(empty)"
        styles = {"kind": book.kinds[error["kind"]], "probability": book.probability}
        values = [error[name] for name in _FINDING_WIDTHS]
        book.put_row(sheet, line, values, [styles.get(name) for name in _FINDING_WIDTHS])


def _add_smells(book: _Book, smells: pl.DataFrame) -> None:
    if smells.is_empty():
        return
    sheet = book.add_list("Smells", _SMELL_WIDTHS, smells.height)
    styles = [book.probability if name == "probability" else book.wrapped for name in _SMELL_WIDTHS]
    rows = smells.with_columns(pl.col("columns").list.join(", ")).select(*_SMELL_WIDTHS)
    for line, values in enumerate(rows.iter_rows(), start=1):
        book.put_row(sheet, line, values, styles)


def _add_summary(book: _Book, findings: Findings, left_out: list[str]) -> None:
    sheet = book.add_sheet("Summary", [28, 10, 10, 70])
    warnings = filter(None, [summary.skipped_sentence(findings), *findings.notes])
    sentences = [
        (summary.headline(findings), book.title),
        (f"{summary.description(findings.table)}; {summary.settings_of(findings)}", None),
        *((sentence, book.warning) for sentence in (*warnings, *left_out)),
    ]
    for line, (sentence, style) in enumerate(sentences):
        book.put_row(sheet, line, [sentence], [style])
    first = len(sentences) + 1
    book.put_row(sheet, first, ["column", "flagged", "of rows", "kinds"], [book.heading] * 4)
    for line, column in enumerate(summary.by_column(findings), start=first + 1):
        values = [column.name, column.flagged, column.share, column.kinds]
        book.put_row(sheet, line, values, [None, None, book.share, None])
    if left_out:
        sheet.activate()
