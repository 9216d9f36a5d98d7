"""Find the wrong cells in a table, with no rules to write."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cellsift.errors import CellsiftError

if TYPE_CHECKING:
    from cellsift.detector import Detector, scan
    from cellsift.guard import Guard, Verdict
    from cellsift.injection import inject
    from cellsift.method import Method
    from cellsift.result import Result

__all__ = ["CellsiftError", "Detector", "Guard", "Method", "Result", "Verdict", "inject", "scan"]
__version__ = "0.2.0"

_HOMES = {
    "Detector": "detector",
    "Guard": "guard",
    "Method": "method",
    "Result": "result",
    "Verdict": "guard",
    "inject": "injection",
    "scan": "detector",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `cellsift --help` does not wait for Polars.
    if name in _HOMES:
        return getattr(import_module(f"cellsift.{_HOMES[name]}"), name)
    if name == "spark":
        return import_module("cellsift.spark")
    raise AttributeError(f"module 'cellsift' has no attribute {name!r}")
