"""Small text transformations, from which programs are built.

A step gives None where it does not apply. Its `fluke_odds` is the odds that a step seen to work
once is a coincidence, so those of simple and harmless steps are low.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from cellsift.profile.meaning.text import abbreviates, decoded
from cellsift.repair.forms import capitalize_words, laid_out
from cellsift.values.spacing import tidy_spaces


class Step(Protocol):
    @property
    def fluke_odds(self) -> float: ...

    def __call__(self, text: str) -> str | None: ...


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _dropping(pattern: str) -> Callable[[str], str | None]:
    compiled = re.compile(pattern)
    return lambda text: compiled.sub("", text) or None


@dataclass(frozen=True, eq=False)
class Plain:
    """A step with nothing to learn."""

    function: Callable[[str], str | None]
    fluke_odds: float

    def __call__(self, text: str) -> str | None:
        return self.function(text)


CASES: tuple[Step, ...] = (
    Plain(str.lower, 0.05),
    Plain(str.upper, 0.05),
    Plain(capitalize_words, 0.05),
    Plain(str.capitalize, 0.25),
)
CLEANUPS: tuple[Step, ...] = (
    Plain(tidy_spaces, 0.02),
    Plain(decoded, 0.02),
    Plain(_without_accents, 0.1),
    Plain(_dropping(r"\s"), 0.15),
    Plain(_dropping(r"^[\W_]+|[\W_]+$"), 0.2),
    Plain(_dropping(r"\s*[(\[][^()\[\]]*[)\]]"), 0.08),
    Plain(_dropping(r"\s*<[^<>]+>"), 0.08),
    Plain(_dropping(r"[\W_]"), 0.2),
    Plain(_dropping(r"\D"), 0.3),
    Plain(_dropping(r"[^\W\d_]"), 0.5),
    Plain(_dropping(r"\d"), 0.5),
)


@dataclass(frozen=True)
class Cut:
    """Keeps the text on one side of the first or last separator."""

    separator: str
    at_last: bool
    keep_left: bool

    @property
    def fluke_odds(self) -> float:
        # Dropping one part is likelier than keeping only one.
        return 0.12 if self.at_last == self.keep_left else 0.3

    def __call__(self, text: str) -> str | None:
        split = text.rpartition if self.at_last else text.partition
        left, found, right = split(self.separator)
        return ((left if self.keep_left else right).strip() or None) if found else None


@dataclass(frozen=True)
class Affixes:
    """Swaps one prefix and suffix for another; any of them may be empty."""

    old_prefix: str
    old_suffix: str
    new_prefix: str
    new_suffix: str

    @property
    def fluke_odds(self) -> float:
        old, new = self.old_prefix + self.old_suffix, self.new_prefix + self.new_suffix
        renames = (
            _has_letters(old) and _has_letters(new) and not abbreviates(old.strip(), new.strip())
        )
        return 0.06 + 0.6 * any(map(str.isdecimal, old + new)) + 0.6 * renames

    def __call__(self, text: str) -> str | None:
        if not (text.startswith(self.old_prefix) and text.endswith(self.old_suffix)):
            return None
        core = text[len(self.old_prefix) : len(text) - len(self.old_suffix)]
        only_adds = not self.old_prefix and not self.old_suffix
        added = only_adds and text.startswith(self.new_prefix) and text.endswith(self.new_suffix)
        return self.new_prefix + core + self.new_suffix if core and not added else None


@dataclass(frozen=True)
class Substitute:
    """Replaces pieces of text wherever they stand, or only where they are whole words."""

    pairs: tuple[tuple[str, str], ...]
    whole_words: bool = False

    @property
    def fluke_odds(self) -> float:
        if self.whole_words:
            renames = [pair for pair in self.pairs if all(map(_has_letters, pair))]
            return 0.1 + 2 * sum(not abbreviates(*pair) for pair in renames)
        # Letters, digits and spaces come and go by typos; an odd symbol is put there by a machine.
        return 0.1 + sum(old.isspace() or any(map(str.isalnum, old)) for old, _ in self.pairs)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        longest_first = sorted((old for old, _ in self.pairs), key=len, reverse=True)
        pieces = "|".join(map(re.escape, longest_first))
        return re.compile(rf"(?<!\w)(?:{pieces})(?!\w)" if self.whole_words else pieces)

    def __call__(self, text: str) -> str | None:
        replacements = dict(self.pairs)
        return self._pattern.sub(lambda match: replacements[match[0]], text)


@dataclass(frozen=True)
class Layout:
    """Lays a code's letters and digits out anew: "\\0" marks where each one goes."""

    mask: str
    fluke_odds = 0.07

    def __call__(self, text: str) -> str | None:
        return laid_out(text, self.mask)


@dataclass(frozen=True)
class Pad:
    """Gives back the leading zeros that a spreadsheet took."""

    width: int
    fluke_odds = 0.05

    def __call__(self, text: str) -> str | None:
        return text.zfill(self.width) if text.isdecimal() else None
