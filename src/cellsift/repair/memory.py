"""Whether a correction of one value holds for other cells with the same value."""

from collections import Counter, defaultdict

from cellsift.repair.changes import is_miswriting
from cellsift.repair.labelled import Labelled
from cellsift.repair.profile import Profile
from cellsift.repair.steps import abbreviates


def remember(labelled: Labelled, profile: Profile) -> dict[str, tuple[str, float]]:
    """For each corrected value: its usual correction, and the odds that it holds elsewhere."""
    by_value: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for correction in labelled.corrections:
        by_value[correction.old][correction.new] += 1
    found = {}
    for old, news in by_value.items():
        new, hits = news.most_common(1)[0]
        odds = _first_odds(old, new, profile) * (0.1 if old in labelled.right else 1)
        # Repeats of a correction prove little where most of the column has that value anyway.
        odds /= max(profile.counts[new] / profile.rows, 0.05) ** min(hits - 1, 5)
        if misses := news.total() - hits:
            odds = min(odds, (hits - 1) / (misses + 1))
        found[old] = new, odds
    return found


def _first_odds(old: str, new: str, profile: Profile) -> float:
    before, after = profile.counts[old], profile.counts[new]
    if not new:
        return 20.0
    if not any(map(str.isalnum, old)):
        return 0.1 if after else 0.6
    if is_miswriting(old, new) or abbreviates(old, new):
        return 20.0 if after > before or not after else 2.0
    # This may be another name for the same thing, or a good value that strayed into this row.
    if after > 2 * before:
        return 0.6
    return 0.05 if after or profile.novelty > 0.3 else 0.6
