from sqlalchemy import ColumnElement, select

from backline.features.backport import commands, failure_notice, progress, released, status
from backline.features.backport.config import BackportConfig
from backline.features.backport.maintenance import tend
from backline.features.backport.records import FEATURE, BackportEnded
from backline.features.backport.sweep import due, sweep
from backline.features.ci.queries import ci_status
from backline.github.webhooks import Event
from backline.service.context import Transaction
from backline.service.feature import Feature
from backline.service.signals import CiChanged, JobFailed, LineReleased, PullChanged
from backline.store.tables.backport import BackportRow, BackportState, BranchRow, SourceRow
from backline.store.tables.core import RepositoryRow

_MOVES = ("opened", "reopened", "closed", "synchronize", "edited")


def _on_pull_request(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    number, config = event.number("pull_request", "number"), BackportConfig.stored_in(repository)
    if not number:
        return
    if event.action in ("labeled", "unlabeled"):
        if config.word_in(label := event.text("label", "name")):
            added = {"added": label} if event.action == "labeled" else {}
            tx.enqueue(progress.read_source(repository.id, number=number, **added))
    elif event.action in _MOVES:
        labels = [str(label.get("name")) for label in event.get("pull_request", "labels") or ()]
        source = tx.session.get(SourceRow, (repository.id, number))
        if source or any(map(config.word_in, labels)):
            tx.enqueue(progress.read_source(repository.id, number=number))
        # It may be a person's backport of something that conflicts, or was left to them.
        base = event.text("pull_request", "base", "ref")
        contested = BackportRow.state.in_((BackportState.CONFLICT, BackportState.ELSEWHERE))
        if _has_backports(tx, repository.id, BackportRow.target == base, contested):
            tx.enqueue(progress.read_target(repository.id, target=base))


def _on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    ref = event.text("ref")
    if ref.startswith("refs/tags/"):
        if _has_backports(tx, repository.id, *released.UNRELEASED):
            tx.enqueue(released.note_tags(repository.id))
        return
    target, watched = ref.removeprefix("refs/heads/"), BackportRow.state.in_(progress.WATCHED)
    if _has_backports(tx, repository.id, BackportRow.target == target, watched):
        tx.enqueue(progress.read_target(repository.id, target=target))


def _on_pull_changed(tx: Transaction, change: PullChanged) -> None:
    if change.feature != FEATURE:
        return
    its = select(BranchRow).filter_by(repository_id=change.repository_id, number=change.number)
    for branch in tx.session.scalars(its).all():
        if branch.is_batch:
            tx.enqueue(progress.read_target(branch.repository_id, target=branch.target))
        # Also when a job of ours saw the change: it may have been about one source of many.
        tx.enqueue(tend(branch.repository_id, branch_id=branch.id))


def _on_ci_changed(tx: Transaction, change: CiChanged) -> None:
    repository = tx.session.get_one(RepositoryRow, change.repository_id)
    if not BackportConfig.stored_in(repository).auto_merge:
        return
    if (ci := ci_status(tx.session, repository.id, change.sha)) and ci.is_green:
        tested = {"repository_id": repository.id, "head_sha": change.sha, "state": "open"}
        for branch_id in tx.session.scalars(select(BranchRow.id).filter_by(**tested)).all():
            tx.enqueue(tend(repository.id, branch_id=branch_id))


def _on_line_released(tx: Transaction, release: LineReleased) -> None:
    on_line = BackportRow.target == release.branch
    if _has_backports(tx, release.repository_id, on_line, *released.UNRELEASED):
        about = {"target": release.branch, "commit": release.commit, "version": release.version}
        tx.enqueue(released.note_release(release.repository_id, **about))


def _on_backport_ended(tx: Transaction, ended: BackportEnded) -> None:
    tx.enqueue(status.update(ended.repository_id, number=ended.number))


def _has_backports(tx: Transaction, repository_id: int, *conditions: ColumnElement[bool]) -> bool:
    found = select(BackportRow.number).filter_by(repository_id=repository_id).where(*conditions)
    return tx.session.scalar(found.limit(1)) is not None


BACKPORT = Feature(
    FEATURE,
    jobs=(
        progress.read_source,
        progress.read_target,
        tend,
        released.note_release,
        released.note_tags,
        failure_notice.tell,
        status.update,
        sweep,
    ),
    reactions={"pull_request": _on_pull_request, "push": _on_push},
    listeners={
        BackportEnded: _on_backport_ended,
        PullChanged: _on_pull_changed,
        CiChanged: _on_ci_changed,
        JobFailed: failure_notice.on_job_failed,
        LineReleased: _on_line_released,
    },
    commands=(commands.BACKPORT_COMMAND,),
    sweep=(sweep,),
    due=due,
    resumed=(
        progress.read_source,
        progress.read_target,
        tend,
        released.note_release,
        failure_notice.tell,
        status.update,
    ),
    config=(BackportConfig,),
    status=commands.describe,
    retry=commands.retry,
)
