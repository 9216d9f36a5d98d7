"""What a column holds, from its values first and its header second."""

import re
from collections.abc import Callable, Container
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from cellsift.values import standards
from cellsift.values.check_digits import scheme_of
from cellsift.values.contacts import ANY_POSTCODE, HOST
from cellsift.values.headers import is_headed
from cellsift.values.phones import has_phone_form

if TYPE_CHECKING:
    from cellsift.profile.column import ColumnProfile


class Content(StrEnum):
    EMPTY = "empty"
    DATE = "date"
    YEAR = "year"
    MONEY = "money"
    COUNT = "count"
    MEASURE = "measure"
    LATITUDE = "latitude"
    LONGITUDE = "longitude"
    ID = "id"
    """Names one thing and means nothing else: a serial number, a hash."""
    CODE = "code"
    """Letters and digits in which any character may tell two things apart: a model, a grade."""
    CHECKED_CODE = "checked_code"
    EMAIL = "email"
    URL = "url"
    PHONE = "phone"
    POSTCODE = "postcode"
    COUNTRY = "country"
    REGION = "region"
    CURRENCY = "currency"
    LANGUAGE = "language"
    CATEGORY = "category"
    NAME = "name"
    PROSE = "prose"


QUANTITIES = frozenset({Content.MONEY, Content.COUNT, Content.MEASURE})
NUMERIC = QUANTITIES | {Content.DATE, Content.YEAR, Content.LATITUDE, Content.LONGITUDE}
STANDARDS = frozenset({Content.COUNTRY, Content.REGION, Content.CURRENCY, Content.LANGUAGE})
WORDS = STANDARDS | {Content.CATEGORY, Content.NAME, Content.PROSE}

_SPREAD = 100
_MOST = 0.7
_FEW_LABELS = 30
_HEADERS = {
    Content.YEAR: "year|yr|jahr|ann[eé]e|anno|a[nñ]o|jaar|season|vintage|fy",
    Content.MONEY: "price|cost|amount|amt|salary|wages?|revenue|fees?|fare|balance|income|budget"
    "|payment|paid|profit|debit|credit|usd|eur|euros?|gbp|dollars|preis|betrag|prix|montant"
    "|precio|importe|pre[cç]o|prezzo",
    Content.LATITUDE: "lat|latitude|latitud|latitudine|breitengrad",
    Content.LONGITUDE: "lon|lng|long|longitude|longitud|longitudine|l[aä]e?ngengrad",
    Content.ID: "id|ids|uuid|guid|key|pk|hash|objectid|fid|identifier|serial",
    Content.CODE: "code|cd|codigo|c[oó]d|codice|fips|sku|isbn|issn|ean|upc|gtin|ssn|naics|geoid",
    Content.CHECKED_CODE: "isbn|e?issn|ean|upc|gtin|barcode|iban|isin|lei|cas|casrn|orcid|vat|card",
    Content.EMAIL: "e ?mail|mail|courriel|correo",
    Content.URL: "urls?|domains?|website|web|homepage|link",
    Content.PHONE: r"\w*phone|tel|tel[eé]fon[eo]?|t[eé]l[eé]phone|fax|mobile",
    Content.POSTCODE: r"zip|zipcode|postcode|postal|postalcode|post code|plz|postleitzahl|cep"
    "|pincode",
    Content.COUNTRY: r"country\w*|countries|nation|nationality|iso|cca|alpha|land|pays|pa[ií]s"
    "|paese",
    Content.REGION: "state|province|region|st|bundesland|estado|provincia|uf|canton|prefecture",
    Content.CURRENCY: r"currency\w*|currencies|ccy|curr|w[aä]e?hrung|devise|moneda|valuta",
    Content.LANGUAGE: r"language\w*|lang|locale|sprache|langue|idioma|lingua",
}
_COUNTING = "count|number of|num|total|pct|percent|rate|ratio|per|mean|avg|population"
_PEOPLE = (
    "(first|last|given|family|middle|full|nick|user|sur|fore) ?names?|vornamen?|nachname|pr[eé]nom"
    "|apellidos?|cognome|author|artist|athlete|player|person|actor|director"
)
_EMAIL = r"[^@\s/:]+@[^@\s/:]+\.[^\W\d_]{2,}"
_URL = r"(?i:(https?|ftp):/|www\.)\S+"
_PLAINLY_PHONE = r"\(\d{3}\) ?\d{3}-\d{4}|\d{3}([-.])\d{3}\1\d{4}|\+\d{1,3}[ -][\d ()-]{7,16}"
_PLAINLY_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|\d{5}-\d{4}"
_MONEY = r"[-−(]?([$€£¥₹]|R\$) ?[-−]?[\d.,' ]+\)?|[-−]?[\d.,' ]+[$€£¥₹]"
_DOCUMENT = r"""(?s)(<[\w?]|\[?\s*\{\s*["']).*"""
_JOINED_WORDS = r"([a-z]?|[a-z]{4,}|Mc|Mac)([A-Z][a-z]{2,})+([A-Z]{2,3})?"
_WELL_KNOWN_COUNTRIES = re.compile(
    "(?i)united (states|kingdom)|germany|france|china|india|brazil|canada|japan|spain|italy"
    "|australia|mexico|nigeria|kenya|sweden"
)


class _Spread:
    """The real values of some evenly spaced rows, and the words of the header."""

    def __init__(self, column: "ColumnProfile") -> None:
        real = column.codes[column.is_real[column.codes]]
        # Steps of the golden ratio fall in with no period that the rows may have.
        steps = (np.arange(_SPREAD) * 0.6180339887 % 1 * len(real)).astype(np.intp)
        chosen = real if len(real) <= _SPREAD else real[steps]
        self.places, counts = np.unique(chosen, return_counts=True)
        self.weights = counts / counts.sum()
        self.values = [each.strip()[:200] for each in column.values.gather(self.places).to_list()]
        self.header = column.name

    def share(self, test: Callable[[str], object]) -> float:
        return float(self.weights @ [bool(test(value)) for value in self.values])

    def mostly(self, pattern: str) -> bool:
        return self.share(re.compile(pattern).fullmatch) > _MOST

    def mostly_in(self, names: Container[str]) -> bool:
        return self.share(lambda value: standards.plain(value) in names) > _MOST

    def is_headed(self, content: Content) -> bool:
        return is_headed(self.header, _HEADERS[content])


def content_of(column: "ColumnProfile") -> Content:
    if not column.real_rows:
        return Content.EMPTY
    spread = _Spread(column)
    if contact := _contact(spread):
        return contact
    # Trying every scheme is slow, so only a header can ask for it.
    if spread.is_headed(Content.CHECKED_CODE) and scheme_of(column.values.filter(column.is_real)):
        return Content.CHECKED_CODE
    if column.date_style:
        return Content.DATE
    numbers = column.numbers[spread.places]
    if spread.weights @ np.isfinite(numbers) > _MOST and spread.mostly(r"[^A-Za-z]*\d.*"):
        return _kind_of_number(column, spread, numbers)
    return _standard(spread) or _kind_of_text(column, spread)


def names_people(column: "ColumnProfile") -> bool:
    """Whether the header says that it holds people's names, whose spelling is their own."""
    return is_headed(column.name, _PEOPLE)


def _contact(spread: _Spread) -> Content | None:
    if not is_headed(spread.header, _COUNTING):
        if spread.is_headed(Content.POSTCODE) and spread.mostly(rf"{ANY_POSTCODE}(\.0)?"):
            return Content.POSTCODE
        if spread.is_headed(Content.PHONE) and spread.share(has_phone_form) > _MOST:
            return Content.PHONE
        if spread.is_headed(Content.URL) and spread.mostly(rf"{HOST}([/;,].*)?"):
            return Content.URL
        if spread.is_headed(Content.EMAIL) and spread.share(re.compile(_EMAIL).fullmatch) > 0.4:
            return Content.EMAIL
    if max(map(len, spread.values)) < 6:
        return None
    patterns = {
        Content.EMAIL: _EMAIL,
        Content.URL: _URL,
        Content.PHONE: _PLAINLY_PHONE,
        Content.POSTCODE: _PLAINLY_POSTCODE,
    }
    return next((content for content, each in patterns.items() if spread.mostly(each)), None)


def _kind_of_number(column: "ColumnProfile", spread: _Spread, numbers: np.ndarray) -> Content:
    def mostly(marks: np.ndarray) -> bool:
        return bool(spread.weights @ marks > 0.9 * (spread.weights @ np.isfinite(numbers)))

    if spread.mostly(_MONEY):
        return Content.MONEY
    is_whole = mostly(numbers == np.rint(numbers))
    for content, limit in ((Content.LATITUDE, 90), (Content.LONGITUDE, 360)):
        if not is_whole and spread.is_headed(content) and mostly(np.abs(numbers) <= limit):
            return content
    if is_whole:
        first, last = (1000, 2200) if spread.is_headed(Content.YEAR) else (1900, 2050)
        is_label = spread.is_headed(Content.ID) or spread.is_headed(Content.CODE)
        if mostly((numbers >= first) & (numbers <= last)) and not is_label:
            return Content.YEAR
        is_label &= not is_headed(spread.header, _COUNTING)
        is_padded = spread.share(re.compile(r"0\d+").fullmatch) > 0.1
        if is_label or is_padded or _is_serial(column, spread, numbers):
            is_id = spread.is_headed(Content.ID) or _is_unique(column)
            return Content.ID if is_id else Content.CODE
    if spread.is_headed(Content.MONEY):
        return Content.MONEY
    return Content.COUNT if is_whole and spread.mostly(r"[-−+]?[\d.,' ]+") else Content.MEASURE


def _is_unique(column: "ColumnProfile") -> bool:
    return int(np.count_nonzero(column.is_real)) > 0.9 * column.real_rows


def _is_serial(column: "ColumnProfile", spread: _Spread, numbers: np.ndarray) -> bool:
    """Numbers that count the rows, or are too long and too even in length to be amounts."""
    if column.real_rows < 10 or not _is_unique(column) or not spread.mostly(r"\d+"):
        return False
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    width = len(spread.values[len(spread.values) // 2])
    return high - low < 1.2 * column.real_rows or (width > 8 and spread.mostly(rf"\d{{{width}}}"))


def _standard(spread: _Spread) -> Content | None:
    """A list is loaded only once the header or a well-known value has hinted at it."""
    if spread.mostly(r"[A-Za-z]{2,3}"):
        if spread.is_headed(Content.CURRENCY) and spread.mostly_in(standards.currency_codes()):
            return Content.CURRENCY
        if spread.is_headed(Content.LANGUAGE) and spread.mostly_in(standards.language_codes()):
            return Content.LANGUAGE
        if spread.is_headed(Content.COUNTRY) and spread.mostly_in(standards.country_codes()):
            return Content.COUNTRY
        if spread.is_headed(Content.REGION):
            listed = standards.region_codes().values()
            codes = {value.lower() for value in spread.values}
            if spread.mostly_in(max(listed, key=lambda each: len(each & codes))):
                return Content.REGION
        if {"USD", "EUR"} & set(spread.values) and spread.mostly_in(standards.currency_codes()):
            return Content.CURRENCY
        return None
    is_hinted = spread.is_headed(Content.COUNTRY) or spread.share(_WELL_KNOWN_COUNTRIES.fullmatch)
    if is_hinted and spread.mostly_in(standards.country_names()):
        return Content.COUNTRY
    if spread.is_headed(Content.LANGUAGE) and spread.mostly_in(standards.language_names()):
        return Content.LANGUAGE
    if spread.is_headed(Content.REGION) and spread.mostly_in(standards.region_names()):
        return Content.REGION
    return None


def _kind_of_text(column: "ColumnProfile", spread: _Spread) -> Content:
    if spread.mostly(_DOCUMENT):
        return Content.CODE
    is_unique = _is_unique(column)
    # A few repeated labels are words, though they hold a digit: "Under18Years".
    is_few = len(column.values) < min(_FEW_LABELS, column.real_rows / 10)
    if (
        is_few
        and spread.mostly(r"[\d_ ]*[A-Z][a-z]{3}.*|[a-z]{4}.*")
        and not spread.is_headed(Content.ID)
    ):
        return Content.CATEGORY
    if spread.share(_is_code) > _MOST:
        is_opaque = spread.mostly(r"(?i)(0x)?[\da-f-]{16,}") or spread.is_headed(Content.ID)
        return Content.ID if is_opaque or (is_unique and column.real_rows >= 10) else Content.CODE
    if spread.share(lambda value: len(value.split()) > 7 or len(value) > 70) > 0.3:
        return Content.PROSE
    is_repeated = column.share(column.counts > 2) > _MOST
    return Content.CATEGORY if is_repeated else Content.NAME


def _is_code(value: str) -> bool:
    """One token with a digit, a few capitals, or capitals that fall at random."""
    if " " in value:
        return not re.search(r"[^\W\d_]{3}", value) and bool(re.search(r"\d", value))
    if re.fullmatch(r"[A-Z]{1,4}[+-]?", value) or re.search(r"\d", value):
        return True
    is_mixed = value.isalpha() and value[1:] != value[1:].lower() and not value.isupper()
    return is_mixed and not re.fullmatch(_JOINED_WORDS, value)
