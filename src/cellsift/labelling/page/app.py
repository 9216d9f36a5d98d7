"""The page's routes: each turns a request into one call on its window's session."""

import mimetypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from flask import Blueprint, Flask, abort, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from cellsift.errors import CellsiftError, UsageError
from cellsift.labelling.history import ConflictError
from cellsift.labelling.page import requests
from cellsift.labelling.page.guard import guard
from cellsift.labelling.page.requests import sent
from cellsift.labelling.session import Session
from cellsift.labelling.views import NextStep, Outcome
from cellsift.reports.templating import shared_files
from cellsift.storage.label_entries import Choice

Window = Callable[[], Session]
"""Gives the session of the browser tab that sent the request."""


def create_app(session: Session, token: str, next_steps: Sequence[NextStep] = ()) -> Flask:
    # Windows may register scripts as plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = 16 * 2**20
    guard(app, token)
    shared, session_of = shared_files(), cache(lambda window: session.another_window())
    for routes in (_reading, _writing, _repairing):
        blueprint = routes(lambda: session_of(request.headers.get("Cellsift-Window")))
        app.register_blueprint(blueprint, url_prefix=f"/{token}/api")

    @app.get(f"/{token}/")
    def page() -> str:
        legend = Markup(shared["legend.html"])
        return render_template("page.html", session=session, steps=next_steps, legend=legend)

    @app.get(f"/{token}/shared/<name>")
    def shared_file(name: str) -> ResponseReturnValue:
        if name not in shared:
            abort(404)
        return app.response_class(shared[name], mimetype=mimetypes.guess_type(name)[0])

    @app.errorhandler(CellsiftError)
    def explain(error: CellsiftError) -> ResponseReturnValue:
        is_misuse = isinstance(error, UsageError) and not isinstance(error, ConflictError)
        return {"error": str(error)}, 400 if is_misuse else 409

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> ResponseReturnValue:
        return error.description or error.name, error.code or 500, {"Content-Type": "text/plain"}

    return app


def _reading(window: Window) -> Blueprint:
    routes = Blueprint("reading", __name__)

    @routes.get("/status")
    def status() -> ResponseReturnValue:
        return {"status": window().status()}

    @routes.get("/problems")
    def problems() -> ResponseReturnValue:
        return {"problems": window().problems(), "status": window().status()}

    @routes.get("/problems/<problem>")
    def one_problem(problem: str) -> ResponseReturnValue:
        return {"problem": window().problem(problem, requests.start())}

    @routes.get("/problems/<problem>/changes/<int:change>")
    def change_cells(problem: str, change: int) -> ResponseReturnValue:
        cells = window().change_cells(problem, change, requests.start())
        return {"cells": cells, "columns": window().table.cells.columns}

    @routes.get("/next")
    def next_row() -> ResponseReturnValue:
        return {"row": window().next_row(), "status": window().status()}

    @routes.get("/rows/<int:row>")
    def one_row(row: int) -> ResponseReturnValue:
        return {"row": window().row(row)}

    @routes.get("/rows/<int:row>/context")
    def context(row: int) -> ResponseReturnValue:
        return {"context": window().context(row, request.args["column"])}

    # A POST, because the cells already seen can outgrow an address.
    @routes.post("/findings")
    def findings() -> ResponseReturnValue:
        column, kind = (sent(name, str, optional=True) for name in ("column", "kind"))
        return {"page": window().findings(column, kind, requests.seen_cells())}

    @routes.get("/smells")
    def smells() -> ResponseReturnValue:
        return {"smells": window().smells()}

    @routes.get("/saved")
    def saved() -> ResponseReturnValue:
        return {"saved": window().saved()}

    return routes


def _writing(window: Window) -> Blueprint:
    routes = Blueprint("writing", __name__)

    def saved(outcome: Outcome, **more: Any) -> ResponseReturnValue:
        return {"outcome": outcome, "status": window().status(), **more}

    @routes.post("/problems/<problem>/decide")
    def decide(problem: str) -> ResponseReturnValue:
        stamp, approved = sent("stamp", str), sent("approved", bool)
        return saved(window().decide(problem, stamp, approved, requests.amendments()))

    @routes.post("/problems/<problem>/reopen")
    def reopen(problem: str) -> ResponseReturnValue:
        return saved(window().reopen(problem))

    @routes.post("/rows/<int:row>/label")
    def label(row: int) -> ResponseReturnValue:
        outcome = window().label(row, sent("wrong", list), sent("corrections", dict))
        return saved(outcome, row=window().next_row())

    @routes.post("/rows/<int:row>/skip")
    def skip(row: int) -> ResponseReturnValue:
        return saved(window().skip(row), row=window().next_row())

    @routes.post("/rows/<int:row>/clear")
    def clear(row: int) -> ResponseReturnValue:
        return saved(window().clear(row))

    @routes.post("/rows/<int:row>/cell")
    def label_cell(row: int) -> ResponseReturnValue:
        column, correction = (sent(name, str, optional=True) for name in ("column", "correction"))
        return saved(window().label_cell(row, column, sent("wrong", bool), correction))

    @routes.post("/choices")
    def choose() -> ResponseReturnValue:
        choice = Choice(sent("name", str), sent("value", str, optional=True))
        return saved(window().choose(choice, sent("active", bool)))

    @routes.post("/undo")
    def undo() -> ResponseReturnValue:
        return saved(window().undo())

    return routes


def _repairing(window: Window) -> Blueprint:
    routes = Blueprint("repairing", __name__)
    as_bytes = {"Content-Type": "application/octet-stream"}

    @routes.get("/preview")
    def preview() -> ResponseReturnValue:
        copy = window().repaired()
        names = {"copy": copy.download_name, "changes": copy.changes_name}
        return {"preview": copy.preview(), **names}

    @routes.get("/preview/<problem>")
    def changes(problem: str) -> ResponseReturnValue:
        return {"changes": window().repaired().changes(problem, requests.start())}

    @routes.get("/download/copy")
    def download_copy() -> ResponseReturnValue:
        return window().repaired().copy_bytes(), as_bytes

    @routes.get("/download/changes")
    def download_changes() -> ResponseReturnValue:
        return window().repaired().changes_bytes(), as_bytes

    return routes
