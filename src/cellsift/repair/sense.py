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
_PLAIN = re.compile(r"[\d.,]*|[^\d½¼¾]*")


class Qualifiers:
    """Those of one value."""

    def __init__(self, text: str) -> None:
        self._signs = _signs(text)
        may_have_any = _PLAIN.fullmatch(text) is None
        self._amounts = list(readings(text.strip()).values()) if may_have_any else []
        self._amounts *= any(each.minus or each.limit or has_unit(each) for each in self._amounts)

    def are_kept_by(self, new: str) -> bool:
        """A unit may be dropped, but not exchanged."""
        if self._amounts and (news := readings(new.strip()).values()):
            return any(_is_alike(before, after) for before in self._amounts for after in news)
        return not (self._signs and new) or self._signs == _signs(new)


def makes_sense(old: str, new: str) -> bool:
    """Whether `new` keeps all that qualifies `old`."""
    return Qualifiers(old).are_kept_by(new)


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
