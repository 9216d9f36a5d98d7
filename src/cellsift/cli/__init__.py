"""The `cellsift` command. Each subcommand is a module with `add_parser(subparsers)`."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from cellsift import __version__
from cellsift.cli.console import complain
from cellsift.cli.options import read_rules_option
from cellsift.cli.process import BAD_INPUT, FAULT, run_guarded

COMMANDS = (
    "scan",
    "label",
    "fix",
    "rules",
    "fit",
    "check",
    "baseline",
    "export",
    "evaluate",
    "smells",
)


def run() -> NoReturn:
    """The command as a whole process."""
    status = FAULT
    # Registered first, so it runs last, and spares the taking apart of Polars and NumPy.
    atexit.register(lambda: os._exit(status))
    status = main()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    return run_guarded(lambda: _dispatch(sys.argv[1:] if argv is None else argv))


def _dispatch(argv: Sequence[str]) -> int:
    parser = _build_parser(argv[:1] if argv and argv[0] in COMMANDS else COMMANDS)
    if not argv:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    args = parser.parse_args(argv)
    if getattr(args, "method", "none") in (None, "default"):
        _load_default_detector()
    read_rules_option(args)
    return int(args.run(args))


def _load_default_detector() -> None:
    """On a small table the imports are half of the run."""
    if "numpy" in sys.modules:
        return
    # The default method has threads of its own; those of OpenBLAS would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make no garbage, so no collection need walk what they make, now or later.
    gc.disable()
    import_module("cellsift.detector")
    gc.freeze()
    gc.enable()


def _build_parser(commands: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="cellsift",
        description="Find the wrong cells in a table, with no rules to write.",
        epilog="Exit status: 0 done, 1 the gate failed, 2 bad input or usage.",
    )
    parser.add_argument("--version", action="version", version=f"cellsift {__version__}")
    subparsers = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name in commands:
        import_module(f"cellsift.cli.{name}").add_parser(subparsers)
    return parser


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # Abbreviations would take `--labels` for `--labels-file`, and break as options are added.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        complain(message, then=f". See '{self.prog} --help'.")
        raise SystemExit(BAD_INPUT)
