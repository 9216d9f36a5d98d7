"""Proposes the small programs that could explain one correction."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Indel, Postfix, Prefix

from cellsift.repair.forms import mask_of
from cellsift.repair.number_steps import number_steps
from cellsift.repair.steps import CASES, CLEANUPS, Affixes, Cut, Layout, Pad, Step, Substitute
from cellsift.repair.templates import template_steps
from cellsift.values.shapes import PARTS

_LONGEST_AFFIX = 24
_LONGEST_SHORT_VALUE = 60
_MOST_PAIRS = 3


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]
    source: str | None = None
    """The column that it reads, if not the cell itself."""

    @cached_property
    def fluke_odds(self) -> float:
        borrowed = 0.0 if self.source is None else 0.1 if self.steps else 0.8
        return borrowed + sum(step.fluke_odds for step in self.steps) * len(self.steps) ** 0.5

    def __call__(self, text: str) -> str | None:
        for step in self.steps:
            result = step(text)
            if result is None:
                return None
            text = result
        return text


def programs_for(old: str, new: str, first_year: int) -> tuple[Program, ...]:
    """Programs of one or two steps that turn `old` into `new`.

    Years of two digits fall in the hundred years from `first_year`.
    """
    if not old or not new:
        return ()
    found = [Program((step,)) for step in _last_steps(old, new, first_year)]
    found += [Program((step,)) for step in _substitutions(old, new)]
    for first in (*CLEANUPS, *CASES, *_cuts(old)):
        middle = first(old)
        if middle == new:
            found.append(Program((first,)))
        elif middle and middle != old:
            found += [Program((first, case)) for case in CASES if case(middle) == new]
    if not found or min(program.fluke_odds for program in found) > 0.3:
        for first in (*CLEANUPS, *_cuts(old)):
            middle = first(old)
            if middle and middle not in (old, new):
                found += [Program((first, step)) for step in _last_steps(middle, new, first_year)]
    return tuple(dict.fromkeys(found))


def programs_from_row(row: Mapping[str, str], column: str, new: str) -> Iterator[Program]:
    """Programs that take `new` from another cell of the row, or from a part of one."""
    for source, text in row.items():
        if source == column or not new or new not in text:
            continue
        if text == new:
            yield Program((), source)
            continue
        for cut in _cuts(text):
            part = cut(text) or ""
            if part == new:
                yield Program((cut,), source)
            elif new in part:
                seconds = (*_cuts(part), *CLEANUPS)
                yield from (Program((cut, then), source) for then in seconds if then(part) == new)


def _tokens(text: str) -> list[str]:
    return [token for token in PARTS.split(text) if token]


def _cuts(text: str) -> Iterator[Step]:
    for separator in dict.fromkeys(c for c in text if not c.isalnum()):
        for at_last in (False, True):
            for keep_left in (True, False):
                yield Cut(separator, at_last, keep_left)


def _last_steps(old: str, new: str, first_year: int) -> Iterator[Step]:
    """Steps whose details are read off the result."""
    yield from _affixes(old, new)
    if max(len(old), len(new)) > _LONGEST_SHORT_VALUE:
        return
    yield from number_steps(old, new)
    yield from template_steps(old, new, first_year)
    layout = Layout(mask_of(new))
    if not new.isalnum() and any(map(str.isdecimal, new)) and layout(old) == new:
        yield layout
    if Pad(len(new))(old) == new:
        yield Pad(len(new))


def _affixes(old: str, new: str) -> Iterator[Affixes]:
    """Changes at the ends, around a core of whole words and numbers."""
    before, after = _tokens(old), _tokens(new)
    head = "".join(before[: Prefix.similarity(before, after)])
    tail = "".join(before[len(before) - Postfix.similarity(before, after) :])
    for core in dict.fromkeys((old, new, head, tail)):
        if not any(map(str.isalnum, core)) or core not in old or core not in new:
            continue
        ends = (*old.partition(core)[::2], *new.partition(core)[::2])
        joints = [prefix[-1] + core[0] for prefix in ends[::2] if prefix]
        joints += [core[-1] + suffix[0] for suffix in ends[1::2] if suffix]
        # Half of a word is a typo's business, and one number for another is no format.
        swaps_digits = core not in (old, new) and any(map(str.isdecimal, "".join(ends)))
        if max(map(len, ends)) > _LONGEST_AFFIX or swaps_digits or any(map(str.isalpha, joints)):
            continue
        yield Affixes(*ends)


def _substitutions(old: str, new: str) -> Iterator[Substitute]:
    for whole_words in (False, True):
        pairs = _differences(*(_tokens(t) if whole_words else list(t) for t in (old, new)))
        if not 0 < len(pairs) <= _MOST_PAIRS or "" in pairs or old in pairs:
            continue
        if whole_words and any(map(str.isdecimal, "".join(pairs))):
            continue
        step = Substitute(tuple(sorted(pairs.items())), whole_words)
        if step(old) == new:
            yield step


def _differences(old: list[str], new: list[str]) -> dict[str, str]:
    """What stands between the pieces that the two have in common."""
    pairs, old_at, new_at = {}, 0, 0
    for block in Indel.editops(old, new).as_matching_blocks():
        removed, added = "".join(old[old_at : block.a]), "".join(new[new_at : block.b])
        if removed or added:
            pairs[removed] = added
        old_at, new_at = block.a + block.size, block.b + block.size
    return pairs
