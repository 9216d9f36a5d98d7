"""Whether a phone number can be dialled."""

import re
from collections.abc import Sequence

_NUMBER = r"(?i)\+?([ ()./-]*\d){7,15}( ?(x|ext\.?) ?\d+)?"
_REGIONS = ("US", "GB", "DE", "FR", "ES", "IT", "NL", "BR", "IN", "AU", "JP", "MX")


def has_phone_form(text: str) -> bool:
    return re.fullmatch(_NUMBER, text.strip()) is not None


def is_possible(text: str) -> bool:
    """Whether it is written as a phone number and, if it names its country, is long enough."""
    if not has_phone_form(text) or not text.startswith("+"):
        return has_phone_form(text)
    import phonenumbers

    return phonenumbers.is_possible_number_string(text, None)  # type: ignore[arg-type]


def is_assigned(text: str, region: str) -> bool:
    """Whether its country, or else this region, has numbers that begin so and are this long."""
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(text, region))
    except phonenumbers.NumberParseException:
        return False


def region_of(numbers: Sequence[str]) -> str | None:
    """The region, of the most usual ones, in which all but one of these few numbers exist."""
    for region in _REGIONS:
        failures = (each for each in numbers if not is_assigned(each, region))
        if not (next(failures, None) and next(failures, None)):
            return region
    return None
