"""Which webhooks, signals and delays call for looking at a release again."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam, select

from backline.features.compat.proposals import FEATURE as COMPAT_FEATURE
from backline.features.release import reporting
from backline.features.release.apply import (
    advance,
    checkboxes_edited,
    offer,
    report_failure,
    sweep_releases,
)
from backline.features.release.records import FEATURE, agreed_of
from backline.features.release.reporting import changed_boxes, revision_of
from backline.features.release.unreleased import list_unreleased
from backline.github.models import Account
from backline.github.webhooks import Event
from backline.julia.registrator import REGISTRATOR, mentions_registrator
from backline.service.context import Transaction
from backline.service.jobs.model import Job
from backline.service.lines import is_line
from backline.service.repo import Repo
from backline.service.signals import (
    CandidatesDismissed,
    CiChanged,
    JobFailed,
    PullChanged,
    RegistryMoved,
)
from backline.store.tables.core import CommentRow, JobRow, PullRow, RepositoryRow
from backline.store.tables.release import (
    BEFORE_THE_GATE,
    FOLLOWED,
    ReleaseRow,
    ReleaseState,
    UnreleasedRow,
)

_IS_REGISTERING = ReleaseRow.state.in_((ReleaseState.REGISTERING, ReleaseState.STOPPED))
_AWAITS_A_TAG = ReleaseRow.state.in_((ReleaseState.AWAITING_TAGS, ReleaseState.DRAFTED))
_IS_BEFORE_THE_GATE = ReleaseRow.state.in_(BEFORE_THE_GATE)
_ANY_FOLLOWED = (
    select(ReleaseRow.id)
    .where(ReleaseRow.repository_id == bindparam("id"), ReleaseRow.state.in_(FOLLOWED))
    .limit(1)
)


def on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    ref = event.text("ref")
    branch = ref.removeprefix("refs/heads/")
    if ref.startswith("refs/tags/"):
        is_named = ReleaseRow.version == ref.rpartition("v")[2]
        is_late = is_named & (ReleaseRow.state == ReleaseState.DONE)
        _advance_all(tx, repository.id, _AWAITS_A_TAG | _IS_BEFORE_THE_GATE | is_late)
    elif branch == repository.default_branch:
        # The configuration and the relay workflow are there.
        _advance_all(tx, repository.id, _IS_BEFORE_THE_GATE)
    elif is_line(tx.session, repository, branch):
        _advance_all(tx, repository.id, _IS_BEFORE_THE_GATE, ReleaseRow.branch == branch)
    else:
        return
    tx.enqueue(list_unreleased(repository.id))


def on_commit_comment(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    is_reply = event.text("comment", "user", "login") == REGISTRATOR
    if is_reply or mentions_registrator(event.text("comment", "body")):
        _advance_all(
            tx,
            repository.id,
            _IS_REGISTERING,
            ReleaseRow.commit == event.text("comment", "commit_id"),
        )


def on_comment_edited(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    editor = Account.model_validate(event.get("sender") or {})
    if event.action != "edited" or editor.is_bot:
        return
    texts = event.text("changes", "body", "from"), event.text("comment", "body")
    if revision_of(texts[0]) != revision_of(texts[1]):
        return  # Our own edit.
    for release_id, boxes in changed_boxes(*texts).items():
        # Anyone can copy the boxes into a comment of their own.
        ours = select(CommentRow.key).filter_by(repository_id=repository.id)
        if tx.session.scalar(ours.filter_by(comment_id=event.number("comment", "id") or 0)):
            edit = {"login": editor.login, "boxes": boxes, "delivery": event.delivery_id}
            tx.enqueue(checkboxes_edited(repository.id, release_id=release_id, **edit))


def on_ci_changed(tx: Transaction, change: CiChanged) -> None:
    is_checking = ReleaseRow.state == ReleaseState.CHECKING
    _advance_all(tx, change.repository_id, is_checking, ReleaseRow.commit == change.sha)


def on_candidates_dismissed(tx: Transaction, change: CandidatesDismissed) -> None:
    _advance_all(tx, change.repository_id, _IS_BEFORE_THE_GATE, ReleaseRow.branch == change.branch)


def on_pull_changed(tx: Transaction, change: PullChanged) -> None:
    if change.feature == FEATURE and not change.by_its_feature:
        _advance_all(tx, change.repository_id, ReleaseRow.pull == change.number)
    if tx.session.get_one(PullRow, (change.repository_id, change.number)).state == "merged":
        tx.enqueue(list_unreleased(change.repository_id))
        if change.feature == COMPAT_FEATURE:
            tx.enqueue(offer(change.repository_id, number=change.number))


def on_registry_moved(tx: Transaction, moved: RegistryMoved) -> None:
    changed = {change.uuid for change in moved.changes or ()}
    for row in tx.session.scalars(select(ReleaseRow).where(_IS_REGISTERING)).all():
        own = {each.uuid for each in agreed_of(row).registrations}
        if moved.changes is None or own & changed:
            tx.enqueue(advance(row.repository_id, release_id=row.id))
    lines = tx.session.execute(select(UnreleasedRow.repository_id, UnreleasedRow.package))
    for repository_id in {i for i, uuid in lines if uuid in changed or moved.changes is None}:
        tx.enqueue(list_unreleased(repository_id))


def _advance_all(tx: Transaction, repository_id: int, *conditions: ColumnElement[bool]) -> None:
    own = select(ReleaseRow.id).filter_by(repository_id=repository_id)
    for release_id in tx.session.scalars(own.where(*conditions)).all():
        tx.enqueue(advance(repository_id, release_id=release_id))


def on_job_failed(tx: Transaction, failure: JobFailed) -> None:
    job = tx.session.get_one(JobRow, failure.job_id)
    if job.kind == advance.name:
        release_id = job.payload["release_id"]
        tx.enqueue(report_failure(job.repository_id, release_id=release_id, reason=failure.reason))
    elif job.kind == checkboxes_edited.name:
        # The tick was not recorded, so its box must be cleared.
        row = tx.session.get(ReleaseRow, job.payload["release_id"])
        if row and row.repository_id == job.repository_id:
            reporting.redraw_status(tx, row)
            tx.enqueue(advance(row.repository_id, release_id=row.id))


def due(repo: Repo, _since: datetime) -> Iterator[Job]:
    """A release waits on time, the registry and drafts, none of which the fingerprint covers."""
    if repo.context.database.scalar(_ANY_FOLLOWED, id=repo.id):
        yield sweep_releases(repo.id)
