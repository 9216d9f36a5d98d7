"""The names and codes of countries, their regions, currencies and languages."""

import json
import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

# Used in practice, by the EU and the World Bank among others, though ISO 3166 lacks them.
_CUSTOMARY_COUNTRY_CODES = ("xk", "xkx", "eu")


def plain(name: str) -> str:
    """Lower case, without accents or punctuation: the form in which the sets hold names."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("&", "and"))
    return re.sub(r"[\W_]+", "", letters)


@cache
def country_codes() -> frozenset[str]:
    import pycountry

    listed = (*pycountry.countries, *pycountry.historic_countries)
    codes = (code.lower() for each in listed for code in (each.alpha_2, each.alpha_3))
    return frozenset((*codes, *_CUSTOMARY_COUNTRY_CODES))


@cache
def country_names() -> dict[str, str]:
    """Each English name in its plain form, and as it is written."""
    import pycountry
    from babel import Locale

    fields = ("name", "common_name", "official_name")
    listed = (*pycountry.countries, *pycountry.historic_countries)
    names = [getattr(each, field, "") for each in listed for field in fields]
    names += Locale("en").territories.values()
    return {plain(name): name for name in names if name}


@cache
def region_codes() -> dict[str, frozenset[str]]:
    """For each country, the codes of its states or provinces, without its own."""
    codes: dict[str, set[str]] = {}
    for each in _regions():
        codes.setdefault(each["code"][:2], set()).add(each["code"][3:].lower())
    codes["US"] |= {"aa", "ae", "ap", "fm", "mh", "pw"}  # The post office's own.
    return {country: frozenset(each) for country, each in codes.items()}


@cache
def region_names() -> dict[str, str]:
    return {plain(each["name"]): each["name"] for each in _regions()}


def _regions() -> list[dict[str, str]]:
    import pycountry

    return _entries(pycountry.subdivisions)


def _entries(database: Any) -> list[dict[str, str]]:
    """From pycountry's file: making its objects takes five times as long."""
    return json.loads(Path(database.filename).read_bytes())[database.root_key]


@cache
def currency_codes() -> frozenset[str]:
    """Withdrawn currencies too."""
    import pycountry
    from babel.numbers import list_currencies

    current = (each.alpha_3 for each in pycountry.currencies)
    return frozenset(code.lower() for code in (*list_currencies(), *current))


@cache
def language_codes() -> frozenset[str]:
    import pycountry

    listed = _entries(pycountry.languages) + _entries(pycountry.language_families)
    codes = [
        each.get(field) for each in listed for field in ("alpha_2", "alpha_3", "bibliographic")
    ]
    return frozenset(filter(None, codes))


@cache
def language_names() -> dict[str, str]:
    from babel import Locale

    return {plain(name): name for name in Locale("en").languages.values()}
