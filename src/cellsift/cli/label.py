"""`cellsift label`: judge a few rows in a local page or in the terminal."""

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
from cellsift.support.atomic import check_writable
from cellsift.support.overwriting import refuse_overwriting
from cellsift.support.passwords import hide_passwords
from cellsift.support.wording import counted

if TYPE_CHECKING:
    from cellsift.labelling.session import Session
    from cellsift.labelling.views import NextStep
    from cellsift.storage.labels_file import LabelsFile
    from cellsift.tables.table import Table


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "label",
        help="judge a few rows, so that the findings fit your table",
        description="Label rows in a local page. 'scan', 'fix' and 'fit' then use the labels.",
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
        labels = _labels_file(table, args)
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
        labelled = counted(session.status().labelled, "labelled row")
    say(f"{labelled} in {labels.path}. Next:" if labels.exists() else "Nothing was saved. Next:")
    say(*(f"  {step.command}" for step in steps))
    return DONE


def _labels_file(table: "Table", args: argparse.Namespace) -> "LabelsFile":
    """The labels file, known to be sound and writable before the user spends any effort."""
    from cellsift.storage.labels_file import LabelsFile, default_labels_path

    if args.labels_file is not None:
        labels = LabelsFile(args.labels_file)
    elif table.path is not None:
        labels = LabelsFile(default_labels_path(table.path, table.sheet))
    else:
        raise UsageError(
            f"There is no folder to keep labels in beside {table.name}. "
            "Name a file for them with --labels-file."
        )
    refuse_overwriting(labels.path, [table.path])
    labels.read()
    check_writable(labels.path)
    return labels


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
        note("Label in the page at that address. Press Ctrl-C here when you are done.")
        if not args.no_browser and sys.stdout.isatty() and _has_desktop():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(1)


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser over this terminal."""
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return has_display or sys.platform in ("darwin", "win32")


def _next_steps(table: "Table", args: argparse.Namespace) -> list["NextStep"]:
    from cellsift.labelling.views import NextStep

    path = table.path or Path("table.csv")
    repeated = _repeated_options(args)
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join

    def command(name: str, ending: str) -> str:
        output = f"{path.with_suffix('')}{ending}"
        return quote(["cellsift", name, hide_passwords(args.source), "-o", output, *repeated])

    return [
        NextStep("Read the report", command("scan", ".report.html")),
        NextStep("Write a repaired copy", command("fix", f".fixed{path.suffix}")),
        NextStep("Save a model to guard the next batch", command("fit", ".cellsift")),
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
