"""What people do to one text by accident.

Each function lists the wrong texts that it could become, a list for each way of going wrong.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from random import Random

from cellsift.injection.clean_table import Editor

Slip = Callable[[str], Sequence[str]]
"""The texts that one way of going wrong can make of a text; none if it does not apply."""

_MOST_PLACES = 30
_LONG_WORD = re.compile(r"(?<![\w@/.])[^\W\d_]{4,20}(?![\w@])")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUNDS = "a:e e:a e:i i:e i:y y:i o:a a:o o:u ou:o c:k k:c c:s s:c s:z z:s ph:f th:t ck:k m:n n:m"
_SHORT_FORMS = {
    **{"Street": "St", "Avenue": "Ave", "Road": "Rd", "Suite": "Ste", "Drive": "Dr"},
    **{"Saint": "St.", "Mount": "Mt", "Fort": "Ft", "North": "N", "South": "S", "and": "&"},
    **{"University": "Univ.", "Department": "Dept", "Company": "Co", "Limited": "Ltd"},
    **{"International": "Intl", "National": "Natl", "Center": "Ctr", "Straße": "Str."},
}
_OTHER_FORM = _SHORT_FORMS | {short: full for full, short in _SHORT_FORMS.items()}


def editor(rng: Random, slips: Sequence[tuple[Slip, float]]) -> Editor:
    """One person's habits: the slips in an order of their own, the first that applies winning."""
    habits = sorted(slips, key=lambda slip: rng.expovariate(slip[1]))
    repeats = rng.random() < 0.3
    made: dict[str, str] = {}

    def edit(text: str) -> str:
        if repeats and text in made:
            return made[text]
        # Most slips apply to few texts. Passing some texts over lets those few be found.
        for slip, _ in habits[: rng.choice((1, 1, 1, 2, 3, len(habits)))]:
            if wrong := [each for each in slip(text) if each != text]:
                made[text] = rng.choice(wrong)
                return made[text]
        return text

    return edit


def _once(pattern: str, *replacements: str | Callable[[re.Match[str]], str]) -> Slip:
    """One match of `pattern` gives way to one of the `replacements`."""

    def slip(text: str) -> list[str]:
        matches = list(re.finditer(pattern, text))[:_MOST_PLACES]
        return [
            text[: match.start()]
            + (match.expand(new) if isinstance(new, str) else new(match))
            + text[match.end() :]
            for match in matches
            for new in replacements
        ]

    return slip


def _whole(*changes: Editor) -> Slip:
    return lambda text: [change(text) for change in changes]


def _in_a_word(slip: Slip) -> Slip:
    """People seldom get a word's first letter wrong."""

    def in_a_word(text: str) -> Iterable[str]:
        for word in list(_LONG_WORD.finditer(text))[:_MOST_PLACES]:
            tail = word[0][1:]
            for wrong in slip(tail.lower()) if tail.islower() or tail.isupper() else ():
                cased = wrong.upper() if tail.isupper() else wrong
                yield text[: word.start() + 1] + cased + text[word.end() :]

    return lambda text: list(in_a_word(text))


def _in_whole_part(slip: Slip) -> Slip:
    """A slip among the decimals would seldom show."""

    def in_whole_part(text: str) -> list[str]:
        whole = re.search(r"\d+", text)
        return [text.replace(whole[0], wrong, 1) for wrong in slip(whole[0])] if whole else []

    return in_whole_part


def _next_key(letter: re.Match[str]) -> str:
    row = next(row for row in _KEYBOARD if letter[0] in row)
    at = row.index(letter[0])
    return row[at - 1 if at and (letter.start() % 2 or at + 1 == len(row)) else at + 1]


def _by_ear(word: str) -> list[str]:
    return [wrong for pair in _SOUNDS.split() for wrong in _once(*pair.split(":"))(word)]


def _transposed(pattern: str) -> Slip:
    """Two adjacent characters that match `pattern` change places."""
    return lambda text: [
        text[: pair.start()] + pair[1][::-1] + text[pair.start() + 2 :]
        for pair in list(re.finditer(f"(?=({pattern}{pattern}))", text))[:_MOST_PLACES]
    ]


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", re.sub(r"[\u0300-\u036f]", "", letters))


def _misdecoded(codec: str) -> Editor:
    return lambda text: text.encode("utf-8", "replace").decode(codec, "replace")


WHITESPACE = (
    (_whole(lambda text: text + " "), 6.0),
    (_whole(lambda text: " " + text), 3.0),
    (_once(" ", "  "), 3.0),
    (_once(" ", "\xa0"), 0.7),
    (_once(r"\Z", "\xa0", "\n", "\t", "\r", "  "), 1.5),
    (_once(r"\A|\Z", "\u200b", "\ufeff", "\u200e"), 0.7),
    (_once(r"(?<=\w)([,;:]) ", r"\1", r" \1 "), 1.0),
    (_once(r"(?<=[^\W\d])-(?=[^\W\d])", "- ", " -"), 0.5),
)

VARIANTS = (
    (_whole(str.lower, str.upper, str.title, str.capitalize), 4.0),
    (_once(r"\b[^\W\d_](?=[^\W\d_]{2})", lambda first: first[0].swapcase()), 2.5),
    (_once(r"(?<=\b[A-Z])[a-z](?=[a-z])", lambda second: second[0].upper()), 0.5),
    (_whole(_without_accents), 2.5),
    (_whole(lambda text: unicodedata.normalize("NFD", text)), 0.7),
    (_once(r"(?<=[^\W\d])[.,'’]", ""), 1.5),
    (_once(r"(?<=[^\W\d]) (?=[^\W\d])", "-", "", "_"), 1.2),
    (_once(r"(?<=[^\W\d])[-_](?=[^\W\d])", " ", "", "–"), 1.2),
    (_once("['’]", lambda mark: "'" if mark[0] == "’" else "’"), 0.5),
    (_once(r"[\w&]+\.?", lambda word: _OTHER_FORM.get(word[0], word[0])), 1.5),
    (_once(r"\A([^\W\d_]+),? ([^\W\d_]+)\Z", r"\2 \1", r"\2, \1"), 0.7),
    (_once(r"(?<=[a-z]{4})s?\Z", lambda end: "" if end[0] else "s"), 0.5),
)

MISSPELLINGS = (
    (_in_a_word(_once(r".(?=.)", "")), 4.0),
    (_in_a_word(_once(r"(.)\1", r"\1")), 1.5),
    (_in_a_word(_once(r"(?<=[aeiou])[cdflmnprst](?=[aeiou])|[eo]", r"\g<0>\g<0>")), 1.5),
    (_in_a_word(_transposed(".")), 2.5),
    (_in_a_word(_by_ear), 3.0),
    (_in_a_word(_once("[a-z]", _next_key, lambda key: key[0] + _next_key(key))), 1.2),
)

STRAY_TEXT = (
    (_once(r"(?<=\w)\Z", ",", ",", ";", ".", ":", "*", "?", "`", '"', ")"), 4.0),
    (_once(r"\A(?=\w)", ": ", ".", ", ", "'", "- "), 1.0),
    (_once(r"(?s)\A.+", r'"\g<0>"', r"`\g<0>`", r"['\g<0>']", r"'\g<0>'"), 1.5),
    (_once(r"(?<=\w)[)\]\"](?!\w)", ""), 1.5),
    (_once(r"[\",.]", r"\g<0>\g<0>"), 1.0),
    (_once(r"(?<= )[^\W\d_]{2,}\b", r"\g<0> \g<0>"), 1.0),
    (_once(r"(?<=\w)\Z", "[1]", "[a]", "†", " (2)"), 0.7),
    (_once(r"(?<=\d)-(?=\d)", "–"), 0.7),
)

MISDECODINGS = (
    (_whole(_misdecoded("cp1252")), 4.0),
    (_whole(_misdecoded("latin-1")), 2.0),
    (_whole(_misdecoded("mac_roman")), 0.7),
    (_whole(lambda text: re.sub(r"[^\x00-\x7f]", "\ufffd", text)), 1.5),
    (_whole(lambda text: text.encode("cp1252", "replace").decode("latin-1")), 1.0),
    (_whole(html.escape, lambda text: text.encode("ascii", "xmlcharrefreplace").decode()), 1.0),
)

MALFORMATIONS = (
    (_once(r"://", ":/", "//", ":///", ";//"), 2.0),
    (_once(r"\Ahttp", "hhttp", "ttp", "htp"), 1.0),
    (_once("@", "", "@@", " @", ".", "#"), 3.0),
    (_once(r"\.(?=[a-z]{2,4}(?:/|\Z))", "", ",", "..", ". "), 2.0),
    (_once(r"\d", "", r"\g<0>\g<0>"), 3.0),
    (_once("[01]", lambda digit: "Ol"[int(digit[0])]), 0.7),
    (_once(r"(?<=\w)-(?=\w)", "", " ", "--"), 1.0),
    (_once(r"(?<=\w{2})\w\Z", ""), 1.0),
)

DIGIT_SLIPS = (
    (_in_whole_part(_once(r"(?<=\d)\d|\d(?=[1-9])", "")), 3.0),
    (_in_whole_part(_once(r"[1-9]", r"\g<0>\g<0>")), 2.0),
    (_in_whole_part(_transposed("[1-9]")), 1.0),
)
