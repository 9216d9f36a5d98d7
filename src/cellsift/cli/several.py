"""`cellsift scan` on several tables: a line for each, and no table stops the rest."""

import argparse
import copy
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cellsift.cli import judging
from cellsift.cli.console import complain, note, say
from cellsift.cli.outputs import check_outputs, report_paths
from cellsift.cli.process import BAD_INPUT, DONE, GATE_FAILED, attempt
from cellsift.cli.progress import showing_progress
from cellsift.cli.scanning import fails_gate, scan_table
from cellsift.cli.sources import tables_among
from cellsift.errors import OutputError, UsageError
from cellsift.findings.choices import KIND_PREFIX
from cellsift.findings.findings import ERROR_KINDS
from cellsift.reports.text import one_line
from cellsift.smells import SMELL_KINDS
from cellsift.support.passwords import hide_passwords
from cellsift.support.wording import counted, listed, percent

_KINDS = {mark + kind for kind in (*ERROR_KINDS, *SMELL_KINDS) for mark in ("", KIND_PREFIX)}


def scan_several(args: argparse.Namespace) -> int:
    if args.labels_file is not None:
        raise UsageError("--labels-file holds the labels of one table. Scan that table alone.")
    sources = tables_among(args.sources)
    by_format = [report_paths(output, sources) for output in args.output]
    _check_reports([path for paths in by_format for path in paths], sources, args)
    scanner = _Scanner(args)
    statuses = []
    for position, source in enumerate(sources):
        outputs = [paths[position] for paths in by_format]
        statuses.append(attempt(partial(scanner.scan, source, outputs), hide_passwords(source)))

    unscanned = [
        hide_passwords(source)
        for source, status in zip(sources, statuses, strict=True)
        if status >= BAD_INPUT
    ]
    totals = [f"{counted(len(sources) - len(unscanned), 'table')} scanned"]
    if args.fail_above is not None:
        failed = statuses.count(GATE_FAILED)
        totals.append(f"{failed:,} above the limit of {percent(args.fail_above)}")
    if unscanned:
        totals.append(f"{len(unscanned):,} not scanned: {listed(unscanned)}")
    say("; ".join(totals) + ".")
    if scanner.unmatched and not unscanned:
        names = listed([repr(name) for name in sorted(scanner.unmatched)])
        complain(f"No table has a column {names}. Check the names in --ignore and --accept.")
        return BAD_INPUT
    return max(statuses)


def _check_reports(reports: list[Path], sources: list[str], args: argparse.Namespace) -> None:
    tables = set(map(Path, sources))
    for report in reports:
        if report in tables:
            raise OutputError(
                f"Cannot write {report}: it is among the tables to scan, perhaps as an earlier "
                "run's report. Give -o a folder that is not scanned."
            )
    check_outputs(reports, sources, args)


class _Scanner:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._model = judging.load_model(args)
        named = {*(args.ignore or ()), *(args.accept or ())}
        self.unmatched = set() if self._model else named - _KINDS
        """The columns named by options that no table has had so far."""

    def scan(self, source: str, outputs: list[Path]) -> int:
        with showing_progress():
            table = judging.read(source, self._args)
            args = self._options_for(table.cells.columns)
            findings, notes = scan_table(table, outputs, args, self._model)
        fails = fails_gate(findings, args.fail_above)
        say(f"{hide_passwords(source)}: {one_line(findings)}{'; gate failed' if fails else ''}")
        for line in notes:
            note(f"  {line}")
        return GATE_FAILED if fails else DONE

    def _options_for(self, columns: list[str]) -> argparse.Namespace:
        """An option about a column applies to the tables that have it."""
        self.unmatched -= set(columns)
        args = copy.copy(self._args)
        vars(args).update(_known_only(vars(args), columns))
        if rules := args.rule_set:
            options = {**rules.options, **_known_only(rules.options, columns)}
            args.rule_set = replace(rules, options=options)
        return args


def _known_only(options: Mapping[str, Any], columns: list[str]) -> dict[str, Any]:
    ignore, accept = options.get("ignore") or (), options.get("accept") or {}
    return {
        "ignore": [name for name in ignore if name in columns or name in _KINDS],
        "accept": {name: values for name, values in accept.items() if name in columns},
    }
