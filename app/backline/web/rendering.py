"""Templates, and what every page is given. Every value is escaped."""

import hashlib
from datetime import datetime
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from backline.phrases import counted, listed
from backline.service.context import Context
from backline.web import urls
from backline.web.access import person_of
from backline.web.api.pulls import ci_summary
from backline.web.icons import icon
from backline.web.markdown import as_html, copyable
from backline.web.sessions import Sessions

STATIC = Path(__file__).with_name("static")
REFRESH_SECONDS = 30


def render(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    context: Context = request.app.state.context
    is_static: bool = request.app.state.is_static
    sessions = None if is_static else Sessions.of(context)
    path, query = request.scope["path"], request.query_params

    def here(**changes: object) -> str:
        """The query string of this page, back on page 1, with some parameters changed."""
        wanted = {**query, "page": None, **changes}
        return "?" + urlencode({name: value for name, value in wanted.items() if value})

    back = path + (f"?{query}" if query else "")
    site = {
        "path": path,
        "person": person_of(request),
        "sign_in": sessions and f"{sessions.public_url}/auth/sign-in?{urlencode({'next': back})}",
        "has_app": context.github is not None,
        "is_dry_run": context.settings.dry_run,
        "github_url": context.settings.github_url,
        "refresh": REFRESH_SECONDS if status == 200 and not is_static else None,
        "is_static": is_static,
    }
    values |= {"site": site, "now": context.clock(), "here": here}
    text = _environment().get_template(template).render(values)
    return HTMLResponse(text.encode(errors="replace"), status)


def origin(request: Request) -> str:
    """For addresses that are used elsewhere: in a feed reader, or a README."""
    return (request.app.state.context.settings.public_url or str(request.base_url)).rstrip("/")


def absolute(request: Request, address: str) -> str | None:
    """None on a static site that has not been told where it will be published."""
    if not request.app.state.is_static:
        return origin(request) + address
    is_known = request.app.state.context.settings.public_url
    return f"{origin(request)}/{urls.as_file(address)}" if is_known else None


def _ago(then: datetime, now: datetime) -> str:
    seconds = int((now - then).total_seconds())
    for unit, length in (("year", 365 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(seconds // length, unit)} ago"
    return "just now"


@cache
def _asset(name: str) -> str:
    """The address changes with the file, so that browsers may keep it."""
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:10]}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("backline.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(to=urls, asset=_asset, icon_of=icon, ci_of=ci_summary)
    environment.filters.update(
        ago=_ago, as_html=as_html, copyable=copyable, counted=counted, listed=listed
    )
    environment.tests["web_address"] = urls.is_web_address
    return environment
