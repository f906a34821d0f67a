"""Saying that a source's job keeps failing, where no command is running that could say so."""

from sqlalchemy import select

from backline.features.backport import progress, status
from backline.features.backport.arguments import is_prose
from backline.features.backport.config import BackportConfig
from backline.features.backport.records import Ledger
from backline.service.comments import say_if_allowed
from backline.service.context import Transaction
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.service.signals import JobFailed
from backline.service.templates import render
from backline.store.tables.backport import UNFINISHED, BackportRow, BackportState, SourceRow
from backline.store.tables.core import JobRow, JobState


def on_job_failed(tx: Transaction, failure: JobFailed) -> None:
    job = tx.session.get_one(JobRow, failure.job_id)
    if job.kind == progress.read_source.name:
        tx.enqueue(tell(job.repository_id, **job.payload))


@repository_job("backport.tell_of_failure")
def tell(repo: Repo, number: int, added: str | None = None) -> None:
    """In the status comment, which the job puts right when it succeeds."""
    reason, ledger = _standing_failure(repo, number), Ledger(repo)
    source, rows = ledger.source(number), ledger.backports(number)
    if reason and is_news(BackportConfig.stored_in(repo.row), source, rows, added):
        waiting = sorted({row.asked_by for row in rows if row.state in UNFINISHED})
        known = status.wording(source, rows) if source and (rows or source.remarks) else None
        content = render("backport/stalled.md", reason=reason, waiting=waiting, known=known)
        say_if_allowed(repo, number, status.KEY, content)


def is_news(
    config: BackportConfig, source: SourceRow | None, rows: list[BackportRow], added: str | None
) -> bool:
    """Somebody seems to wait for a backport, and the comment does not show the error already."""
    if any(row.state == BackportState.QUEUED and row.problem for row in rows):
        return False
    if any(row.state in (*UNFINISHED, BackportState.CANCELLING) for row in rows):
        return True
    if source is None and added is None:
        # Only a label brings us to a pull request that we do not know.
        return True
    unread = set(source.triage["labels"]) - set(source.triggers) if source else set()
    words = filter(None, map(config.word_in, [added] if added else unread))
    return any(not is_prose(word, ()) for word in words)


def _standing_failure(repo: Repo, number: int) -> str | None:
    """None if the source has been read since: this job may itself have been held up."""
    ended = (
        select(JobRow.error)
        .filter_by(repository_id=repo.id, kind=progress.read_source.name)
        .where(JobRow.state.in_((JobState.DONE, JobState.FAILED)))
        .where(JobRow.payload["number"].as_integer() == number)
    )
    with repo.context.database.read() as session:
        return session.scalar(ended.order_by(JobRow.finished_at.desc()).limit(1))
