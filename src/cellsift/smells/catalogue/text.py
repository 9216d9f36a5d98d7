"""The same text written in more than one way."""

from cellsift.smells.profile import Column
from cellsift.smells.smell import Smell
from cellsift.support.wording import counted, quote_from, quoted

_SIGNS_OF_ODD_SPACING = ("\0 ", " \0", "  ", "\t", "\xa0", "\n\0", "\0\n")


def mixed_case(column: Column) -> Smell | None:
    if len(set(column.text.lower().split("\0"))) > len(column.counts):
        return None
    spellings: dict[str, list[str]] = {}
    for value in column.counts:
        spellings.setdefault(value.lower(), []).append(value)
    clashes = [column.commonest(values) for values in spellings.values() if len(values) > 1]
    if not clashes:
        return None
    count = sum(
        column.count(spellings[usual.lower()]) - column.counts[usual] for usual, *_ in clashes
    )
    clashes.sort(key=column.count, reverse=True)
    return Smell(
        "mixed_case",
        [column.name],
        f"{counted(len(clashes), 'value', 'appears', 'appear')} in more than one letter case, "
        f"such as {quoted(clashes[0])}",
        "Use one spelling of each value: grouping and joining treat these as different.",
        count,
        [value for clash in clashes[:2] for value in clash[:2]],
    )


def mixed_spacing(column: Column) -> Smell | None:
    if not any(sign in column.text for sign in _SIGNS_OF_ODD_SPACING):
        return None
    odd = [value for value in column.counts if value != value.strip() or _doubled(value)]
    if not odd:
        return None
    count, examples = column.count(odd), column.commonest(odd)
    focus = len(examples[0]) if examples[0][-1].isspace() else examples[0].find("  ")
    return Smell(
        "mixed_spacing",
        [column.name],
        f"{counted(count, 'cell', 'has', 'have')} leading, trailing or doubled spaces, "
        f"such as {quote_from(examples[0], focus)}",
        "Trim the values and collapse runs of spaces: they hide matches in filters and joins.",
        count,
        examples,
    )


def _doubled(value: str) -> bool:
    # In prose, two spaces are a habit of typing and match nothing anyway.
    return "  " in value and len(value) <= 50
