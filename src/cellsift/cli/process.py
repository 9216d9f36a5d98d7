"""However a command ends, it cleans up, says one thing and gives a status to rely on."""

import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from cellsift.cli.console import complain, note
from cellsift.errors import CellsiftError

DONE = 0
GATE_FAILED = 1
BAD_INPUT = 2
FAULT = 3
# As a shell reports a death by signal: 128 and the signal's number.
INTERRUPTED = 130
PIPE_CLOSED = 141

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run_guarded(command: Callable[[], int]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # A signal that the caller ignores, as nohup does, stays ignored.
    caught = [each for each in _ENDING_SIGNALS if signal.getsignal(each) == signal.SIG_DFL]
    for each in caught:
        signal.signal(each, _unwind)
    usual_hook, sys.unraisablehook = sys.unraisablehook, _interrupt_again
    try:
        return _status_of(command)
    except BrokenPipeError:
        return PIPE_CLOSED
    except OSError:
        return BAD_INPUT  # Not even standard error can be written.
    finally:
        sys.unraisablehook = usual_hook
        for each in caught:
            signal.signal(each, signal.SIG_DFL)
        _drop_unwritable_output()


def attempt(work: Callable[[], int], subject: str = "") -> int:
    """The status of `work`, with any failure reported. Only what ends the process is raised."""
    try:
        return work()
    except (KeyboardInterrupt, SystemExit, BrokenPipeError):
        raise
    except CellsiftError as error:
        status, problem = BAD_INPUT, str(error)
    except MemoryError:
        status = BAD_INPUT
        problem = "Out of memory. Fit on a part of the table, then scan it in parts with --model."
    except BaseException:  # A panic in Polars is not an Exception.
        import traceback

        for line in traceback.format_exc().splitlines():
            note(line)
        # Python's own status would be 1, which a pipeline reads as a failed gate.
        status, problem = FAULT, "This is a fault in cellsift, not in your table. Please report it."
    complain(problem if subject in problem else f"{subject}: {problem}")
    return status


def _status_of(command: Callable[[], int]) -> int:
    try:
        return attempt(command)
    except KeyboardInterrupt:
        complain("Interrupted.")
        return INTERRUPTED
    except SystemExit as stop:
        return int(stop.code or DONE)


def _unwind(number: int, _: object) -> NoReturn:
    """Leave by an exception, so that drafts are removed."""
    raise SystemExit(128 + number)


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """A Ctrl-C that lands in a finalizer would be printed with a traceback, and then dropped."""
    if lost.exc_type is KeyboardInterrupt:
        from threading import Timer

        Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(lost)


def _drop_unwritable_output() -> None:
    """Python flushes once more as it exits, and would report the same failure again."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
