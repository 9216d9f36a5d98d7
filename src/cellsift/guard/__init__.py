"""Compare a batch's profile with those of the batches before it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cellsift.guard.guard import Guard
    from cellsift.guard.verdict import BatchStoppedError, Verdict

__all__ = ["BatchStoppedError", "Guard", "Verdict"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `cellsift check --help` does not wait for Polars.
    if name in __all__:
        return getattr(
            import_module(f"{__name__}.{'guard' if name == 'Guard' else 'verdict'}"), name
        )
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
