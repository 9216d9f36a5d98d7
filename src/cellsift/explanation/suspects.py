"""Suspect cells, with what the labels taught about them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from cellsift.classification.cases import Cases
from cellsift.classification.label_evidence import LabelEvidence
from cellsift.signs.sign import SuspectCells
from cellsift.support.arrays import Ints


@dataclass(frozen=True, eq=False)
class Suspects(SuspectCells):
    label_evidence: LabelEvidence | None = None
    """None unless the pretrained classifier judged."""
    build_cases: Callable[[int, Ints], Cases] | None = None

    @cached_property
    def cases(self) -> Cases:
        assert self.build_cases
        return self.build_cases(self.at, self.rows)
