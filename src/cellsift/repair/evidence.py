"""Describes each candidate repair by numbers that mean the same in any column."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, repeat

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import cpdist

from cellsift.repair.candidates import EDIT_FEATURES, Candidates
from cellsift.repair.column import Column
from cellsift.repair.lessons import Correction
from cellsift.repair.profile import Profile
from cellsift.repair.shapes import collapsed, shapes
from cellsift.repair.sources import REWRITINGS, Source
from cellsift.repair.words import listed_words
from cellsift.representation.conventions import is_garbled, is_placeholder
from cellsift.support.arrays import Floats, Ints

_CHANGES = ("emptied", "filled", "dropped", "inserted", "swapped", "replaced", "near", "far")
_FAR = _CHANGES.index("far")
_FARTHEST = 40
_USUAL = ("count", "shape", "look", "strangeness")
_COLUMN = ("rows", "novelty", "top_share", "blank_share", "is_numeric")

Features = dict[str, Floats]


def describe(
    cases: pl.DataFrame,
    candidates: Candidates,
    columns: Mapping[str, Column],
    corrections: Sequence[Correction],
) -> Features:
    """Named features, each with one entry for each candidate. `corrections` are the table's."""
    case, news = candidates.case, candidates.text.to_list()
    values = cases["value"].to_list()
    olds = [values[at] for at in case.tolist()]
    change, distance = _changes(olds, news)
    lengths = cases["value"].str.len_chars().to_numpy()[case]
    found: Features = {f"from_{s.name.lower()}": candidates.sources >> s & 1 for s in Source}
    found |= dict(zip(EDIT_FEATURES, candidates.edit.T, strict=True))
    found |= {name: change == at for at, name in enumerate(_CHANGES)}
    found |= {
        "is_rewriting": candidates.sources & REWRITINGS > 0,
        "distance": np.log(distance),
        "distance_share": np.minimum(distance / np.maximum(lengths, 1), 1),
        "length": np.log1p(lengths),
        "growth": np.arcsinh(candidates.text.str.len_chars().to_numpy().astype(int) - lengths),
        "is_inside": np.array([new in old for old, new in zip(olds, news, strict=True)]),
        "rivals": np.log(np.bincount(case)[case]),
    }
    found |= _peers(cases, case, found["from_peers"])
    found |= _record("table", corrections, change)
    found |= _wording(cases["value"], candidates)

    parts, start = [], 0
    for name, members in groupby(cases["column"].to_list()):
        stop = start + len(list(members))
        own = slice(*np.searchsorted(case, [start, stop]))
        owners = case[own] - start
        parts.append(_in_column(columns[name], values[start:stop], owners, news[own], change[own]))
        start = stop
    return found | {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _changes(olds: Sequence[str], news: Sequence[str]) -> tuple[Ints, Ints]:
    """Which of `_CHANGES` turns each old value into the new one, and in how many edits."""
    distance = cpdist(olds, news, scorer=OSA.distance, score_cutoff=_FARTHEST).astype(np.intp)
    before, after = (np.fromiter(map(len, texts), np.intp) for texts in (olds, news))
    one = distance == 1
    swapped = one & (before == after)
    for at in np.flatnonzero(swapped).tolist():
        swapped[at] = Levenshtein.distance(olds[at], news[at]) == 2
    tests = [after == 0, before == 0, one & (after < before), one & (after > before), swapped, one]
    near = (distance < 0.4 * np.maximum(before, after)) & (distance <= _FARTHEST)
    return np.select([*tests, near], range(_FAR), _FAR), distance


def _peers(cases: pl.DataFrame, case: Ints, is_theirs: Floats) -> Features:
    share = cases["peer_share"].to_numpy()[case]
    count = np.log1p(cases["peer_count"].to_numpy()[case])
    return {
        "peer_share": share * is_theirs,
        "peer_count": count * is_theirs,
        "rival_peer_share": share * (1 - is_theirs),
        "rival_peer_count": count * (1 - is_theirs),
    }


def _record(scope: str, corrections: Sequence[Correction], change: Ints) -> Features:
    """How often the user's corrections made the same kind of change as each candidate."""
    made = np.zeros(len(_CHANGES))
    if corrections:
        taught = _changes([each.old for each in corrections], [each.new for each in corrections])
        made = np.bincount(taught[0], minlength=len(_CHANGES)) / (len(corrections) + 2)
    return {
        f"{scope}_same_change": np.sqrt(made[change]),
        f"{scope}_far_changes": np.full(len(change), made[_FAR]),
        f"{scope}_corrections": np.full(len(change), made.sum()),
    }


def _wording(values: pl.Series, candidates: Candidates) -> Features:
    both = pl.concat([values, candidates.text])
    text = pl.col(both.name)
    marks = both.to_frame().select(placeholder=is_placeholder(text), garbled=is_garbled(text))
    listed, unlisted = listed_words(both)
    old, new = candidates.case, slice(len(values), None)
    placeholder, garbled = (marks[name].to_numpy() for name in marks.columns)
    return {
        "old_placeholder": placeholder[old],
        "new_placeholder": placeholder[new],
        "old_garbled": garbled[old],
        "new_garbled": garbled[new],
        "listed_gain": np.sign(listed[new] - listed[old]),
        "unlisted_gain": np.sign(unlisted[new] - unlisted[old]),
        "listed_words": np.log1p(listed[new]),
        "unlisted_words": np.log1p(unlisted[new]),
    }


def _in_column(
    column: Column, values: list[str], owners: Ints, news: list[str], change: Ints
) -> Features:
    profile = column.profile
    before, after = _usualness(profile, values), _usualness(profile, news)
    facts = (
        np.log(profile.rows),
        profile.novelty,
        max(profile.counts.values(), default=0) / profile.rows,
        profile.counts[""] / profile.rows,
        profile.amounts is not None,
    )
    # The suspect is usually among the counted cells, and must not vouch for itself.
    before[:3] = np.maximum(before[:3] - (before[0] > 0), 0)
    before[:3], after[:3] = np.log1p(before[:3]), np.log1p(after[:3])
    return {
        **{f"old_{name}": usual[owners] for name, usual in zip(_USUAL, before, strict=True)},
        **{f"new_{name}": usual for name, usual in zip(_USUAL, after, strict=True)},
        **{name: np.full(len(news), fact) for name, fact in zip(_COLUMN, facts, strict=True)},
        "new_share": np.expm1(after[0]) / profile.rows,
        "shape_share": np.expm1(after[1]) / profile.rows,
        "labelled_right": np.fromiter(map(column.right.__contains__, news), bool),
        "labelled_wrong": np.fromiter(map(profile.wrong.__contains__, news), bool),
        **_record("column", column.corrections, change),
    }


def _usualness(profile: Profile, texts: list[str]) -> Floats:
    """`_USUAL` by texts."""
    places = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    fine = shapes(places)
    amounts = profile.amounts
    usual = [
        _counted(profile.counts, places),
        _counted(profile.shapes, fine),
        _counted(profile.looks, map(collapsed, fine)),
        np.fromiter(map(amounts.strangeness, places), float) if amounts else np.zeros(len(places)),
    ]
    return np.array(usual)[:, np.fromiter(map(places.__getitem__, texts), np.intp)]


def _counted(counts: Mapping[str, int], keys: Iterable[str]) -> Floats:
    return np.fromiter(map(counts.get, keys, repeat(0)), float)
