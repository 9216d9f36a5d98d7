"""Tell which change of form, if any, turns one text into another."""

import re

from cellsift.profile.column import ColumnProfile
from cellsift.profile.conventions import Conventions
from cellsift.profile.meaning.amounts import change_of_amount, readings
from cellsift.profile.meaning.dates import change_of_date, is_date
from cellsift.profile.meaning.form import ChangeOfForm
from cellsift.profile.meaning.text import change_of_marks, change_of_wording, decoded
from cellsift.support.wording import quote
from cellsift.values.nulls import is_placeholder_text
from cellsift.values.shapes import pattern_of
from cellsift.values.spacing import tidy_spaces

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,12}(?:\.[0-9]{1,2})?")


def keeps_meaning(old: str, new: str, column: ColumnProfile) -> bool:
    """Whether, read back, both are provably the same number, unit, moment or text."""
    change = change_of_form(old, new, Conventions(column))
    return old == new or (change is not None and not change.assumes)


def change_of_form(old: str, new: str, conventions: Conventions) -> ChangeOfForm | None:
    """None where `new` says something else than `old`."""
    if old == new or not old:
        return None
    if old.strip() == new:
        return ChangeOfForm("trim spaces")
    if re.match(r"\s*\w+://", old):
        return None  # Inside a link, every character counts as it stands.
    if (text := tidy_spaces(old)) == new:
        return ChangeOfForm("tidy spaces")
    if (restored := decoded(old)) != old:
        text = tidy_spaces(restored)
        if new in (restored, text):
            return ChangeOfForm("restore misread characters")
    if not text or _plainly_differ(text, new):
        return None
    if not new:
        return _emptying(text, conventions)
    if change := change_of_marks(text, new):
        return change
    if any(map(str.isnumeric, text)):
        if is_date(text) and is_date(new):
            return change_of_date(text, new, conventions)
        olds = readings(text)
        # Two words after a number make it an address, say.
        is_amount = any(" " not in each.suffix.strip() for each in olds.values())
        if is_amount and (news := readings(new)):
            return change_of_amount(olds, news, conventions)
    return change_of_wording(text, new, conventions)


def _plainly_differ(old: str, new: str) -> bool:
    """Most guesses exchange a character or a number, which is quick to see."""
    if _PLAIN_NUMBER.fullmatch(old) and _PLAIN_NUMBER.fullmatch(new):
        return float(old) != float(new)
    return old.isascii() and new.isascii() and pattern_of(old) == pattern_of(new)


def _emptying(text: str, conventions: Conventions) -> ChangeOfForm | None:
    """A null marker may say why a value is missing, and `NA` among `EU` and `US` is a value."""
    alike = sum(
        each.isalpha() and each.isupper() == text.isupper() and len(each) <= len(text) + 3
        for each in conventions.sample
    )
    is_code = text.isalpha() and len(text) < 4 and 2 * alike > len(conventions.sample)
    if is_code or not is_placeholder_text(text):
        return None
    return ChangeOfForm.unproven(f"empty the cells that hold {quote(text)}")
