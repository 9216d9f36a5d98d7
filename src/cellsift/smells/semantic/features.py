"""What the network sees of a column, and of a pair of columns."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar
from zlib import crc32

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from cellsift.profile.column import ColumnProfile
from cellsift.smells.semantic.separators import (
    SEPARATORS,
    Separator,
    main_separator,
    separator_shares,
)
from cellsift.support.arrays import Ints
from cellsift.values.numbers import read_amount
from cellsift.values.shapes import patterns_of

T = TypeVar("T")

_CELLS = 128
_VALUES = 40
_TOKENISED = 16
_LONGEST_VALUE = 200
_LONGEST_HEADER = 40
_RUN = re.compile(r"a{2,}|A{2,}")
_DIGIT_RUN = re.compile("99+")
_WORDS = re.compile(r"[Aa]+(?:['.]? ?[Aa]+)*+")
_WORD = re.compile(r"[^\W\d_]+|[$€£¥₹%°]")
_RANGES = ((1, 4), (1, 12), (1, 31), (0, 23), (0, 59), (1800, 2100), (-90, 90), (-180, 180))
_NUMBER_FEATURES = 11 + len(_RANGES)
_PART_FEATURES = 21


@dataclass(frozen=True, eq=False)
class Description:
    header: str
    """In lower case, without accents or separators, so that its style cannot matter."""
    tokens: tuple[list[int], list[int], list[int]]
    """Hashes of the header's n-grams, of the values' words and of their shapes."""
    measures: list[float]
    separator: Separator | None
    gaps: int
    """One bit for each of some rows, set where the cell has no value."""


def spread(items: Sequence[T], limit: int) -> Sequence[T]:
    """At most `limit` items, evenly spaced."""
    if len(items) <= limit:
        return items
    return [items[step * len(items) // limit] for step in range(limit)]


def _evenly(count: int, limit: int) -> Ints:
    """The places that `spread` takes."""
    return np.arange(min(count, limit)) * max(count, limit) // limit


def describe(column: ColumnProfile) -> Description:
    real = np.flatnonzero(column.is_real)
    is_real = column.is_real[column.codes]
    present = is_real[_evenly(column.rows, _CELLS)]
    filled = column.codes[is_real]
    sampled = filled[_evenly(len(filled), _CELLS)]
    # A few common values can fill the sample and hide the rarer cells that hold a list.
    distinct = real[_evenly(len(real), _VALUES)]
    texts = column.values.gather(np.concatenate([distinct, sampled])).to_list()
    tally = Counter(texts[len(distinct) :])
    values = [value[:_LONGEST_VALUE].strip().replace("\0", " ") for value in texts[: len(distinct)]]
    patterns = patterns_of(values)
    classes = "\0".join(patterns)
    outlines = _RUN.sub(lambda run: run[0][0], classes).split("\0")
    shares = separator_shares(values)
    separator = main_separator(shares)
    header = _plain(column.name)
    measures = [
        *_frequency_measures(tally, float(present.mean())),
        *_text_measures(values, classes, outlines),
        *_number_measures(values, patterns),
        *shares,
        *(float(separator is candidate) for candidate in SEPARATORS),
        *_part_measures(values, tally, separator),
        math.log1p(len(header)) / 3,
    ]
    tokens = (
        _hashes(_header_grams(header)),
        _hashes(_words(values)),
        _hashes(_shape_grams(outlines)),
    )
    gaps = int.from_bytes(np.packbits(~present).tobytes())
    return Description(header, tokens, measures, separator, gaps)


def describe_pair(first: Description, second: Description, distance: int) -> list[float]:
    """Signs that two columns belong together; `distance` is from the first to the second."""
    a, b = first.header, second.header
    prefix, suffix = Prefix.similarity(a, b), Postfix.similarity(a, b)
    shared = len(set(first.tokens[0]) & set(second.tokens[0]))
    either = (first.gaps | second.gaps).bit_count()
    return [
        *(min(affix, 8) / 4 for affix in (prefix, suffix)),
        *(float(affix >= 3) for affix in (prefix, suffix)),
        *(shared / max(len(side.tokens[0]), 1) for side in (first, second)),
        math.log1p(shared) / 2,
        float(a in b or b in a),
        float(a[-1:].isdigit() and b[-1:].isdigit()) * (1 if suffix else -1),
        (first.gaps ^ second.gaps).bit_count() / (either + 4),
        (first.gaps & second.gaps).bit_count() / (either + 4),
        float(distance == 1),
        float(distance == -1),
        math.log(min(abs(distance), 16)) / 2,
    ]


def _plain(header: str) -> str:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header.casefold())))
    half = _LONGEST_HEADER // 2
    return letters if len(letters) <= _LONGEST_HEADER else letters[:half] + letters[-half:]


def _hashes(tokens: list[str]) -> list[int]:
    return list(map(crc32, map(str.encode, tokens)))


def _header_grams(header: str) -> list[str]:
    marked = f"^{header}$"
    sizes = (3, 4, 5) if header.isascii() else (2, 3, 4)
    grams = [marked[at : at + size] for size in sizes for at in range(len(marked) - size + 1)]
    return [*grams, marked[:2], marked[-2:], marked]


def _words(values: list[str]) -> list[str]:
    words = []
    for value in spread(values, _TOKENISED):
        found = _WORD.findall(value[:80].lower())
        if len(found) == 1:
            words += [f"={found[0]}", f"{found[0][-3:]}$"]
        elif found:
            words += [*found[:5], f">{found[-1]}"]
    return words


def _shape_grams(outlines: list[str]) -> list[str]:
    grams = []
    for outline in dict.fromkeys(spread(outlines, _TOKENISED)):
        loose = _DIGIT_RUN.sub("9", outline).replace("Aa", "W")
        grams += [f"={outline[:16]}", f"~{loose[:12]}", f"^{loose[:4]}", f"{loose[-4:]}$"]
        skeleton = f"<{_WORDS.sub(_phrase_class, loose.replace('W', 'A'))[:30]}>"
        grams += [skeleton, *{skeleton[at : at + 4]: None for at in range(len(skeleton) - 3)}]
    return grams


def _phrase_class(words: re.Match[str]) -> str:
    """One letter for a run of words, so that "Ann Lee (41)" and "Bo Di Rossi (7)" look alike."""
    spaces = words[0].count(" ")
    letter = "W" if not spaces else "P" if spaces < 4 else "L"
    return letter if words[0][0] == "A" else letter.lower()


def _mean(numbers: list[int] | list[float] | list[bool]) -> float:
    return sum(numbers) / len(numbers) if numbers else 0.0


def _frequency_measures(tally: Counter[str], filled: float) -> list[float]:
    cells = max(tally.total(), 1)
    return [
        filled,
        len(tally) / cells,
        math.log1p(len(tally)) / 4,
        max(tally.values(), default=0) / cells,
        float(len(tally) == 1),
    ]


def _text_measures(values: list[str], classes: str, outlines: list[str]) -> list[float]:
    lengths = list(map(len, values)) or [0]
    size, count = max(sum(lengths), 1), len(lengths)
    words = classes.count(" ") + count
    return [
        math.log1p(size / count) / 3,
        math.log1p(max(lengths)) / 3,
        min(lengths) / max(*lengths, 1),
        math.log(words / count) / 2,
        len(set(outlines)) / count,
        *(classes.count(char) / size for char in "9Aa"),
        *(classes.count(start) / words for start in (" a", " A", " 9")),
        *(min(classes.count(mark) / count, 2) for mark in (".", ". ", ".\0", "@", "=", "'", "\0a")),
    ]


def _bare_number(text: str) -> tuple[float, int] | None:
    """Its number and its decimals, less any zeros at their end."""
    if text.isascii() and text.removeprefix("-").replace(".", "", 1).isdigit():
        return float(text), len(text.partition(".")[2].rstrip("0"))
    amount = read_amount(text) or read_amount(text, decimal_comma=True)
    return (float(amount.number), amount.decimals) if amount else None


def _number_measures(values: list[str], patterns: list[str]) -> list[float]:
    bare = (v for v, pattern in zip(values, patterns, strict=True) if not pattern.strip("9.,+-"))
    if not (found := {text: number for text in bare if (number := _bare_number(text))}):
        return [0.0] * _NUMBER_FEATURES
    texts, numbers = list(found), [number for number, _ in found.values()]
    ranked = sorted(numbers)
    # One wrong cell must not change what the column is.
    trim = len(ranked) // 12
    low, middle, high = ranked[trim], ranked[len(ranked) // 2], ranked[-1 - trim]
    return [
        len(texts) / len(values),
        *(math.copysign(min(math.log1p(abs(x)), 25), x) / 8 for x in (low, middle, high)),
        min(math.log1p(high - low), 25) / 8,
        (high - low) / (abs(high) + abs(low) + 1e-9),
        float(low < 0),
        _mean([number.is_integer() for number in numbers]),
        math.log1p(_mean([decimals for _, decimals in found.values()])) / 2,
        _mean([text[0] == "0" and text[1:2].isdigit() for text in texts]),
        _mean([before < after for before, after in pairwise(numbers)]),
        *(float(least <= low and high <= most) for least, most in _RANGES),
    ]


def _make_up(part: str) -> tuple[bool, bool, bool]:
    return part[:1].isdigit(), part[-1:].isdigit(), part.isupper()


def _part_measures(
    values: list[str], tally: Counter[str], separator: Separator | None
) -> list[float]:
    """Items of a list recur, stand alone and change places; merged facts keep their slots."""
    if not separator:
        return [0.0] * _PART_FEATURES
    splits = [separator.split(value)[:8] for value in values]
    several = [parts for parts in splits if len(parts) > 1]
    if not several:
        return [0.0] * _PART_FEATURES
    alone = {parts[0] for parts in splits if len(parts) == 1}
    uses = Counter(part for parts in splits for part in parts)
    pieces = [part for parts in several for part in parts]
    firsts, lasts = [parts[0] for parts in several], [parts[-1] for parts in several]
    sizes = Counter(map(len, splits))
    sign = separator.signs[0]
    numeric = [[any(map(str.isdigit, part)) for part in parts] for parts in several]
    return [
        len(several) / len(splits),
        sum(count for value, count in tally.items() if sign in value) / max(tally.total(), 1),
        math.log(len(pieces) / len(several)),
        max(sizes.values()) / len(splits),
        len(sizes) / 4,
        _mean([uses[part] > 1 for part in pieces]),
        _mean([part in alone for part in firsts]),
        _mean([part in alone for part in lasts]),
        len(set(firsts) & set(lasts)) / len(set(firsts)),
        *(len(set(side)) / len(side) for side in (firsts, lasts)),
        _mean([_make_up(parts[0]) == _make_up(parts[-1]) for parts in several]),
        *(math.log1p(" ".join(side).count(" ") / len(side)) for side in (firsts, lasts)),
        *(math.log1p(len("".join(side)) / len(side)) / 3 for side in (firsts, lasts)),
        _mean([len(parts) > 2 for parts in several]),
        _mean([parts == sorted(parts) for parts in several]),
        _mean([parts[0][:1].isupper() and parts[1][:1].islower() for parts in several]),
        _mean([any(digits) and not all(digits) for digits in numeric]),
        _mean([all(digits) for digits in numeric]),
    ]
