"""Import what an optional extra provides, or say how to install it."""

from importlib import import_module
from typing import Any

from cellsift.errors import UnavailableError


def require(module: str, extra: str, purpose: str) -> Any:
    """Return `module`; `purpose` opens the message, as in "Reading a database"."""
    try:
        return import_module(module)
    except ImportError as error:
        raise UnavailableError(
            f"{purpose} needs the '{extra}' extra ({module} is not installed). "
            f'In a clone of cellsift, run: pip install ".[{extra}]"'
        ) from error
