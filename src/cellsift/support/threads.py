"""Use every core on large tables. NumPy and Polars release the interpreter while they work."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_FEWEST_ROWS = 30_000
_MOST_THREADS = 6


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
