"""The marks that divide a cell into several values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Separator:
    name: str
    signs: tuple[str, ...]
    """A value that it divides holds one of these."""
    pattern: str = ""
    """Where to cut, if not at the signs."""

    def split(self, value: str) -> list[str]:
        """
        >>> COMMA.split("['salt', 'oil']"), COMMA.split("rice (long, white), oil")
        (['salt', 'oil'], ['rice (long, white)', 'oil'])
        """
        value = value.strip()
        if self is BRACKETS:
            return [part.strip() for part in re.split(self.pattern, value) if part.strip()]
        literal = value[:1] + value[-1:] in ("[]", "{}")
        if literal:
            value = value[1:-1]
        parts = re.split(self.pattern, value) if self.pattern else self._cut(value)
        if "(" in value and self is COMMA:
            parts = _rejoin_brackets(parts)
        return [_unquoted(part.strip()) if literal else part.strip() for part in parts]

    def _cut(self, value: str) -> list[str]:
        first, *others = self.signs
        for sign in others:
            value = value.replace(sign, first)
        return value.split(first)


def _unquoted(part: str) -> str:
    return part[1:-1] if part[:1] + part[-1:] in ("''", '""') and part.count(part[0]) == 2 else part


def _rejoin_brackets(parts: list[str]) -> list[str]:
    joined: list[str] = []
    for part in parts:
        if joined and joined[-1].count("(") > joined[-1].count(")"):
            joined[-1] += f",{part}"
        else:
            joined.append(part)
    return joined


COMMA = Separator("','", (",", "、", "，"))
BRACKETS = Separator("brackets", ("(", "（", " [", " <"), r"[()（）\[\]<>]")
SPACE = Separator("spaces", (" ",), r"\s+")

# Where a column has several, the earlier one is taken to be the outer one.
_DELIBERATE = (
    Separator("line breaks", ("\n",)),
    Separator("'|'", ("|",)),
    Separator("';'", (";", "；")),
    Separator("bullets", ("•", "·")),
    Separator("' / '", (" / ",)),
    Separator("' - '", (" - ", " – ", " — ")),
    COMMA,
    Separator("':'", (": ", "：")),
    BRACKETS,
    Separator("'/'", ("/",)),
    Separator("'+'", ("+",)),
    Separator("'&'", ("&",)),
)
# These are inside many single values, so they count only where nothing else does.
_INCIDENTAL = (
    Separator("':'", (":",)),
    Separator("'_'", ("_",)),
    Separator("'-'", ("-",)),
    SPACE,
)
SEPARATORS = _DELIBERATE + _INCIDENTAL


def separator_shares(values: Sequence[str]) -> list[float]:
    """For each of `SEPARATORS`, the share of the values that hold it."""
    text = "\0".join(values)
    shares = []
    for separator in SEPARATORS:
        signs = [sign for sign in separator.signs if sign in text]
        holders = {value for sign in signs for value in values if sign in value}
        shares.append(len(holders) / max(len(values), 1))
    return shares


def main_separator(shares: list[float], rare: bool = False) -> Separator | None:
    """The outer separator; with `rare`, however few values hold it."""
    deliberate, incidental = shares[: len(_DELIBERATE)], shares[len(_DELIBERATE) :]
    for separators, found, least in (
        (_DELIBERATE, deliberate, 0.07),
        (_INCIDENTAL, incidental, 0.2),
    ):
        bar = max(1e-9 if rare else least, 0.6 * max(found))
        for separator, share in zip(separators, found, strict=True):
            if share >= bar:
                return separator
    return None
