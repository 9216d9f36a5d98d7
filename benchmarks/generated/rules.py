"""Breaks each of six kinds of rule in 1% of a ledger's rows, one error to a row at most."""

import random
import re
from datetime import datetime
from pathlib import Path

import polars as pl

from benchmarks.generated.ledgers import LEDGERS, Ledger, Row

SHARE_OF_ROWS = 0.01
NO_SUCH_DAYS = ((2, 30), (2, 31), (4, 31), (6, 31), (9, 31), (11, 31), (1, 32), (7, 35))


class Breaker:
    """Each method gives a wrong value for a row, or None where that row does not suit it."""

    def __init__(self, ledger: Ledger, rows: list[Row], rng: random.Random) -> None:
        self.ledger, self.rows, self.rng = ledger, rows, rng

    def _another(self, column: str) -> str:
        return self.rng.choice(self.rows)[column]

    def arithmetic(self, row: int) -> str | None:
        """Another row's total, or a slip in one digit: plausible in its column either way."""
        column = self.ledger.arithmetic[-1]
        if self.rng.random() < 0.5:
            return self._another(column)
        total = self.rows[row][column]
        whole_part = re.sub(r"[.,]\d\d?$", "", total)
        at = self.rng.choice([digit.start() for digit in re.finditer(r"\d", whole_part)])
        return total[:at] + self.rng.choice("123456789") + total[at + 1 :]

    def date_order(self, row: int) -> str | None:
        """An earlier date from the same column, so only the pair gives it away."""
        first, second = self.ledger.order
        candidates = [self._another(second) for _ in range(8)]
        start = self._moment(self.rows[row][first])
        earlier = [text for text in candidates if text and self._moment(text) < start]
        return max(earlier, key=self._moment, default=None)

    def _moment(self, text: str) -> datetime:
        return datetime.strptime(text, self.ledger.date_format + (" %H:%M" if ":" in text else ""))

    def repeated_id(self, row: int) -> str | None:
        """An earlier row's id, so the second appearance is the wrong one."""
        # Odd rows copy even ones, so that the first appearance is never itself overwritten.
        return self.rows[self.rng.randrange(0, row, 2)][self.ledger.unique] if row % 2 else None

    def impossible_date(self, row: int) -> str | None:
        month, day = self.rng.choice(NO_SUCH_DAYS)
        text = self.rows[row][self.ledger.date]
        moment = self._moment(text)
        padded = all(other[self.ledger.date][:2].isdigit() for other in self.rows)
        layout = self.ledger.date_format.replace("%d", str(day)).replace(
            "%m", "%m" if padded else str(month)
        )
        return moment.replace(month=month, day=1).strftime(layout)

    def negative(self, row: int) -> str | None:
        value = self.rows[row][self.ledger.positive]
        return None if value == "0" else f"-{value}"

    def two_columns(self, row: int) -> str | None:
        """A value that is right beside each of the two keys in other rows, but not beside both."""
        *keys, column = self.ledger.lookup
        beside = [
            {other[column] for other in self.rows if other[key] == self.rows[row][key]}
            for key in keys
        ]
        options = sorted(set.intersection(*beside) - {self.rows[row][column]})
        return self.rng.choice(options) if options else None


def rule_columns(ledger: Ledger) -> dict[str, tuple[str, ...]]:
    """The columns that each kind of rule involves, the one that gets damaged last."""
    return {
        "arithmetic": ledger.arithmetic,
        "date_order": ledger.order,
        "repeated_id": (ledger.unique,),
        "impossible_date": (ledger.date,),
        "negative": (ledger.positive,),
        "two_columns": ledger.lookup,
    }


def rule_table(name: str, seed: int = 0) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """A ledger's dirty and clean tables, and its errors as row, column and kind."""
    ledger, rng = LEDGERS[name], random.Random(f"{name} {seed}")
    clean = [ledger.make_row(rng, number) for number in range(ledger.rows)]
    dirty = [row.copy() for row in clean]
    breaker = Breaker(ledger, clean, rng)
    untried = rng.sample(range(ledger.rows), ledger.rows)
    errors = []
    for kind, (*_, column) in rule_columns(ledger).items():
        wanted = len(errors) + round(SHARE_OF_ROWS * ledger.rows)
        while len(errors) < wanted:
            row = untried.pop()
            value = getattr(breaker, kind)(row)
            if value not in (None, clean[row][column]):
                dirty[row][column] = value
                errors.append({"row": row, "column": column, "kind": kind})
    return pl.DataFrame(dirty), pl.DataFrame(clean), pl.DataFrame(errors).sort("row")


def write_rule_tables(out: Path, seed: int = 0) -> list[Path]:
    """Write a folder for each ledger: dirty.csv, clean.csv and errors.csv."""
    for name in LEDGERS:
        (out / name).mkdir(parents=True, exist_ok=True)
        for part, frame in zip(("dirty", "clean", "errors"), rule_table(name, seed), strict=True):
            frame.with_columns(pl.col(pl.String).replace("", None)).write_csv(
                out / name / f"{part}.csv"
            )
    return [out / name for name in LEDGERS]
