"""Stored attempts, as the engine takes them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.ci_logs.summary import LogSummary
from backline.features.ci.check_attempts import AGENT_LOST
from backline.planning.ci.checks import Attempt, Outcome
from backline.store.tables.ci import AttemptKind, AttemptRow, ControlRow, HeadRow
from backline.store.tables.core import PullRow

HISTORY = 10
"""How many of a line's commits, of its merged pull requests and of its control runs count."""
_BAD = (Outcome.FAILED, Outcome.CANCELLED)


def as_attempt(row: AttemptRow) -> Attempt:
    log = LogSummary.from_json(row.log) if row.log else None
    if row.reported == AGENT_LOST:
        log = replace(log or LogSummary(), lost_runner="Buildkite lost the agent.")
    outcome = Outcome(row.outcome)
    about = (row.name, row.number, outcome, row.started_at, row.source, row.url, log)
    # Actions says the same of a run that awaits approval, and that one has not run.
    is_an_apps = row.kind == AttemptKind.CHECK_RUN and row.run is None
    needs_action = is_an_apps and row.reported == "action_required"
    return Attempt(*about, status_only=row.run is None, needs_action=needs_action)


def latest(rows: Iterable[AttemptRow]) -> list[AttemptRow]:
    ordered = sorted(rows, key=lambda row: row.number)
    return list({(row.name, row.source): row for row in ordered}.values())


def is_on_buildkite(row: AttemptRow) -> bool:
    return row.run is not None and row.kind != AttemptKind.CHECK_RUN


def told_by_their_jobs(rows: Sequence[AttemptRow]) -> list[AttemptRow]:
    """Of one commit: the statuses of whole Buildkite builds that only repeat a job's failure."""
    builds = [row for row in rows if row.kind == AttemptKind.STATUS and row.run and not row.job]
    jobs = [row for row in rows if is_on_buildkite(row) and row not in builds]
    once_bad = {row.run for row in jobs if row.outcome in _BAD}
    still_bad = {row.run for row in latest(jobs) if row.outcome != Outcome.PASSED}
    newest = latest(builds)
    told = {row.name for row in newest if row.outcome in _BAD and row.run in still_bad}
    return [
        row
        for row in builds
        if row.name in told or (row not in newest and row.outcome in _BAD and row.run in once_bad)
    ]


def counted(rows: Sequence[AttemptRow]) -> list[AttemptRow]:
    told = told_by_their_jobs(rows)
    return [row for row in rows if row not in told]


def line_history(session: Session, repository_id: int, branch: str) -> list[HeadRow]:
    """The commits whose results are the line's. Many lines run CI on pull requests only."""
    own = {"repository_id": repository_id}
    merged = select(PullRow.head_sha).filter_by(**own, base=branch, state="merged")
    controls = select(ControlRow.sha).filter_by(**own, branch=branch, release=None)
    tips = select(HeadRow.sha).filter_by(**own, branch=branch)
    newest = (
        tips.where(HeadRow.on_line_at.is_not(None)).order_by(HeadRow.on_line_at.desc()),
        merged.order_by(PullRow.closed_at.desc()),
        controls.where(ControlRow.sha.is_not(None)).order_by(ControlRow.id.desc()),
    )
    shas = {sha for query in newest for sha in session.scalars(query.limit(HISTORY))}
    heads = select(HeadRow).filter_by(**own).where(HeadRow.sha.in_(shas))
    return list(session.scalars(heads.order_by(HeadRow.sha)))


def attempts_on(session: Session, head: HeadRow) -> list[Attempt]:
    own = {"repository_id": head.repository_id, "sha": head.sha}
    is_control = session.scalar(select(ControlRow.id).filter_by(**own)) is not None
    rows = session.scalars(select(AttemptRow).filter_by(**own)).all()
    return [replace(as_attempt(row), is_control=is_control) for row in counted(rows)]
