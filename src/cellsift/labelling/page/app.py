"""The page's routes: each turns a request into one call on the session."""

import mimetypes
from collections.abc import Sequence
from typing import Any

from flask import Blueprint, Flask, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from cellsift.errors import CellsiftError, UsageError
from cellsift.labelling.page.guard import guard
from cellsift.labelling.session import Session
from cellsift.labelling.views import NextStep, Outcome
from cellsift.storage.label_entries import Choice, checked_field


def create_app(session: Session, token: str, next_steps: Sequence[NextStep] = ()) -> Flask:
    # Windows may register scripts as plain text, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = 16 * 2**20
    guard(app, token)
    app.register_blueprint(_reading(session), url_prefix=f"/{token}/api")
    app.register_blueprint(_writing(session), url_prefix=f"/{token}/api")

    @app.get(f"/{token}/")
    def page() -> str:
        return render_template(
            "page.html", table=session.table, labels_path=session.labels_path, steps=next_steps
        )

    @app.errorhandler(CellsiftError)
    def explain(error: CellsiftError) -> ResponseReturnValue:
        return {"error": str(error)}, 400 if isinstance(error, UsageError) else 409

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> ResponseReturnValue:
        return error.description or error.name, error.code or 500, {"Content-Type": "text/plain"}

    return app


def _reading(session: Session) -> Blueprint:
    routes = Blueprint("reading", __name__)

    @routes.get("/status")
    def status() -> ResponseReturnValue:
        return {"status": session.status()}

    @routes.get("/next")
    def next_row() -> ResponseReturnValue:
        return {"row": session.next_row(), "status": session.status()}

    @routes.get("/rows/<int:row>")
    def one_row(row: int) -> ResponseReturnValue:
        return {"row": session.row(row)}

    @routes.get("/rows/<int:row>/context")
    def context(row: int) -> ResponseReturnValue:
        return {"context": session.context(row, request.args["column"])}

    @routes.get("/findings")
    def findings() -> ResponseReturnValue:
        query = request.args
        start = query.get("start", 0, type=int)
        return {"page": session.findings(query.get("column"), query.get("kind"), start)}

    @routes.get("/smells")
    def smells() -> ResponseReturnValue:
        return {"smells": session.smells()}

    @routes.get("/decisions")
    def decisions() -> ResponseReturnValue:
        return {"decisions": session.decisions()}

    return routes


def _writing(session: Session) -> Blueprint:
    routes = Blueprint("writing", __name__)

    def saved(outcome: Outcome, **more: object) -> ResponseReturnValue:
        return {"outcome": outcome, "status": session.status(), **more}

    @routes.post("/rows/<int:row>/label")
    def label(row: int) -> ResponseReturnValue:
        outcome = session.label(row, _sent("wrong", list), _sent("corrections", dict))
        return saved(outcome, row=session.next_row())

    @routes.post("/rows/<int:row>/skip")
    def skip(row: int) -> ResponseReturnValue:
        return saved(session.skip(row), row=session.next_row())

    @routes.post("/rows/<int:row>/clear")
    def clear(row: int) -> ResponseReturnValue:
        return saved(session.clear(row))

    @routes.post("/rows/<int:row>/cell")
    def label_cell(row: int) -> ResponseReturnValue:
        column, correction = _sent("column", str), _sent("correction", str, optional=True)
        return saved(session.label_cell(row, column, _sent("wrong", bool), correction))

    @routes.post("/choices")
    def choose() -> ResponseReturnValue:
        choice = Choice(_sent("name", str), _sent("value", str, optional=True))
        return saved(session.choose(choice, _sent("active", bool)))

    @routes.post("/undo")
    def undo() -> ResponseReturnValue:
        return saved(session.undo())

    return routes


def _sent(name: str, kind: type, optional: bool = False) -> Any:
    body = request.get_json()
    if not isinstance(body, dict):
        raise UsageError("The request must be a JSON object.")
    try:
        return None if optional and body.get(name) is None else checked_field(body, name, kind)
    except ValueError as error:
        raise UsageError(f"The request makes no sense: {error}.") from error
