"""The marks that divide a cell into several values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# Stretches whose marks divide nothing. NULs bound a value, so that many can be read at once.
_UNBROKEN = re.compile(
    r"(?<=[^\0]\()[^()\0]+(?=\))"  # rice (long, white)
    r"|://[^\s,;|\0]+"
    r"|(?<=\d)/\d\d?/\d\d"  # 3/14/2021
    r"|(?<=[^\W\d][ .])\d\d?, (?=[12]\d{3}\b)"  # March 14, 2021
    r"|(?<=[^\0\d,])\d{1,3}(?:,\d{3})+\b"  # $1,200
    r"|(?<=\0)\d{1,3}(?:,\d{3})+(?=[ .])"  # 1,200 kg; a bare 101,102 may be a list
    r"|</\w+>"
    r"""|(?<=[\[{ ,:])(['"])[^\0]*?\1(?=[,:\]}])"""  # ['salt, coarse', 'oil']
)


def _masked(text: str) -> str:
    """Text of the same length, with only the marks that can divide it."""
    return _UNBROKEN.sub(lambda stretch: "x" * len(stretch[0]), f"\0{text}")[1:]


@dataclass(frozen=True)
class Separator:
    name: str
    signs: tuple[str, ...]
    """A value that it divides holds one of these."""
    pattern: str = ""
    """Where to cut, if not at the signs."""

    def divides(self, values: Sequence[str]) -> list[bool]:
        """Whether it divides each. A mark at the very edge, as in "salt,", divides nothing."""
        masked = _masked("\0".join(value.replace("\0", " ") for value in values)).split("\0")
        edges = " " + "".join(sign for sign in self.signs if "br" not in sign)
        inside = re.compile("|".join(map(re.escape, self.signs))).search
        return [bool(inside(text.strip(edges))) for text in masked]

    def split(self, value: str) -> list[str]:
        """
        >>> COMMA.split("['salt', 'oil']"), COMMA.split("rice (long, white), oil")
        (['salt', 'oil'], ['rice (long, white)', 'oil'])
        >>> SPACE.split("1111 Grain farming")
        ['1111', 'Grain farming']
        """
        value = value.strip()
        if self is not BRACKETS and not any(sign in value for sign in (*self.signs, "[")):
            return [value]
        masked = _masked(value)
        enclosed = value[:1] + value[-1:] in ("[]", "{}") and masked.count(value[-1]) == 1
        literal = enclosed and self is not BRACKETS
        if literal:
            value, masked = value[1:-1], masked[1:-1]
        pattern = self.pattern or "|".join(map(re.escape, self.signs))
        if self is SPACE and any(map(str.isdigit, value)):
            pattern = r"(?<=[\d%])\s+|\s+(?=\S*\d)"
        parts, start = [], 0
        for cut in re.finditer(pattern, masked):
            parts.append(value[start : cut.start()].strip())
            start = cut.end()
        parts.append(value[start:].strip())
        if self is BRACKETS:
            return [part for part in parts if part] or [value]
        return list(map(_unquoted, parts)) if literal else parts


def _unquoted(part: str) -> str:
    return part[1:-1] if part[:1] + part[-1:] in ("''", '""') and part.count(part[0]) == 2 else part


COMMA = Separator("','", (",", "、", "，"))
BRACKETS = Separator("brackets", ("(", "（", " [", " <"), r"[()（）\[\]]|<(?=\S+@)|>$")
BAR = Separator("'|'", ("|",))
SPACE = Separator("spaces", (" ",), r"\s+")

# Where a column has several, the earlier one is taken to be the outer one.
_DELIBERATE = (
    Separator("line breaks", ("\n", "<br>", "<br/>", "<br />")),
    BAR,
    Separator("';'", (";", "；")),
    Separator("bullets", ("•", "·")),
    Separator("' / '", (" / ",)),
    Separator("' - '", (" - ", " – ", " — ", " -- ")),
    COMMA,
    Separator("':'", (": ", "：")),
    BRACKETS,
    Separator("'±'", ("±", "+/-")),
    Separator("'/'", ("/",)),
    Separator("'+'", ("+",)),
    Separator("'&'", ("&",)),
    Separator("'@'", (" @ ",)),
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
    text = _masked("\0".join(values))
    masked = text.split("\0")
    shares = []
    for separator in SEPARATORS:
        signs = [sign for sign in separator.signs if sign in text]
        holders = {at for sign in signs for at, value in enumerate(masked) if sign in value}
        shares.append(len(holders) / len(masked))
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
            # No single value has a use for the bar.
            if share >= bar or (separator is BAR and share >= least):
                return separator
    return None
