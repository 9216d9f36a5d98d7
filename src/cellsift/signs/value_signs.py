"""Signs in the value itself, beside the rest of its column."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
from rapidfuzz.distance import Prefix

from cellsift.signs.sign import Sign, SuspectCells, show_number
from cellsift.support.arrays import Floats
from cellsift.support.wording import counted, quote, quote_from
from cellsift.values.garbling import garbled_part

_RARE = np.log(0.1)


def _rare(s: SuspectCells, shape: str) -> Floats:
    """From 0 for a look that a tenth of the rows share, to 1 for a lone one or one in 1,000."""
    rarest = max(np.log(1.5 / s.profile.rows), np.log(0.001))
    return np.clip((_RARE - s[f"{shape}_rarity"]) / max(_RARE - rarest, 1), 0, 1)


def _garbled(s: SuspectCells) -> Iterator[str]:
    cells = s.column.cells.gather(s.rows)
    for text, part in zip(cells, garbled_part(cells), strict=True):
        yield (
            f"{quote_from(text, text.index(part))} holds {part!r}, which is left when text is "
            "read in the wrong encoding"
        )


def _empty(s: SuspectCells) -> Iterator[str]:
    for _, count in s.each("count"):
        yield f"the cell is empty, and {s.header} is filled in {s.among(s.profile.rows - count)}"


def _placeholder(s: SuspectCells) -> Iterator[str]:
    for text, count in s.each("count"):
        yield f"{quote(text)} looks like a stand-in for a missing value; it is in {s.among(count)}"


def _impossible(s: SuspectCells) -> Iterator[str]:
    for text, *_ in s.each():
        yield (
            f"{quote(text)} is not a date that exists, and {s.header} holds a real date in "
            f"{s.among(s.usual.rows_with('is_date'))}"
        )


def _reordered(s: SuspectCells) -> Iterator[str]:
    example, dates = s.usual.commonest("shape")[0], s.usual.rows_with("is_date")
    for text, *_ in s.each():
        yield (
            f"{quote(text)} has its day, month and year in another order than {s.among(dates)}, "
            f"such as {quote(example)}"
        )


def _negative(s: SuspectCells) -> Iterator[str]:
    others = s.usual.rows_with("is_number") - s.usual.rows_with("is_negative")
    for text, *_ in s.each():
        yield f"{quote(text)} is negative, and {s.header} is zero or more in {s.among(others)}"


def _negative_strength(s: SuspectCells) -> Floats:
    is_rare = s.usual.rows_with("is_negative") < 0.08 * s.usual.rows_with("is_number")
    return 1.3 * s["is_negative"] * is_rare


def _near(s: SuspectCells) -> Iterator[str]:
    for text, other, distance, count in s.each(
        "neighbour", "neighbour_distance", "neighbour_count"
    ):
        gap = f"is {counted(distance, 'edit')} from" if distance else "differs only in case from"
        if text.split() == other.split():
            gap = "differs only in spacing from"
        own, near = (quote_from(each, Prefix.similarity(text, other)) for each in (text, other))
        yield f"{own} {gap} {near}, which is in {s.among(count)}"


def _neighbours(s: SuspectCells) -> list[str]:
    return s["neighbour"].tolist()


def _near_strength(s: SuspectCells) -> Floats:
    # Numbers and codes lie near each other by nature, unless one of them is far more common.
    needed = np.where(s["has_digit"] * s["same_pattern"] > 0, 8, 2.5)
    is_near = (s["likeness"] >= 0.6) & (s["nearness"] > np.where(s["has_digit"], 0.6, 0.3))
    is_near |= (s["nearness"] == 1) & (s["is_number"] == 0)
    closeness = 0.6 + 0.5 * s["likeness"] + 0.25 * (s["nearness"] == 1) * (s["has_digit"] == 0)
    return is_near * np.minimum(s["neighbour_ratio"] / needed, 1) * closeness


def _marked(mark: str, what: str, scale: float) -> Sign:
    def say(s: SuspectCells) -> Iterator[str]:
        others = s.among(s.profile.rows - s.usual.rows_with(mark))
        return (f"{quote(text)} {what}, unlike {others}" for text, *_ in s.each())

    def strength(s: SuspectCells) -> Floats:
        return scale * s[mark] * (s.usual.rows_with(mark) < 0.15 * s.profile.rows)

    return Sign(mark, "format", strength, say)


def _look(shape: str, noun: str, scale: float) -> Sign:
    def say(s: SuspectCells) -> Iterator[str]:
        example, usual = s.usual.commonest(shape)
        for text, count in s.each(f"{shape}_rows"):
            yield (
                f"{quote(text)} has {noun} seen in {s.among(count)}; "
                f"{usual:,} are like {quote(example)}"
            )

    def strength(s: SuspectCells) -> Floats:
        usual = s.usual.commonest(shape)[1]
        regularity = min(2 * usual / s.profile.rows, 1) ** 0.5
        return scale * _rare(s, shape) ** 0.5 * regularity * (s[f"{shape}_rows"] < usual / 4)

    return Sign(f"rare_{shape}", "format", strength, say)


def _character(s: SuspectCells) -> Iterator[str]:
    for text, point, count in s.each("rarest_character", "character_rows"):
        what = "a digit" if chr(point).isdigit() else f"'{chr(point)}'"
        yield f"{quote(text)} holds {what}, which is in {'at most ' * (count > 1)}{s.among(count)}"


def _character_strength(s: SuspectCells) -> Floats:
    # Any text has a rarest letter, which tells only where letters do not belong.
    is_letter = np.strings.isalpha(s["rarest_character"].astype(np.uint32).view("U1"))
    lower, upper, digits = map(s.usual.rows_with, ("has_lower", "has_upper", "has_digit"))
    is_prose = lower + upper > digits / 2
    is_rare = s["character_rows"] <= max(s.profile.rows / 300, 1)
    return np.where(is_letter & is_prose, 0.1, 0.6) * is_rare


def _outlier(s: SuspectCells) -> Iterator[str]:
    for text, low, high, is_high, dated in s.each("usual_low", "usual_high", "is_high", "is_date"):
        side = ("below", "above", "before", "after")[int(is_high) + 2 * int(dated)]
        low, high = show_number(low, dated), show_number(high, dated)
        usual = f"are {low}" if low == high else f"lie between {low} and {high}"
        yield f"{quote(text)} is far {side} the usual {s.header}: four in five {usual}"


def _outlier_strength(s: SuspectCells) -> Floats:
    far = np.maximum(s["beyond_all"], np.maximum(0.6 * s["beyond_most"], s["log_beyond_all"]))
    return np.minimum(0.7 * far, 1.15) * (s["beyond_most"] > 0.2)


def _odd_part(s: SuspectCells) -> Iterator[str]:
    for text, part, low, high in s.each("odd_slot", "slot_low", "slot_high"):
        yield (
            f"{quote(text)} has {show_number(part)} where four in five values of {s.header} have "
            + " to ".join(map(show_number, dict.fromkeys((low, high))))
        )


def _near_word(s: SuspectCells) -> Iterator[str]:
    for _, word, other, count in s.each("word", "near_word", "near_word_count"):
        yield f"the word '{word}' is close to '{other}', which {s.header} has {count:,.0f} times"


def _respelt(s: SuspectCells) -> Iterator[str]:
    for text, word, other in s.each("word", "near_word"):
        yield re.sub(
            re.escape(word), partial(_in_its_case, other), text, count=1, flags=re.IGNORECASE
        )


def _in_its_case(word: str, found: re.Match[str]) -> str:
    return word.upper() if found[0].isupper() else word.title() if found[0].istitle() else word


def _unlisted_word(s: SuspectCells) -> Iterator[str]:
    for _, word in s.each("word"):
        yield f"the word '{word}' is rare in {s.header} and is not a known English word or name"


def _rare_value(s: SuspectCells) -> Iterator[str]:
    example, usual = s.usual.commonest("value")
    for text, count in s.each("count"):
        yield f"{quote(text)} is in {s.among(count)}, while {quote(example)} is in {usual:,}"


def _rare_value_strength(s: SuspectCells) -> Floats:
    return (0.05 + 0.5 * _rare(s, "value")) * (s["count"] * 4 < s.usual.commonest("value")[1])


def _recurring(s: SuspectCells) -> Iterator[str]:
    singles = s.usual.rows_with("is_single")
    for text, count in s.each("count"):
        yield (
            f"{quote(text)} recurs in {s.among(count)}, though {singles:,.0f} of them have a "
            f"value of {s.header} that no other has"
        )


def _recurring_strength(s: SuspectCells) -> Floats:
    mostly_single = s.usual.rows_with("is_single") > 0.3 * s.profile.rows
    return np.minimum(0.25 * s["log_count"], 0.6 if mostly_single else 0)


def _plain(s: SuspectCells) -> Iterator[str]:
    for text, count in s.each("count"):
        yield f"no single sign stands out against {quote(text)}, which is in {s.among(count)}"


def _word_strength(s: SuspectCells) -> Floats:
    ratio = np.maximum(s["unlisted_word_ratio"], 0.4 * s["word_ratio"])
    return np.minimum(0.45 + ratio / 4, 1) * (s["near_word_count"] > 0)


VALUE_SIGNS = (
    Sign("plain", "other", lambda s: np.full(len(s.rows), 0.01), _plain),
    Sign("garbled", "encoding", lambda s: 2.0 * s["is_garbled"], _garbled),
    Sign("empty", "missing", lambda s: 1.5 * s["is_empty"], _empty),
    Sign("placeholder", "placeholder", lambda s: 1.45 * s["is_placeholder"], _placeholder),
    Sign("impossible", "format", lambda s: 1.4 * s["impossible_date"], _impossible),
    Sign("reordered", "format", lambda s: 1.4 * s["reordered_date"], _reordered),
    Sign("negative", "outlier", _negative_strength, _negative),
    Sign("near", "format", lambda s: 1.35 * s["only_case"], _near, _neighbours),
    _marked("outer_space", "begins or ends with a space", 1.35),
    _marked("doubled_symbol", "has a doubled space or symbol", 0.7),
    _marked("ends_in_symbol", "ends in a symbol", 0.55),
    _marked("beyond_ascii", "has a character beyond ASCII", 0.35),
    Sign("near", "typo", _near_strength, _near, _neighbours),
    Sign("outlier", "outlier", _outlier_strength, _outlier),
    Sign("odd_part", "outlier", lambda s: np.minimum(0.5 * s["slot_beyond_most"], 0.8), _odd_part),
    _look("outline", "a form", 0.95),
    _look("shape", "a form", 0.8),
    _look("pattern", "a pattern of characters", 0.65),
    _look("length", "a length", 0.5),
    Sign("character", "typo", _character_strength, _character),
    Sign("near_word", "typo", _word_strength, _near_word, _respelt),
    Sign(
        "unlisted_word",
        "typo",
        lambda s: 0.3 * s["word_is_unlisted"] * (1 + s["slipped_word"]),
        _unlisted_word,
    ),
    Sign("recurring", "duplicate", _recurring_strength, _recurring),
    Sign("rare_value", "outlier", _rare_value_strength, _rare_value),
)
