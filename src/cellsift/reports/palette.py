"""One colour for each kind of error, the same in every report."""

KIND_COLOURS = {
    "typo": "#e5484d",
    "format": "#e9a100",
    "missing": "#3e7bfa",
    "placeholder": "#0fa3b1",
    "outlier": "#f76b15",
    "conflict": "#9656e0",
    "duplicate": "#7fa31b",
    "encoding": "#e253b0",
    "structure": "#a0704a",
    "other": "#7b8494",
}


def tint(colour: str, strength: float = 0.3) -> str:
    """`colour` mixed with white, pale enough to go behind black text."""
    channels = bytes.fromhex(colour.removeprefix("#"))
    return "#" + bytes(round(255 - (255 - channel) * strength) for channel in channels).hex()
