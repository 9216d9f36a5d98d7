"""Numbers: how they are distributed and how they are written."""

from dataclasses import dataclass

import numpy as np

from training.business.draws import Column, Draws, texts

UNITS = (
    " kg",
    "kg",
    " lbs",
    " oz",
    " km",
    " mi",
    " min",
    " days",
    " GB",
    " m²",
    " sq ft",
    " ml",
    "mm",
    "°C",
    " kWh",
    " pcs",
    " yrs",
    "x",
    " h",
)
CURRENCIES = (
    ("$", ""),
    ("$", ""),
    ("£", ""),
    ("€", ""),
    ("", " €"),
    ("USD ", ""),
    ("", " EUR"),
    ("¥", ""),
    ("$ ", ""),
)


@dataclass(frozen=True)
class NumberStyle:
    places: int = 0
    point: str = "."
    thousands: str = ""
    prefix: str = ""
    suffix: str = ""
    zeros: str = "kept"  # or "trimmed" (2.5, 2), or "float" (2.5, 2.0)
    brackets: bool = False

    def write(self, values: np.ndarray) -> np.ndarray:
        distinct, codes = np.unique(np.round(values, self.places), return_inverse=True)
        return texts(map(self._text, distinct.tolist()))[codes]

    def _text(self, value: float) -> str:
        whole, _, fraction = f"{abs(value):,.{self.places}f}".partition(".")
        if self.zeros != "kept":
            fraction = fraction.rstrip("0") or ("0" if self.zeros == "float" else "")
        digits = whole.replace(",", self.thousands) + (self.point + fraction if fraction else "")
        text = self.prefix + digits + self.suffix
        if value >= 0:
            return text
        return f"({text})" if self.brackets else f"-{text}"


def number_style(draws: Draws, places: int, prefix: str = "", suffix: str = "") -> NumberStyle:
    separators = (".", " ") if draws.decimal_comma else (",",)
    return NumberStyle(
        places=places,
        point="," if draws.decimal_comma else ".",
        thousands=draws.pick(separators) if draws.chance(0.4 if prefix else 0.12) else "",
        prefix=prefix,
        suffix=suffix,
        zeros=draws.weighted({"kept": 6 if places else 20, "trimmed": 3, "float": 2}),
        brackets=draws.chance(0.05),
    )


def money_style(draws: Draws) -> NumberStyle:
    affixes = draws.pick(CURRENCIES) if draws.chance(0.25) else ("", "")
    return number_style(draws, 2 if draws.chance(0.85) else 0, *affixes)


def sizes(draws: Draws, count: int, typical: float) -> np.ndarray:
    """Positive numbers around `typical`."""
    rng = draws.rng
    shape = draws.weighted({"log": 5, "normal": 2, "flat": 2, "pareto": 1, "two peaks": 1})
    if shape == "log":
        return typical * rng.lognormal(0, draws.scale(0.2, 2), count)
    if shape == "normal":
        return typical * np.abs(rng.normal(1, draws.scale(0.02, 0.35), count))
    if shape == "flat":
        return typical * rng.uniform(rng.uniform(0.02, 0.9), 2, count)
    if shape == "pareto":
        return typical * (0.3 + rng.pareto(rng.uniform(1.1, 3), count))
    peaks = np.where(draws.mask(rng.uniform(0.04, 0.5), count), draws.scale(3, 60), 1)
    return typical * peaks * rng.lognormal(0, 0.25, count)


def prices(draws: Draws, count: int) -> np.ndarray:
    values = 1 + sizes(draws, count, draws.scale(3, 3000))
    if draws.chance(0.2):
        return np.ceil(values) - draws.pick((0.01, 0.05))
    step = draws.pick((0.01, 0.01, 0.01, 0.25, 0.5, 1, 5))
    return np.ceil(values / step) * step


def quantities(draws: Draws, count: int) -> np.ndarray:
    if draws.chance(0.5):
        return draws.rng.geometric(draws.scale(0.03, 0.7), count)
    return draws.rng.integers(1, draws.pick((4, 6, 11, 21, 51, 200)), count)


def amount(draws: Draws, count: int) -> Column:
    values = prices(draws, count)
    if draws.chance(0.2):
        values *= np.where(draws.mask(draws.rng.uniform(0.06, 0.8), count), -1, 1)
    return draws.pick(("amount", "price", "balance", "cost")), money_style(draws).write(values)


def salary(draws: Draws, count: int) -> Column:
    step = draws.pick((1, 100, 500, 1000))
    values = np.ceil(sizes(draws, count, draws.scale(2e4, 5e6)) / step) * step
    return draws.pick(("salary", "budget", "revenue")), money_style(draws).write(values)


def tally(draws: Draws, count: int) -> Column:
    values = (
        quantities(draws, count) - draws.between(0, 1)
        if draws.chance(0.5)
        else sizes(draws, count, draws.scale(2, 1e5))
    )
    return draws.pick(("count", "units", "visits", "stock")), number_style(draws, 0).write(values)


def mostly_zero(draws: Draws, count: int) -> Column:
    values = sizes(draws, count, draws.scale(2, 1e4)) * draws.mask(draws.scale(0.02, 0.5), count)
    return draws.pick(("refund", "fee", "claims")), number_style(
        draws, draws.pick((0, 0, 2))
    ).write(values)


def measurement(draws: Draws, count: int) -> Column:
    values = sizes(draws, count, draws.scale(0.5, 2000))
    if draws.chance(0.25):
        values -= np.quantile(values, draws.rng.uniform(0.06, 0.6))
    unit = draws.pick(UNITS) if draws.chance(0.45) else ""
    places = draws.pick((0, 1, 1, 2) if unit else (1, 1, 2, 3, 4, 6, 10))
    return draws.pick(("weight", "size", "reading")), number_style(
        draws, places, suffix=unit
    ).write(values)


def share(draws: Draws, count: int) -> Column:
    values = draws.rng.beta(draws.scale(0.4, 20), draws.scale(0.4, 20), count)
    if draws.chance(0.5):
        return "rate", number_style(draws, draws.between(2, 5)).write(values)
    style = number_style(draws, draws.between(0, 2), suffix=draws.pick(("%", "%", " %", "")))
    return "percent", style.write(100 * values)


def bounded(draws: Draws, count: int) -> Column:
    name, low, high = draws.pick(
        (
            ("age", 17, 90),
            ("rating", 1, 5),
            ("score", 0, 100),
            ("year", 1950, 2026),
            ("year", 2015, 2025),
            ("month", 1, 12),
            ("floor", -1, 20),
        )
    )
    spread = draws.rng.beta(draws.scale(1, 6), draws.scale(1, 6), count)
    values = np.floor(low + spread * (high + 1 - low))
    if name == "score" and draws.chance(0.3):
        values[draws.mask(draws.scale(0.05, 0.5), count)] = draws.pick((0, 40, 50, 100))
    return name, NumberStyle().write(values)
