"""Where a candidate repair comes from. One candidate may have several sources."""

from enum import IntEnum, auto


class Source(IntEnum):
    # What the detector knows about the cell's row.
    PEERS = 0
    RULE = auto()
    # Other values of the column.
    NEIGHBOUR = auto()
    NEAR = auto()
    COMMONEST = auto()
    SAME_LETTERS = auto()
    # One slip undone.
    SPELLING = auto()
    WORD = auto()
    EITHER_WORD = auto()
    # The same value written as the column writes it.
    SPACING = auto()
    CASE = auto()
    DECODED = auto()
    TRIMMED = auto()
    LAYOUT = auto()
    PADDED = auto()
    NUMBER = auto()
    DATE = auto()
    EITHER_READING = auto()
    RESCALED = auto()
    EMPTIED = auto()


REWRITINGS = sum(1 << source for source in Source if Source.SPACING <= source <= Source.DATE)
"""The bits of the sources that change only how a value is written."""
