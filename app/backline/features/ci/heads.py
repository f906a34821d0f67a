"""Which commits are followed, and why."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, or_, select, update
from sqlalchemy.orm import Session

from backline.service.context import Transaction
from backline.service.digests import digest
from backline.store.base import insert_new
from backline.store.tables.ci import ControlRow, ControlState, HeadRow, SupportRow
from backline.store.tables.core import PullRow

FEATURE = "ci"
# These jobs lead to one another, so they are enqueued by name.
READ, LINES, CONTROLS, SWEEP = "ci.read", "ci.lines", "ci.controls", "ci.sweep"
WATCH_LIFE = timedelta(days=7)


@dataclass(frozen=True)
class Subject:
    """A followed commit, and what it is the head of."""

    head: HeadRow
    pull: PullRow | None
    """None once the commit is on the line itself."""
    control: ControlRow | None
    is_live: bool
    """Someone still has a use for its verdict."""

    @property
    def title(self) -> str:
        where = f"#{self.pull.number}" if self.pull else self.head.branch
        return f"CI on {where} at {self.head.sha[:9]}"

    @property
    def is_on_the_line(self) -> bool:
        return self.pull is None and self.control is None

    @property
    def speaks_for_the_line(self) -> bool:
        return self.pull is None or self.pull.state == "merged"

    def remembered(self, name: str, inputs: object, find: Callable[[], Any]) -> Any:
        """`find()`, as JSON, unless it was found before from the same inputs."""
        if self.head.memo.get(name, {}).get("inputs") != digest(inputs):
            remember(self.head, name, inputs, find())
        return recall(self.head, name)


def remember(head: HeadRow, name: str, inputs: object, value: object) -> None:
    head.memo = head.memo | {name: {"inputs": digest(inputs), "value": value}}


def recall(head: HeadRow, name: str) -> Any:
    """What was last remembered under this name, if anything."""
    return head.memo.get(name, {}).get("value")


def forget(head: HeadRow, name: str) -> None:
    head.memo = {key: value for key, value in head.memo.items() if key != name}


def load_subject(session: Session, repository_id: int, sha: str, now: datetime) -> Subject | None:
    own = {"repository_id": repository_id}
    head = session.get(HeadRow, (repository_id, sha))
    if head is None:
        return None
    pulls = select(PullRow).filter_by(**own, head_sha=sha)
    pull = session.scalar(pulls.order_by(PullRow.state != "open", PullRow.number.desc()).limit(1))
    if pull and pull.state != "open" and head.on_line_at:
        pull = None
    control = session.scalar(select(ControlRow).filter_by(**own, sha=sha))
    live = select(HeadRow.sha).filter_by(**own, sha=sha).where(is_live(repository_id, now))
    return Subject(head, pull, control, session.scalar(live) is not None)


def is_live(repository_id: int | SQLColumnExpression[int], now: datetime) -> ColumnElement[bool]:
    own = {"repository_id": repository_id}
    return or_(
        HeadRow.sha.in_(select(PullRow.head_sha).filter_by(**own, state="open")),
        HeadRow.sha.in_(select(SupportRow.commit).filter_by(**own)),
        HeadRow.sha.in_(select(ControlRow.sha).filter_by(**own, state=ControlState.RUNNING)),
        HeadRow.watched_at > now - WATCH_LIFE,
    )


def follow_head(tx: Transaction, repository_id: int, sha: str, branch: str) -> HeadRow:
    names = {"repository_id": repository_id, "sha": sha}
    if insert_new(tx.session, HeadRow, **names, branch=branch, seen_at=tx.now):
        enqueue(tx, READ, repository_id, sha=sha)
    return tx.session.get_one(HeadRow, names)


def save_head(session: Session, head: HeadRow, **values: object) -> None:
    """Only these columns: webhooks and other features write the rest meanwhile."""
    own = update(HeadRow).filter_by(repository_id=head.repository_id, sha=head.sha)
    session.execute(own.values(values))
    for name, value in values.items():
        setattr(head, name, value)


def read_failing_pulls(tx: Transaction, repository_id: int, branch: str) -> None:
    """For when what they are compared with has changed."""
    own = {"repository_id": repository_id}
    proposed = select(PullRow.head_sha).filter_by(**own, base=branch, state="open")
    heads = select(HeadRow.sha).filter_by(**own, has_failures=True)
    for sha in tx.session.scalars(heads.where(HeadRow.sha.in_(proposed))).all():
        enqueue(tx, READ, repository_id, sha=sha)


def enqueue(tx: Transaction, name: str, repository_id: int, **payload: object) -> None:
    tx.enqueue(tx.context.features.jobs[name](repository_id, **payload))
