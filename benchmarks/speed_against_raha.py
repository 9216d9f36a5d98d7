"""Whole-process time and peak memory of `cellsift evaluate` against Raha, at 20 labelled rows.

    python -m benchmarks.speed_against_raha DATA/errors/paper

Run it on a quiet machine. Raha runs once a table with its defaults, on every core, and saves
nothing. cellsift's time is the median of its repeats. Memory is that of the largest single
process, so it leaves out Raha's other workers.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.baselines.raha_family import add_raha_option, check_raha

LABELS = 20
EXAMPLES = Path(__file__).parents[1] / "examples"
RAHA = f"""
import sys, raha
app = raha.Detection()
app.SAVE_RESULTS, app.LABELING_BUDGET = False, {LABELS}
app.run(dict(name="speed", path=sys.argv[1], clean_path=sys.argv[2]))
"""


def measure(command: list[object]) -> tuple[float, float]:
    """Wall-clock seconds and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command[0]} failed with status {process.returncode}.")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return time.perf_counter() - start, kilobytes / 1024


def evaluation(method: str, dirty: Path, clean: Path) -> list[object]:
    options = ["--labels", LABELS, "--method", method]
    return [sys.executable, "-m", "cellsift", "evaluate", dirty, clean, *options]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="+", help="pairs, or folders of pairs")
    parser.add_argument("--methods", nargs="+", default=["default", "jced"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--without-raha", action="store_true", help="for tables too large for it")
    add_raha_option(parser)
    args = parser.parse_args()
    tables = sorted(path for folder in args.folders for path in folder.rglob("dirty.csv"))
    if not tables:
        parser.error("those folders hold no dirty.csv and clean.csv pairs")
    if not args.without_raha:
        check_raha(args.raha_python)

    for method in args.methods:
        # Untimed: this downloads any models and brings the libraries into the disk cache.
        measure(evaluation(method, EXAMPLES / "orders.csv", EXAMPLES / "orders.clean.csv"))
    print_header("table", "detector", "seconds", "peak MB", "times as fast as Raha")
    ratios: dict[str, list[float]] = {}
    for dirty in tables:
        table, clean, raha_seconds = dirty.parent.name, dirty.with_name("clean.csv"), None
        if not args.without_raha:
            raha_seconds, peak = measure([args.raha_python, "-Wignore", "-c", RAHA, dirty, clean])
            print_row(table, "Raha", f"{raha_seconds:.2f}", f"{peak:.0f}", "")
        for method in args.methods:
            runs = [measure(evaluation(method, dirty, clean)) for _ in range(args.repeats)]
            seconds, peak = median(run[0] for run in runs), max(run[1] for run in runs)
            if raha_seconds:
                ratios.setdefault(method, []).append(raha_seconds / seconds)
            ratio = f"{ratios[method][-1]:.1f}" if raha_seconds else ""
            print_row(table, method, f"{seconds:.2f}", f"{peak:.0f}", ratio)
    for method, each in ratios.items():
        print_row("**geometric mean**", method, "", "", f"{geometric_mean(each):.1f}")


if __name__ == "__main__":
    main()
