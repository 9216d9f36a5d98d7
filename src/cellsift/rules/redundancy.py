"""Leave out the rules that others imply."""

from collections.abc import Sequence

from cellsift.checks.rule import Rule

_STRICTER = {
    "usual_form": ("allowed", "code_form", "date_form", "number_form", "leading_zeros"),
    "usual_range": ("allowed",),
    "magnitude": ("allowed", "usual_range"),
    **dict.fromkeys(("code_form", "number_form", "leading_zeros", "not_negative"), ("allowed",)),
}
"""For a kind of rule, the kinds that say more of the same column."""
_FUNCTIONS = ("determines", "formula")
"""Kinds whose keys settle their column's value."""


def without_redundant(rules: Sequence[Rule]) -> list[Rule]:
    present = {(rule.kind, rule.column.name) for rule in rules}
    distinct: dict[object, Rule] = {}
    for rule in rules:
        if not any((kind, rule.column.name) in present for kind in _STRICTER.get(rule.kind, ())):
            # That one column follows another is the same rule as the reverse.
            mutual = frozenset((rule.column.name, *rule.keys))
            distinct.setdefault(mutual if rule.kind == "trend" else rule.sentence(), rule)
    # A column that is different in every row determines every other, and says nothing by it.
    unique = {rule.column.name for rule in rules if rule.kind == "unique"}
    kept = [r for r in distinct.values() if r.kind != "determines" or unique.isdisjoint(r.keys)]
    # The widest and the weakest go first, so that a chain keeps its firmest links.
    for rule in sorted(kept, key=lambda rule: (-len(rule.keys), rule.share, rule.name)):
        if rule.kind in ("determines", "like_its_group"):
            others = [each for each in kept if each is not rule and each.kind in _FUNCTIONS]
            if rule.column.name in _determined(set(rule.keys), others):
                kept.remove(rule)
    return kept


def _determined(known: set[str], functions: Sequence[Rule]) -> set[str]:
    """`known`, and every column that follows from those."""
    while more := {each.column.name for each in functions if known >= set(each.keys)} - known:
        known = known | more
    return known
