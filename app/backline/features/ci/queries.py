"""What other features may ask about a commit's CI. `CiChanged` tells them when to ask again."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.features.ci.heads import READ, enqueue, follow_head
from backline.features.ci.last_release import release_before
from backline.planning.ci.diagnosis import Cause
from backline.planning.ci.verdict import VERSION, State
from backline.service.context import Transaction
from backline.store.tables.ci import ControlRow, ControlState, HeadRow


@dataclass(frozen=True)
class CiStatus:
    reported: bool
    """There is any check at all."""
    is_settled: bool
    """Nothing that counts is running, being rerun or waiting for a registration."""
    is_green: bool
    """Every check that counts has really passed."""
    is_acceptable: bool
    """Settled, and what fails is advisory, or is identified on the base and stopped no tests."""
    sentence: str


def watch(tx: Transaction, repository_id: int, sha: str, branch: str) -> None:
    """Follow CI on a commit that is on `branch`, or is proposed for it. Cheap to repeat."""
    head = follow_head(tx, repository_id, sha, branch)
    # Now a control run may be worth starting.
    if (head.has_failures and head.watched_at is None) or _has_outdated_verdict(head):
        enqueue(tx, READ, repository_id, sha=sha)
    head.watched_at = tx.now


def ci_status(session: Session, repository_id: int, sha: str) -> CiStatus | None:
    """None until the commit's CI has been read."""
    head = session.get(HeadRow, (repository_id, sha))
    return status_of(head) if head else None


def is_control_under_way(session: Session, repository_id: int, branch: str) -> bool:
    """Whether the last release is being run, which may show the head's failures to be
    preexisting.
    """
    own = select(ControlRow.id).filter_by(repository_id=repository_id, branch=branch)
    running = own.where(ControlRow.release.is_not(None), ControlRow.state != ControlState.DONE)
    return session.scalar(running.limit(1)) is not None


def status_of(head: HeadRow) -> CiStatus | None:
    if head.verdict is None:
        return None
    state = State(head.verdict["state"])
    is_busy = _has_outdated_verdict(head) or any(
        found["cause"] in (Cause.RUNNING, Cause.WAITING) or found["rerunning"]
        for found in head.verdict["checks"]
    )
    return CiStatus(
        reported=head.verdict["reported"],
        is_settled=not is_busy,
        is_green=state is State.GREEN,
        is_acceptable=not is_busy and state in (State.GREEN, State.ALREADY_FAILING),
        sentence=head.summary + _baseline_hint(head),
    )


def _has_outdated_verdict(head: HeadRow) -> bool:
    """Whether "already failing" was decided by an older version, and must be decided again."""
    verdict = head.verdict or {}
    return verdict.get("state") == State.ALREADY_FAILING and verdict.get("version") != VERSION


def _baseline_hint(head: HeadRow) -> str:
    release = release_before(head)
    if release is None or not (head.verdict or {}).get("wants_control"):
        return ""
    return f"; /backline baseline {head.branch} runs {release.name} today, to compare with"
