"""Whether two texts give the same amount."""

import re

from cellsift.profile.content import Content
from cellsift.profile.conventions import Conventions
from cellsift.profile.meaning.form import UNSCALED, ChangeOfForm
from cellsift.values.numbers import Amount, read_amount, without_float_noise
from cellsift.values.units import has_unit, unit_name

FACTORS = (10, 100, 1000, 10**6, 10**9, 12, 60)
"""Between units of one quantity."""

_MARKS = {False: "decimal point", True: "decimal comma"}


def readings(text: str) -> dict[bool, Amount]:
    """By whether the comma is taken for the decimal mark."""
    marks = (False, True) if "." in text or "," in text else (False,)
    return {comma: amount for comma in marks if (amount := read_amount(text, comma))}


def change_of_amount(
    olds: dict[bool, Amount], news: dict[bool, Amount], conventions: Conventions
) -> ChangeOfForm | None:
    """Between the `readings` of two texts."""
    own = conventions.column.decimal_comma
    for comma in sorted(olds, key=lambda each: each != own):
        for new_comma in sorted(news, key=lambda each: each != own):
            before, after = olds[comma], news[new_comma]
            if change := _change(before, after, conventions):
                assumes, shows = set(change.assumes), set(change.shows)
                # Digits that stay as they are mean the same under either mark.
                if before.digits != after.digits:
                    for side, found, mark in (("from", olds, comma), ("to", news, new_comma)):
                        if re.search("[.,]", found[mark].digits):
                            is_proven = _is_settled(found, mark, conventions, side == "to")
                            (shows if is_proven else assumes).add(f"{side} a {_MARKS[mark]}")
                return ChangeOfForm(change.name, frozenset(assumes), frozenset(shows))
    return None


def _is_settled(
    found: dict[bool, Amount], comma: bool, conventions: Conventions, is_new: bool
) -> bool:
    """Whether the column rules out the other reading of a text such as `1,250`."""
    amount, rival = found[comma], found.get(not comma)
    if is_new:
        is_own = conventions.shows_decimal_mark and comma == conventions.column.decimal_comma
        return is_own or rival is None or rival.number == amount.number
    if rival is None or rival.number == amount.number:
        # Among whole numbers, `1,2` is more likely a list of two.
        is_list = comma and amount.decimals and not conventions.shows_decimal_mark
        return not is_list
    low, high = conventions.span
    has_thousandths = sum(each.decimals > 2 for each in conventions.amounts) > 1
    if rival.decimals and not has_thousandths:
        return abs(float(amount.number)) <= 10 * max(abs(low), abs(high))
    return low <= float(amount.number) <= high and not low <= float(rival.number) <= high


def _change(before: Amount, after: Amount, conventions: Conventions) -> ChangeOfForm | None:
    if before.limit != after.limit or bool(before.minus) != bool(after.minus):
        return None
    if any(each.unit and not has_unit(each) for each in (before, after)):
        return None
    # `1.2E+11` stands for digits that are lost, and `1/2` may be a date.
    if before.digits != after.digits and re.search(r"[eE]\+?\d|^\d+/", before.digits):
        return None
    if before.number != after.number == without_float_noise(before.number):
        change = _change(before._replace(number=after.number), after, conventions)
        name = change.name if change and before.unit != after.unit else "drop a float's noise"
        return change and ChangeOfForm.unproven(name, *change.assumes)
    if before.unit.removesuffix(".") != after.unit.removesuffix("."):
        return _change_of_unit(before, after, conventions)
    if before.number != after.number:
        return None
    if re.match("0[0-9]", before.digits) or re.match("0[0-9]", after.digits):
        return _change_of_zeros(before, after, conventions)
    name = _name(before, after)
    # `(3)` may be a footnote, and `18-` a range.
    is_sign = before.minus in (after.minus, "-#", "−#", "–#") or before.is_money or before.decimals
    is_whole = 10 * sum(each.decimals > 0 for each in conventions.amounts) < len(
        conventions.amounts
    )
    was_a_float = is_whole and not before.unit and before.digits == f"{after.digits}.0"
    # Zeros at the end say how exact a measure is, and tell version 1.1 from 1.10.
    is_as_exact = before.decimals == after.decimals or conventions.column.content is Content.MONEY
    is_proven = is_sign and (was_a_float or (conventions.holds_amounts and is_as_exact))
    return ChangeOfForm(name) if is_proven else ChangeOfForm.unproven(name)


def _name(before: Amount, after: Amount) -> str:
    if before.minus != after.minus:
        return f"write negative numbers as {after.minus.replace('#', '1')}"
    if (before.prefix, before.suffix) != (after.prefix, after.suffix):
        return f"write amounts as {after.prefix}1{after.suffix}"
    marks = [each.digits[-each.decimals - 1] if each.decimals else "" for each in (before, after)]
    if all(marks) and marks[0] != marks[1]:
        return f"write a {_MARKS[marks[1] == ',']}"
    if before.grouping != after.grouping:
        return "separate thousands" if after.grouping else "drop the thousands separators"
    if before.decimals != after.decimals:
        return f"{'drop' if before.decimals > after.decimals else 'add'} trailing zeros"
    return "write numbers plainly"


def _change_of_zeros(before: Amount, after: Amount, conventions: Conventions) -> ChangeOfForm:
    """Leading zeros mark a code, in which they count unless all codes have one length."""
    if len(after.digits) <= len(before.digits):
        return ChangeOfForm.unproven("drop leading zeros")
    name, code = f"pad with zeros to {len(after.digits)} digits", after.digits
    if len(code) == conventions.code_width and not before.unit and before.digits[0] != "0":
        # A code that lost some other digit would pad to one far from all the column's.
        start = code[: max(len(code) - len(before.digits) + 1, len(code) - 3)]
        if conventions.column.values.str.starts_with(start).any():
            return ChangeOfForm(name)
    return ChangeOfForm.unproven(name)


def _change_of_unit(before: Amount, after: Amount, conventions: Conventions) -> ChangeOfForm | None:
    old, new = unit_name(before.unit), unit_name(after.unit)
    is_unscaled = before.number == after.number
    if old == new:
        name = f"write the unit {old} as {after.unit}"
        is_recased = before.unit.lower().rstrip(".") == after.unit.lower().rstrip(".")
        change = ChangeOfForm.unproven(name) if is_recased else ChangeOfForm(name)
        return change if is_unscaled else None
    if not old:
        is_usual = {unit_name(each.unit) for each in conventions.amounts} - {""} == {new}
        return ChangeOfForm.unproven(f"add the unit {new}") if is_usual and is_unscaled else None
    name = f"convert {old} to {new}" if new else f"drop the unit {old}"
    if not before.number:
        return ChangeOfForm.unproven(name) if is_unscaled else None
    if is_unscaled:
        # The same number of another unit is another amount.
        return None if new else ChangeOfForm.unproven(name, UNSCALED)
    for factor in FACTORS:
        if before.number * factor == after.number:
            return ChangeOfForm.unproven(name, f"times {factor}")
        if before.number == after.number * factor:
            return ChangeOfForm.unproven(name, f"divided by {factor}")
    return None
