"""Some cells of one column, with everything that is known against them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cellsift.batch import Batch
from cellsift.classification.cases import Cases
from cellsift.classification.label_evidence import LabelEvidence
from cellsift.representation.column import Cells, Column
from cellsift.representation.profile import Profile
from cellsift.representation.relations.arithmetic import Formula
from cellsift.representation.relations.order import Order
from cellsift.representation.relations.quotes import Quote
from cellsift.support.arrays import Floats, Ints
from cellsift.support.wording import quote


@dataclass(frozen=True, eq=False)
class Suspects:
    batch: Batch
    at: int
    rows: Ints
    headers: Sequence[str]
    scope: str
    """The reference rows in words, such as "20,000 sampled rows"."""
    label_evidence: LabelEvidence | None
    """What the labels taught, when the pretrained classifier judged."""
    build_cases: Callable[[int, Ints], Cases] | None

    @property
    def column(self) -> Column:
        return self.batch.columns[self.at]

    @property
    def profile(self) -> Profile:
        return self.batch.evidence.profiles[self.at]

    @property
    def header(self) -> str:
        return self.headers[self.at]

    @cached_property
    def cases(self) -> Cases:
        assert self.build_cases
        return self.build_cases(self.at, self.rows)

    @cached_property
    def _cells(self) -> Cells:
        return self.column.some(self.rows)

    def __getitem__(self, name: str) -> np.ndarray:
        return self._cells[name]

    def each(self, *names: str) -> Iterator[tuple[Any, ...]]:
        """Each cell's text, followed by these readings."""
        return zip(self.texts(self.at), *(self[name].tolist() for name in names), strict=True)

    def texts(self, column: int) -> list[str]:
        return self.batch.columns[column].cells.gather(self.rows).to_list()

    def take(self, which: Ints) -> "Suspects":
        return replace(self, rows=self.rows[which])

    def among(self, count: float) -> str:
        return f"{f'{count:,.0f}' if count else 'none'} of the {self.scope}"

    def rule_count(self, rule: Formula | Order | Quote) -> str:
        """Rows in which a column of the rule is empty neither obey it nor break it."""
        testable = (
            f" of the {rule.tested:,} testable among" if rule.tested < self.profile.rows else ""
        )
        return f"{rule.obeying:,}{testable or ' of'} the {self.scope}"

    def keys(self, columns: Iterable[int]) -> list[str]:
        """For each cell, its row's values in these columns, as in "zip '35233'"."""
        parts = [[f"{self.headers[at]} {quote(t)}" for t in self.texts(at)] for at in columns]
        return [" and ".join(each) for each in zip(*parts, strict=True)]


@dataclass(frozen=True)
class Reason:
    """One way to say why a cell is suspect. The strongest that applies is the one given."""

    kind: str
    strength: Callable[[Suspects], Floats]
    """About 1 for evidence that would convince on its own, and 0 where it would not be true."""
    say: Callable[[Suspects], Iterable[str]]


def show_number(number: float, is_date: bool = False) -> str:
    if is_date:
        return str(np.datetime64(int(np.floor(number)), "D"))
    return f"{number:.10g}"
