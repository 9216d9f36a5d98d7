"""Labels, choices and decisions in words, the same in the page and the terminal."""

from cellsift.labelling.stability import Stability
from cellsift.problems.decision import Decision
from cellsift.storage.label_entries import Choice, ChoiceEntry, Entry, RowEntry
from cellsift.support.wording import counted, listed, quote


def describe_row(entry: RowEntry) -> str:
    label = entry.label
    if label is None:
        return "skipped" if entry.skipped else "no label"
    parts = [
        f"{column} should be {quote(new) if new else 'empty'}"
        for column, new in sorted(label.corrections.items())
    ]
    if uncorrected := sorted(label.wrong - label.corrections.keys()):
        parts.append(f"{listed(uncorrected, most=4)} wrong")
    if len(label.wrong | label.right) == len(entry.key.cells):
        parts = parts or ["every cell right"]
    elif label.right:
        parts.append(f"{listed(sorted(label.right), most=4)} right")
    if label.structure is not None:
        parts.append(f"the whole row {'wrong' if label.structure else 'right'}")
    return "; ".join(parts) or "no label"


def describe_choice(choice: Choice) -> str:
    if choice.value is None:
        return f"ignore {choice.name}"
    return f"accept {quote(choice.value)} everywhere in {choice.name}"


def describe_decision(decision: Decision) -> str:
    verb = "approved" if decision.approved else "dismissed"
    what = counted(decision.cells, "row" if decision.column is None else "cell")
    where = "" if decision.column is None else f" of {decision.column}"
    left_out = f", leaving out {len(decision.left_out):,}" if decision.left_out else ""
    return f"{verb} {what}{where} ({decision.kind}){left_out}"


def describe_entry(entry: Entry) -> str:
    if isinstance(entry, RowEntry):
        return f"row {entry.source_row}, {describe_row(entry)}"
    if isinstance(entry, ChoiceEntry):
        return f"{'' if entry.active else 'taking back '}{describe_choice(entry.choice)}"
    return describe_decision(entry.decision) if entry.decision else "reopening a problem"


def describe_stability(stability: Stability) -> str:
    if stability.settled:
        return f"settled: steady over the last {stability.steady_rows} rows, so you can stop"
    return f"not settled yet: steady for {stability.steady_rows} of {stability.rows_to_settle} rows"
