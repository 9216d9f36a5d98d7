"""Spaces and other characters that do not show."""

import re

# Joiners and marks of direction are left alone: some scripts spell with them.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff\u00ad\u2060"))
_GAPS = re.compile(r"[^\S\r\n]+")


def tidy_spaces(text: str) -> str:
    """No spaces at the ends, one plain space in each gap, and line breaks as they were."""
    return _GAPS.sub(" ", text if text.isascii() else text.translate(_INVISIBLE)).strip()
