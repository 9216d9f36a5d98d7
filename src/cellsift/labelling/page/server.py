"""The server behind the page."""

import os
import secrets
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Thread

from werkzeug.serving import WSGIRequestHandler, make_server

from cellsift.errors import UsageError
from cellsift.labelling.page.app import create_app
from cellsift.labelling.session import Session
from cellsift.labelling.views import NextStep

HOST = "127.0.0.1"


class _QuietHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: object) -> None:
        """Requests are not logged: each one holds the token."""


@contextmanager
def serving(session: Session, port: int = 0, next_steps: Sequence[NextStep] = ()) -> Iterator[str]:
    """Serve the page during the block, and yield its address. Port 0 is any free one."""
    token = secrets.token_hex(16)
    app = create_app(session, token, next_steps)
    # Bound here because Werkzeug ends the process when a port is taken.
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        server = make_server(
            HOST, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
    thread = Thread(target=server.serve_forever, args=(0.1,), name="page", daemon=True)
    thread.start()
    try:
        yield f"http://{HOST}:{port}/{token}/"
    finally:
        server.shutdown()
        thread.join()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None)
        cause = os.strerror(number) if number else "ports run from 1 to 65535"
        raise UsageError(
            f"Cannot listen on port {port}: {cause}. Choose another, or leave out --port."
        ) from error
