"""Data that a program harmed on its way here."""

import numpy as np

from cellsift.profile.column import ColumnProfile
from cellsift.smells.picking import commonest, matching
from cellsift.smells.smell import Smell
from cellsift.support.arrays import Mask
from cellsift.support.wording import counted, quote, quote_from, quoted
from cellsift.values.garbling import garbled_part
from cellsift.values.months import MONTH_NAMES

FORMULA_ERROR = r"^#(?:REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!)$"
_MONTH = f"(?:{'|'.join(name[:3] for name in MONTH_NAMES['en'])})"
_MADE_DATE = rf"^(?:\d\d?-{_MONTH}|{_MONTH}-\d\d)$"
_ROUNDED_CODE = r"^\d(?:[.,]\d{1,5})?E\+[12]\d$"


def spreadsheet_damage(column: ColumnProfile) -> Smell | None:
    if not column.values.str.contains(f"{FORMULA_ERROR}|{_MADE_DATE}|{_ROUNDED_CODE}").any():
        return None
    harms = {
        "a formula's error": column.values.str.contains(FORMULA_ERROR).to_numpy(),
        "a date that a spreadsheet made from a code or range": _made_dates(column),
        "a long code rounded to scientific notation": _rounded_codes(column),
    }
    counts = {harm: column.rows_with(marks) for harm, marks in harms.items() if marks.any()}
    if not counts:
        return None
    examples = {harm: commonest(column, harms[harm]) for harm in counts}
    reason = "; ".join(
        f"{counted(count, 'cell', 'holds', 'hold')} {harm}, such as {quote(examples[harm][0])}"
        for harm, count in counts.items()
    )
    return Smell(
        "spreadsheet_damage",
        [column.name],
        reason,
        "Restore these cells from the source. Mend broken formulas, and import codes as text.",
        sum(counts.values()),
        [value for values in examples.values() for value in values],
    )


def _made_dates(column: ColumnProfile) -> Mask:
    dates = matching(column, _MADE_DATE)
    # Where most values look like this, the column simply holds dates.
    return dates & (dates.sum() < column.is_real.sum() / 2)


def _rounded_codes(column: ColumnProfile) -> Mask:
    codes = matching(column, _ROUNDED_CODE)
    return codes & ((codes == column.is_real).all() or matching(column, r"^\d{11,}$").any())


def garbled_encoding(column: ColumnProfile) -> Smell | None:
    garbled = garbled_part(column.values).is_not_null().to_numpy() & column.is_real
    if not garbled.any():
        return None
    count, examples = column.rows_with(garbled), commonest(column, garbled)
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


def lost_leading_zeros(column: ColumnProfile) -> Smell | None:
    """Shorter codes among codes of one width, some of which still begin with a zero."""
    if not (padded := matching(column, "^0[0-9]+$")).any():
        return None
    widths = column.texts.lengths * matching(column, "^[0-9]+$")
    width = int(widths[padded][0])
    short = (widths > 0) & (widths < width) & (column.values != "0").to_numpy()
    if np.ptp(widths[padded]) or not short.any():
        return None
    # A few padded values among counts of every length are odd cells, not a column of codes.
    holds_codes = column.share(widths > 0) >= 0.9 and column.share(widths == width) >= 0.5
    if not holds_codes or column.share(widths > width) > 0.02:
        return None
    count, examples = column.rows_with(short), commonest(column, short)
    return Smell(
        "lost_leading_zeros",
        [column.name],
        f"most codes have {width} digits, some with a leading zero as in "
        f"{quote(commonest(column, padded)[0])}, "
        f"but {counted(count, 'cell', 'has', 'have')} fewer: {quoted(examples)}",
        f"Store the codes as text, and pad the short ones with zeros to {width} digits.",
        count,
        examples,
        probability=0.9,
    )
