"""`cellsift rules`: write what was learned from a table, as rules to read and edit."""

import argparse
from pathlib import Path
from typing import Any

from cellsift.cli import judging, options
from cellsift.cli.console import note, say
from cellsift.cli.outputs import check_outputs
from cellsift.cli.process import DONE
from cellsift.cli.progress import showing_progress
from cellsift.errors import OutputError
from cellsift.reports.summary import description
from cellsift.support.wording import counted


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "rules",
        help="write the learned rules to a file that you can edit",
        description="Write the rules learned from a table. Add your own to the file or switch "
        "some off, and give it to the other commands with --rules.",
    )
    parser.add_argument("source", metavar="TABLE", help=options.SOURCE_HELP)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="the file to write, such as rules.toml (default: print the rules)",
    )
    options.add_shared_options(parser)
    parser.set_defaults(run=run, labels_file=None)


def run(args: argparse.Namespace) -> int:
    if args.output:
        check_outputs([args.output], [args.source], args)
        if args.output.suffix.lower() != ".toml":
            raise OutputError(
                f"Cannot write {args.output}: a rules file is TOML. "
                f"Name it {args.output.with_suffix('.toml')}."
            )
    with showing_progress():
        table = judging.read(args.source, args)
        detector = options.detector_from(args).fit(table)
    if not args.output:
        say(*detector.learned_rules().splitlines())
        return DONE
    detector.save_rules(args.output)
    written = args.output.read_text(encoding="utf-8").count("\n[[rule]]\n")
    say(description(table), f"Wrote {counted(written, 'rule')} to {args.output}.")
    note(f"Edit it, and give it to the other commands with --rules {args.output}.")
    return DONE
