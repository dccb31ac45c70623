"""The application: the page's files, the routes, and how errors are told."""

import json
import mimetypes
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ..query import RequestError
from ..runtime import AnnoportError
from ..workflows.reviewing import Review
from ..workflows.reviewing.edits import TreeError
from ..workspace import ConflictError
from .accounts import Address
from .editing import editing_routes
from .guard import Guard
from .searching import search_routes


def create_app(review: Review, admits: Callable[[Address], bool]) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # Windows often says text/plain, and a browser then refuses a module.
    app = FastAPI(openapi_url=None)
    for routes in (editing_routes(review), search_routes(review)):
        app.include_router(routes, prefix="/api")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    for kind in (AnnoportError, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    return Guard(app, admits)


def _refusal(_: Request, error: Exception) -> Response:
    told: dict[str, object] = {"error": str(error)}
    if isinstance(error, RequestValidationError):
        told["error"] = "; ".join(f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:3])
    elif isinstance(error, RequestError):
        told |= {"where": error.where, "line": error.line, "column": error.column}
    elif isinstance(error, TreeError):
        told["swappable"] = True
    return Response(json.dumps(told), 409 if isinstance(error, ConflictError) else 422, media_type="application/json")
