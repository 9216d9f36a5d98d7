"""What every generator of training tables draws on: Faker's values and the layouts of dates."""

from functools import cache

from faker import Faker

YEAR_FIRST = ("%Y-%m-%d",) * 6 + ("%Y/%m/%d", "%Y%m%d", "%Y.%m.%d")
MONTH_FIRST = (
    "%m/%d/%Y",
    "%m/%d/%Y",
    "%-m/%-d/%Y",
    "%-m/%-d/%Y",
    "%-m/%-d/%y",
    "%m/%d/%y",
    "%m-%d-%Y",
    "%b %-d, %Y",
    "%B %-d, %Y",
    "%a, %b %d %Y",
)
DAY_FIRST = (
    "%d/%m/%Y",
    "%d/%m/%Y",
    "%d.%m.%Y",
    "%d.%m.%Y",
    "%-d.%-m.%Y",
    "%d-%m-%Y",
    "%-d/%-m/%y",
    "%d.%m.%y",
    "%d-%b-%y",
    "%-d %B %Y",
    "%d %b %Y",
)
CLOCKS = (
    "%H:%M",
    "%H:%M",
    "%H:%M:%S",
    "%H:%M:%S",
    "%-H:%M",
    "%-I:%M %p",
    "%I:%M:%S %p",
    "%-I:%M%P",
)
STAMPS = (
    "%Y-%m-%dT%H:%M:%S",
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%d %H:%M:%S+00:00",
    "%Y-%m-%dT%H:%M:%S.000",
    "%s",
)
PERIODS = ("%Y-%m", "%b %Y", "%m/%Y", "%Y-W%V", "%B", "%A", "%b-%y", "FY%y")


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)


@cache
def fake_values(locale: str, provider: str, count: int) -> list[str]:
    """Faker is slow, so its values are made once. They do not depend on what was made before."""
    if not hasattr(faker := _faker(locale), provider):
        return fake_values("en_US", provider, count)
    faker.seed_instance(f"{locale} {provider}")
    make = getattr(faker, provider)
    return [str(make()) for _ in range(count)]
