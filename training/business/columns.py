"""One column of any kind, with its letter case and legitimate blanks."""

import numpy as np

from training.business import categories, codes, dates, numbers, prose
from training.business.draws import Column, Draws, texts

KINDS = {
    categories.category: 14,
    categories.long_tail: 6,
    categories.flag: 4,
    categories.constant: 2,
    categories.listing: 2,
    codes.reference: 1,
    codes.code: 3,
    codes.phone: 2,
    codes.machine_text: 2,
    codes.link: 1.5,
    dates.date: 6,
    dates.timestamp: 2,
    dates.clock_time: 2,
    numbers.amount: 5,
    numbers.salary: 2,
    numbers.tally: 4,
    numbers.mostly_zero: 2,
    numbers.measurement: 5,
    numbers.share: 3,
    numbers.bounded: 4,
    prose.free_text: 4,
    prose.title: 2,
    prose.person: 3,
    prose.company: 2,
    prose.address: 2,
    prose.email: 2,
}
NULL_MARKERS = (
    "N/A",
    "NA",
    "NULL",
    "-",
    "n/a",
    "None",
    "Unknown",
    "?",
    "null",
    "--",
    "NaN",
    "s",
    "*",
)


def blank(draws: Draws) -> str:
    """How one column writes "no value"."""
    return draws.pick(NULL_MARKERS) if draws.chance(0.35) else ""


def optional(draws: Draws, values: np.ndarray) -> np.ndarray:
    share = draws.scale(0.02, 0.3) if draws.chance(0.55) else draws.rng.uniform(0.1, 0.95)
    return np.where(draws.mask(share, len(values)), blank(draws), values)


def full_column(draws: Draws, count: int) -> Column:
    name, values = draws.weighted(KINDS)(draws, count)
    if draws.chance(0.1):
        values = texts(map(draws.pick((str.upper, str.lower)), values))
    return name, values


def any_column(draws: Draws, count: int) -> Column:
    name, values = full_column(draws, count)
    if draws.chance(0.04):
        # Several kinds side by side, as in the value column of a table of settings.
        for _ in range(draws.between(1, 4)):
            others = full_column(draws, count)[1]
            values = np.where(draws.mask(draws.rng.uniform(0.15, 0.5), count), others, values)
    elif draws.chance(0.03):
        # Each cell lists several, as in a film's cast.
        joint, most = draws.pick((",", ", ", "; ", "|")), draws.pick((3, 6, 20))
        values = draws.pick((prose.person, prose.company, prose.title))(draws, count)[1]
        values = texts(joint.join(draws.rng.choice(values, draws.between(1, most))) for _ in values)
    return name, optional(draws, values) if draws.chance(0.2) else values
