"""The words of a column's header."""

import re


def header_words(header: str) -> str:
    """In lower case, with a space between them: "unitPrice_EUR" gives "unit price eur"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return " ".join(re.findall(r"[^\W\d_]+|%", parted.lower()))


def is_headed(header: str, words: str) -> bool:
    """`words` is a pattern for whole words, such as "price|costs?"."""
    return re.search(rf"(?:^| )(?:{words})(?: |$)", header_words(header)) is not None
