"""Rebuilds a value from its own words and numbers: dates, times, durations and names."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from cellsift.values.dates import full_year
from cellsift.values.months import MONTH_NAMES, month_number
from cellsift.values.shapes import PARTS

_MOST_PARTS = 8
_MOST_TEMPLATES = 100
_LONGEST_UNIT = 7


def _month_name(part: str) -> str | None:
    number = int(part) if part.isdecimal() and len(part) < 3 else month_number(part)
    return MONTH_NAMES["en"][number - 1] if number and number <= 12 else None


def _month_digits(part: str, width: int) -> str | None:
    number = month_number(part)
    return str(number).zfill(width) if number else None


# Each form of a part, with the odds of a fluke that it adds.
_FORMS: dict[str, tuple[Callable[[str], str | None], float]] = {
    "padded": (lambda p: p.zfill(2) if p.isdecimal() and len(p) < 3 else None, 0.0),
    "bare": (lambda p: str(int(p)) if p.isdecimal() and len(p) < 3 else None, 0.004),
    "same": (lambda p: p if len(p) > 2 or not p.isdecimal() else None, 0.0),
    "short year": (lambda p: p[2:] if p.isdecimal() and len(p) == 4 else None, 0.01),
    "padded month": (lambda p: _month_digits(p, 2), 0.0),
    "bare month": (lambda p: _month_digits(p, 1), 0.004),
    "month name": (_month_name, 0.01),
    "short month": (lambda p: (_month_name(p) or "")[:3] or None, 0.01),
    "upper": (str.upper, 0.02),
    "lower": (str.lower, 0.02),
    "capital": (str.capitalize, 0.02),
    "initial": (lambda p: None if p.isdecimal() else p[0], 0.1),
}


@dataclass(frozen=True)
class Part:
    position: int
    form: str

    def __call__(self, parts: list[str]) -> str | None:
        return _FORMS[self.form][0](parts[self.position])


@dataclass(frozen=True)
class Minutes:
    """Hours and minutes as one number."""

    position: int

    def __call__(self, parts: list[str]) -> str | None:
        numbers = [int(p) for p in parts[self.position :] if p.isdecimal() and len(p) < 4]
        return str(60 * numbers[0] + numbers[1]) if len(numbers) > 1 else None


@dataclass(frozen=True)
class FullYear:
    position: int
    first_year: int

    def __call__(self, parts: list[str]) -> str | None:
        part = parts[self.position]
        is_short = part.isdecimal() and len(part) == 2
        return str(full_year(int(part), self.first_year)) if is_short else None


Maker = Part | Minutes | FullYear
Piece = str | Maker


def _outlined(text: str) -> tuple[str, list[str]]:
    """What a value looks like to a template, such as "9/9/Y" or "a, a"; and its parts."""
    tokens = PARTS.split(text)
    parts = tokens[1::2]
    tokens[1::2] = [("Y" if len(part) == 4 else "9") if part.isdecimal() else "a" for part in parts]
    return "".join(tokens), parts


@dataclass(frozen=True)
class Template:
    outline: str
    pieces: tuple[Piece, ...]

    @property
    def fluke_odds(self) -> float:
        parts = [piece for piece in self.pieces if isinstance(piece, Part)]
        forms = [part.form for part in parts]
        words = [piece for piece in self.pieces if isinstance(piece, str) and piece.isalnum()]
        return (
            0.06
            + 0.01 * any(isinstance(piece, FullYear) for piece in self.pieces)
            + sum(_FORMS[form][1] for form in forms)
            + 0.1 * ({"padded", "bare"} <= {form.split()[0] for form in forms})
            + 0.5 * (len(parts) - len({part.position for part in parts}))
            + sum(0.1 if word.isalpha() or not word.strip("0") else 0.8 for word in words)
            # A word written out and a word left out: a one-off correction more than a format.
            + 1.0 * (bool(words) and not set("9Y") & set(self.outline))
            + 1.0 * any(word.isalpha() and len(word) > _LONGEST_UNIT for word in words)
        )

    def __call__(self, text: str) -> str | None:
        outline, parts = _outlined(text)
        if outline != self.outline:
            return None
        written = [piece if isinstance(piece, str) else piece(parts) for piece in self.pieces]
        return None if None in written else "".join(filter(None, written))


def template_steps(old: str, new: str, first_year: int) -> Iterator[Template]:
    """The templates that turn `old` into `new`, taking most of it from `old`."""
    (outline, parts), targets = _outlined(old), PARTS.split(new)
    if not 1 < len(parts) <= _MOST_PARTS or len(targets) > 2 * _MOST_PARTS + 1:
        return
    makers: list[Maker] = [Part(at, form) for at in range(len(parts)) for form in _FORMS]
    makers += [Minutes(at) for at, part in enumerate(parts) if part.isdecimal()]
    makers += [FullYear(at, first_year) for at in range(len(parts))]
    ways: dict[str | None, list[Piece]] = {}
    for maker in makers:
        recased = isinstance(maker, Part) and maker.form in ("upper", "lower", "capital")
        if not recased or maker(parts) != parts[maker.position]:
            ways.setdefault(maker(parts), []).append(maker)
    made = sum(target in ways for target in targets[1::2])
    if not made or 2 * made < len(targets[1::2]):
        return
    choices = [ways.get(target, [target]) for target in targets if target]
    for pieces in islice(product(*choices), _MOST_TEMPLATES):
        yield Template(outline, pieces)
