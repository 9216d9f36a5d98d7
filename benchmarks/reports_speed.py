"""Time each report format against the scan that it reports on.

python -m benchmarks.reports_speed [--rows 1000000 | --table TABLE] [--chromium PROGRAM]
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


def measure_formats(table: Path, folder: Path) -> None:
    result, scan_seconds, cpu = timed(partial(cellsift.scan, table))
    print(result)
    print_header("step", "seconds", "CPU seconds", "of the scan's time", "MB")
    print_row("scan", f"{scan_seconds:.1f}", f"{cpu:.1f}", "1", f"{table.stat().st_size / 1e6:.0f}")
    for suffix in FORMATS:
        report = folder / f"report{suffix}"
        _, seconds, cpu = timed(partial(result.save, report))
        share, size = seconds / scan_seconds, report.stat().st_size / 1e6
        print_row(suffix, f"{seconds:.1f}", f"{cpu:.1f}", f"{share:.2f}", f"{size:.1f}")


def measure_page(report: Path, chromium: str) -> None:
    """Each time runs until the browser has drawn the next frame."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        steps = {
            "open the report": partial(page.goto, report.as_uri()),
            "list the findings": partial(page.dispatch_event, "#views [value=list]", "click"),
            "move the slider": partial(page.fill, "#threshold", "70"),
            "filter by kind": partial(page.dispatch_event, ".chip", "click"),
            "search": partial(page.fill, "#search", "12"),
        }
        print_header("in Chromium", "seconds", "then showing")
        for name, step in steps.items():
            began = time.perf_counter()
            step()
            page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
            print_row(name, f"{time.perf_counter() - began:.2f}", page.inner_text("#range"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=1_000_000, help="of generated orders")
    parser.add_argument("--table", type=Path, help="a table to scan in their place")
    parser.add_argument("--chromium", help="also time the page in this program; needs Playwright")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        measure_formats(args.table or write_orders(folder, args.rows, clean_copy=False), folder)
        if args.chromium:
            print()
            measure_page(folder / "report.html", args.chromium)


if __name__ == "__main__":
    main()
