"""GitHub Actions: starting workflows, and their runs, logs and reruns."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from urllib.parse import quote

import httpx

from backline.github.client import Api
from backline.github.errors import UnavailableError
from backline.github.models import Model


class Run(Model):
    id: int
    name: str | None = None
    path: str
    event: str
    status: str | None = None
    conclusion: str | None = None
    check_suite_id: int | None = None
    run_attempt: int = 1
    created_at: datetime
    run_started_at: datetime | None = None
    html_url: str | None = None


class Step(Model):
    name: str
    conclusion: str | None = None


def list_steps(repository: Api, job: str) -> list[Step]:
    """In the order in which they ran."""
    found = repository.get(f"/actions/jobs/{job}")
    return list(map(Step.model_validate, found.get("steps") or ()))


def list_runs(repository: Api, sha: str) -> list[Run]:
    items = repository.pages("/actions/runs", "workflow_runs", head_sha=sha)
    return [Run.model_validate(item) for item in items]


@contextmanager
def job_log(repository: Api, job: str) -> Iterator[Iterator[bytes]]:
    """Streamed. The token is not sent on to the host that GitHub redirects to."""
    path = f"{repository.prefix}/actions/jobs/{job}/logs"
    with closing(repository.send("GET", path, stream=True)) as response:
        try:
            yield response.iter_bytes()
        except httpx.HTTPError as error:
            raise UnavailableError(f"A log broke off ({type(error).__name__})") from None


def rerun_job(repository: Api, job: str) -> None:
    repository.write("POST", f"/actions/jobs/{job}/rerun")


def rerun_failed_jobs(repository: Api, run: str) -> None:
    repository.write("POST", f"/actions/runs/{run}/rerun-failed-jobs")


def dispatch(repository: Api, event_type: str, payload: Mapping[str, object]) -> None:
    repository.write("POST", "/dispatches", event_type=event_type, client_payload=dict(payload))


def dispatch_workflow(repository: Api, file: str, branch: str) -> None:
    repository.write("POST", f"{_workflow(file)}/dispatches", ref=f"refs/heads/{branch}")


def dispatched_runs(repository: Api, file: str, sha: str) -> list[Run]:
    path = f"{_workflow(file)}/runs"
    items = repository.pages(path, "workflow_runs", head_sha=sha, event="workflow_dispatch")
    return list(map(Run.model_validate, items))


def _workflow(file: str) -> str:
    return f"/actions/workflows/{quote(file, safe='')}"
