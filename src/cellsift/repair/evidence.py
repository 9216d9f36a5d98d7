"""Describes each candidate repair by numbers that mean the same in any column."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

import numpy as np
import polars as pl

from cellsift.repair.candidates import Candidates
from cellsift.repair.cases import Case, by_column
from cellsift.repair.changes import CHANGES, FAR, classify
from cellsift.repair.ngrams import EDIT_FEATURES
from cellsift.repair.proposing import ColumnRepairs
from cellsift.repair.sources import REWRITINGS, Source
from cellsift.repair.usage import PATTERN_LENGTH
from cellsift.repair.words import listed_words
from cellsift.support.arrays import Floats, Ints
from cellsift.values.garbling import is_garbled
from cellsift.values.nulls import is_placeholder
from cellsift.values.shapes import patterns_of, shapes_of

Features = dict[str, np.ndarray]

_USUAL = ("count", "pattern", "shape", "word_support", "strangeness", "right", "wrong")
_COLUMN = ("rows", "patterned_rows", "novelty", "top_share", "blank_share", "is_numeric")
# The networks never saw larger numbers, and must not extrapolate to them.
_MOST_ROWS = 2000
_MOST_COUNTED = 300
_MOST_CORRECTIONS = 20
_LONGEST = 200


def describe(
    cases: Sequence[Case],
    candidates: Candidates,
    columns: Mapping[str, ColumnRepairs],
    changes: Floats,
) -> Features:
    """Named features, each with one entry for each candidate. `changes` counts the table's."""
    case, news = candidates.case, candidates.text
    olds = [cases[at].value for at in case.tolist()]
    change, distance = classify(olds, news)
    found: Features = {f"from_{s.name.lower()}": candidates.sources >> s & 1 for s in Source}
    found |= dict(zip(EDIT_FEATURES, candidates.edit.T, strict=True))
    found |= {name: change == at for at, name in enumerate(CHANGES)}
    found["is_rewriting"] = candidates.sources & REWRITINGS > 0
    found["is_inside"] = np.fromiter(map(str.__contains__, olds, news), bool)
    found["rivals"] = np.log(np.bincount(case)[case])
    found |= _peers(cases, case, found["from_peers"])

    # Each distinct text of a column is described once, as an old value or a new one.
    texts: list[str] = []
    old, new, owner = np.empty((3, len(case)), np.intp)
    present: list[ColumnRepairs] = []
    usual, otherwise = [], np.zeros(len(case))
    for name, members in by_column(cases):
        own, column = slice(*np.searchsorted(case, [members.start, members.stop])), columns[name]
        if distinct := list(dict.fromkeys(olds[own] + news[own])):
            places = {text: at for at, text in enumerate(distinct, len(texts))}
            old[own], new[own] = (list(map(places.__getitem__, each[own])) for each in (olds, news))
            owner[own] = len(present)
            texts += distinct
            present.append(column)
            usual.append(_usualness(column, distinct))
            if column.labelled.corrections:
                otherwise[own] = _corrected_otherwise(column, olds[own], news[own])
    facts = np.array([_facts(column) for column in present]).T[:, owner]
    found |= _in_column(np.hstack(usual), old, new, dict(zip(_COLUMN, facts, strict=True)))
    found |= _wording(texts, old, new, distance)
    found |= _record("column", np.array([column.changes for column in present]), owner, change)
    found |= _record("table", changes[None], np.zeros_like(owner), change)
    return found | {"corrected_otherwise": otherwise}


def _peers(cases: Sequence[Case], case: Ints, is_theirs: Floats) -> Features:
    share = np.array([each.peer_share for each in cases])[case]
    count = np.log1p([each.peer_count for each in cases])[case]
    return {
        "peer_share": share * is_theirs,
        "peer_count": count * is_theirs,
        "peers_united": (share == 1) * is_theirs,
        "rival_peer_share": share * (1 - is_theirs),
        "rival_peer_count": count * (1 - is_theirs),
    }


def _record(scope: str, counted: Floats, owner: Ints, change: Ints) -> Features:
    """How often the user's corrections made the same kind of change as each candidate."""
    made = counted / (counted.sum(axis=1, keepdims=True) + 2)
    return {
        f"{scope}_same_change": np.sqrt(made[owner, change]),
        f"{scope}_precedents": np.log1p(counted.clip(max=_MOST_CORRECTIONS))[owner, change],
        f"{scope}_far_changes": made[owner, FAR],
        f"{scope}_corrections": made.sum(axis=1)[owner],
    }


def _corrected_otherwise(column: ColumnRepairs, olds: list[str], news: list[str]) -> Floats:
    """Into how many values other than the candidate the user has corrected this very value."""
    mends: dict[str, set[str]] = {}
    for correction in column.labelled.corrections:
        mends.setdefault(correction.old, set()).add(correction.new)
    pairs = zip(olds, news, strict=True)
    return np.log1p([min(len(mends[old] - {new}), 5) if old in mends else 0 for old, new in pairs])


def _wording(texts: list[str], old: Ints, new: Ints, distance: Ints) -> Features:
    series, text = pl.Series("text", texts, pl.String), pl.col("text")
    marks = series.to_frame().select(
        placeholder=is_placeholder(text),
        garbled=is_garbled(text),
        length=text.str.len_chars().cast(pl.Int64),
        digits=text.str.replace_all("[^0-9]+", "").hash(),
        letters=text.str.replace_all(r"[[:punct:][:space:]]+", "").str.to_lowercase().hash(),
        has_digit=text.str.contains("[0-9]"),
    )
    placeholder, garbled, length, digits, letters, has_digit = (each.to_numpy() for each in marks)
    listed, unlisted = listed_words(series)
    return {
        "distance": np.log(distance),
        "distance_share": np.minimum(distance / np.maximum(length[old], 1), 1),
        "length": np.log1p(np.minimum(length[old], _LONGEST)),
        "growth": np.arcsinh((length[new] - length[old]).clip(-_LONGEST, _LONGEST)),
        "same_digits": (digits[old] == digits[new]) & has_digit[old],
        "other_digits": digits[old] != digits[new],
        "same_letters": letters[old] == letters[new],
        "old_placeholder": placeholder[old],
        "new_placeholder": placeholder[new],
        "old_garbled": garbled[old],
        "new_garbled": garbled[new],
        "listed_gain": np.sign(listed[new] - listed[old]),
        "unlisted_gain": np.sign(unlisted[new] - unlisted[old]),
        "old_all_listed": (listed[old] > 0) & (unlisted[old] == 0),
        "listed_words": np.log1p(listed[new]),
        "unlisted_words": np.log1p(unlisted[new]),
    }


def _facts(column: ColumnRepairs) -> tuple[float, ...]:
    """`_COLUMN`."""
    usage = column.usage
    shares = usage.novelty, usage.column.counts.max() / usage.rows, usage.counts[""] / usage.rows
    return usage.rows, usage.patterned_rows, *shares, column.amounts is not None


def _in_column(usual: Floats, old: Ints, new: Ints, facts: Features) -> Features:
    before, after = usual[:, old], usual[:, new]
    rows, patterned_rows = facts.pop("rows"), facts.pop("patterned_rows")
    # The suspect is usually among the counted cells, and must not vouch for itself.
    before[:3] = np.maximum(before[:3] - (before[0] > 0), 0)
    shares = {
        "rows": np.log(np.minimum(rows, _MOST_ROWS)),
        "old_share": np.sqrt(before[0] / rows),
        "new_share": after[0] / rows,
        "old_pattern_share": np.sqrt(before[1] / patterned_rows),
        "new_pattern_share": np.sqrt(after[1] / patterned_rows),
        "has_words": before[3] >= 0,
    }
    for each in (before, after):
        each[:4] = np.log1p(each[:4].clip(0, _MOST_COUNTED))
    return {
        **{f"old_{name}": each for name, each in zip(_USUAL, before, strict=True)},
        **{f"new_{name}": each for name, each in zip(_USUAL, after, strict=True)},
        **facts,
        **shares,
    }


def _usualness(column: ColumnRepairs, texts: list[str]) -> Floats:
    """`_USUAL` by texts."""
    usage, labelled = column.usage, column.labelled
    patterns, amounts = patterns_of([text[:PATTERN_LENGTH] for text in texts]), column.amounts
    readings = (
        _counted(usage.counts, texts),
        _counted(usage.patterns, patterns),
        _counted(usage.shapes, shapes_of(patterns)),
        repeat(-1) if amounts else map(usage.words.support, texts),
        map(amounts.strangeness, texts) if amounts else repeat(0),
        map(labelled.right.__contains__, texts),
        map(labelled.wrong.__contains__, texts),
    )
    return np.array([np.fromiter(each, float, len(texts)) for each in readings])


def _counted(counts: Mapping[str, int], keys: Iterable[str]) -> Iterable[int]:
    return map(counts.get, keys, repeat(0))
