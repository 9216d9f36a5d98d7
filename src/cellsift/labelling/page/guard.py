"""Who may use the page: only a browser on this machine that was given this run's address."""

import re
import secrets

from flask import Flask, Response, abort, request

# Any port, so that a forwarded one works; a foreign site's name is what must be refused.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str) -> None:
    """The token opens every path. A cookie would also go to other servers on this machine."""

    @app.before_request
    def refuse_strangers() -> None:
        host = request.headers.get("Host", "")
        if not _LOCAL_HOST.fullmatch(host):
            abort(403, "This page answers only at 127.0.0.1.")
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "This page takes no requests from other sites.")
        given = request.path.removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the whole address that cellsift label printed. Each run has its own.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
