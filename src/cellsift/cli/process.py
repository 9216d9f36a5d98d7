"""However a command ends, it cleans up, says one thing and gives a status to rely on."""

import atexit
import gc
import io
import os
import signal
import sys
import traceback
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
TERMINATED = 143


def run_guarded(command: Callable[[], int]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Python's last collections walk all of Polars and NumPy: a tenth of a small run.
    atexit.register(gc.freeze)
    usual = signal.signal(signal.SIGTERM, _unwind)
    try:
        return _status_of(command)
    except BrokenPipeError:
        return PIPE_CLOSED
    except OSError:
        return BAD_INPUT  # Not even standard error can be written.
    finally:
        signal.signal(signal.SIGTERM, usual)
        _drop_unwritable_output()


def _status_of(command: Callable[[], int]) -> int:
    try:
        return command()
    except CellsiftError as error:
        complain(error)
        return BAD_INPUT
    except MemoryError:
        complain("Out of memory. Fit on a part of the table, then scan it in parts with --model.")
        return BAD_INPUT
    except KeyboardInterrupt:
        complain("Interrupted.")
        return INTERRUPTED
    except (BrokenPipeError, SystemExit):
        raise
    except BaseException:  # A panic in Polars is not an Exception.
        # Python's own status would be 1, which a pipeline reads as a failed gate.
        for line in traceback.format_exc().splitlines():
            note(line)
        complain("This is a fault in cellsift, not in your table. Please report it.")
        return FAULT


def _unwind(*_: object) -> NoReturn:
    """Leave by an exception, so that drafts are removed."""
    raise SystemExit(TERMINATED)


def _drop_unwritable_output() -> None:
    """Python flushes once more as it exits, and would report the same failure again."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
