"""The `cellsift` command. Each subcommand is a module with `add_parser(subparsers)`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec

from cellsift import __version__
from cellsift.errors import CellsiftError
from cellsift.support.terminal import printable

COMMANDS = ("scan", "label", "fix", "fit", "evaluate", "smells")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="cellsift")
    parser.add_argument("--version", action="version", version=f"cellsift {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        if find_spec(f"cellsift.cli.{name}"):
            import_module(f"cellsift.cli.{name}").add_parser(subparsers)
    args = parser.parse_args(argv)
    try:
        return int(args.run(args))
    except CellsiftError as error:
        print(f"cellsift: {printable(str(error))}", file=sys.stderr)
        return 2
