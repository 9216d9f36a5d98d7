"""The random choices that one table is made from."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from training.fakes import fake_values

T = TypeVar("T")
Column = tuple[str, np.ndarray]

ENGLISH = ("en_US", "en_US", "en_US", "en_GB")
FOREIGN = (
    "zh_CN",
    "zh_CN",
    "ru_RU",
    "ru_RU",
    "ar_AA",
    "ar_AA",
    "de_DE",
    "fr_FR",
    "es_ES",
    "pt_BR",
    "pl_PL",
    "ja_JP",
)
DECIMAL_COMMA = ("ru_RU", "de_DE", "fr_FR", "es_ES", "pt_BR", "pl_PL")
POOL_SIZE = 1500


def texts(values: Iterable[object]) -> np.ndarray:
    return np.array([str(value) for value in values], dtype=object)


@cache
def pool(locale: str, provider: str) -> np.ndarray:
    """Distinct values of a Faker provider."""
    if locale == "en_GB" and provider in ("word", "sentence"):
        return pool("en_US", provider)  # en_GB has only Latin filler
    values = fake_values(locale, provider, POOL_SIZE)
    return texts(dict.fromkeys(" ".join(each.replace("\n", ", ").split()) for each in values))


class Draws:
    """A seeded generator with the table's locale and habits of writing."""

    def __init__(self, seed: int | Sequence[int]) -> None:
        self.rng = np.random.default_rng(seed)
        self.locale = self.pick(FOREIGN if self.chance(0.2) else ENGLISH)
        self.english = self.locale in ENGLISH
        self.decimal_comma = self.locale in DECIMAL_COMMA and self.chance(0.8)
        self.day_first = self.locale != "en_US" and self.chance(0.85)

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def mask(self, probability: float, count: int) -> np.ndarray:
        return self.rng.random(count) < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.rng.integers(len(options))]

    def weighted(self, weights: dict[T, float]) -> T:
        shares = np.array(list(weights.values()), dtype=float)
        return list(weights)[self.rng.choice(len(shares), p=shares / shares.sum())]

    def between(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def scale(self, low: float, high: float) -> float:
        """A number whose order of magnitude is uniform."""
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))

    def groups(self, kinds: int, count: int) -> np.ndarray:
        """`count` members of `kinds` groups: equally likely, uneven, or with a Zipf tail."""
        shape = self.weighted({"even": 3, "uneven": 2, "zipf": 5})
        if shape == "even":
            return self.rng.integers(kinds, size=count)
        if shape == "uneven":
            shares = self.rng.gamma(self.scale(0.6, 5), size=kinds)
        else:
            shares = (1.0 + self.rng.permutation(kinds)) ** -self.rng.uniform(0.5, 2.0)
        return self.rng.choice(kinds, size=count, p=shares / shares.sum())

    def among(self, options: Sequence[str] | np.ndarray, count: int) -> np.ndarray:
        """Equally likely draws."""
        return np.asarray(options, dtype=object)[self.rng.integers(len(options), size=count)]

    def skewed(self, options: Sequence[str] | np.ndarray, count: int) -> np.ndarray:
        return np.asarray(options, dtype=object)[self.groups(len(options), count)]

    def fake(self, provider: str, count: int) -> np.ndarray:
        """Values of a Faker provider, distinct as far as its pool allows."""
        values = pool(self.locale, provider)
        return values[np.resize(self.rng.permutation(len(values)), count)]
