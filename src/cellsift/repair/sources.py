"""Where a candidate repair comes from. One candidate may have several sources."""

from enum import IntEnum, auto

from cellsift.repair.sense import Qualifiers


class Source(IntEnum):
    # What the detector knows about the cell's row.
    PEERS = 0
    EXPECTED = auto()
    PROPOSED = auto()
    # Other values of the column.
    NEIGHBOUR = auto()
    NEAR = auto()
    COMMONEST = auto()
    SAME_LETTERS = auto()
    # One slip undone.
    SPELLING = auto()
    COLUMN_WORD = auto()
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


class Proposals:
    """The candidate repairs of one value."""

    __slots__ = ("_qualifiers", "edits", "sources", "value")

    def __init__(self, value: str) -> None:
        self.value, self._qualifiers = value, Qualifiers(value)
        self.sources: dict[str, int] = {}
        """For each candidate, a bit for each of its sources."""
        self.edits: dict[str, list[float]] = {}
        """For those that undo a slip, `ngrams.EDIT_FEATURES`."""

    def add(self, source: Source, text: str | None) -> None:
        if text is None or text == self.value or text.isspace():
            return
        # The commonest value is not made from this one, so it need keep nothing of it.
        if source is Source.COMMONEST or self._qualifiers.are_kept_by(text):
            self.sources[text] = self.sources.get(text, 0) | 1 << source
