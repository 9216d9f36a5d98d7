"""What no repair made from a cell's own characters may lose: a sign, a limit, a unit, a zone."""

import re

from cellsift.profile.meaning.amounts import readings
from cellsift.values.numbers import Amount
from cellsift.values.units import MULTIPLIERS, has_unit, unit_name

_SIGNS = re.compile(
    r"[+<>≤≥±]"
    r"|(?<![\w.)])[-−](?=[$€£]?\.?\d)"  # -5, but not 3-5
    r"|(?<=:\d\d)[-−](?=\d\d:?\d\d$)"  # 10:00-05:30
    r"|\b[A-Z]{1,3}([-−])$"  # BBB-
)


def makes_sense(old: str, new: str) -> bool:
    """Whether `new` keeps all that qualifies `old`. A unit may be dropped, but not exchanged."""
    if old.isalpha() or not new:
        return True
    olds, news = (list(readings(text.strip()).values()) for text in (old, new))
    if olds and news:
        return any(_is_alike(before, after) for before in olds for after in news)
    return not (signs := _signs(old)) or signs == _signs(new)


def _signs(text: str) -> list[str]:
    return [found[0][-1].replace("−", "-") for found in _SIGNS.finditer(text.strip())]


def _is_alike(old: Amount, new: Amount) -> bool:
    if old.limit != new.limit or bool(old.minus) != bool(new.minus):
        return False
    if not has_unit(old):
        return True
    if not new.unit:
        return old.unit not in MULTIPLIERS and old.number == new.number
    units = [unit_name(each.unit) for each in (old, new)]
    # A long word after a number, as in `12 patiexts`, may hold a slip.
    return old.number == new.number and (units[0] == units[1] or min(map(len, units)) > 3)
