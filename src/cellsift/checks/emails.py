"""Email addresses that no message could reach."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.faults import FaultRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.values.contacts import PLAIN_EMAIL, Fault, email_fault, meant_mail_host


@dataclass(frozen=True, eq=False)
class Emails(FaultRule):
    kind = "emails"
    habit = Habit(0.97, 0.6)

    def sentence(self) -> str:
        return f"{self.column.name} holds valid email addresses"

    def faults(self, values: pl.Series) -> Iterator[tuple[int, Fault | None]]:
        is_plain = values.str.contains(PLAIN_EMAIL)
        for at in (~is_plain).arg_true():
            yield at, email_fault(values[at])
        hosts = values.str.split("@").list.last()
        for host in hosts.filter(is_plain).unique(maintain_order=True):
            if meant := meant_mail_host(host):
                for at in (is_plain & (hosts == host)).arg_true():
                    yield at, Fault("has a misspelt domain", values[at].removesuffix(host) + meant)


def find(profile: TableProfile) -> list[Emails]:
    return [Emails(column) for column in profile.columns if column.content == Content.EMAIL]
