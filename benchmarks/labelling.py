"""How long the labelling page waits for the next row, and for the next problem.

    python -m benchmarks.labelling DATA/errors/paper --orders 100000

Runs `cellsift label` on each table and answers from the clean copy. A wait runs from sending a
label over HTTP until the next row and its first suspect's context have both arrived, so it
includes the write to disk. The pauses between labels vary, so that some labels arrive while the
findings are being worked out in the background. Then it approves problems: a wait runs from sending
the decision until the next problem has arrived.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, read_pairs
from benchmarks.generated.orders import write_orders

PAUSES = (0.0, 0.2, 0.32, 0.4, 0.6)
_DIRECT = build_opener(ProxyHandler({}))


def call(address: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with _DIRECT.open(Request(address, data, {"Content-Type": "application/json"})) as response:
        return json.load(response)


@contextmanager
def running_page(pair: Pair) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        pair.dirty.write_csv(table)
        command = [sys.executable, "-m", "cellsift", "label", str(table), "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                address = process.stdout.readline().strip()
                if not address:
                    raise SystemExit(f"cellsift label did not start on {pair.name}.")
                yield f"{address}api/"
            finally:
                process.terminate()


def row_waits(api: str, pair: Pair, labels: int) -> Iterator[float]:
    call(f"{api}problems")
    view = call(f"{api}next")["row"]
    for pause in islice(cycle(PAUSES), labels):
        truth = zip(view["cells"], pair.clean.row(view["row"]), strict=True)
        corrections = {cell["column"]: new for cell, new in truth if cell["value"] != new}
        time.sleep(pause)
        began = time.perf_counter()
        label = {"wrong": list(corrections), "corrections": corrections}
        view = call(f"{api}rows/{view['row']}/label", label)["row"]
        if view is None:
            return
        first = max(view["cells"], key=lambda cell: cell["suspect"])
        call(f"{api}rows/{view['row']}/context?{urlencode({'column': first['column']})}")
        yield 1000 * (time.perf_counter() - began)


def problem_waits(api: str, decisions: int) -> Iterator[float]:
    call(f"{api}preview")
    listed = [each["problem"] for each in call(f"{api}problems")["problems"]][: decisions + 1]
    for problem, following in pairwise(listed):
        stamp = call(f"{api}problems/{problem}")["problem"]["stamp"]
        began = time.perf_counter()
        call(f"{api}problems/{problem}/decide", {"stamp": stamp, "approved": True})
        call(f"{api}problems/{following}")
        yield 1000 * (time.perf_counter() - began)


def measure(pair: Pair, labels: int) -> None:
    with running_page(pair) as api:
        waits = [*row_waits(api, pair, labels)], [*problem_waits(api, labels)]
    figures = (round(of(times)) if times else "" for times in waits for of in (median, max))
    print_row(pair.name, *pair.dirty.shape, *figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="*", type=Path, help="of dirty.csv and clean.csv pairs")
    parser.add_argument("--labels", type=int, default=20, help="and as many decisions")
    parser.add_argument("--orders", type=int, help="also a generated table of this many rows")
    args = parser.parse_args()
    figures = ("next row, median", "longest", "next problem, median", "longest")
    print_header("table", "rows", "columns", *figures)
    with tempfile.TemporaryDirectory() as scratch:
        made = [write_orders(Path(scratch, "orders"), args.orders).parent] if args.orders else []
        for pair in read_pairs([*args.folders, *made]):
            measure(pair, args.labels)


if __name__ == "__main__":
    main()
