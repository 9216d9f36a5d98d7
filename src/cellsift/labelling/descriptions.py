"""Labels and choices in words, the same in the page and the terminal."""

from cellsift.labelling.stability import Stability
from cellsift.storage.label_entries import Choice, RowEntry
from cellsift.support.wording import listed


def describe_row(entry: RowEntry) -> str:
    label = entry.label
    if label is None:
        return "skipped" if entry.skipped else "no label"
    parts = [f"{listed(sorted(label.wrong), most=4)} wrong"] if label.wrong else []
    if len(label.wrong | label.right) == len(entry.key.cells):
        return parts[0] if parts else "every cell right"
    if label.right:
        parts.append(f"{listed(sorted(label.right), most=4)} right")
    return "; ".join(parts) or "no label"


def describe_choice(choice: Choice) -> str:
    if choice.value is None:
        return f"ignore {choice.name}"
    value = choice.value if len(choice.value) <= 60 else f"{choice.value[:57]}..."
    return f"accept {value!r} everywhere in {choice.name}"


def describe_stability(stability: Stability) -> str:
    if stability.settled:
        return f"settled: steady over the last {stability.steady_rows} rows, so you can stop"
    return f"not settled yet: steady for {stability.steady_rows} of {stability.rows_to_settle} rows"
