"""Remembers what was worked out for earlier batches of a table."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Answer = TypeVar("Answer")

_MOST_KEPT = 100_000


class Memo(Generic[Key, Answer]):
    """Threads may share one: at worst, two work out the same answer."""

    def __init__(self) -> None:
        self._known: dict[Key, Answer] = {}

    def answers(
        self, keys: Sequence[Key], work_out: Callable[[list[Key]], Iterable[Answer]]
    ) -> list[Answer]:
        """`work_out` is given each new key once, in the order of `keys`."""
        known = self._known
        if len(known) > _MOST_KEPT:
            known = self._known = {}
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            known.update(zip(new, work_out(new), strict=True))
        return list(map(known.__getitem__, keys))
