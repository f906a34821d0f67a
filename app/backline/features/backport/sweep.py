"""Making up for lost webhooks, and trying again what was refused."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import takewhile

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from backline.features.backport import batch, picking, progress, released
from backline.features.backport.config import BackportConfig
from backline.features.backport.maintenance import may_merge_itself, tend
from backline.features.backport.work import Work, backport_job
from backline.features.ci.queries import ci_status
from backline.github.pull_details import DetailedPull, recently_updated
from backline.service.jobs.model import Job
from backline.service.repo import Repo
from backline.store.tables.backport import BackportRow, BackportState, BranchRow, SweepRow
from backline.store.tables.core import PullRow

# GitHub's clock is not ours, and its lists lag.
OVERLAP = timedelta(minutes=10)
_RESTING = (BackportState.OPEN, BackportState.CLOSED, BackportState.CONFLICT)
_UNFINISHED = (
    select(BackportRow.number)
    .where(BackportRow.repository_id == bindparam("id"), BackportRow.state.in_(progress.WATCHED))
    .where(BackportRow.state.not_in((*_RESTING, BackportState.ELSEWHERE, BackportState.WAITING)))
    .limit(1)
)
_OPEN_BRANCHES = select(BranchRow).filter_by(repository_id=bindparam("id"), state="open")


@backport_job("sweep", may_skip=True)
def sweep(work: Work) -> None:
    """Skipping one loses nothing, as the next reads on from the same mark."""
    repo, began = work.repo, work.repo.context.clock()
    with repo.context.database.read() as session:
        last = session.get(SweepRow, repo.id)
    changed = _changed_since(work, (last.read_until if last else repo.row.added_at) - OVERLAP)
    jobs = [*_for_sources(work, changed), *_for_targets(work, changed), *_for_branches(work)]
    if work.ledger.find(BackportRow, *released.UNRELEASED):
        jobs.append(released.note_tags(repo.id))
    with repo.context.transaction() as tx:
        tx.session.merge(SweepRow(repository_id=repo.id, read_until=began))
        for job in jobs:
            tx.enqueue(job)


def due(repo: Repo, _since: datetime) -> Iterator[Job]:
    """What was refused, half done or waits to merge itself may succeed with no event to say so."""
    if repo.row.config_error is not None:
        return
    with repo.context.database.read() as session:
        branches = session.scalars(_OPEN_BRANCHES, {"id": repo.id}).all()
        is_due = session.scalar(_UNFINISHED, {"id": repo.id}) is not None or any(
            _is_pending(session, repo, branch) for branch in branches
        )
    if is_due:
        yield sweep(repo.id)


def _is_pending(session: Session, repo: Repo, branch: BranchRow) -> bool:
    if branch.conflicts and branch.is_decorated:
        # It waits for a person's push, which changes the fingerprint.
        return False
    if not progress.is_tended(branch):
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
        source = work.ledger.source(pull.number)
        seen = source and (source.state, source.base, source.head_sha, set(source.triggers))
        if (labels or source) and seen != (pull.outcome, pull.base.ref, pull.head.sha, labels):
            yield progress.read_source(work.repo.id, number=pull.number)
    for row in work.ledger.find(BackportRow, BackportRow.state == BackportState.WAITING):
        if _is_out_of_date(work, row):
            yield progress.read_source(work.repo.id, number=row.number)


def _for_targets(work: Work, changed: list[DetailedPull]) -> Iterator[Job]:
    busy = {pull.base.ref for pull in changed}
    for row in work.ledger.find(BackportRow, BackportRow.state.in_(progress.WATCHED)):
        if row.state == BackportState.WAITING:
            continue
        # A person may have opened, closed or merged a backport of their own.
        is_contested = row.state in (BackportState.CONFLICT, BackportState.ELSEWHERE)
        is_resting = row.state in (*_RESTING, BackportState.ELSEWHERE)
        if not is_resting or (is_contested and row.target in busy) or _is_out_of_date(work, row):
            yield progress.read_target(work.repo.id, target=row.target)


def _is_out_of_date(work: Work, row: BackportRow) -> bool:
    if batch.is_member(work, row):
        return row.tried != batch.attempt(work, row)
    return row.tried != picking.attempt(work.sources.stored(row.number), work.tips.get(row.target))


def _for_branches(work: Work) -> Iterator[Job]:
    for branch in work.ledger.find(BranchRow, BranchRow.state.in_(("open", "closed"))):
        with work.repo.context.database.read() as session:
            pull = session.get(PullRow, (work.repo.id, branch.number)) if branch.number else None
        if pull is None or pull.base != branch.target:
            continue
        has_changed = (pull.state, pull.head_sha) != (branch.state, branch.head_sha)
        is_pending = branch.state == "open" and (
            not progress.is_tended(branch)
            or may_merge_itself(work, branch, work.ledger.carried_by(branch))
        )
        if has_changed or is_pending:
            yield tend(work.repo.id, branch_id=branch.id)
