"""Telling whoever asked that a release's job keeps failing, long after their command has ended."""

from backline.features.release import checkboxes, reporting, steps
from backline.features.release.records import find_releases
from backline.service.context import Transaction
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.service.signals import JobFailed
from backline.store.tables.core import JobRow
from backline.store.tables.release import UNDER_WAY, ReleaseRow


def on_job_failed(tx: Transaction, failure: JobFailed) -> None:
    job = tx.session.get_one(JobRow, failure.job_id)
    if job.kind == steps.advance.name:
        release_id = job.payload["release_id"]
        tx.enqueue(tell(job.repository_id, release_id=release_id, reason=failure.reason))
    elif job.kind == steps.tick.name:
        # The box must not go on showing what was never recorded.
        row = tx.session.get(ReleaseRow, job.payload["release_id"])
        if row and row.repository_id == job.repository_id:
            checkboxes.redraw(tx, row)
            tx.enqueue(steps.advance(row.repository_id, release_id=row.id))


@repository_job("release.tell_of_failure")
def tell(repo: Repo, release_id: int, reason: str) -> None:
    """One comment for a release, however many sweeps try it again."""
    for row in find_releases(repo, ReleaseRow.id == release_id, ReleaseRow.state.in_(UNDER_WAY)):
        reporting.notify(repo, row, "stalled", "stalled.md", reason=reason)
