"""False alarms and F1 on twins of one generated table in other number, date and writing systems.

The scripts are ciphers of the English words, which keeps each error in place. Chinese and Arabic
have no capitals, so errors of case vanish from those twins and from their truth.
"""

import re
import string
import zlib
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, f1_by_budget, flagged
from benchmarks.generated.orders import order_chunks

SEEDS = 3
ROWS = 2000
BUDGETS = (0, 5, 20)
AMOUNTS, DATES = ("unit_price", "total"), ("order_date", "ship_date")
WORDS = ("customer_name", "city", "state", "category", "status", "note")
CYRILLIC = "абцдефгхижклмнопщрстувшчыз"
ARABIC = "ابثدعفغهيجكلمنوحقرستشضصخظز"
FIRST_HAN, HAN_CHARACTERS = 0x4E00, 3000


def _spelled_with(letters: str) -> Callable[[str], str]:
    alphabet = str.maketrans(string.ascii_letters, letters + letters.upper())
    return lambda text: text.translate(alphabet)


def chinese(text: str) -> str:
    """A character for every three letters, and no spaces: short words from a large alphabet."""

    def character(letters: re.Match[str]) -> str:
        return chr(FIRST_HAN + zlib.crc32(letters[1].encode()) % HAN_CHARACTERS)

    return re.sub("([a-z]{1,3}) ?", character, text.lower())


TWINS: dict[str, tuple[tuple[str, ...], Callable[[str], str]]] = {
    "English": ((), str),
    "decimal comma": (AMOUNTS, partial(re.sub, r"\.", ",")),
    "day first": (DATES, partial(re.sub, r"^(\d{4})-(\d\d)-(\d\d)$", r"\3.\2.\1")),
    "Cyrillic": (WORDS, _spelled_with(CYRILLIC)),
    "Chinese": (WORDS, chinese),
    "Arabic": (WORDS, _spelled_with(ARABIC)),
}


def twin(name: str, seed: int) -> Pair:
    orders = next(order_chunks(ROWS, seed))
    columns, rewrite = TWINS[name]
    dirty, clean = (
        table.with_columns(pl.Series(column, map(rewrite, table[column])) for column in columns)
        for table in (orders.dirty, orders.clean)
    )
    return Pair(name, dirty, clean)


def measure(seeds: int, method: str) -> None:
    print_header("twin", "clean cells flagged", *(f"F1, {budget} labels" for budget in BUDGETS))
    for name in TWINS:
        runs = []
        for seed in range(seeds):
            pair = twin(name, seed)
            alarms = flagged(cellsift.Detector(method=method, seed=seed).fit(pair.clean)).mean()
            runs.append([alarms, *f1_by_budget(pair, BUDGETS, seed, method)])
        alarms, *scores = np.mean(runs, axis=0)
        print_row(name, f"{alarms:.2%}", *scores)
