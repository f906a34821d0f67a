"""What every request passes through: faults, callers, permissions, versions, ETags and quotas."""

import hashlib
import json
import re
import time
import traceback
from email.utils import formatdate
from urllib.parse import unquote, urlencode

from tests.standin import auth, smart_http
from tests.standin.errors import DOCUMENTATION, Refused, found
from tests.standin.faults import Disconnect, primary_limit
from tests.standin.messages import Request, Response
from tests.standin.routing import Call, find_route
from tests.standin.world.base import by_id

VERSIONS = ("2022-11-28", "2026-03-10")
CACHING = {"cache-control": "private, max-age=60", "vary": "Accept, Authorization, Cookie"}


def handle(github, method, raw_path, query, headers, content):
    if raw_path.startswith(("/api/v3/", "/api/graphql")):
        kind, raw_path = "api", re.sub("^/api(/v3)?", "", raw_path)
    else:
        kind = "git" if smart_http.PATH.fullmatch(raw_path) else "web"
    request = Request(method, unquote(raw_path), kind, query, headers, raw_path, content)
    request.time = time.monotonic()
    github.requests.append(request)
    try:
        response = _with_faults(github, request)
    except Disconnect:
        response = None
    except Exception:
        github.violations.append(f"{request} broke the stand-in:\n{traceback.format_exc()}")
        response = Response(500, {"message": "Server Error"})
    if response:
        response.headers = {"date": formatdate(github.now(), usegmt=True), **response.headers}
    request.status = response.status if response else 0
    request.content = b""
    return response


def _with_faults(github, request):
    try:
        if request.kind == "api" and request.content:
            request.body = _parse(request.content)
        github.faults.apply("before", request)
        serve = {"api": _serve_api, "git": smart_http.serve, "web": _serve_web}[request.kind]
        response = serve(github, request)
        if response.status < 300:
            github.faults.apply("after", request)
        return response
    except Refused as refusal:
        if request.kind == "git":
            headers = refusal.headers | {"content-type": "text/plain"}
            return Response(refusal.status, refusal.message.encode(), headers)
        headers = _quota_headers([0, github.now() + 3600], github.hourly_limit)
        return Response(refusal.status, refusal.body, headers | refusal.headers)


def _parse(content):
    try:
        return json.loads(content)
    except ValueError:
        raise Refused(400, "Problems parsing JSON") from None


def _route(github, request, raw_path):
    route, parameters = find_route(request.kind, request.method, raw_path)
    if route is None:
        github.violations.append(f"{request.method} {request.path}: the stand-in has no such route")
    return found(route), parameters


def _serve_web(github, request):
    route, parameters = _route(github, request, request.raw_path)
    with github.lock:
        return _as_response(route.handler(Call(github, request, parameters)))


def _serve_api(github, request):
    version = request.headers.get("x-github-api-version", VERSIONS[0])
    if version not in VERSIONS:
        raise Refused(400, f"API version {version} is not supported.")
    if version in github.ended_versions:
        raise Refused(410, "Gone")
    route, parameters = _route(github, request, _named_path(github, request.raw_path))
    call = Call(github, request, parameters)
    with github.lock:
        try:
            response = _run(route, call)
        except Refused as refusal:
            response = Response(refusal.status, refusal.body, dict(refusal.headers))
        github.conformance.check_response(route, response)
        if version != VERSIONS[0] and response.is_json:
            response.body = _without_merge_commit_sha(response.body)
        response.headers |= call.headers | {"x-github-api-version-selected": version}
        response = _conditional(request, response)
        if route.needs != "jwt":
            quota, limit = call.quota()
            # An anonymous caller pays for a 304 too.
            is_free = request.path == "/rate_limit" or (response.status == 304 and call.token)
            request.is_counted = not is_free
            quota[0] = min(limit, quota[0] + request.is_counted)
            response.headers = _quota_headers(quota, limit) | response.headers
    return response


def _named_path(github, raw_path):
    match = re.fullmatch(r"/repositories/(\d+)(.*)", raw_path)
    if match is None:
        return raw_path
    return f"/repos/{found(by_id(github.repositories, match[1])).full_name}{match[2]}"


def _run(route, call):
    github, request = call.github, call.request
    problem = github.conformance.check_request(route, request, call.parameters)
    if route.needs == "jwt":
        auth.check_jwt(github, request)
    else:
        call.token = auth.token_of(github, request)
        (used, reset), limit = call.quota()
        if used >= limit and request.path != "/rate_limit":
            raise primary_limit(403, reset)
        is_write = request.method != "GET" and route.needs != "code"
        if call.token is None and (route.needs == "token" or is_write):
            raise Refused(401, "Requires authentication")
    if "repo" in call.parameters:
        name = f"{call['owner']}/{call['repo']}"
        repo = github.find_repository(name)
        call.repo = found(repo if route.needs == "jwt" or auth.can_see(call.token, repo) else None)
        if repo.full_name.lower() != name.lower():
            return _moved(call)
        _authorize(route, call)
    if problem:
        raise Refused(422, f"Invalid request.\n\n{problem}")
    return _as_response(route.handler(call))


def _authorize(route, call):
    reading = call.request.method == "GET"
    is_visitor = call.token is None or not call.token.reaches(call.repo)
    if ":" in (route.needs or "") and not (reading and is_visitor):
        call.require(route.needs)
    if call.repo.archived and not reading:
        raise Refused(403, "Repository was archived so is read-only.")


def _moved(call):
    rest = re.sub("^/repos/[^/]+/[^/]+", "", call.request.raw_path)
    query = f"?{urlencode(call.query)}" if call.query else ""
    url = f"{call.github.api_url}/repositories/{call.repo.id}{rest}{query}"
    body = {"message": "Moved Permanently", "url": url, "documentation_url": DOCUMENTATION}
    return Response(301 if call.request.method == "GET" else 307, body, {"location": url})


def _as_response(result):
    if isinstance(result, Response):
        return result
    return Response(204) if result is None else Response(200, result)


def _without_merge_commit_sha(body):
    if isinstance(body, list):
        return [_without_merge_commit_sha(item) for item in body]
    return {key: value for key, value in body.items() if key != "merge_commit_sha"}


def _conditional(request, response):
    if request.method != "GET" or response.status != 200:
        return response
    # As on GitHub, the same answer has another ETag for each token.
    varying = [request.headers.get(name) for name in ("accept", "authorization", "cookie")]
    hashed = b":".join([*(value.encode() for value in varying if value), response.encoded()])
    tag = response.headers.setdefault("etag", f'W/"{hashlib.sha256(hashed).hexdigest()}"')
    response.headers |= CACHING
    offered = request.headers.get("if-none-match", "").replace("W/", "").split(", ")
    if tag.removeprefix("W/") not in offered:
        return response
    # GitHub does not promise a `Link` with a 304.
    return Response(304, None, {k: v for k, v in response.headers.items() if k != "link"})


def _quota_headers(quota, limit):
    used, reset = quota
    values = {"limit": limit, "remaining": max(0, limit - used), "used": used, "reset": reset}
    return {f"x-ratelimit-{k}": str(v) for k, v in (values | {"resource": "core"}).items()}
