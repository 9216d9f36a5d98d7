"""One colour and one line of explanation for each kind of error, the same in every report."""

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
KIND_MEANINGS = {
    "typo": "A misspelling, or a slip of the keyboard.",
    "format": "Written unlike the rest of its column, as in case, spacing, unit or date style.",
    "missing": "Empty, where the column is nearly always filled.",
    "placeholder": "A stand-in for no value, such as N/A.",
    "outlier": "Impossible, or far from the column's other values.",
    "conflict": "At odds with the rest of its row, or with rows that share its key.",
    "duplicate": "Repeats a value that should be unique.",
    "encoding": "Garbled text, such as MÃ¼nchen for München.",
    "structure": "The whole row is amiss, as when it has too many fields.",
    "other": "Suspect for another cause, which its reason gives.",
}


def tint(colour: str, strength: float = 0.3) -> str:
    """`colour` mixed with white, pale enough to go behind black text."""
    channels = bytes.fromhex(colour.removeprefix("#"))
    return "#" + bytes(round(255 - (255 - channel) * strength) for channel in channels).hex()
