"""Signing in with GitHub, and out again."""

import logging
import re
import secrets
from datetime import timedelta
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from backline.features.setup.manifest import SIGN_IN_PATH
from backline.github.errors import GitHubError, RefusedError
from backline.web.access import ServiceContext
from backline.web.sessions import LIFETIME, Sessions

log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)

ATTEMPT = "sign-in"
ATTEMPT_LIFETIME = timedelta(minutes=10)
# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first.
_OWN_PATH = re.compile(r"/(?!/)[!-\[\]-~]{0,1000}")


def _sessions(context: ServiceContext) -> Sessions:
    if (sessions := Sessions.of(context)) is None:
        raise HTTPException(404, "Sign-in is not set up here.")
    return sessions


SignIn = Annotated[Sessions, Depends(_sessions)]


@router.get("/auth/sign-in")
def sign_in(sessions: SignIn, then: Annotated[str, Query(alias="next")] = "/") -> Response:
    state, verifier = secrets.token_urlsafe(32), secrets.token_urlsafe(48)
    response = RedirectResponse(sessions.authoriser.address(state, verifier), 303)
    attempt = f"{state}.{verifier}.{quote(_own_path(then), safe='')}"
    _set_cookie(response, sessions, sessions.cookie_name(ATTEMPT), attempt, ATTEMPT_LIFETIME)
    return response


@router.get(SIGN_IN_PATH)
def callback(request: Request, sessions: SignIn, state: str = "", code: str = "") -> Response:
    attempt = request.cookies.get(sessions.cookie_name(ATTEMPT), "").split(".", 2)
    is_ours = state and secrets.compare_digest(state.encode(), attempt[0].encode())
    if not is_ours or len(attempt) != 3:
        raise HTTPException(400, "This sign-in has expired, or began elsewhere. Sign in again.")
    if not code:
        raise HTTPException(403, "GitHub did not sign you in.")
    try:
        cookie = sessions.open(code, attempt[1])
    except GitHubError as error:
        log.warning("A sign-in failed: %s", error)
        if isinstance(error, RefusedError):
            raise HTTPException(403, "GitHub refused the sign-in. Sign in again.") from None
        raise HTTPException(502, "GitHub does not answer. Sign in again shortly.") from None
    if earlier := request.cookies.get(sessions.cookie_name()):
        sessions.close(earlier)
    response = RedirectResponse(_own_path(unquote(attempt[2])), 303)
    _set_cookie(response, sessions, sessions.cookie_name(ATTEMPT), "", timedelta())
    _set_cookie(response, sessions, sessions.cookie_name(), cookie, LIFETIME)
    return response


@router.post("/auth/sign-out")
def sign_out(request: Request, sessions: SignIn) -> Response:
    response = RedirectResponse("/", 303)
    # A cross-site request carries no cookie, so it cannot sign anyone out.
    if cookie := request.cookies.get(sessions.cookie_name()):
        sessions.close(cookie)
        _set_cookie(response, sessions, sessions.cookie_name(), "", timedelta())
    return response


def _own_path(wanted: str) -> str:
    return wanted if _OWN_PATH.fullmatch(wanted) and not wanted.startswith("/auth/") else "/"


def _set_cookie(
    response: Response, sessions: Sessions, name: str, value: str, time: timedelta
) -> None:
    seconds = int(time.total_seconds())
    response.set_cookie(
        name, value, seconds, secure=sessions.is_secure, httponly=True, samesite="lax"
    )
