"""The `cellsift` command. Each subcommand is a module with `add_parser(subparsers)`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from cellsift import __version__
from cellsift.cli.console import complain
from cellsift.cli.process import BAD_INPUT, run_guarded

COMMANDS = ("scan", "label", "fix", "fit", "evaluate", "smells")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    return run_guarded(lambda: _dispatch(sys.argv[1:] if argv is None else argv))


def _dispatch(argv: Sequence[str]) -> int:
    parser = _build_parser()
    if not argv:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    try:
        args = parser.parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    if getattr(args, "method", "none") in (None, "default"):
        # It has threads of its own, and OpenBLAS's only spin and slow the import of NumPy.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return int(args.run(args))


def _build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="cellsift",
        description="Find the wrong cells in a table, with no rules to write.",
        epilog="Exit status: 0 done, 1 the gate failed, 2 bad input or usage.",
    )
    parser.add_argument("--version", action="version", version=f"cellsift {__version__}")
    subparsers = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name in COMMANDS:
        import_module(f"cellsift.cli.{name}").add_parser(subparsers)
    return parser


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # Abbreviations would take `--labels` for `--labels-file`, and break as options are added.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        complain(message, then=f". See '{self.prog} --help'.")
        raise SystemExit(BAD_INPUT)
