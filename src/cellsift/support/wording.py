"""Small phrases for messages."""

from collections.abc import Sequence

_LONGEST_QUOTE = 40


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 8) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def quote(text: str) -> str:
    return f"'{text}'" if len(text) <= _LONGEST_QUOTE else f"'{text[: _LONGEST_QUOTE - 1]}…'"


def quote_from(text: str, place: int) -> str:
    """A long text is shown from just before `place`."""
    start = max(place - 15, 0) if len(text) > _LONGEST_QUOTE else 0
    return quote("…" * bool(start) + text[start:])


def chance(probability: float) -> str:
    """Rounded down, so that only a cell labelled wrong reads as certain."""
    return f"{whole_percent(probability) / 100:.2f}"


def whole_percent(probability: float) -> int:
    return int(probability * 100 + 1e-4)


def percent(share: float) -> str:
    """Two significant digits or more, so that a small share never reads as zero."""
    hundredths = 100 * share * (1 + 1e-12)  # Halves go up, as in the pages' scripts.
    if 0 < hundredths < 0.001:
        return "under 0.001%"
    return f"{hundredths:.2g}%" if hundredths < 1 else f"{round(hundredths, 1):g}%"
