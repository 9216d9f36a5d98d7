"""Spaces and other characters that do not show."""

import re

# Joiners and marks of direction are left alone: some scripts spell with them. A soft hyphen
# outside a word is mostly a real one that a conversion has changed: `48-86`.
_INVISIBLE = re.compile(r"[\u200b\ufeff\u2060]|(?<=[^\W\d_])\u00ad(?=[a-zß-ÿ])")
_UNSPACED_SCRIPTS = re.compile("[\u0e00-\u109f\u1780-\u17ff]")
"""Thai, Lao, Tibetan, Burmese and Khmer part their words with a space of no width."""
_GAPS = re.compile(r"(?<=\S)[^\S\t\r\n]+(?=\S)")


def tidy_spaces(text: str) -> str:
    """No spaces at the ends and one plain space in each gap. Tabs and lines keep their layout."""
    if not text.isascii() and not _UNSPACED_SCRIPTS.search(text):
        text = _INVISIBLE.sub("", text)
    return _GAPS.sub(" ", text).strip()
