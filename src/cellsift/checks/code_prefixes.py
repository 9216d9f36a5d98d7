"""A postcode or a phone number whose first digits belong to another place than its row's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl
from rapidfuzz.distance import OSA

from cellsift.checks.habit import Habit
from cellsift.checks.rule import RowRule, Rule, Violation
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.wording import quote
from cellsift.values.headers import is_headed

_LENGTHS = {Content.POSTCODE: 2, Content.PHONE: 3}
_PLACES = "city|town|state|province|region|county|district|ort|stadt|ville|ciudad|municipality"
_MOST_PLACES = 3
_FEWEST_MATES = 3
_LOCAL = {Content.POSTCODE: Habit(0.8, 0.02), Content.PHONE: Habit(0.6, 0.02)}


@dataclass(frozen=True, eq=False)
class LocalPrefix(RowRule):
    kind = "local_prefix"
    error_kind = "conflict"

    place: ColumnProfile
    prefixes: dict[str, list[str]]
    """For each place with enough codes, the prefixes that several of them have."""
    strength: float

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.place.name,)

    def sentence(self) -> str:
        return f"{self.column.name} starts as the others in its {self.place.name} do"

    def violations(self, columns: Sequence[Column]) -> Iterator[Violation]:
        own, place = columns[self.column.at], columns[self.place.at]
        prefixes = _prefixes(own.values, self.column.content).gather(own.codes)
        usual = [f"{name}\t{each}" for name, some in self.prefixes.items() for each in some]
        is_odd = place.cells.is_in(list(self.prefixes)) & ~(place.cells + "\t" + prefixes).is_in(
            usual
        )
        for row in is_odd.fill_null(False).arg_true().to_list():
            name, prefix = place.cells[row], prefixes[row]
            local = self.prefixes[name]
            # A large place spills over into the next postcodes, and has many area codes.
            if self.column.content is Content.POSTCODE:
                is_slip = not any(each[0] == prefix[0] for each in local) and not any(
                    prefix.isdigit() and each.isdigit() and abs(int(each) - int(prefix)) < 3
                    for each in local
                )
            else:
                is_slip = any(
                    OSA.distance(each, prefix) == 1 and sorted(each) == sorted(prefix)
                    for each in local
                )
            reason = (
                f"{quote(own.cells[row])} starts unlike the others whose {self.place.name} is "
                f"{quote(name)}"
            )
            yield Violation(row, self.strength * (1 if is_slip else 0.4), reason)


def _prefixes(values: pl.Series, content: Content) -> pl.Series:
    """Null for a code that is too short, or from abroad."""
    size = _LENGTHS[content]
    return values.str.extract(rf"^\(?([0-9A-Z]{{{size}}})[0-9A-Z)\s.-]{{{size + 1}}}")


def find(profile: TableProfile) -> Iterator[Rule]:
    for column in profile.columns:
        if column.content in _LENGTHS:
            places = [
                each
                for each in profile.columns
                if each.content in WORDS | {Content.CODE} and is_headed(each.name, _PLACES)
            ]
            places.sort(key=lambda each: abs(each.at - column.at))
            rules = [_rule_of(column, place) for place in places[:_MOST_PLACES]]
            yield from (rule for rule in rules if rule.strength > 0.3)


def _rule_of(column: ColumnProfile, place: ColumnProfile) -> LocalPrefix:
    """Evidence is counted in distinct codes."""
    prefixes = _prefixes(column.values, column.content).gather(column.codes)
    codes = pl.DataFrame({"place": place.cells, "code": column.cells, "prefix": prefixes})
    codes = codes.filter(place.is_real[place.codes]).drop_nulls().unique()
    groups = codes.group_by("place", "prefix").len().sort("place", "prefix")
    groups = groups.filter(pl.col("len").max().over("place") >= _FEWEST_MATES)
    usual = groups.filter(pl.col("len") > 1)
    keeping, breaking = int(usual["len"].sum()), groups.height - usual.height
    by_place = dict(usual.group_by("place", maintain_order=True).agg("prefix").iter_rows())
    strength = _LOCAL[column.content].strength(keeping, breaking)
    return LocalPrefix(
        column, place, by_place, strength, obeying=keeping, tested=keeping + breaking
    )
