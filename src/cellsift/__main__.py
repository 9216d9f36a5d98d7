"""`python -m cellsift` is the `cellsift` command."""

from cellsift.cli import run

run()
