"""Time each report format against the scan that it reports on.

python -m benchmarks.reports_speed [--rows 1000000]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.generated.orders import write_orders
from cellsift.reports import FORMATS


def timed(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """The work's result, its seconds and its CPU seconds."""
    began, cpu_began = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - began, time.process_time() - cpu_began


def measure(folder: Path, rows: int) -> None:
    table = write_orders(folder, rows, clean_copy=False)
    result, scan_seconds, cpu = timed(partial(cellsift.scan, table))
    print(result)
    print_header("step", "seconds", "CPU seconds", "of the scan's time", "MB")
    print_row("scan", f"{scan_seconds:.1f}", f"{cpu:.1f}", "1", f"{table.stat().st_size / 1e6:.0f}")
    for suffix in FORMATS:
        report = folder / f"report{suffix}"
        _, seconds, cpu = timed(partial(result.save, report))
        share, size = seconds / scan_seconds, report.stat().st_size / 1e6
        print_row(suffix, f"{seconds:.1f}", f"{cpu:.1f}", f"{share:.2f}", f"{size:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), parser.parse_args().rows)
