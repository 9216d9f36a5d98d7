"""Codes that carry a check digit, and which scheme a column's values follow."""

import re
from dataclasses import dataclass
from importlib import import_module
from math import log

import polars as pl

_SEPARATORS = r"[\s\-./]"
_TRIED = 40
_LEAST_PASSING = 0.7
_LEAST_ODDS = log(1e5)
"""Against passing by chance. It allows for every scheme being tried on every column."""


@dataclass(frozen=True)
class Scheme:
    name: str
    module: str
    """In python-stdnum."""
    form: str
    """Of a code without its spaces, hyphens, points and slashes."""
    chance: float = 0.1
    """That a random code of this form passes."""

    def has_form(self, codes: pl.Series) -> pl.Series:
        return codes.str.replace_all(_SEPARATORS, "").str.contains(f"(?i)^(?:{self.form})$")

    def fault(self, code: str) -> str | None:
        """Either "check digit" or "form"; None for a valid code."""
        from stdnum.exceptions import InvalidChecksum, ValidationError

        try:
            import_module(f"stdnum.{self.module}").validate(self._bare(code))
        except InvalidChecksum:
            return "check digit"
        except ValidationError:
            return "form"
        return None

    def _bare(self, code: str) -> str:
        return code.replace(" ", "").replace("-", "") if self.module == "luhn" else code


SCHEMES = (
    Scheme("ISBN", "isbn", r"97[89]\d{10}|\d{9}[\dX]"),
    Scheme("ISSN", "issn", r"\d{7}[\dX]"),
    Scheme("EAN or UPC barcode", "ean", r"\d{8}|\d{12,14}"),
    Scheme("CAS number", "casrn", r"\d{5,10}"),
    Scheme("EC number", "eu.ecnumber", r"\d{7}"),
    Scheme("IBAN", "iban", r"[A-Z]{2}\d\d[A-Z\d]{11,30}", 0.01),
    Scheme("ISIN", "isin", r"[A-Z]{2}[A-Z\d]{9}\d"),
    Scheme("CUSIP", "cusip", r"[A-Z\d]\d\d[A-Z\d]{5}\d"),
    Scheme("SEDOL", "gb.sedol", r"[\dB][\dB-Z]{5}\d"),
    Scheme("FIGI", "figi", r"[B-Z]{2}G[B-Z\d]{8}\d"),
    Scheme("LEI", "lei", r"[A-Z\d]{18}\d\d", 0.01),
    Scheme("ORCID or ISNI", "isni", r"000\d{12}[\dX]"),
    Scheme("IMO ship number", "imo", r"(?:IMO)?[5-9]\d{6}"),
    Scheme("container number", "iso6346", r"[A-Z]{3}[UJZ]\d{7}"),
    Scheme("VAT number", "vatin", r"[A-Z]{2}[A-Z\d]\d{6,10}[A-Z\d]{1,3}"),
    Scheme("US routing number", "us.rtn", r"\d{9}"),
    Scheme("NHS number", "gb.nhs", r"\d{10}"),
    Scheme("Australian business number", "au.abn", r"\d{11}", 0.02),
    Scheme("Brazilian CPF", "br.cpf", r"\d{11}", 0.01),
    Scheme("Brazilian CNPJ", "br.cnpj", r"\d{14}", 0.01),
    Scheme("Chinese identity number", "cn.ric", r"\d{17}[\dX]"),
    Scheme("Dutch BSN", "nl.bsn", r"\d{9}"),
    Scheme("Belgian enterprise number", "be.vat", r"[01]\d{9}", 0.02),
    Scheme("Italian fiscal code", "it.codicefiscale", r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]"),
    Scheme("Norwegian organisation number", "no.orgnr", r"[89]\d{8}"),
    Scheme("Polish PESEL", "pl.pesel", r"\d{11}"),
    Scheme("Spanish NIF", "es.nif", r"\d{8}[A-Z]|[A-Z]\d{7}[A-Z\d]"),
    Scheme("Swiss UID", "ch.uid", r"CHE\d{9}"),
    Scheme("card or other Luhn number", "luhn", r"\d{9,19}"),
)
_ANY_FORM = r"^[A-Za-z\d][A-Za-z\d\-./ ]{5,40}$"


def scheme_of(values: pl.Series) -> Scheme | None:
    """The scheme that more of these distinct values pass than chance allows."""
    some = values.gather_every(max(len(values) // _TRIED, 1)).head(_TRIED)
    is_code = some.str.contains(_ANY_FORM) & ~some.str.contains(r"^\d+\.\d+$|[a-z]{3}|^\D*$")
    if is_code.sum() < max(_LEAST_PASSING * len(some), 3):
        return None
    bare = dict(zip(some, some.str.replace_all(_SEPARATORS, "").str.to_uppercase(), strict=True))
    odds = {scheme: _log_odds(scheme, bare) for scheme in SCHEMES}
    best = max(odds, key=odds.__getitem__)
    return best if odds[best] >= _LEAST_ODDS else None


def _log_odds(scheme: Scheme, codes: dict[str, str]) -> float:
    """`codes` gives each without its separators."""
    has_form = re.compile(scheme.form).fullmatch
    formed = [code for code, bare in codes.items() if has_form(bare)]
    failed, spare = 0, (1 - _LEAST_PASSING) * len(codes) - (len(codes) - len(formed))
    for code in formed:
        if failed > spare:
            break
        failed += scheme.fault(code) is not None
    if failed > spare:
        return 0
    passed = len(formed) - failed
    return passed * log(0.9 / scheme.chance) + failed * log(0.1 / (1 - scheme.chance))
