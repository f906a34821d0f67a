"""The web application, with the list of its routers, and the HTTP server that runs it."""

import json
import socket

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exception_handlers import http_exception_handler, request_validation_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import SQLAlchemyError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from backline.errors import InputError
from backline.service.context import Context
from backline.store.database import outage
from backline.web import badges, feeds, monitoring, pages, rendering, signin, webhook
from backline.web.api import (
    attention,
    backport,
    candidates,
    ci,
    compat,
    core,
    impact,
    pulls,
    release,
    timeline,
)

_API_SECTIONS = (
    attention,
    backport,
    candidates,
    ci,
    compat,
    core,
    impact,
    pulls,
    release,
    timeline,
)
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "img-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    # A repository may turn private at any moment.
    "cache-control": "private, no-cache, no-store",
}


class _JsonResponse(JSONResponse):
    def render(self, content: object) -> bytes:
        """A path or an author's name from git may hold bytes that are not UTF-8."""
        text = json.dumps(content, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        return text.encode(errors="replace")


def create_app(context: Context, *, is_static: bool = False) -> FastAPI:
    """With `is_static`, pages leave out whatever needs a server."""
    # FastAPI's own documentation pages load scripts from elsewhere.
    app = FastAPI(
        title="Backline",
        version="1",
        docs_url=None,
        redoc_url=None,
        default_response_class=_JsonResponse,
    )
    app.state.context = context
    app.state.is_static = is_static
    app.state.counters = monitoring.Counters()
    for part in (webhook, monitoring, signin, badges, feeds, pages):
        app.include_router(part.router)
    for section in _API_SECTIONS:
        app.include_router(section.router, prefix="/api/v1", tags=["api"])
    app.mount("/static", StaticFiles(directory=rendering.STATIC))
    app.exception_handler(HTTPException)(_explain)
    app.exception_handler(RequestValidationError)(_explain_parameter)
    app.exception_handler(SQLAlchemyError)(_explain_outage)
    app.add_middleware(_with_headers)
    return app


def _wants_a_page(request: Request) -> bool:
    is_api = request.scope["path"].startswith("/api/")
    return "text/html" in request.headers.get("accept", "") and not is_api


async def _explain(request: Request, error: HTTPException) -> Response:
    # Rendering a page reads the session from the database, which is unavailable on a 503.
    if _wants_a_page(request) and error.status_code not in (301, 503):
        status = error.status_code
        return await run_in_threadpool(rendering.render, request, "error.html", status, error=error)
    return await http_exception_handler(request, error)


async def _explain_parameter(request: Request, error: RequestValidationError) -> Response:
    if not _wants_a_page(request):
        return await request_validation_exception_handler(request, error)
    first = error.errors()[0]
    return await _explain(request, HTTPException(422, f"{first['loc'][-1]}: {first['msg']}."))


async def _explain_outage(request: Request, error: SQLAlchemyError) -> Response:
    if outage(error) is None:
        raise error
    return await _explain(request, HTTPException(503, "The database is unavailable."))


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope.get("path", "").startswith("/static/")
        is_versioned = is_static and scope["query_string"].startswith(b"v=")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if is_versioned and message["status"] == 200:
                    headers["cache-control"] = "public, max-age=86400"
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, send_with_headers)

    return guarded


def listen(host: str, port: int) -> socket.socket:
    """Bind before anything else starts, so that a port in use gives a plain error."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"{host}:{port}", f"cannot listen here: {error.strerror}") from None
    # Connections inherit this. asyncio sets it only on sockets of its own making.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def create_server(context: Context) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(context),
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="off",
        timeout_graceful_shutdown=10,
    )
    return uvicorn.Server(config)
