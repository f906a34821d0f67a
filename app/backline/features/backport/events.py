"""The webhooks and signals that concern backports, and the jobs that they start."""

from sqlalchemy import ColumnElement, select

from backline.features.backport import apply, load, requests, status
from backline.features.backport.arguments import is_prose
from backline.features.backport.config import BackportConfig
from backline.features.backport.load import Work, backport_job
from backline.features.backport.records import FEATURE, BackportEnded, Records
from backline.features.backport.upkeep import update_pull
from backline.features.ci.queries import ci_status
from backline.github.webhooks import Event
from backline.planning.backport import machine
from backline.planning.backport.facts import LANDED, UNFINISHED, WATCHED, BackportState, PullStage
from backline.service.comments import say_if_allowed
from backline.service.context import Transaction
from backline.service.jobs.model import repository_job
from backline.service.lines import is_line
from backline.service.repo import Repo
from backline.service.signals import CiChanged, JobFailed, LineReleased, PullChanged
from backline.service.templates import render
from backline.store.tables.backport import BackportRow, BranchRow, SourceRow
from backline.store.tables.core import JobRow, JobState, RepositoryRow

UNRELEASED = (
    BackportRow.state.in_(LANDED),
    BackportRow.landed.is_not(None),
    BackportRow.released_in.is_(None),
)
LEFT_TO_PEOPLE = (BackportState.CONFLICT, BackportState.ELSEWHERE)
"""The states that somebody else's pull request against the line can change."""
_PULL_CHANGES = ("opened", "reopened", "closed", "synchronize", "edited")


def on_pull_request(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    number, config = event.number("pull_request", "number"), BackportConfig.stored_in(repository)
    if not number:
        return
    if event.action in ("labeled", "unlabeled"):
        if config.word_in(label := event.text("label", "name")):
            added = {"added": label} if event.action == "labeled" else {}
            tx.enqueue(read_source(repository.id, number=number, **added))
    elif event.action in _PULL_CHANGES:
        labels = [str(label.get("name")) for label in event.get("pull_request", "labels") or ()]
        source = tx.session.get(SourceRow, (repository.id, number))
        if source or any(map(config.word_in, labels)):
            tx.enqueue(read_source(repository.id, number=number))
        base = event.text("pull_request", "base", "ref")
        left_to_people = BackportRow.state.in_(LEFT_TO_PEOPLE)
        if _has_backports(tx, repository.id, BackportRow.target == base, left_to_people):
            tx.enqueue(read_target(repository.id, target=base))


def on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    ref = event.text("ref")
    if ref.startswith("refs/tags/"):
        if _has_backports(tx, repository.id, *UNRELEASED):
            tx.enqueue(note_tags(repository.id))
        return
    target, watched = ref.removeprefix("refs/heads/"), BackportRow.state.in_(WATCHED)
    if _has_backports(tx, repository.id, BackportRow.target == target, watched):
        tx.enqueue(read_target(repository.id, target=target))
    if (conflicted := _targets_in_conflict(tx, repository.id)) and is_line(
        tx.session, repository, target
    ):
        # The push may have brought a backport that they can reuse.
        for other in conflicted:
            tx.enqueue(read_target(repository.id, target=other))


def on_pull_changed(tx: Transaction, change: PullChanged) -> None:
    if change.feature != FEATURE:
        return
    its = select(BranchRow).filter_by(repository_id=change.repository_id, number=change.number)
    for branch in tx.session.scalars(its).all():
        if branch.is_batch:
            tx.enqueue(read_target(branch.repository_id, target=branch.target))
        # Even if a job of ours saw the change, as that job may have updated only one source.
        tx.enqueue(update_pull(branch.repository_id, branch_id=branch.id))


def on_ci_changed(tx: Transaction, change: CiChanged) -> None:
    repository = tx.session.get_one(RepositoryRow, change.repository_id)
    if not BackportConfig.stored_in(repository).auto_merge:
        return
    if (ci := ci_status(tx.session, repository.id, change.sha)) and ci.is_green:
        tested = {"repository_id": repository.id, "head_sha": change.sha, "state": PullStage.OPEN}
        for branch_id in tx.session.scalars(select(BranchRow.id).filter_by(**tested)).all():
            tx.enqueue(update_pull(repository.id, branch_id=branch_id))


def on_line_released(tx: Transaction, release: LineReleased) -> None:
    if _has_backports(tx, release.repository_id, BackportRow.target == release.branch, *UNRELEASED):
        about = {"target": release.branch, "commit": release.commit, "version": release.version}
        tx.enqueue(note_release(release.repository_id, **about))


def on_backport_ended(tx: Transaction, ended: BackportEnded) -> None:
    tx.enqueue(update_status(ended.repository_id, number=ended.number))
    for target in _targets_in_conflict(tx, ended.repository_id, BackportRow.number == ended.number):
        tx.enqueue(read_target(ended.repository_id, target=target))


def on_job_failed(tx: Transaction, failure: JobFailed) -> None:
    job = tx.session.get_one(JobRow, failure.job_id)
    if job.kind == read_source.name:
        tx.enqueue(report_failure(job.repository_id, **job.payload))


def _targets_in_conflict(
    tx: Transaction, repository_id: int, *conditions: ColumnElement[bool]
) -> list[str]:
    """Those with a backport that conflicts, or that is a draft with conflict markers."""
    is_stuck = BackportRow.state.in_((BackportState.CONFLICT, BackportState.OPEN))
    found = select(BackportRow.target, BackportRow.report).where(is_stuck, *conditions)
    rows = tx.session.execute(found.where(BackportRow.repository_id == repository_id))
    return sorted({target for target, report in rows if report.conflicts})


def _has_backports(tx: Transaction, repository_id: int, *conditions: ColumnElement[bool]) -> bool:
    found = select(BackportRow.number).filter_by(repository_id=repository_id).where(*conditions)
    return tx.session.scalar(found.limit(1)) is not None


@backport_job("source")
def read_source(work: Work, number: int, added: str | None = None) -> None:
    """The source pull request has changed. `added` is a label that was just put on."""
    requests.read_labels(work, work.sources.read(number), added)
    apply.advance(work, work.records.backports(number))
    status.show(work, [number])


@backport_job("target")
def read_target(work: Work, target: str) -> None:
    """The target has moved, or a pull request against it has."""
    watched = BackportRow.state.in_(WATCHED) & (BackportRow.state != BackportState.WAITING)
    apply.advance(work, work.records.find(BackportRow, BackportRow.target == target, watched))


@backport_job("status")
def update_status(work: Work, number: int) -> None:
    """In case the job that ended a backport died before saying so: its retry skips that row."""
    status.show(work, [number])


@backport_job("released")
def note_release(work: Work, target: str, commit: str, version: str) -> None:
    git = work.repo.git
    for row in work.records.find(BackportRow, BackportRow.target == target, *UNRELEASED):
        landed = git.commit_of(str(row.landed))
        has_commit = landed and git.commit_of(commit) and git.is_ancestor(landed, commit)
        if has_commit and load.is_in_release(work, row, commit):
            tag = load.first_release(work, row)
            _mark_released(work, row, tag or f"v{version.removeprefix('v')}")


@backport_job("tagged")
def note_tags(work: Work) -> None:
    """For releases that were made without Backline."""
    for row in work.records.find(BackportRow, *UNRELEASED):
        if tag := load.first_release(work, row):
            _mark_released(work, row, tag)


def _mark_released(work: Work, row: BackportRow, version: str) -> None:
    row.status = machine.on_release(row.status, version)
    # The comment goes first, because no job looks at a released row again.
    status.show(work, [row.number])
    work.records.save(row)


@repository_job("backport.tell_of_failure")
def report_failure(repo: Repo, number: int, added: str | None = None) -> None:
    """Say in the status comment that `read_source` keeps failing. Its success rewrites that."""
    reason, records = _last_error(repo, number), Records(repo)
    source, rows = records.source(number), records.backports(number)
    if reason and _is_worth_reporting(BackportConfig.stored_in(repo.row), source, rows, added):
        waiting = sorted({row.asked_by for row in rows if row.state in UNFINISHED})
        known = status.wording(source, rows) if source and (rows or source.remarks) else None
        content = render("backport/stalled.md", reason=reason, waiting=waiting, known=known)
        say_if_allowed(repo, number, status.KEY, content)


def _is_worth_reporting(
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
    unread = set(source.details.labels) - set(source.triggers) if source else set()
    words = filter(None, map(config.word_in, [added] if added else unread))
    return any(not is_prose(word, ()) for word in words)


def _last_error(repo: Repo, number: int) -> str | None:
    """None if the source has been read since: this job may itself have been held up."""
    ended = (
        select(JobRow.error)
        .filter_by(repository_id=repo.id, kind=read_source.name)
        .where(JobRow.state.in_((JobState.DONE, JobState.FAILED)))
        .where(JobRow.payload["number"].as_integer() == number)
    )
    with repo.context.database.read() as session:
        return session.scalar(ended.order_by(JobRow.finished_at.desc()).limit(1))
