"""The pages that create the App. They exist only while there is none, and each needs the token."""

import json
import logging
import re
from typing import Annotated, cast
from urllib.parse import urlencode

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.types import ASGIApp, Receive, Scope, Send

from backline.credentials import APP_FILE
from backline.errors import InputError
from backline.features.setup import first_run
from backline.features.setup.manifest import (
    MAX_NAME,
    RETURN_PATH,
    Choices,
    checked,
    form_address,
    manifest,
    public_url_problem,
)
from backline.features.setup.permissions import PERMISSIONS
from backline.github.errors import GitHubError, RefusedError
from backline.service.context import Context
from backline.service.feature import features_of
from backline.settings import PREFIX, Settings
from backline.web.access import ServiceContext

log = logging.getLogger(__name__)
router = APIRouter()
_templates = Environment(
    loader=PackageLoader("backline.web"), autoescape=True, undefined=StrictUndefined
)

PATH = "/setup"
_CLOSED = "Setup is closed: Backline has its App."
_NO_TOKEN = "Open the setup link that Backline printed when it started."


def link(settings: Settings, address: str) -> str:
    query = urlencode({"token": first_run.token(settings)})
    # In a container we listen on every address, and none of them is a place to browse to.
    local = re.sub(r"//(0\.0\.0\.0|\[::\]):", "//localhost:", address)
    return f"{settings.public_url or local}{PATH}?{query}"


def attach(server: uvicorn.Server, context: Context) -> None:
    """Put the setup pages before the rest. The server stops as soon as there is a new App."""
    pages_app, setup_app = cast(ASGIApp, server.config.app), _create_app(context)

    async def stop_if_set_up() -> None:
        if context.github is None and not first_run.is_open(context.settings):
            server.should_exit = True

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if not f"{scope.get('path')}/".startswith(f"{PATH}/"):
            await pages_app(scope, receive, send)
        else:
            await setup_app(scope, receive, send)
            await stop_if_set_up()

    server.config.app = route
    if context.github is None:
        # Another process on this data folder may be the one that is set up.
        server.config.callback_notify, server.config.timeout_notify = stop_if_set_up, 1


def _create_app(context: Context) -> FastAPI:
    """An application of its own, because its one form must be allowed to post to GitHub."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.context = context
    app.include_router(router)
    app.exception_handler(HTTPException)(_explain)
    app.exception_handler(first_run.ClosedError)(_closed)
    return app


def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.context.settings
    return settings


def _checked_token(context: ServiceContext, token: str = "") -> str:
    if not first_run.is_same(token, first_run.token(context.settings)):
        raise HTTPException(403, _NO_TOKEN)
    return token


Token = Annotated[str, Depends(_checked_token)]


def _choices(
    organisation: str = "", name: str = "", public_url: str = "", public: str = ""
) -> Choices:
    return Choices(organisation, name, public_url, bool(public))


@router.get(PATH)
def ask(request: Request, context: ServiceContext, token: Token) -> Response:
    settings, origin = context.settings, _origin(request)
    guess = settings.public_url or origin
    public_url = "" if public_url_problem(guess, settings.github_url) else guess
    choices = Choices(next(iter(settings.organisations), ""), "", public_url)
    return _form(request, token, choices, None)


@router.get(f"{PATH}/review")
def review(
    request: Request,
    context: ServiceContext,
    token: Token,
    given: Annotated[Choices, Depends(_choices)],
) -> Response:
    settings = context.settings
    try:
        choices = checked(given, settings.github_url)
        if choices.organisation and not settings.serves(choices.organisation):
            raise InputError("Organisation", f"is not in {PREFIX}ORGANISATIONS")
    except InputError as error:
        return _form(request, token, given, error)
    described = manifest(
        choices, features_of(context), origin=_origin(request), github_url=settings.github_url
    )
    state = urlencode({"state": first_run.state_for(token, choices.public_url)})
    return _page(
        request,
        "setup/review.html",
        choices=choices,
        permissions=PERMISSIONS,
        manifest=json.dumps(described),
        action=f"{form_address(choices, settings.github_url)}?{state}",
    )


@router.get(RETURN_PATH)
def created(request: Request, context: ServiceContext, state: str = "", code: str = "") -> Response:
    public_url = first_run.public_url_in(first_run.token(context.settings), state)
    if public_url is None:
        raise HTTPException(403, _NO_TOKEN)
    if not code.strip("."):
        raise HTTPException(400, "GitHub sent no code. Open the setup link again.")
    try:
        app = first_run.finish(context, code, public_url)
    except RefusedError:
        raise HTTPException(
            400,
            "GitHub no longer knows this code: it lasts an hour and works once. "
            "Delete the App on GitHub, if it is there, and open the setup link again.",
        ) from None
    except GitHubError as error:
        cause = str(error).replace(code, "CODE")
        raise HTTPException(502, f"{cause}. Reload this page to try again.") from None
    log.info("created the App %s", app.slug)
    if app.secret_problem:
        log.warning("the App's webhook secret must be set by hand: %s", app.secret_problem)
        stored = context.settings.data_dir / APP_FILE
        return _page(request, "setup/secret.html", app=app, stored=stored)
    return _guarded(request, RedirectResponse(app.install_url, 303))


def _origin(request: Request) -> str:
    """Behind a proxy that we do not trust, the request's scheme is not the browser's."""
    public_url = _settings(request).public_url or ""
    is_public = public_url.partition("://")[2] == request.url.netloc
    return public_url if is_public else str(request.base_url).rstrip("/")


def _form(request: Request, token: str, choices: Choices, error: InputError | None) -> Response:
    values = {"token": token, "choices": choices, "error": error, "max_name": MAX_NAME}
    return _page(request, "setup/ask.html", 400 if error else 200, **values)


def _explain(request: Request, error: HTTPException) -> Response:
    return _page(request, "setup/stopped.html", error.status_code, reason=error.detail)


def _closed(request: Request, _error: Exception) -> Response:
    return _explain(request, HTTPException(404, _CLOSED))


def _page(request: Request, template: str, status: int = 200, **values: object) -> Response:
    github_url = _settings(request).github_url
    text = _templates.get_template(template).render(values, github_url=github_url)
    return _guarded(request, HTMLResponse(text, status))


def _guarded(request: Request, response: Response) -> Response:
    github_url = _settings(request).github_url
    response.headers.update(
        {
            "content-security-policy": (
                "default-src 'none'; style-src 'self'; img-src 'self'; "
                f"base-uri 'none'; form-action 'self' {github_url}; frame-ancestors 'none'"
            ),
            "x-content-type-options": "nosniff",
            # The token is in the address.
            "referrer-policy": "no-referrer",
            "cache-control": "no-store",
        }
    )
    return response
