"""Columns of right text, and what a check says of values added to one."""

from itertools import product

from tests.checks.flagging import suggestions

_FIRST = "Green Silver Northern Quiet Golden Little Upper Royal Sunny Broad Hidden Ancient"
_SECOND = "River Valley Harbour Meadow Forest Mountain Bridge Garden Island"
_THIRD = "School Library Museum"
PLACES = [" ".join(words) for words in product(*map(str.split, (_FIRST, _SECOND, _THIRD)))]


def added(check, values, to=PLACES, header="place"):
    """Each flagged value with its suggestion."""
    cells = [*to, *values]
    return {cells[row]: mend for (row, _), mend in suggestions(check, {header: cells}).items()}


def later(check, values, to=PLACES, header="place"):
    """The same, for a batch that holds only these values."""
    found = suggestions(check, {header: to}, {header: values})
    return {values[row]: mend for (row, _), mend in found.items()}
