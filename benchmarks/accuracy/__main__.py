"""Measure accuracy through the public API. Each measure prints a Markdown table."""

import argparse
from pathlib import Path

from benchmarks.accuracy import (
    alarms,
    calibration,
    error_rate,
    halves,
    invariance,
    labels,
    locales,
    rules,
    wrong_labels,
)

ON_FOLDERS = (labels, alarms, wrong_labels, error_rate, calibration, halves, invariance)
ON_GENERATED_TABLES = (rules, locales)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    measures = parser.add_subparsers(required=True, metavar="MEASURE")
    for module in (*ON_FOLDERS, *ON_GENERATED_TABLES):
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        summary = module.__doc__.splitlines()[0].replace("%", "%%")
        measure = measures.add_parser(name, help=summary, description=module.__doc__)
        measure.set_defaults(measure=module.measure)
        if module in ON_FOLDERS:
            measure.add_argument("folders", type=Path, nargs="+", help="such as DATA/errors/paper")
        measure.add_argument("--seeds", type=int, default=module.SEEDS, help="runs to average")
        measure.add_argument("--method", default="default")
        if module is calibration:
            measure.add_argument("--plot", type=Path, help="where to draw the reliability diagram")
    options = vars(parser.parse_args())
    options.pop("measure")(**options)


main()
