"""How long the labelling page waits for the next row.

    python -m benchmarks.labelling DATA/errors/paper

Runs `cellsift label` on each table and answers from the clean copy. A wait runs from sending a
label over HTTP until the next row and its first suspect's context have both arrived, so it
includes the write to disk. The pauses between labels vary, so that some labels arrive while the
findings are being worked out in the background.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair, read_pairs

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


def waits(pair: Pair, labels: int) -> Iterator[float]:
    with running_page(pair) as api:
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="+", type=Path, help="of dirty.csv and clean.csv pairs")
    parser.add_argument("--labels", type=int, default=20)
    args = parser.parse_args()
    print_header("table", "rows", "columns", "median wait, ms", "longest, ms")
    for pair in read_pairs(args.folders):
        times = list(waits(pair, args.labels))
        print_row(pair.name, *pair.dirty.shape, round(median(times)), round(max(times)))


if __name__ == "__main__":
    main()
