"""A stateful Buildkite on loopback, which reports its builds to the GitHub stand-in.

It follows Buildkite's documentation, and has never been compared with the live service.
"""

import json
import re
import threading
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tests.standin.messages import Request, Response
from tests.standin.server import Server

TOKEN = "buildkite-stand-in-token"
SCOPES = ("read_builds", "read_build_logs", "read_pipelines", "write_builds")
_ROUTE = re.compile(
    r"/v2/organizations/([\w-]+)/pipelines/([\w-]+)"
    r"(/builds(?:/(\d+)(?:/jobs/([\w-]+)/(log|retry))?)?)?"
)
_STATUSES = {"passed": "success", "failed": "failure"}


@dataclass(eq=False)
class Job:
    name: str
    created_at: str
    state: str = "scheduled"
    log: str = ""
    soft_failed: bool = False
    exit_status: int | None = None
    retried_in_job_id: str | None = None
    id: str = field(default_factory=lambda: str(uuid.uuid4()))


class Build:
    def __init__(self, pipeline, commit, branch, fields):
        self.pipeline, self.commit, self.branch, self.fields = pipeline, commit, branch, fields
        self.number = len(pipeline.builds) + 1
        self.url = f"{pipeline.buildkite.url}/{pipeline.name}/builds/{self.number}"
        self.all_jobs = []
        self._reported = {}

    @property
    def jobs(self):
        """The newest attempt of each, by name."""
        return {job.name: job for job in self.all_jobs}

    @property
    def state(self):
        states = {"passed" if job.soft_failed else job.state for job in self.jobs.values()}
        if not states or states - {"passed", "failed", "broken"}:
            return "running"
        return "failed" if "failed" in states else "passed"

    def job(self, name, state="passed", **details):
        """Finish the waiting job of this name, or else add an attempt."""
        before = job = self.jobs.get(name)
        if job is None or job.state in _STATUSES:
            now = datetime.fromtimestamp(self.pipeline.repo.github.now(), UTC)
            self.all_jobs.append(job := Job(name, now.isoformat()))
            if before:
                before.retried_in_job_id = job.id
        vars(job).update(details, state=state)
        if self.pipeline.status_per_job:
            slug = "-".join(re.findall(r"[a-z0-9]+", name.lower().replace(".", " dot ")))
            self._report(f"/{slug}", state, f"{self.url}#{job.id}")
        self._report("", self.state, self.url)
        return job

    def as_json(self, retried=False):
        jobs = [
            {key: value for key, value in vars(job).items() if key != "log"}
            | {"type": "script", "web_url": f"{self.url}#{job.id}"}
            for job in (self.all_jobs if retried else self.jobs.values())
        ]
        return {
            **{key: getattr(self, key) for key in ("number", "state", "commit", "branch")},
            "web_url": self.url,
            "meta_data": self.fields.get("meta_data", {}),
            "pipeline": self.pipeline.as_json(),
            "jobs": [*jobs, {"id": str(uuid.UUID(int=self.number)), "type": "waiter"}],
        }

    def _report(self, suffix, state, url):
        context = f"buildkite/{self.pipeline.name.partition('/')[2]}{suffix}"
        status = _STATUSES.get(state, "pending")
        if self._reported.get(context) != status:
            self._reported[context] = status
            self.pipeline.repo.report_status(self.commit, context, status, target_url=url)


class Pipeline:
    def __init__(self, buildkite, name, repo, status_per_job):
        self.buildkite, self.name, self.repo = buildkite, name, repo
        self.status_per_job = status_per_job
        self.builds = []

    def start(self, revision, *, jobs=(), branch=None, **fields):
        self.builds.append(build := Build(self, self.repo.sha(revision), branch, fields))
        for name in jobs:
            build.job(name, "scheduled")
        return build

    def as_json(self):
        return {"slug": self.name.partition("/")[2], "repository": self.repo.clone_url}


class Buildkite:
    """Set `failing` to a status code to have every request answered with it.

    `scopes` are the token's. Each route needs the one that Buildkite documents for it.
    """

    def __init__(self):
        self.pipelines, self.requests, self.failing = {}, [], None
        self.scopes = set(SCOPES)
        self._lock = threading.Lock()
        self._server = Server(self._handle)
        self.url = self._server.url

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.close()

    def settings(self):
        return {"buildkite_token": TOKEN, "buildkite_url": self.url, "buildkite_api_url": self.url}

    def create_pipeline(self, name, repo, *, status_per_job=False):
        return self.pipelines.setdefault(name, Pipeline(self, name, repo, status_per_job))

    def _handle(self, method, path, query, headers, content):
        request = Request(method, path, "api", query, headers, path, content)
        with self._lock:
            self.requests.append(request)
            if self.failing or headers.get("authorization") != f"Bearer {TOKEN}":
                return Response(self.failing or 401, {"message": "No"})
            return self._answer(request) or Response(404, {"message": "Not Found"})

    def _answer(self, request):
        if request.path == "/v2/access-token":
            return Response(200, {"uuid": str(uuid.UUID(int=1)), "scopes": sorted(self.scopes)})
        route = _ROUTE.fullmatch(request.path)
        pipeline = route and self.pipelines.get(f"{route[1]}/{route[2]}")
        if not pipeline:
            return None
        _, _, builds, number, job_id, action = route.groups()
        read = (
            "read_build_logs" if action == "log" else "read_builds" if builds else "read_pipelines"
        )
        if (scope := read if request.method == "GET" else "write_builds") not in self.scopes:
            return Response(403, {"message": f"Your access token doesn't have the {scope} scope"})
        if not builds:
            return Response(200, pipeline.as_json())
        if not number and request.method == "POST":
            fields = json.loads(request.content)
            return Response(201, pipeline.start(fields.pop("commit"), **fields).as_json())
        if not number:
            listed = [b for b in pipeline.builds if request.query.get("commit") in (None, b.commit)]
            return Response(200, [build.as_json() for build in reversed(listed)])
        build = next((b for b in pipeline.builds if b.number == int(number)), None)
        if build and job_id:
            return _about_job(request, build, job_id, action)
        return build and Response(200, build.as_json("include_retried_jobs" in request.query))


def _about_job(request, build, job_id, action):
    job = next((job for job in build.all_jobs if job.id == job_id), None)
    if job and (request.method, action) == ("GET", "log"):
        is_plain = request.headers.get("accept") == "text/plain"
        return Response(200, job.log.encode() if is_plain else {"content": job.log})
    if job and (request.method, action) == ("PUT", "retry"):
        if job.retried_in_job_id or job.state != "failed":
            return Response(400, {"message": "Only failed jobs can be retried, and only once"})
        return Response(200, {"id": build.job(job.name, "scheduled").id})
    return None
