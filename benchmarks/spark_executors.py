"""Judge a table on two executor processes, kill one mid-run, and compare the findings.

    python -m benchmarks.spark_executors --keep build/scale

Spark runs on loopback, with one core for each executor. It needs Linux, whose /proc says which
processes are this run's and how much processor time they have used. The exit status is 1 if any
findings differ from one machine's.
"""

import argparse
import os
import signal
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from math import prod
from pathlib import Path
from typing import Any

import polars as pl

import cellsift
from benchmarks import steps
from benchmarks.accuracy.markdown import print_header, print_row
from benchmarks.accuracy.pairs import Pair
from benchmarks.generated.kept import add_folder_option, tables_in
from benchmarks.local_spark import local_spark, read_numbered

CLUSTER = "local-cluster[2,1,2048]"


def descendants(parent: int) -> Iterator[int]:
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                yield child
                yield from descendants(child)


def executors() -> list[int]:
    """Only processes that descend from this one."""
    return [pid for pid in descendants(os.getpid()) if "ExecutorBackend" in _read(pid, "cmdline")]


def cpu_seconds() -> float:
    """Of this process and all under it, with those that they have waited for."""
    stats = (_read(pid, "stat") for pid in (os.getpid(), *descendants(os.getpid())))
    ticks = sum(int(each) for stat in stats for each in stat.rpartition(")")[2].split()[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def _read(pid: int, name: str) -> str:
    with suppress(OSError):
        return Path(f"/proc/{pid}/{name}").read_text()
    return ""


def write_while_killing(findings: Any, folder: Path) -> None:
    """Kill an executor as soon as the first partition's findings have been written."""
    context = findings.sparkSession.sparkContext

    def write() -> None:
        context.setJobGroup("killed", "judge while an executor is killed")
        findings.write.parquet(str(folder))

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not writing.done() and not any(folder.glob("_temporary/0/task_*")):
            time.sleep(0.05)
        os.kill(executors()[0], signal.SIGKILL)
        writing.result()
    tracker = context.statusTracker()
    jobs = map(tracker.getJobInfo, tracker.getJobIdsForGroup("killed"))
    stages = [tracker.getStageInfo(stage) for job in jobs for stage in job.stageIds]
    if not any(each.numFailedTasks or each.currentAttemptId for each in stages if each):
        raise SystemExit("The kill made Spark repeat no work, so it shows nothing. Add --rows.")


def compare(spark: Any, table: Path, pair: Pair, folder: Path, partitions: int | None) -> bool:
    def timed(name: str, work: Callable[[], Any]) -> tuple[str, ...]:
        began = cpu_seconds()
        taken, cpu = steps.seconds(work), cpu_seconds() - began
        rate, hours = cpu / prod(pair.dirty.shape) * 1e6, cpu / pair.dirty.height * 1e9 / 3600
        return name, f"{taken:.1f}", f"{cpu:.1f}", f"{rate:.2f}", f"{hours:.0f}"

    def judge(name: str, write: Callable[[Any, Path], None]) -> bool:
        written = Path(tempfile.mkdtemp(dir=folder), "findings")
        costs = timed(name, lambda: write(detector.detect(partitions=partitions), written))
        if write is write_while_killing:
            costs = *costs[:2], "", "", ""  # The dead process took its CPU time with it.
        found = pl.read_parquet(written / "*.parquet").sort("row", "column")
        same = found.equals(expected)
        print_row(*costs, f"{found.height:,}", "yes" if same else "**no**")
        return same

    frame, detector = read_numbered(spark, table, folder), cellsift.spark.Detector()
    if len(executors()) != 2:
        raise SystemExit("Spark did not start two executors.")
    units = "seconds", "CPU seconds", "per million cells", "CPU hours per billion rows"
    print_header("run", *units, "findings", "the same")
    # Most of a fit is the sample's, whatever the table's size, so it has no rate.
    print_row(
        *timed("`fit` on Spark", partial(detector.fit, frame, "row", order_by="row"))[:3], *[""] * 4
    )
    list(steps.labelling(detector, pair, detector.id_of))
    detector.save(model := folder / "model.cellsift")

    alone = cache(lambda: cellsift.Detector.load(model).detect(table).errors)
    costs = timed("one machine, no Spark", alone)
    expected = alone().drop("source_row").sort("row", "column")
    print_row(*costs, f"{expected.height:,}", "")

    def write(findings: Any, to: Path) -> None:
        findings.write.parquet(str(to))

    runs = {
        "two executors, first run": write,
        "two executors, warm": write,
        "two executors, one killed mid-run": write_while_killing,
    }
    outcomes = [judge(*run) for run in runs.items()]
    return all(outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--partitions", type=int, help="as for detect; give 4 or more")
    add_folder_option(parser)
    args = parser.parse_args()
    with tables_in(args.keep) as tables, local_spark(CLUSTER) as spark:
        table, pair = tables.orders(args.rows), tables.pair(args.rows)
        same = compare(spark, table, pair, tables.scratch, args.partitions)
    raise SystemExit(0 if same else 1)


if __name__ == "__main__":
    main()
