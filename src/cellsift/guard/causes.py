"""Give each cause one incident, and put the most telling first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product

import polars as pl

from cellsift.guard.comparison import Comparison
from cellsift.guard.incident import KINDS, Incident
from cellsift.guard.intervals import BELOW
from cellsift.support.wording import listed, quote

_FOLLOWS = {
    "seen_before": {"stale_dates", "volume", "date_range", "time_of_day", "repeated_keys"},
    "repeated_rows": {"volume", "repeated_keys"},
    "volume": {"date_range", "time_of_day"},
    "stale_dates": {"volume", "date_range"},
}
"""The kinds of incident that each kind brings with it."""
_OF_MIX = {"scale", "sign", "stuck", "length", "empty", "case", "time_of_day", "missing_category"}
"""Those that any column may show when some of the rows are gone."""
_OF_THE_EXPORT = ("encoding", "stale_dates", "date_range", "time_of_day")
"""In several columns at once, these have one cause."""
_ERASING = ("empty", "null_marker", "stuck")
"""In a key, these make rows that differed the same."""
_MOST_TRIED = 12
_MANY_BREAKS = 0.1


def one_per_cause(incidents: Sequence[Incident], comparison: Comparison) -> list[Incident]:
    """In the order of `KINDS`, which has the plainer causes first."""
    found = sorted(incidents, key=lambda each: KINDS.index(each.kind))
    if found and found[0].kind == "seen_before" and found[0].trace is None:
        return [each for each in found if each is found[0] or each.kind == "stated_rule"]
    relations = [each for each in found if each.kind == "learned_rule"]
    found = _one_per_column([each for each in found if each.kind != "learned_rule"])
    found = _with_renames(found, comparison)
    found = _with_swaps(_with_shifts(found, comparison), comparison)
    found = _with_alike_joined(found)
    found = _without_rows_lost(found, comparison)
    kinds = {each.kind for each in found}
    explained = {kind for cause in kinds for kind in _FOLLOWS.get(cause, ())}
    keys = comparison.history.batches[-1].unique_shares
    if "volume" not in kinds and any(x.kind in _ERASING and x.column in keys for x in found):
        explained.add("repeated_rows")
    found = [each for each in found if each.kind not in explained]
    blamed = {column for each in found for column in (each.column, *each.keys)}
    relations = [each for each in relations if blamed.isdisjoint((each.column, *each.keys))]
    found += _culprits(relations, comparison)
    return sorted(found, key=lambda each: (KINDS.index(each.kind), -each.excess))


def _one_per_column(incidents: Sequence[Incident]) -> list[Incident]:
    groups: dict[object, list[Incident]] = {}
    for each in incidents:
        subject = each if each.kind == "stated_rule" else each.column or (each.kind,)
        groups.setdefault(subject, []).append(each)
    # A few cells that break a rule do not account for a change in the whole column.
    stated = {x.column for x in incidents if x.kind == "stated_rule" and x.excess > _MANY_BREAKS}
    return [_plainest(group) for subject, group in groups.items() if subject not in stated]


def _plainest(incidents: Sequence[Incident]) -> Incident:
    first = {each.kind: each for each in reversed(incidents)}
    gone, new = first.get("missing_category"), first.get("new_category")
    lead = incidents[0]
    # A renamed value also moves the column's case, form and length, but by less than all of it.
    if new and new.trace and lead.kind in ("case", "form", "length", "new_category"):
        is_recased = gone and gone.example.casefold() == new.example.casefold()
        if new.trace.values[-1] < 0.9 and not is_recased:
            instead = f", and {quote(gone.example)} fell to {gone.found}" if gone else ""
            head, _, tail = new.reason.rpartition("; the last")
            return replace(new, reason=f"{head}{instead}; the last{tail}")
    # One value's rise is the others' fall.
    if gone and lead.kind in _OF_MIX - {"empty"} and gone.trace and not gone.trace.values[-1]:
        is_stuck = lead.kind == "stuck" and lead.trace and lead.trace.values[-1] > 0.9
        if not (is_stuck or new):
            return gone
    return lead


def _with_renames(incidents: Sequence[Incident], comparison: Comparison) -> list[Incident]:
    found = list(incidents)
    gone, new = ([x for x in found if x.kind == kind] for kind in ("missing_column", "new_column"))
    for old, other in product(gone[:_MOST_TRIED], new[:_MOST_TRIED]):
        was, now = str(old.column), str(other.column)
        is_open = old in found and other in found and was in comparison.reference.columns
        if is_open and comparison.would_pass_as(now, was):
            found.remove(other)
            reason = f"{old.reason}. The new column {quote(now)} holds values like its own"
            found[found.index(old)] = replace(old, found=quote(now), reason=reason, keys=(now,))
    return found


def _with_shifts(incidents: Sequence[Incident], comparison: Comparison) -> list[Incident]:
    """A field too many or too few moves every later value into its neighbour's column."""
    headers = [header for header in comparison.reference.columns if header in comparison.headers]
    odd = {each.column: each for each in incidents if each.kind != "stated_rule"}
    places = [at for at, header in enumerate(headers) if header in odd]
    run = headers[places[0] : places[-1] + 1] if len(places) > 2 else []
    for side, order in (("right", run), ("left", run[::-1])):
        moves = [*pairwise(order)][:_MOST_TRIED]
        if moves and all(comparison.would_pass_as(now, was) for was, now in moves):
            reason = f"{run[0]}: from here to {run[-1]}, the values lie one column to the {side}"
            shift = Incident(
                "swapped", run[0], "each value in its column", f"one to the {side}", reason
            )
            others = [x for x in incidents if x.column not in run or x.kind == "stated_rule"]
            return [*others, replace(shift, trace=odd[run[0]].trace, keys=tuple(run[1:]))]
    return list(incidents)


def _with_alike_joined(incidents: Sequence[Incident]) -> list[Incident]:
    found = [each for each in incidents if each.kind not in _OF_THE_EXPORT]
    for kind in _OF_THE_EXPORT:
        alike = [each for each in incidents if each.kind == kind]
        if others := [str(each.column) for each in alike[1:]]:
            reason = f"{alike[0].reason}. The same goes for {listed(others)}"
            alike = [replace(alike[0], reason=reason, keys=tuple(others))]
        found += alike
    return found


def _with_swaps(incidents: Sequence[Incident], comparison: Comparison) -> list[Incident]:
    """Columns that are unlike their own past, and like each other's."""
    by_column = {x.column: x for x in incidents if x.column in comparison.headers}
    odd = [header for header in comparison.reference.columns if header in by_column][:_MOST_TRIED]
    found = list(incidents)
    for first, second in combinations(odd, 2):
        pair = by_column[first], by_column[second]
        is_open = all(each in found and each.kind != "stated_rule" for each in pair)
        passes = comparison.would_pass_as
        if is_open and passes(first, second) and passes(second, first):
            found = [each for each in found if each not in pair]
            evidence = pair[0].reason.removeprefix(f"{first}: ")
            reason = f"{first}: swapped with {second}, as each holds the other's values: {evidence}"
            expected, held = f"the values of {first}", f"the values of {second}"
            found.append(
                replace(
                    pair[0],
                    kind="swapped",
                    expected=expected,
                    found=held,
                    reason=reason,
                    keys=(second,),
                )
            )
    return found


def _without_rows_lost(incidents: Sequence[Incident], comparison: Comparison) -> list[Incident]:
    """A category's rows take with them whatever else only they held."""
    cells = pl.concat(comparison.reference.samples)
    lost = {
        each: cells.get_column(each.column).alias("") == each.example
        for each in incidents
        if each.kind == "missing_category" and each.column
    }
    found = list(incidents)
    for cause in sorted(lost, key=lambda each: -lost[each].sum()):
        if cause not in found:
            continue
        others = [each for each in found if each is not cause and each.kind in _OF_MIX]
        columns = [str(each.column) for each in others]
        explained = comparison.alike_without(lost[cause], columns)
        found = [each for each in found if each not in others or each.column not in explained]
        share = lost[cause].to_numpy().mean()
        rows = comparison.batch.rows + share * comparison.history.batches[-1].rows
        found = [x for x in found if not (x.kind == "volume" and x.trace and x.trace.allows(rows))]
        if explained:
            reason = f"{cause.reason}. That also accounts for {listed(explained)}"
            found[found.index(cause)] = replace(cause, reason=reason, keys=tuple(explained))
    return found


def _culprits(broken: Sequence[Incident], comparison: Comparison) -> Iterator[Incident]:
    """A column that has come loose breaks all its relations, and its partners only that one."""
    sound = {(each.column, *each.keys) for each in comparison.relations if each.side == BELOW}
    # A look-up or a correlation that still holds clears a column only of having come loose.
    if not sound & {(each.column, *each.keys) for each in broken}:
        sound = set()
    alibis = Counter(
        name for pair in sound - {(x.column, *x.keys) for x in broken} for name in pair
    )
    while broken:
        counts = Counter(name for each in broken for name in (each.column, *each.keys))
        # Where nothing else tells, the column that is derived tends to stand last.
        suspects = [name for name in reversed(comparison.reference.columns) if name in counts]
        culprit = max(suspects, key=lambda name: (counts[name], -alibis[name]))
        own = [each for each in broken if culprit in (each.column, *each.keys)]
        broken = [each for each in broken if each not in own]
        best = max(own, key=lambda each: (each.column == culprit, each.excess))
        if best.column != culprit:
            reason = f"{culprit}: out of step with {best.reason}"
            best = replace(best, column=culprit, reason=reason, keys=(str(best.column),))
        yield best
