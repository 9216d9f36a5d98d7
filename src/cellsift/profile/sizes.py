"""Which columns of numbers say how large something is."""

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import QUANTITIES, Content
from cellsift.values.headers import is_headed

_NAMING = r"\w{4,}id|no|nr|page|rank|order"
_SIGNED = (
    r"change|diff\w*|delta|growth|increase|decrease|net|log|error|anomaly|variance|new|balance"
    r"|temp\w*|dew\w*|celsius|elevation|altitude|offset|margin|returns?|adjust\w*|gain|loss|score"
    r"|\w*year|angle|theta"
)


def holds_sizes(column: ColumnProfile) -> bool:
    """Ten times as much means nothing for a rank, a serial number or a time such as 1430."""
    if column.content is not Content.COUNT:
        return column.content in QUANTITIES
    if is_headed(column.name, "time"):
        return column.share((column.numbers <= 2400) & (column.numbers % 100 < 60)) < 0.98
    return not is_headed(column.name.split("_")[-1].split(" ")[-1], _NAMING)


def is_signed(column: ColumnProfile) -> bool:
    """Whether its header names something that may be negative, however seldom it is."""
    return is_headed(column.name, _SIGNED)
