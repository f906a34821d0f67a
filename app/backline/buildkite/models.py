"""Builds and jobs, with only the fields that we use."""

import re
from datetime import datetime
from typing import Any, NamedTuple

from backline.github.models import Model

_SLUG = r"[A-Za-z0-9][\w-]{0,199}"
PIPELINE = re.compile(rf"{_SLUG}/{_SLUG}", re.ASCII)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_BUILD = re.compile(rf"/({PIPELINE.pattern})/builds/(\d{{1,12}})(?:[/?#].*)?", re.ASCII)
_JOB = re.compile(rf"(?:#|[?&]jid=)({_UUID})")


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
