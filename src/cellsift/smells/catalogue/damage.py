"""Data that a program harmed on its way here."""

import re
from collections import ChainMap

from cellsift.smells.catalogue.styles import by_style
from cellsift.smells.profile import Column
from cellsift.smells.smell import EXAMPLES, Smell
from cellsift.support.wording import counted, quote, quote_from, quoted

FORMULA_ERRORS = (
    "#REF!",
    "#DIV/0!",
    "#VALUE!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#N/A",
    "#SPILL!",
    "#CALC!",
)
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_MADE_DATE = re.compile(rf"\0(\d\d?-{_MONTH}|{_MONTH}-\d\d)(?=\0)")
_ROUNDED_CODE = re.compile(r"\0(\d(?:[.,]\d{1,5})?E\+[12]\d)(?=\0)")
_LONG_CODE = re.compile(r"\0\d{11,}\0")


def spreadsheet_damage(column: Column) -> Smell | None:
    cells = ChainMap(column.placeholders, column.counts)
    harms = {
        "a formula's error": [error for error in FORMULA_ERRORS if error in cells],
        "a date that a spreadsheet made from a code or range": _made_dates(column),
        "a long code rounded to scientific notation": _rounded_codes(column),
    }
    counts = {harm: sum(cells[v] for v in values) for harm, values in harms.items() if values}
    if not counts:
        return None
    reason = "; ".join(
        f"{counted(count, 'cell', 'holds', 'hold')} {harm}, such as {quote(harms[harm][0])}"
        for harm, count in counts.items()
    )
    return Smell(
        "spreadsheet_damage",
        [column.name],
        reason,
        "Restore these cells from the source. Mend broken formulas, and import codes as text.",
        sum(counts.values()),
        [value for values in harms.values() for value in values[:EXAMPLES]],
    )


def _made_dates(column: Column) -> list[str]:
    dates = _MADE_DATE.findall(column.text)
    # Where most values look like this, the column simply holds dates.
    return dates if len(dates) < len(column.counts) / 2 else []


def _rounded_codes(column: Column) -> list[str]:
    if "E+" not in column.text:
        return []
    codes = _ROUNDED_CODE.findall(column.text)
    return codes if len(codes) == len(column.counts) or _LONG_CODE.search(column.text) else []


def garbled_encoding(column: Column) -> Smell | None:
    if not column.garbled:
        return None
    count, examples = column.count(column.garbled), column.commonest(column.garbled)
    focus = next((at for at, char in enumerate(examples[0]) if not " " <= char <= "~"), 0)
    return Smell(
        "garbled_encoding",
        [column.name],
        f"{counted(count, 'cell', 'holds', 'hold')} text that was decoded with the wrong "
        f"encoding, such as {quote_from(examples[0], focus)}",
        "Export the source again as UTF-8, and read it as UTF-8 at every step.",
        count,
        examples,
    )


def _width(shape: str) -> str | None:
    return str(len(shape)) if not shape.strip("9") else None


def lost_leading_zeros(column: Column) -> Smell | None:
    """Shorter codes among codes of one width, some of which still begin with a zero."""
    if "\x000" not in column.text or not (widths := by_style(column, _width, share=0.9)):
        return None
    padded = {
        int(width): zeros
        for width, values in widths.items()
        if width != "1" and (zeros := [value for value in values if value[0] == "0"])
    }
    if len(padded) != 1:
        return None
    [(width, zeros)] = padded.items()
    short = [v for size, values in widths.items() if int(size) < width for v in values if v != "0"]
    longer = sum(column.count(values) for size, values in widths.items() if int(size) > width)
    if not short or longer > 0.02 * column.filled:
        return None
    # A few padded values among counts of every length are odd cells, not a column of codes.
    if column.count(widths[str(width)]) < column.filled / 2:
        return None
    count, examples = column.count(short), column.commonest(short)
    return Smell(
        "lost_leading_zeros",
        [column.name],
        f"most codes have {width} digits, some with a leading zero as in {quote(zeros[0])}, "
        f"but {counted(count, 'cell', 'has', 'have')} fewer: {quoted(examples)}",
        f"Store the codes as text, and pad the short ones with zeros to {width} digits.",
        count,
        examples,
        probability=0.9,
    )
