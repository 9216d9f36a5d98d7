"""Signals, pipes and full disks, mostly in real processes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from cellsift.cli import judging, progress
from cellsift.support.progress import report

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and limits")

MAIN = "from cellsift.cli import progress, run; progress.LOG_QUIET_SECONDS = 3600; run()"


@contextmanager
def small_disk():
    """A limit on the size of files fails a write part-way, as a full disk does."""
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def run(*arguments, folder, before="", **streams):
    command = [sys.executable, "-B", "-c", before + MAIN, *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, cwd=folder, text=True, timeout=120, check=False, **streams)


def names_in(folder):
    return {path.name for path in folder.iterdir()} - {"orders.csv", "orders.clean.csv"}


def test_standard_input_is_read_and_a_closed_pipe_costs_no_report(orders, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with orders.open() as table, os.fdopen(writer) as closed:
        ended = run("scan", "-", "-o", "out.csv", folder=tmp_path, stdin=table, stdout=closed)
    assert (ended.returncode, ended.stderr) == (141, "")
    assert "deliverd" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_a_file_on_standard_input_is_not_overwritten(orders, tmp_path):
    with orders.open() as table:
        ended = run("scan", "-", "-o", "orders.csv", folder=tmp_path, stdin=table)
    assert (ended.returncode, "it is an input" in ended.stderr) == (2, True)


def test_a_full_standard_output_is_one_message(tmp_path):
    (tmp_path / "orders.csv").write_text("size\nsmall\nlarge\n")
    with Path("/dev/full").open("w") as full:
        ended = run("scan", "orders.csv", folder=tmp_path, stdout=full)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert "No space left" in ended.stderr


@pytest.mark.parametrize(
    ("command", "output"), [("scan", "out.xlsx"), ("scan", "out.parquet"), ("fix", "out.csv")]
)
def test_a_full_disk_leaves_the_old_output(refusal, orders, monkeypatch, command, output):
    Path(output).write_text("old")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    with small_disk():
        message = refusal(command, "orders.csv", "-o", output)
    assert "Cannot write" in message


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_write_leaves_nothing(tmp_path, sent):
    (tmp_path / "orders.csv").write_text("size\nsmall\nlarge\n")
    at_the_write = (
        "import os, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"os.fsync = lambda _: signal.raise_signal({int(sent)}); "
    )
    ended = run("fix", "orders.csv", "-o", "out.csv", folder=tmp_path, before=at_the_write)
    assert ended.returncode == 128 + sent
    assert "Traceback" not in ended.stderr
    assert not names_in(tmp_path)


def test_a_fault_is_not_mistaken_for_a_failed_gate(cellsift, monkeypatch):
    monkeypatch.setattr(judging, "read", lambda *_: 1 / 0)
    status, _, err = cellsift("scan", "any.csv", "--fail-above", "0")
    assert (status, "ZeroDivisionError" in err) == (3, True)


def test_a_fault_on_one_table_does_not_stop_the_rest(cellsift, monkeypatch):
    Path("b.csv").write_text("size\nsmall\nlarge\n")
    read = judging.read
    monkeypatch.setattr(judging, "read", lambda name, args: read({"b.csv": "b.csv"}[name], args))
    status, out, err = cellsift("scan", "a.csv", "b.csv")
    assert (status, "a.csv: This is a fault" in err) == (3, True)
    assert out.startswith("b.csv: 2 rows")


def test_ctrl_c_inside_a_finalizer_still_interrupts(tmp_path):
    in_a_finalizer = (
        "import signal, time, weakref; from cellsift.cli import judging; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); "
        "interrupt = lambda: weakref.finalize(set(), signal.raise_signal, signal.SIGINT); "
        "judging.read = lambda *_: [interrupt(), *(time.sleep(0.01) for _ in range(3000))]; "
    )
    ended = run("scan", "any.csv", folder=tmp_path, before=in_a_finalizer)
    assert (ended.returncode, ended.stderr) == (130, "cellsift: Interrupted.\n")


def test_progress_shows_on_standard_error_only_for_slow_work(capsys, monkeypatch):
    monkeypatch.setattr(progress, "LOG_QUIET_SECONDS", 60)
    with progress.showing_progress():
        report("Judging", 1, 2)
    assert capsys.readouterr() == ("", "")

    monkeypatch.setattr(progress, "LOG_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.01)
    with progress.showing_progress():
        report("Judging", 1000, 2000)
        for _ in range(1000):
            if "Judging: 1,000 of 2,000\n" in capsys.readouterr().err:
                break
            time.sleep(0.01)
        else:
            pytest.fail("No progress was shown.")
