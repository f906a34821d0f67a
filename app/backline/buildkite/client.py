"""Calling Buildkite for one repository.

The token is the operator's. It goes only to the configured address, and nothing is read, retried
or started for a pipeline that builds some other repository.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple, Self, TypeVar
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter

from backline import fencing
from backline.errors import InputError
from backline.github.errors import RateLimitedError, UnavailableError
from backline.github.models import Model
from backline.github.transport import USER_AGENT, certificates

_SLUG = r"[A-Za-z0-9][\w-]{0,199}"
PIPELINE = re.compile(rf"{_SLUG}/{_SLUG}", re.ASCII)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_BUILD = re.compile(rf"/({PIPELINE.pattern})/builds/(\d{{1,12}})(?:[/?#].*)?", re.ASCII)
_JOB = re.compile(rf"(?:#|[?&]jid=)({_UUID})")

TIMEOUT_SECONDS = 30
LIMIT_WINDOW_SECONDS = 60
SCOPES = {
    "read_builds": "list a build's jobs",
    "read_build_logs": "read logs",
    "read_pipelines": "check whose pipeline it is before starting a build",
    "write_builds": "start builds and retry jobs",
}
"""All that the token needs, and for what."""

T = TypeVar("T")
Admit = Callable[[str, str, Mapping[str, Any] | None], None]


class Job(Model):
    id: str
    type: str = "script"
    name: str | None = None
    state: str | None = None
    web_url: str | None = None
    exit_status: int | None = None
    soft_failed: bool = False
    created_at: datetime | None = None
    started_at: datetime | None = None
    retried_in_job_id: str | None = None


class Pipeline(Model):
    repository: str = ""

    def builds(self, full_name: str) -> bool:
        return bool(re.search(rf"(?i)[:/]{re.escape(full_name)}(\.git)?/?$", self.repository))


class Build(Model):
    number: int
    state: str
    commit: str
    web_url: str = ""
    blocked: bool = False
    meta_data: dict[str, Any] | None = None
    pipeline: Pipeline = Pipeline()
    jobs: tuple[Job, ...] = ()


class AccessToken(Model):
    scopes: list[str]


class Link(NamedTuple):
    build: str
    """`organisation/pipeline/NUMBER`."""
    job: str | None


def parse_link(url: str | None, home: str) -> Link | None:
    """What a status points at, if that is a build at `home`. No address is ever taken from it."""
    home = home.rstrip("/")
    found = _BUILD.fullmatch(url[len(home) :]) if url and url.startswith(home) else None
    if found is None:
        return None
    job = _JOB.search(found[0])
    return Link(f"{found[1]}/{found[2]}", job[1] if job else None)


class Buildkite:
    """Raises `InputError` for a refusal, and otherwise the same errors as calls to GitHub."""

    def __init__(
        self, api_url: str, token: str, repository: str, admit: Admit, pause: Callable[[int], None]
    ) -> None:
        """`admit(method, path, body)` may stop a request by raising.

        `pause(seconds)` is told of a rate limit, which holds for every user of the token.
        """
        self._pause = pause
        self._repository = repository
        self._admit = admit
        self._http = _client(api_url, token)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def builds(self, pipeline: str, commit: str) -> list[Build]:
        """Of `organisation/pipeline`, newest first."""
        query = {"commit": commit, "per_page": 100}
        found = self._call(list[Build], "GET", pipeline, "/builds", params=query)
        return [build for build in found if build.commit == commit]

    def start_build(self, pipeline: str, commit: str, branch: str, **fields: object) -> Build:
        """Sent once. `fields` are Buildkite's own, such as `message` and `meta_data`."""
        self._check_own(pipeline, self._call(Pipeline, "GET", pipeline, ""))
        build = {"commit": commit, "branch": branch, **fields}
        return self._call(Build, "POST", pipeline, "/builds", json=build)

    def build(self, build: str, commit: str) -> Build:
        """`organisation/pipeline/NUMBER`, with every attempt of its jobs."""
        pipeline, _, number = build.rpartition("/")
        query = {"include_retried_jobs": "true"}
        found = self._call(Build, "GET", pipeline, f"/builds/{int(number)}", params=query)
        self._check_own(pipeline, found.pipeline)
        if found.commit != commit:
            raise InputError(pipeline, f"build {number} is of another commit")
        return found

    @contextmanager
    def log(self, build: str, job: str) -> Iterator[Iterator[bytes]]:
        """For a job that `build` has returned."""
        pipeline, path = _job_path(build, job)
        with self._send("GET", pipeline, f"{path}/log", accept="text/plain") as response:
            yield response.iter_bytes()

    def retry(self, build: str, job: str) -> None:
        """For a job that `build` has returned. Buildkite allows it once for each."""
        pipeline, path = _job_path(build, job)
        self._call(dict[str, Any], "PUT", pipeline, f"{path}/retry")

    def _check_own(self, name: str, pipeline: Pipeline) -> None:
        if not pipeline.builds(self._repository):
            raise InputError(name, f"does not build {self._repository}")

    def _call(self, shape: type[T], method: str, pipeline: str, path: str, **options: Any) -> T:
        with self._send(method, pipeline, path, **options) as response:
            try:
                return TypeAdapter(shape).validate_json(response.read())
            except ValueError:
                raise UnavailableError("Buildkite's answer is not what its API describes") from None

    @contextmanager
    def _send(
        self, method: str, pipeline: str, endpoint: str, accept: str = "*/*", **options: Any
    ) -> Iterator[httpx.Response]:
        if not PIPELINE.fullmatch(pipeline):
            raise InputError(pipeline, "is not a Buildkite pipeline, such as acme/widget")
        organisation, slug = pipeline.split("/")
        path = f"/v2/organizations/{organisation}/pipelines/{slug}{endpoint}"
        self._admit(method, path, options.get("json"))
        if method != "GET":
            fencing.confirm_outside()
        headers = {"Accept": accept}
        try:
            # No redirect is followed.
            with self._http.stream(method, path, headers=headers, **options) as response:
                status = response.status_code
                if status == httpx.codes.TOO_MANY_REQUESTS:
                    self._pause(seconds := _seconds_to_wait(response.headers))
                    raise RateLimitedError(seconds, of="Buildkite")
                if response.is_server_error:
                    raise UnavailableError(f"Buildkite answered {status}")
                if not response.is_success:
                    raise InputError(pipeline, _refusal(status, _scope_for(method, endpoint)))
                yield response
        except httpx.HTTPError as error:
            raise UnavailableError(f"Buildkite did not answer ({type(error).__name__})") from None


def granted_scopes(api_url: str, token: str) -> list[str]:
    """Raises `InputError` for a token that Buildkite does not know."""
    try:
        with _client(api_url, token) as http:
            response = http.get("/v2/access-token")
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise InputError("Buildkite", f"does not accept the token ({response.status_code})")
        return AccessToken.model_validate_json(response.raise_for_status().content).scopes
    except (httpx.HTTPError, ValueError) as error:
        raise UnavailableError(f"Buildkite gave no scopes ({type(error).__name__})") from None


def _client(api_url: str, token: str) -> httpx.Client:
    headers = {"User-Agent": USER_AGENT, "Authorization": f"Bearer {token}"}
    return httpx.Client(
        base_url=api_url, timeout=TIMEOUT_SECONDS, headers=headers, verify=certificates()
    )


def _scope_for(method: str, endpoint: str) -> str:
    if method != "GET":
        return "write_builds"
    if not endpoint:
        return "read_pipelines"
    return "read_build_logs" if endpoint.endswith("/log") else "read_builds"


def _refusal(status: int, scope: str) -> str:
    answer = f"Buildkite answered {status}"
    if status == httpx.codes.FORBIDDEN:
        return f"{answer}; BACKLINE_BUILDKITE_TOKEN needs the scope {scope}, to {SCOPES[scope]}"
    if status == httpx.codes.UNAUTHORIZED:
        return f"{answer}; it does not accept BACKLINE_BUILDKITE_TOKEN"
    return answer


def _seconds_to_wait(headers: httpx.Headers) -> int:
    """The organisation and the token's user each have a limit. Wait until both have reset."""
    given = (headers.get(name, "") for name in ("ratelimit-reset", "ratelimit-user-reset"))
    longest = max((int(each) for each in given if each.isdecimal()), default=LIMIT_WINDOW_SECONDS)
    return min(longest, LIMIT_WINDOW_SECONDS) + 1


def _job_path(build: str, job: str) -> tuple[str, str]:
    pipeline, _, number = build.rpartition("/")
    return pipeline, f"/builds/{int(number)}/jobs/{quote(job, safe='')}"
