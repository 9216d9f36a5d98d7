"""Whether a correction of one value holds for other cells with the same value."""

from collections import Counter, defaultdict

from cellsift.profile.content import WORDS
from cellsift.profile.meaning.text import abbreviates
from cellsift.repair.changes import is_miswriting
from cellsift.repair.labelled import Labelled, LearnedRepair
from cellsift.repair.sense import makes_sense
from cellsift.repair.slips import Witnesses, consult_word_lists, slip_between
from cellsift.repair.usage import Usage

_MOST_EDITS = 3
_LEAD = 8


def remember(labelled: Labelled, usage: Usage) -> dict[str, LearnedRepair]:
    """For each corrected value: its usual correction, and the odds that it holds elsewhere."""
    by_value: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for correction in labelled.corrections:
        by_value[correction.old][correction.new] += 1
    found = {}
    for old, news in by_value.items():
        new, hits = news.most_common(1)[0]
        odds = _first_odds(old, new, usage) * (0.1 if old in labelled.right else 1)
        # Repeats of a correction prove little where most of the column has that value anyway.
        odds /= max(usage.counts[new] / usage.rows, 0.05) ** min(hits - 1, 5)
        if misses := news.total() - hits:
            odds = min(odds, (hits - 1) / (misses + 1))
        found[old] = LearnedRepair(new, odds, (old, new))
    return found


def _first_odds(old: str, new: str, usage: Usage) -> float:
    before, after = usage.counts[old], usage.counts[new]
    if not new:
        return 20.0 if before < 3 or usage.pattern_count(old) < 2 * before else 0.05
    if not any(map(str.isalnum, old)):
        return 0.1 if after else 0.6
    if (is_miswriting(old, new) and makes_sense(old, new)) or abbreviates(old, new):
        return 20.0 if after > before or not after else 2.0
    # This may be another name for the same thing, or a good value that strayed into this row.
    if after > 2 * before:
        return 0.6
    return 0.05 if after or usage.novelty > 0.3 else 0.6


def respellings(labelled: Labelled, usage: Usage, witnesses: Witnesses) -> dict[str, str]:
    """The corrections of a misspelling, which hold wherever that value stands.

    One that exists, such as `Iran` for `Iraq`, is a fact about its row, unless it is one of many
    rare ways in which the column mistypes that word.
    """
    pairs, counts = {(old, new) for old, new, _ in labelled.corrections}, usage.counts
    olds = Counter(old for old, _ in pairs)
    slips = {
        (old, new): slip
        for old, new in sorted(pairs)
        if olds[old] == 1
        and old not in labelled.right
        and not 0 < counts[new] <= counts[old]
        and (slip := slip_between(old, new, _MOST_EDITS))
    }
    found = {}
    spelts = consult_word_lists(list(slips.values()))
    for ((old, new), slip), spelt in zip(slips.items(), spelts, strict=True):
        is_word = slip.is_in_a_word and (usage.column.content in WORDS or len(slip.meant) > 5)
        is_one_of_many = counts[old] * _LEAD <= counts[new] and slip_between(old, new)
        if (is_word and not spelt.is_a_word and is_miswriting(old, new)) or (
            is_one_of_many and witnesses.is_often_mistyped(slip.meant)
        ):
            found[old] = new
    return found
