"""Time the HTML report of a large table in Chromium. Needs Playwright.

    python -m benchmarks.reports_speed [--rows 1000000 | --table TABLE]

Each time runs until the browser has drawn the next frame.
"""

import argparse
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

import cellsift
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.generated.orders import write_orders


def measure(report: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        steps = {
            "open the report": partial(page.goto, report.as_uri()),
            "list the findings": partial(page.dispatch_event, "#views [value=list]", "click"),
            "move the slider": partial(page.fill, "#threshold", "70"),
            "filter by kind": partial(page.dispatch_event, ".chip", "click"),
            "search": partial(page.fill, "#search", "12"),
        }
        print_header("step", "seconds", "then showing")
        for name, step in steps.items():
            began = time.perf_counter()
            step()
            page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
            print_row(name, f"{time.perf_counter() - began:.2f}", page.inner_text("#range"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=1_000_000, help="of generated orders")
    parser.add_argument("--table", type=Path, help="a table to scan in their place")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        result = cellsift.scan(args.table or write_orders(folder, args.rows, clean_copy=False))
        report = folder / "report.html"
        result.save(report)
        print(f"{result}; the report is {report.stat().st_size / 1e6:.1f} MB.\n")
        measure(report)


if __name__ == "__main__":
    main()
