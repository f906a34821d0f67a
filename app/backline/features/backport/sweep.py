"""Making up for lost webhooks, and trying again what was refused."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import takewhile

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from backline.features.backport import events, load
from backline.features.backport.config import BackportConfig
from backline.features.backport.load import Work, backport_job
from backline.features.backport.upkeep import is_up_to_date, may_merge_itself, update_pull
from backline.features.ci.queries import ci_status
from backline.github.pull_details import DetailedPull, recently_updated
from backline.planning.backport.facts import WATCHED, BackportState, PullStage
from backline.service.cursors import is_in_the_future
from backline.service.jobs.model import Job
from backline.service.repo import Repo
from backline.store.tables.backport import BackportRow, BranchRow, SweepRow
from backline.store.tables.core import PullRow

# GitHub's clock is not ours, and its lists lag.
OVERLAP = timedelta(minutes=10)
_RETRIED = (BackportState.QUEUED, BackportState.FAILED, BackportState.CANCELLING)
_ANY_TO_RETRY = (
    select(BackportRow.number)
    .where(BackportRow.repository_id == bindparam("id"), BackportRow.state.in_(_RETRIED))
    .limit(1)
)
_OPEN_BRANCHES = select(BranchRow).filter_by(repository_id=bindparam("id"), state=PullStage.OPEN)


@backport_job("sweep", may_skip=True)
def sweep(work: Work) -> None:
    """Skipping one loses nothing, as the next starts from the same cursor."""
    repo, began = work.repo, work.repo.context.github_time()
    with repo.context.database.read() as session:
        last = session.get(SweepRow, repo.id)
    since = last.read_until if last else repo.row.added_at
    if is_in_the_future(repo.context, since):
        since = min(repo.row.added_at, began)
    changed = _changed_since(work, since - OVERLAP)
    jobs = [*_for_sources(work, changed), *_for_targets(work, changed), *_for_branches(work)]
    if work.records.find(BackportRow, *events.UNRELEASED):
        jobs.append(events.note_tags(repo.id))
    with repo.context.transaction() as tx:
        tx.session.merge(SweepRow(repository_id=repo.id, read_until=began))
        for job in jobs:
            tx.enqueue(job)


def due(repo: Repo, _since: datetime) -> Iterator[Job]:
    """A retry of what was refused, or an auto-merge, can fall due with no change on GitHub."""
    if repo.row.config_error is not None:
        return
    with repo.context.database.read() as session:
        branches = session.scalars(_OPEN_BRANCHES, {"id": repo.id}).all()
        is_due = session.scalar(_ANY_TO_RETRY, {"id": repo.id}) is not None or any(
            _is_pending(session, repo, branch) for branch in branches
        )
    if is_due:
        yield sweep(repo.id)


def _is_pending(session: Session, repo: Repo, branch: BranchRow) -> bool:
    if branch.conflicts and branch.is_decorated:
        # It waits for a person's push, which changes the fingerprint.
        return False
    if not is_up_to_date(branch):
        return True
    if branch.is_batch or not BackportConfig.stored_in(repo.row).auto_merge:
        return False
    ci = ci_status(session, repo.id, str(branch.head_sha))
    return ci is not None and ci.is_green


def _changed_since(work: Work, moment: datetime) -> list[DetailedPull]:
    listed = recently_updated(work.repo.api, "all")
    return list(takewhile(lambda pull: pull.updated_at >= moment, listed))


def _for_sources(work: Work, changed: list[DetailedPull]) -> Iterator[Job]:
    for pull in changed:
        labels = {label.name for label in pull.labels if work.config.word_in(label.name)}
        source = work.records.source(pull.number)
        seen = source and (source.state, source.base, source.head_sha, set(source.triggers))
        if (labels or source) and seen != (pull.outcome, pull.base.ref, pull.head.sha, labels):
            yield events.read_source(work.repo.id, number=pull.number)
    for row in work.records.find(BackportRow, BackportRow.state == BackportState.WAITING):
        if _is_out_of_date(work, row):
            yield events.read_source(work.repo.id, number=row.number)


def _for_targets(work: Work, changed: list[DetailedPull]) -> Iterator[Job]:
    busy = {pull.base.ref for pull in changed}
    for row in work.records.find(BackportRow, BackportRow.state.in_(WATCHED)):
        if row.state == BackportState.WAITING:
            continue
        # A person may have opened, closed or merged a backport of their own.
        is_affected = row.state in events.LEFT_TO_PEOPLE and row.target in busy
        if row.state in _RETRIED or is_affected or _is_out_of_date(work, row):
            yield events.read_target(work.repo.id, target=row.target)


def _is_out_of_date(work: Work, row: BackportRow) -> bool:
    return not row.status.is_current(load.inputs(work, row))


def _for_branches(work: Work) -> Iterator[Job]:
    for branch in work.records.find(
        BranchRow, BranchRow.state.in_((PullStage.OPEN, PullStage.CLOSED))
    ):
        with work.repo.context.database.read() as session:
            pull = session.get(PullRow, (work.repo.id, branch.number)) if branch.number else None
        if pull is None or pull.base != branch.target:
            continue
        has_changed = (pull.state, pull.head_sha) != (branch.state, branch.head_sha)
        is_pending = branch.state == PullStage.OPEN and (
            not is_up_to_date(branch)
            or may_merge_itself(work, branch, work.records.carried_by(branch))
        )
        if has_changed or is_pending:
            yield update_pull(work.repo.id, branch_id=branch.id)
