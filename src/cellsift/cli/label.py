"""`cellsift label`: review problems and label rows, in a local page or in the terminal."""

import argparse
import os
import shlex
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cellsift.cli import judging, options
from cellsift.cli.console import note, say
from cellsift.cli.process import DONE
from cellsift.cli.progress import showing_progress
from cellsift.errors import UsageError
from cellsift.support.passwords import hide_passwords
from cellsift.support.wording import counted, listed

if TYPE_CHECKING:
    from cellsift.labelling.session import Session
    from cellsift.labelling.views import NextStep
    from cellsift.tables.table import Table


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "label",
        help="approve or dismiss problems, label rows, and get a repaired copy",
        description="Review the problems and label rows in a local page. "
        "'scan', 'fix' and 'fit' then use your decisions and labels.",
    )
    parser.add_argument("source", metavar="TABLE", help=options.SOURCE_HELP)
    parser.add_argument(
        "--terminal", action="store_true", help="label in the terminal, as over SSH"
    )
    parser.add_argument(
        "--port",
        type=options.whole_number,
        default=0,
        metavar="N",
        help="the page's port on 127.0.0.1 (default: a free one)",
    )
    parser.add_argument(
        "--no-browser", action="store_true", help="print the page's address without opening it"
    )
    options.add_labels_option(parser)
    options.add_shared_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from cellsift.labelling.session import Session

    if args.terminal and args.source == "-":
        raise UsageError(
            "--terminal reads your answers from standard input, so the table cannot come from "
            "there. Save the table to a file, or leave out --terminal."
        )
    with showing_progress():
        table = judging.read(args.source, args)
        labels = judging.labels_to_write(table, args)
        session = Session(options.detector_from(args).fit(table), labels)
    steps = _next_steps(table, args)
    # The next row takes hundreds of NumPy and Polars calls, and after each it would wait 5 ms
    # for the thread that works out the findings to let go of the interpreter.
    sys.setswitchinterval(0.0005)
    with session:
        for line in session.opening_notes:
            note(line)
        # Ctrl-C is the usual way to finish, and every confirmed label is already on disk.
        try:
            if args.terminal:
                _in_terminal(session)
            else:
                _in_page(session, steps, args)
        except KeyboardInterrupt:
            say("")
        status = session.status()
    counts = {
        "decision": status.decided,
        "labelled row": status.labelled,
        "labelled cell": status.labelled_cells,
        "choice": len(status.choices),
    }
    saved = [counted(count, noun) for noun, count in counts.items() if count]
    say(f"{listed(saved)} in {labels.path}. Next:" if saved else "Nothing was saved. Next:")
    say(*(f"  {step.command}" for step in steps))
    return DONE


def _in_terminal(session: "Session") -> None:
    from cellsift.labelling.terminal.dialogue import Dialogue

    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (importing it gives `input` line editing)
    Dialogue(session, say, input).run()


def _in_page(session: "Session", steps: list["NextStep"], args: argparse.Namespace) -> None:
    import webbrowser

    from cellsift.labelling.page.server import serving

    with showing_progress("Choosing the first row"):
        session.next_row()
    with serving(session, args.port, steps) as address:
        say(address)
        note("Review the table at that address. Press Ctrl-C here when you are done.")
        if not args.no_browser and sys.stdout.isatty() and _has_desktop():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(1)


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser over this terminal."""
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return has_display or sys.platform in ("darwin", "win32")


def _next_steps(table: "Table", args: argparse.Namespace) -> list["NextStep"]:
    from cellsift.labelling.repaired import copy_name
    from cellsift.labelling.views import NextStep

    path = table.path or Path("table.csv")
    repeated = _repeated_options(args)
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join

    def command(name: str, file: str) -> str:
        output = str(path.with_name(file))
        return quote(["cellsift", name, hide_passwords(args.source), "-o", output, *repeated])

    return [
        NextStep("Read the report", command("scan", f"{path.stem}.report.html")),
        NextStep("Write a repaired copy", command("fix", copy_name(table))),
        NextStep("Save a model to guard the next batch", command("fit", f"{path.stem}.cellsift")),
    ]


def _repeated_options(args: argparse.Namespace) -> list[str]:
    """The options that later commands need in order to see the same rows and labels."""
    given = options.reader_options(args) | options.detector_options(args)
    given["accept"] = [
        f"{column}={value}"
        for column, values in given.get("accept", {}).items()
        for value in values
    ]
    given["labels_file"] = [args.labels_file] if args.labels_file else []
    return [
        f"--{name.replace('_', '-')}={'tab' if value == chr(9) else value}"
        for name, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]
