"""What bad input raises. Every message names the cause and the mend."""


class CellsiftError(Exception):
    """The base of every error that is the input's doing rather than a fault in cellsift."""


class TableError(CellsiftError):
    """A table cannot be read, or is not the one expected."""


class UsageError(CellsiftError):
    """An argument or option makes no sense."""


class SavedFileError(CellsiftError):
    """A labels or model file is damaged, foreign or from a newer release."""


class OutputError(CellsiftError):
    """An output cannot be written."""


class UnavailableError(CellsiftError):
    """An extra is not installed, or a pretrained model cannot be had."""


class CellsiftWarning(UserWarning):
    """The work was done, but part of the input was left out of it."""
