"""Use every core on large tables. NumPy and Polars release the interpreter while they work."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from cellsift.errors import UsageError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_FEWEST_ROWS = 30_000
_MOST_THREADS = 6

_owner: int | None = None
"""The process in which Polars' threads were started."""


def refuse_fork() -> None:
    """Call before Polars is used. A fork copies none of its threads, and would wait for ever."""
    global _owner
    _owner = _owner or os.getpid()
    if _owner != os.getpid():
        raise UsageError(
            "This process was forked from one that had already used cellsift, and Polars cannot "
            'work after a fork. Make the pool with multiprocessing.get_context("spawn"), or '
            "use threads."
        )


def in_threads(
    work: Callable[[Item], Outcome], items: Sequence[Item], rows: int
) -> Iterator[Outcome]:
    """`map`, in threads when the table has enough `rows` for them to pay."""
    if rows < _FEWEST_ROWS:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    from threadpoolctl import threadpool_limits

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        # BLAS's own threads would only spin against these.
        with threadpool_limits(1, "blas"):
            yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
