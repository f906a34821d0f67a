"""Declaring a kind of job."""

from collections.abc import Callable
from dataclasses import dataclass

from backline.service.context import Context
from backline.service.jobs.queue import Job
from backline.service.repo import open_repo
from backline.store.tables.core import RepositoryRow, RepositoryState

__all__ = [
    "MAIN",
    "MISCONFIGURED",
    "SUSPENDED",
    "HeldError",
    "Job",
    "JobKind",
    "repository_job",
    "service_job",
]

MAIN = "main"
SUSPENDED = "The App is suspended here."
MISCONFIGURED = "The configuration is not valid."


class HeldError(Exception):
    """The job waits, at no cost in attempts, until one of the reasons above has passed."""


@dataclass(frozen=True)
class JobKind:
    name: str
    """Stored with waiting jobs, so it must not change between versions."""
    run: Callable[[Context, Job], None]
    lane: str
    """A lane of a repository runs one job at a time: its commands in order, then the others."""

    def __call__(self, repository_id: int | None = None, /, **payload: object) -> Job:
        return Job(self, repository_id, payload)


def service_job(name: str, *, lane: str) -> Callable[[Callable[..., None]], JobKind]:
    """Declare `run(context, **payload)` as a job that belongs to no repository."""

    def declare(run: Callable[..., None]) -> JobKind:
        return JobKind(name, lambda context, job: run(context, **job.payload), lane)

    return declare


def repository_job(name: str, *, lane: str = MAIN) -> Callable[[Callable[..., None]], JobKind]:
    """Declare `run(repo, **payload)`. It is skipped if the repository is no longer served.

    Whatever pushes, or edits a pull request, belongs in the main lane.
    """

    def declare(run: Callable[..., None]) -> JobKind:
        def run_if_served(context: Context, job: Job) -> None:
            repo = open_repo(context, job.repository_id)
            if repo is not None:
                with repo:
                    run(repo, **job.payload)
            elif _is_suspended(context, job.repository_id):
                raise HeldError(SUSPENDED)

        return JobKind(name, run_if_served, lane)

    return declare


def _is_suspended(context: Context, repository_id: int | None) -> bool:
    with context.database.read() as session:
        row = session.get(RepositoryRow, repository_id)
    return row is not None and row.state == RepositoryState.SUSPENDED
