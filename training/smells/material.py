"""What generated tables are made of: Faker's values, header words and the corpus's columns."""

import random
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from training.fakes import fake_values

LOCALES = (  # noqa: SIM905
    "en_GB en_CA en_AU en_IN de_DE de_CH fr_FR es_ES es_MX it_IT pt_BR nl_NL pl_PL sv_SE cs_CZ "
    "fi_FI da_DK hu_HU ru_RU uk_UA tr_TR el_GR ja_JP zh_CN ko_KR id_ID ar_AA"
).split()
HEADERS = tomllib.loads(Path(__file__).with_name("headers.toml").read_text(encoding="utf-8"))

Values = list[str]


@dataclass
class Specimen:
    """A column and the truth about it."""

    header: str
    cells: Values
    role: str = "other"
    """One of `ROLES`, or "unsure". A numeric "other" becomes "number"."""
    group: int | None = None
    """Shared by the parts of one whole; None where it is not known."""


@dataclass(frozen=True)
class Corpus:
    tables: list[list[Specimen]]
    plain: list[Specimen]
    """Columns with no part to play, to stand among generated ones."""
    marked: list[Specimen]
    """Those among them that hold text with separators, the likeliest to be mistaken."""
    facts: list[list[Specimen]]
    """For some tables, the short and well-filled columns, to be merged row by row."""
    items: list[Values]
    """The distinct values of short text columns, to be made into lists."""
    categories: list[Values]
    words: Values


def pool(locale: str, provider: str) -> Values:
    return fake_values(locale, provider, 2000 if locale == "en_US" else 200)


class Draw(random.Random):
    """The random choices for one table, which has one language, locale and length."""

    def __init__(self, seed: int, corpus: Corpus) -> None:
        super().__init__(seed)
        self.corpus = corpus
        self.rows = self.choice([6, 12, 25, 40, 60, 100, 100, 140])
        self.foreign = self.chance(0.25)
        self.locale = self.choice(LOCALES) if self.foreign or self.chance(0.2) else "en_US"
        self.decimal_comma = self.foreign and self.chance(0.5)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, alternatives: str) -> str:
        return self.choice(alternatives.split("|"))

    def terms(self, section: str, name: str) -> Values:
        return HEADERS[section][name][self.foreign].split("|")

    def term(self, section: str, name: str) -> str:
        return self.choice(self.terms(section, name))

    def real_header(self) -> str:
        """Smelly columns need real headers too, or a real header would be a sign of health."""
        return self.choice(self.corpus.plain).header

    def each(self, make: Callable[[], object]) -> Values:
        return [str(make()) for _ in range(self.rows)]

    def among(self, values: Sequence[str], few: float = 0.3) -> Values:
        """A column of these values; with probability `few`, of a handful, unevenly used."""
        if not self.chance(few):
            return self.choices(values, k=self.rows)
        chosen = self.sample(values, min(len(values), self.choice([1, 2, 3, 5, 8, 15, 25])))
        return self.choices(chosen, [1 / rank for rank in range(1, len(chosen) + 1)], k=self.rows)

    def one_of(self, alternatives: str, few: float = 0.5) -> Values:
        return self.among(alternatives.split("|"), few)

    def fake(self, providers: str, few: float = 0.2) -> Values:
        return self.among(pool(self.locale, self.pick(providers)), few)

    def integers(self, low: int, high: int, pad: int = 0) -> Values:
        return [str(n).zfill(pad) for n in self.choices(range(low, high + 1), k=self.rows)]

    def decimals(self, low: float, high: float, places: int) -> Values:
        cells = [f"{self.uniform(low, high):.{places}f}" for _ in range(self.rows)]
        return [cell.replace(".", ",") for cell in cells] if self.decimal_comma else cells

    def sparse(self, cells: Values, filled: float) -> Values:
        return [cell if self.chance(filled) else "" for cell in cells]


def weave(template: str, *columns: Values) -> Values:
    return [template.format(*row) for row in zip(*columns, strict=True)]
