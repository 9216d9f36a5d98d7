"""Links and host names that lead nowhere, whatever the network holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.faults import FaultRule
from cellsift.checks.habit import Habit
from cellsift.checks.rule import Rule
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.values.contacts import HOST, PLAIN_URL, Fault, url_fault

_URL = {Content.URL}


@dataclass(frozen=True, eq=False)
class Links(FaultRule):
    kind = "links"
    habit = Habit(0.95, 0.4)

    def sentence(self) -> str:
        return f"{self.column.name} holds valid links"

    def faults(self, values: pl.Series) -> Iterator[tuple[int, Fault | None]]:
        return ((at, url_fault(values[at])) for at in (~values.str.contains(PLAIN_URL)).arg_true())


def _with_small_host(link: str) -> str:
    return re.sub(r"^(\w+://)?[^/]*", lambda start: start[0].lower(), link)


class LinkForms(BlemishRule):
    kind = "link_forms"
    error_kind = "format"
    blemishes = (
        Blemish(
            "lacks the http:// or https:// that the column's other links have",
            rf"^{HOST}(?:/|$)",
            None,
            Habit(0.85, 0.08),
            _URL,
            contrast="://",
        ),
        Blemish(
            "begins with http, unlike the rest of the column",
            "^https?://",
            "",
            Habit(0.85, 0.05),
            _URL,
        ),
        Blemish(
            "begins with www, unlike the rest of the column",
            r"^www\.([^.]+\.)",
            "$1",
            Habit(0.75, 0.02),
            _URL,
            contrast="^[^:]+$",
        ),
        Blemish(
            "has capitals in its host name",
            r"^(?:[a-z]+://)?[a-z0-9.-]*[A-Z][a-zA-Z0-9-]*\.",
            _with_small_host,
            Habit(0.7, 0.005),
            _URL,
        ),
        Blemish(
            "has a space in it",
            r"[^\s,;|] +[^\s,;|]",
            None,
            Habit(0.8, 0.02),
            _URL,
            unless=" https?:",
        ),
        Blemish("ends in a stray mark", r"""[.'">]$""", "", Habit(0.7, 0.01), _URL, unless="wiki"),
    )

    def sentence(self) -> str:
        return f"the links of {self.column.name} are written alike"


def find(profile: TableProfile) -> list[Rule]:
    links = [Links(column) for column in profile.columns if column.content == Content.URL]
    return [*links, *LinkForms.for_columns(profile)]
