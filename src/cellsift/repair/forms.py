"""Ways to write the same text: its case, and the layout of a code."""

import re


def capitalize_words(text: str) -> str:
    """Unlike `str.title`, this leaves "men's" and "3rd" in lower case."""
    return re.sub(r"(?<=[\d'’])[^\W\d]", lambda letter: letter[0].lower(), text.title())


def mask_of(text: str) -> str:
    """The text with "\\0" for each letter and digit."""
    return "".join("\0" if c.isalnum() else c for c in text)


def laid_out(text: str, mask: str) -> str | None:
    """A code's letters and digits in the places of the mask, if there are as many."""
    characters = [c for c in reversed(text) if c.isalnum()]
    if len(characters) != mask.count("\0"):
        return None
    return "".join(characters.pop() if c == "\0" else c for c in mask)
