"""Spaces and other characters that do not show."""

import re

# Joiners and marks of direction are left alone: some scripts spell with them.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad\u2060"))
_UNSPACED_SCRIPTS = re.compile("[\u0e00-\u109f\u1780-\u17ff]")
"""Thai, Lao, Tibetan, Burmese and Khmer part their words with a space of no width."""
_GAPS = re.compile(r"[^\S\r\n]+")


def tidy_spaces(text: str) -> str:
    """No spaces at the ends, one plain space in each gap, and line breaks as they were."""
    if not text.isascii() and not _UNSPACED_SCRIPTS.search(text):
        text = text.translate(_INVISIBLE)
    return _GAPS.sub(" ", text).strip()
