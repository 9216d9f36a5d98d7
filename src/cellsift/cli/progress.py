"""Shows the library's progress on standard error, once the work has proved to be slow."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cellsift.support.progress import listening
from cellsift.support.terminal import clip

QUIET_SECONDS = 1.0
LOG_QUIET_SECONDS = 3.0
REDRAW_SECONDS = 0.2
LOG_SECONDS = 10.0
_ERASE_LINE = "\r\x1b[K"


@contextmanager
def showing_progress(task: str = "Working") -> Iterator[None]:
    """A terminal gets one line, erased at the end; a log gets a line now and then."""
    ticker = _Ticker(task)
    ticker.start()
    try:
        with listening(ticker.hear):
            yield
    finally:
        ticker.finished.set()
        ticker.join()


class _Ticker(threading.Thread):
    """A thread, because a slow step reports when it starts and then says nothing."""

    def __init__(self, task: str) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self._status = task
        self._began = time.monotonic()

    def hear(self, task: str, done: int, total: int) -> None:
        self._status = f"{task}: {done:,} of {total:,}" if total else task

    def run(self) -> None:
        on_terminal = sys.stderr.isatty()
        if self.finished.wait(QUIET_SECONDS if on_terminal else LOG_QUIET_SECONDS):
            return
        # Progress that cannot be shown is no reason to stop the work.
        with suppress(OSError):
            if on_terminal:
                self._repeat(_ERASE_LINE + "{}", REDRAW_SECONDS)
                print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
            else:
                self._repeat("{}\n", LOG_SECONDS)

    def _repeat(self, layout: str, pause: float) -> None:
        while True:
            line = f"[{time.monotonic() - self._began:.0f} s] {self._status}"
            line = clip(line, max(shutil.get_terminal_size().columns - 1, 20))
            print(layout.format(line), end="", file=sys.stderr, flush=True)
            if self.finished.wait(pause):
                return
