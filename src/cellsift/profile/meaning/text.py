"""Whether two texts have the same words."""

import re
import unicodedata

from cellsift.profile.content import STANDARDS, WORDS, Content
from cellsift.profile.conventions import Conventions
from cellsift.profile.meaning.form import KEY_AGREES, ChangeOfForm
from cellsift.support.wording import quote
from cellsift.values.garbling import PERHAPS_MISDECODED, redecoded
from cellsift.values.shapes import PARTS, pattern_of
from cellsift.values.units import is_metric

_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|[a-zA-Z]{4,7}|#\d{2,5}|#x[\da-fA-F]{2,4});")
_MISDECODED = re.compile(re.sub(r"\\x\{(\w\w)\}", r"\\x\1", PERHAPS_MISDECODED))
_RARE_LETTERS = "[\u0180-\u019f\u01a2-\u01ae\u01b1-\u0217\u021c-\u02af]"
_STILL_GARBLED = re.compile(f"\ufffd|{_RARE_LETTERS}|[a-zà-ÿ0-9][À-ÖØ-Þ]|{_MISDECODED.pattern}")
"""Text that was misread twice may be undone only in part, or by the wrong code page."""
_JOINED = re.compile(r"^\S*\w[._/\\@=:]\w\S*$")
"""A path, a key or a unit such as `MB/month`."""
_TYPEWRITTEN = str.maketrans("‘’´“”–—‐‑", "'''\"\"----")
_DECORATIONS = "*\"'`!?.,;:_|^[]{}†‡"
"""Unlike `+`, `-`, `#` or `%`, these are seldom part of a value when they stand at its ends."""
_SEPARATORS = re.compile(r"[ ._/()-]+")
_SHORT_WORDS = frozenset(
    ("no", "yes", "of", "the", "and", "for", "in", "on", "at", "to", "or", "by", "new", "red")
) | {"low", "old", "not", "de", "la", "del", "von", "van", "ja", "oui", "non", "si", "sí", "sim"}
_SYLLABLE = re.compile("(?i)^.?[aeiouy]|^[^m].[aeiouy]|[^ -~]")
"""As a word of four letters begins, and `Mbps` or `mmol` does not."""
_CODES = {Content.PHONE, Content.POSTCODE, Content.CODE, Content.ID, Content.CHECKED_CODE}
_CASES = {"lower case": str.islower, "upper case": str.isupper}


def decoded(text: str) -> str:
    """Without HTML's escapes, and as it was before it was read in a wrong encoding."""
    if "&" in text and "</" not in text and _ENTITY.search(text):
        from html import unescape
        from html.entities import html5

        def character(entity: re.Match[str]) -> str:
            return unescape(entity[0]) if "#" in entity[0] else html5.get(entity[0][1:], entity[0])

        text = _ENTITY.sub(character, text)
    if text.isascii():
        return text
    if _MISDECODED.search(text) and not _STILL_GARBLED.search(restored := redecoded(text)):
        text = restored
    return unicodedata.normalize("NFC", text)


def change_of_marks(old: str, new: str) -> ChangeOfForm | None:
    """Marks dropped from the ends of a word or a number: `Oslo**`, but not the grade `A*`."""
    start, found, end = old.partition(new)
    if not found or (start + end).strip(f"{_DECORATIONS} ") or new != new.strip("*"):
        return None
    # `.5` is not `5`, and `6'` is a length.
    is_number = new[-1].isdecimal() or new[0].isdecimal()
    if is_number and (start.endswith((".", ",")) or (not start and end in ("'", '"'))):
        return None
    if not re.search(r"[^\W\d_]{3}|^[-\d.,]+$", new):
        return None
    return ChangeOfForm.unproven(f"drop the marks in {quote(f'{start}…{end}')}")


def change_of_wording(old: str, new: str, conventions: Conventions) -> ChangeOfForm | None:
    content = conventions.column.content
    if old.lower() == new.lower():
        is_unit = content not in STANDARDS and is_metric(old)
        return _change_of_case(old, new) if content in WORDS and not is_unit else None
    if content in WORDS and old.translate(_TYPEWRITTEN) == new.translate(_TYPEWRITTEN):
        return ChangeOfForm("match the column's quotes and dashes", is_respelling=True)
    if _SEPARATORS.sub("", old) == _SEPARATORS.sub("", new):
        return _change_of_separators(old, new, content)
    return _abbreviation(old, new, content)


def _change_of_case(old: str, new: str) -> ChangeOfForm | None:
    olds, news = PARTS.split(old), PARTS.split(new)
    if len(olds) != len(news) or _JOINED.search(old):
        return None
    assumes = set()
    for at in range(1, len(olds), 2):
        if olds[at] != news[at]:
            before, after = "".join(olds[:at]), "".join(olds[at + 1 :])
            # Beside a number, a few letters are a unit or a part of a code.
            if len(olds[at]) < 5 and (re.search(r"\d ?/?$", before) or after[:1].isdecimal()):
                if not (before.endswith(" ") and after.startswith(" ") and _is_word(olds[at])):
                    return None
            elif not (_is_word(olds[at]) and _is_word(news[at])):
                # `mW` and `MW` are told apart by their case alone.
                if not (_has_plain_case(olds[at]) and _has_plain_case(news[at])):
                    return None
                assumes.add(KEY_AGREES)
            elif _may_be_two_names(olds[at], news[at]):
                assumes.add(KEY_AGREES)
    case = next((name for name, test in _CASES.items() if test(new)), None)
    name = f"write in {case}" if case else "match the column's capitals"
    return ChangeOfForm(name, frozenset(assumes), is_respelling=True)


def _has_plain_case(word: str) -> bool:
    return word.isupper() or word.islower() or word.istitle()


def _may_be_two_names(old: str, new: str) -> bool:
    """A MacDonald is not a Macdonald, though either may be written all in one case."""
    is_one_case = old.isupper() or old.islower()
    return not is_one_case and any(re.search("[a-z][A-Z][a-z]", word) for word in (old, new))


def _is_word(letters: str) -> bool:
    if len(letters) > 4:
        return True
    is_spoken = len(letters) == 4 and _SYLLABLE.search(letters)
    return _has_plain_case(letters) and (letters.lower() in _SHORT_WORDS or bool(is_spoken))


def _change_of_separators(old: str, new: str, content: Content) -> ChangeOfForm | None:
    if not (old[-1].isalnum() and new[-1].isalnum()) or old[0] in "-." or new[0] in "-.":
        return None
    if not any(map(str.isdecimal, old)):
        pairs = set(zip(_SEPARATORS.findall(old), _SEPARATORS.findall(new), strict=False))
        changed = [pair for pair in pairs if pair[0] != pair[1]]
        if len(changed) != 1 or _SEPARATORS.split(old) != _SEPARATORS.split(new):
            return None
        return ChangeOfForm.unproven("write {} as {}".format(*map(quote, changed[0])))
    if content not in _CODES:
        return None
    name = f"lay out as {pattern_of(new)}"
    groups = [list(filter(None, _SEPARATORS.split(text))) for text in (old, new)]
    if groups[0] == groups[1]:
        return ChangeOfForm(name) if content is Content.PHONE else ChangeOfForm.unproven(name)
    return ChangeOfForm.unproven(name, f"from {pattern_of(old)}")


def abbreviates(one: str, other: str) -> bool:
    """Whether either is short for the other, as `St.` is for `Street` or `USA` for its name."""
    short, long = sorted((one, other), key=len)
    letters = "".join(filter(str.isalpha, short)).casefold()
    # `Iran` is a word of its own, though its letters are all in `Ireland`.
    is_marked = "." in short or len(letters) < 3 or (short.isupper() and not long.isupper())
    is_marked |= len(letters) < 5 and not re.search("[aeiou]", letters[1:-1])
    has_digits = any(map(str.isdecimal, short + long))
    if has_digits or not is_marked or not 0 < len(letters) < len(long) - 2:
        return False
    if set(re.findall(r"\w+", short)) <= set(re.findall(r"\w+", long)):
        return False  # Whole words of a longer name are more likely a thing of their own.
    rest = iter(long.casefold())
    initials = "".join(word[0] for word in long.casefold().split())
    is_inside = long.casefold().startswith(letters[0]) and all(each in rest for each in letters)
    return is_inside or (len(initials) > 1 and letters.startswith(initials))


def _abbreviation(old: str, new: str, content: Content) -> ChangeOfForm | None:
    """Of the whole value, or of its last word: a first `St` is a saint, and a last one a street."""
    (start, _, last), (new_start, _, new_last) = old.rpartition(" "), new.rpartition(" ")
    if start and start == new_start and len(min(last, new_last, key=len)) > 1:
        if abbreviates(last, new_last):
            return ChangeOfForm.unproven(f"write a last {quote(last)} as {quote(new_last)}")
    elif abbreviates(old, new) and not (start and new_start):
        # One `Ann` may be an Annette, and one `J.` a James.
        short = min(old, new, key=len)
        is_initial = len(short.strip(".")) < 2 and (content is not Content.CATEGORY or "." in short)
        if (short.isupper() or "." in short) and not is_initial:
            return ChangeOfForm.unproven(f"write {quote(old)} as {quote(new)}")
    return None
