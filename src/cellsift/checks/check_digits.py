"""Codes whose check digit fails, in a column where the others pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cellsift.checks.rule import Rule, ValueRule, Violation
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.check_digits import Scheme, scheme_of

_TESTED = 200
_CODES = (
    Content.ID,
    Content.CODE,
    Content.CHECKED_CODE,
    Content.COUNT,
    Content.PHONE,
    Content.NAME,
)


@dataclass(frozen=True, eq=False)
class CheckDigits(ValueRule):
    kind = "check_digits"
    error_kind = "typo"

    scheme: Scheme
    only_such: bool
    """Whether the column holds no codes of other kinds."""

    def sentence(self) -> str:
        return f"each {self.column.name} is a valid {self.scheme.name}"

    def parameters(self) -> dict[str, Any]:
        return {"scheme": self.scheme.module}

    def violations(self, column: Column) -> Iterator[Violation]:
        values, name = column.values, self.scheme.name
        has_form = self.scheme.has_form(values).to_numpy()
        is_single = values.str.contains(r"^[^,;|]*\d[^,;|]*$").to_numpy()
        judged = np.flatnonzero(has_form | is_single & self.only_such)
        for at, code in zip(judged.tolist(), values.gather(judged), strict=True):
            fault = self.scheme.fault(code)
            if fault == "check digit":
                reason = f"{quote(code)} is no valid {name}: its check digit is wrong"
                yield Violation(at, 0.97, reason, cause=fault)
            elif fault and not all(self.scheme.fault(part) is None for part in code.split()):
                reason = f"{quote(code)} is no valid {name}, unlike the column's other codes"
                yield Violation(at, 0.85 if has_form[at] else 0.7, reason, cause=fault)


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.content not in _CODES or not column.has_digits:
            continue
        codes = column.values.filter(column.is_real)
        if scheme := scheme_of(codes):
            places = np.flatnonzero(column.is_real)[:_TESTED]
            passes = [scheme.fault(code) is None for code in codes.head(_TESTED)]
            yield CheckDigits(
                column,
                scheme,
                column.share(scheme.has_form(column.values)) > 0.95,
                obeying=int(column.counts[places] @ passes),
                tested=int(column.counts[places].sum()),
            )
