"""What a change would destroy if the cell were right after all.

A detector cannot tell a rare true value from a false one. These rules hold whatever it believes.
"""

import re
from enum import Enum, auto

from rapidfuzz.distance import OSA

from cellsift.repair.profile import Profile
from cellsift.repair.shapes import look, shape
from cellsift.repair.sources import Source
from cellsift.values.nulls import PLACEHOLDERS


class Risk(Enum):
    NONE = auto()
    """The cell says the same as before, or was plainly a slip for what it now says."""
    SPELLING = auto()
    """A rare word is respelt, and may have been somebody's name."""
    GAP = auto()
    """A missing value is filled in."""
    ODDITY = auto()
    """An odd-looking value gives way to one that says something else."""
    FACT = auto()
    """So does a value with nothing odd about it."""


_SAME_VALUE = 1 << Source.DECODED | 1 << Source.DATE
_SAME_NUMBER = 1 << Source.NUMBER | 1 << Source.PADDED | 1 << Source.LAYOUT
_NUMBERS = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*")
_QUALIFIERS = re.compile(r"[<>≤≥±~+%]|(?<=\d)[A-Z]\b|(?<=\d)[a-z]$|^-(?=\d)")
"""As in "<5", "65+", "221B", "3k" and "-1"."""
_DECIMAL = re.compile(r"\d[.,]\d")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_NOT_DIGITS = re.compile(r"\D+")
_LOOKALIKES = 0.1
_VARIED_VALUES, _VARIED_WORDS = 0.5, 0.15
_ESTABLISHED = 3
"""A word or value that is used this often is not odd."""


def risk_of(old: str, new: str, sources: int, profile: Profile) -> Risk:
    """`sources` has a bit for each `Source` that proposes `new`."""
    if sources & _SAME_VALUE or old.casefold().split() == new.casefold().split():
        return Risk.NONE
    if not old.strip() or old.strip().lower() in PLACEHOLDERS:
        # "NA" among country codes is Namibia.
        if profile.shape_share(old) - profile.counts[old] / profile.rows > _LOOKALIKES:
            return Risk.FACT
        return Risk.GAP if new else Risk.NONE
    risk = _slip_risk(old, new, sources, profile)
    if risk is not None and _QUALIFIERS.findall(old) == _QUALIFIERS.findall(new):
        return risk
    is_usual = profile.counts[old] > _ESTABLISHED or _is_well_formed(old, profile)
    return Risk.FACT if is_usual else Risk.ODDITY


def _slip_risk(old: str, new: str, sources: int, profile: Profile) -> Risk | None:
    """None unless `old` is `new` in another form, or with a slip in it."""
    same_letters = _NOT_LETTERS.sub("", old).casefold() == _NOT_LETTERS.sub("", new).casefold()
    if same_letters and (sources & _SAME_NUMBER or _numbers(old) == _numbers(new)):
        return Risk.NONE
    slips = OSA.distance(old.casefold(), new.casefold())
    if len(new) < 3 or slips > max(1 + (len(new) >= 8), len(new) // 8):
        return None
    if profile.counts[old] > max(_ESTABLISHED, profile.counts[new] / 5):
        return None  # Too common for a slip: "Iran" beside "Iraq".
    same_digits = _NOT_DIGITS.sub("", old) == _NOT_DIGITS.sub("", new)
    if same_letters and not same_digits and _DECIMAL.search(old):
        return None  # A measurement may have any number of digits.
    if same_letters or not same_digits:
        is_known = profile.counts[new] > 1 or (same_digits and not _NUMBERS.fullmatch(old))
        return Risk.NONE if is_known and _restores_a_code(old, new, profile) else None
    is_other_code = " " not in old and "9" in shape(old) and shape(old) == shape(new)
    if is_other_code or _is_well_formed(old, profile):
        return None
    # A stray letter among digits or capitals breaks a value's look in two.
    is_plain = len(look(new)) < len(look(old))
    return Risk.NONE if is_plain or _is_vouched_for(new, profile) else Risk.SPELLING


def _numbers(text: str) -> list[str]:
    return _NUMBERS.findall(text.replace(",", "."))


def _is_well_formed(text: str, profile: Profile) -> bool:
    return profile.looks_usual(text) and not 0 <= profile.vocabulary.support(text) < _ESTABLISHED


def _restores_a_code(old: str, new: str, profile: Profile) -> bool:
    """Whether digits are put right in a column that keeps to one shape, as postcodes do."""
    if len(new) < 4 or (profile.dates and profile.dates.read(old)):
        return False
    # A plain number of another length may be a true amount, unless hardly any other is.
    least = 0.85 if _NUMBERS.fullmatch(old) else 0.5
    return profile.shape_share(new) > max(least, 10 * profile.shape_share(old))


def _is_vouched_for(text: str, profile: Profile) -> bool:
    """Where values or words seldom repeat, as with names, one like another proves little."""
    if profile.counts[text] > (profile.novelty > _VARIED_VALUES):
        return True
    vocabulary = profile.vocabulary
    return vocabulary.novelty < _VARIED_WORDS and vocabulary.support(text) >= _ESTABLISHED
