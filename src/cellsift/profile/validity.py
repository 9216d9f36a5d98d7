"""Whether values are valid emails, links, phone numbers, postcodes or standard codes."""

import re
from collections.abc import Callable, Container

import numpy as np
import polars as pl

from cellsift.profile.content import Content
from cellsift.support.arrays import Mask
from cellsift.values import contacts, phones, standards

_Listing = Callable[[], Container[str]]
_CODES_AND_NAMES: dict[Content, tuple[_Listing, _Listing]] = {
    Content.COUNTRY: (standards.country_codes, standards.country_names),
    Content.REGION: (
        lambda: frozenset().union(*standards.region_codes().values()),
        standards.region_names,
    ),
    Content.CURRENCY: (standards.currency_codes, dict),
    Content.LANGUAGE: (standards.language_codes, standards.language_names),
}
TYPES = (Content.EMAIL, Content.URL, Content.PHONE, Content.POSTCODE, *_CODES_AND_NAMES)


def is_valid(content: Content, values: pl.Series) -> Mask:
    """For one of `TYPES`, by what is valid in any country."""
    test = _test_of(content)
    return np.array([bool(test(value)) for value in values.to_list()], np.bool_)


def _test_of(content: Content) -> Callable[[str], object]:
    if content == Content.EMAIL:
        return lambda value: not contacts.email_fault(value)
    if content == Content.URL:
        return lambda value: not contacts.url_fault(value)
    if content == Content.PHONE:
        return phones.is_possible
    if content == Content.POSTCODE:
        return re.compile(contacts.ANY_POSTCODE).fullmatch
    lists: list[Container[str]] = [each() for each in _CODES_AND_NAMES[content]]
    if content == Content.LANGUAGE:
        # A tag's script and region are not judged: "pt-BR".
        return lambda value: (
            standards.plain(value) in lists[1] or (re.split("[-_]", value.lower())[0] in lists[0])
        )
    return lambda value: any(standards.plain(value) in each for each in lists)
