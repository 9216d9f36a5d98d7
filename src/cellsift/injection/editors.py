"""Ways to damage one text. Each function draws a style and returns an editor that keeps to it."""

import re
import string
from collections.abc import Callable
from random import Random

from cellsift.injection.clean_table import Editor
from cellsift.values.dates import split_date
from cellsift.values.nulls import PLACEHOLDERS

_DIGITS = re.compile(r"\d{1,15}")
_LOOKALIKES = dict(zip("0O1lI5S8Beaonuimc", "O0l1lS5B8coaunjne", strict=True))
_MARKS = ("*", "**", "?", "#", "!", ".", ",", "_", "-", "'", '"', "+", "~", ";", "/", ")")
UNITS = ("%", " kg", " lbs", " km", " mi", "h", " min", " USD", " pcs", " units", "k", "m", " ft")
_NOTES = (
    " (est.)",
    " (old)",
    " - check",
    " approx",
    " [1]",
    " n/a",
    " (2)",
    " NEW",
    "_old",
    " Ltd",
)


def typo(rng: Random, sample: str) -> Editor:
    """`sample` is some of the column's text, which lends its alphabet."""
    letters = [character.lower() for character in sample if character.isalpha()]
    is_latin = sum(map(str.isascii, letters)) >= len(letters) / 2
    alphabet = string.ascii_lowercase if is_latin else "".join(letters)
    keeps_class, mark = rng.random() < 0.3, rng.choice(alphabet + "?_*#")

    def stray(near: str) -> str:
        if keeps_class and near.isdigit():
            return rng.choice(string.digits)
        return (
            rng.choice(alphabet).upper() if keeps_class and near.isupper() else rng.choice(alphabet)
        )

    slips: list[Callable[[str, int], str]] = [
        lambda text, at: text[:at] + text[at + 1 :],
        lambda text, at: text[:at] + stray(text[at - 1]) + text[at:],
        lambda text, at: text[:at] + text[at : at + 2][::-1] + text[at + 2 :],
        lambda text, at: text[:at] + stray(text[at]) + text[at + 1 :],
        lambda text, at: text[: at + 1] + text[at:],
    ]
    habits: list[Callable[[str, int], str]] = [
        lambda text, at: text.replace(text[at], mark),
        lambda text, at: text[:at] + mark + text[at + 1 :],
        lambda text, at: text.replace(text[at], _LOOKALIKES.get(text[at], text[at]), 2),
        lambda text, at: text[: max(at, len(text) // 2, 1)],
        lambda text, at: text[:at] + text[at + 2 :],
    ]
    chosen = rng.sample(slips, rng.randint(2, 5)) if rng.random() < 0.7 else [rng.choice(habits)]
    again = rng.choice((0, 0, 0.1, 0.4))

    def editor(text: str) -> str:
        text = rng.choice(chosen)(text, rng.randrange(len(text)))
        return editor(text) if text and rng.random() < again else text

    if rng.random() < 0.15:
        # People repeat their misspellings.
        habitual: dict[tuple[str, int], str] = {}
        return lambda text: habitual.setdefault((text, rng.randrange(2)), editor(text))
    return editor


def placeholder(rng: Random) -> Editor:
    usual = ("N/A", "NULL", "null", "NA", "-", "?", "unknown", "None", "nan", "#N/A", "9999", "-1")
    pool = usual if rng.random() < 0.7 else PLACEHOLDERS
    chosen = [rng.choice(pool) for _ in range(rng.choice((1, 1, 3)))]
    return lambda text: rng.choice(chosen)


def reformat(rng: Random, sample: str) -> Editor:
    """A change of form that alters `sample`, a value of the column, if any of them does."""
    mark, note, joint = rng.choice(_MARKS), rng.choice(_NOTES), rng.choice("/-. _")
    units, sign = rng.sample(UNITS, rng.choice((1, 1, 3))), rng.choice("$€£#~")
    order = rng.choice(((2, 0, 1), (2, 1, 0), (1, 0, 2), (1, 2, 0), (0, 2, 1)))
    textual: list[Editor] = [
        *(str.upper, str.lower, str.title),
        lambda text: text + " ",
        lambda text: " " + text,
        lambda text: text.replace(" ", rng.choice(("  ", "")), 1),
        lambda text: text + mark,
        lambda text: text + joint.strip() + mark,
        lambda text: mark + text,
        lambda text: text + note,
        lambda text: f'"{text}"',
        lambda text: re.sub(r"[^\w\s]", "", text),
        lambda text: re.sub(r"(['&,.])", r"\1\1", text),
        lambda text: re.sub(r"[-/. _]", joint, text),
        lambda text: ", ".join(text.rsplit(" ", 1)[::-1]),
        lambda text: text[:3] + "." if len(text) > 5 and text[:4].isalpha() else text,
        lambda text: text.rsplit(" ", 1)[0],
    ]
    numeric: list[Editor] = [
        lambda text: text + rng.choice(units) if text[-1].isdigit() else text,
        lambda text: sign + text if text[0].isdigit() else text,
        lambda text: text + ".0" if text.isdigit() else text,
        lambda text: re.sub(r"\d(?=(\d{3})+(?!\d))", r"\g<0>,", text, count=1),
        lambda text: text.translate(str.maketrans(".,", ",.")),
        lambda text: re.sub(r"\b0+(?=\d)", "", text),
        lambda text: re.sub(r"\b\d\b", r"0\g<0>", text),
        lambda text: re.sub(r"\b(?:19|20)(\d\d)\b", r"\1", text),
        _in_a_date(lambda parts, _: joint.join(parts[at] for at in order)),
        _in_a_date(lambda _, written: f"{written} 00:00"),
        _in_a_date(lambda parts, _: f"Mar {parts[1]}, {max(parts[::-1], key=len)}"),
        lambda text: f"{float(text):.2E}" if text.isdecimal() and len(text) > 4 else text,
        lambda text: f"{text} {rng.choice(text.split() or [text])}",
    ]
    editors = textual + 2 * numeric if _DIGITS.search(sample) else textual
    rng.shuffle(editors)
    return next((editor for editor in editors if sample and editor(sample) != sample), editors[0])


def _in_a_date(rewrite: Callable[[tuple[str, ...], str], str]) -> Editor:
    """`rewrite` is given a date's three parts and its text, without what follows it."""

    def editor(text: str) -> str:
        if not (split := split_date(text)):
            return text
        return rewrite(split.parts, text.removesuffix(split.tail)) + split.tail

    return editor


def garble(rng: Random) -> Editor:
    codec = rng.choice(("cp1252", "latin-1", "mac_roman", "ascii"))

    def editor(text: str) -> str:
        if text.isascii():
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice("éüñáö’–\xa0") + text[at + 1 :]
        return text.encode("utf-8", "replace").decode(codec, "replace")

    return editor


def with_part(text: str, which: int, change: Callable[[int], int]) -> str:
    """`text` with one of its digit runs changed, at the same width."""
    if not (parts := list(_DIGITS.finditer(text))):
        return text
    part = parts[which % len(parts)]
    changed = str(abs(change(int(part[0])))).zfill(len(part[0]))
    return text[: part.start()] + changed + text[part.end() :]


def nudge(rng: Random, text: str) -> str:
    """A slightly different reading of the same number, time or code."""
    return with_part(text, -1, lambda part: part + rng.choice((-1, 1)) * rng.randint(1, 9))
