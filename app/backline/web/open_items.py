"""Everything that is unfinished, from every feature, as one query."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    BigInteger,
    Select,
    Subquery,
    Text,
    and_,
    case,
    cast,
    func,
    literal,
    null,
    or_,
    select,
    union_all,
)
from sqlalchemy.orm import aliased

from backline.features.candidates.queries import ITS_BACKPORT
from backline.features.compat.load import LIVE
from backline.paths import CONFIG_FILE
from backline.planning.backport.facts import NEEDS_A_PERSON, UNFINISHED
from backline.planning.ci.verdict import State as CiState
from backline.planning.compat.findings import Kind, State
from backline.planning.release.facts import RegistrationMethod
from backline.store.base import UtcDateTime
from backline.store.tables.backport import BackportRow, SourceRow
from backline.store.tables.candidates import IS_DISMISSED, CandidateRow
from backline.store.tables.ci import HeadRow
from backline.store.tables.compat import FindingRow, LineRow, PlanRow, ProposalRow
from backline.store.tables.core import (
    AdviceRow,
    CommandRow,
    JobRow,
    JobState,
    PullRow,
    RepositoryRow,
    RepositoryState,
)
from backline.store.tables.dashboard import DashboardRow
from backline.store.tables.release import FOLLOWED, ReleaseRow, ReleaseState
from backline.web.access import View
from backline.web.api import compat, core, pulls


class Topic(StrEnum):
    STOPPED = "stopped"
    PERSON = "person"
    WAITING = "waiting"
    EXPECTED = "expected"


_OPTIONAL = {
    "branch": Text,
    "number": BigInteger,
    "finding_id": BigInteger,
    "release_id": BigInteger,
    "thread": BigInteger,
    "key": Text,
    "detail": Text,
    "at": UtcDateTime,
}


def _rows(topic: Any, about: str, status: Any, owner: Any, title: Any, **more: Any) -> Select[Any]:
    given = {"topic": topic, "about": about, "status": status, "repository_id": owner}
    given |= {"title": title} | {n: more.get(n, cast(null(), t)) for n, t in _OPTIONAL.items()}
    return select(
        *(
            (literal(str(value)) if isinstance(value, str) else value).label(name)
            for name, value in given.items()
        )
    )


def _bad_input() -> Iterator[Select[Any]]:
    stop, repository = Topic.STOPPED, RepositoryRow
    title = f"{CONFIG_FILE} cannot be used"
    yield _rows(
        stop, "repository", "stopped", repository.id, title, detail=repository.config_error
    ).where(repository.config_error.is_not(None))
    title = "The App is suspended"
    yield _rows(stop, "repository", "suspended", repository.id, title).where(
        repository.state == RepositoryState.SUSPENDED
    )
    title = "The lines cannot be planned"
    yield _rows(
        stop, "repository", "stopped", PlanRow.repository_id, title, detail=PlanRow.error
    ).where(PlanRow.error.is_not(None))
    title, about = (
        "Held up: the line cannot be read",
        {"branch": LineRow.branch, "detail": LineRow.error},
    )
    yield _rows(stop, "line", "stopped", LineRow.repository_id, title, **about).where(
        LineRow.error.is_not(None)
    )
    title, about = "The dashboard issue is not kept up to date", {"detail": DashboardRow.problem}
    yield _rows(stop, "repository", "held up", DashboardRow.repository_id, title, **about).where(
        DashboardRow.problem.is_not(None)
    )
    title = "Held up: the compat pull request"
    about = {"branch": ProposalRow.line, "detail": ProposalRow.problem}
    yield _rows(stop, "line", "held up", ProposalRow.repository_id, title, **about).where(
        ProposalRow.state.in_(LIVE), ProposalRow.problem.is_not(None)
    )


def _left_to_workflows() -> Select[Any]:
    title, row = "A workflow runs Backline here, so the App stands by", RepositoryRow
    rows = _rows(Topic.WAITING, "repository", "standing by", row.id, title, detail=row.workflow)
    return rows.where(row.workflow.is_not(None))


def _failed_jobs() -> Select[Any]:
    about: dict[str, Any] = {"detail": JobRow.error, "at": JobRow.finished_at, "key": JobRow.id}
    asked_in = select(CommandRow.number).where(CommandRow.comment_id == JobRow.comment_id)
    about |= {"thread": asked_in.scalar_subquery()}
    rows = _rows(Topic.STOPPED, "job", "failed", JobRow.repository_id, JobRow.kind, **about)
    return rows.where(JobRow.state == JobState.FAILED)


def _findings() -> Select[Any]:
    is_blocked_by_others = and_(FindingRow.kind == Kind.STRANDED, FindingRow.state == State.BLOCKED)
    topic = case(
        (compat.IS_EARLY, Topic.EXPECTED.value),
        (is_blocked_by_others, Topic.WAITING.value),
        else_=Topic.PERSON.value,
    )
    about = {"branch": LineRow.branch, "finding_id": FindingRow.id, "at": FindingRow.since}
    return (
        _rows(
            topic,
            "finding",
            FindingRow.state,
            LineRow.repository_id,
            "",
            **about,
            key=FindingRow.key,
        )
        .join_from(FindingRow, LineRow)
        .where(compat.IS_PRESSING, LineRow.error.is_(None), compat.COVERING_PROPOSAL.is_(None))
    )


def _backports() -> Select[Any]:
    row = BackportRow
    about = {"branch": row.target, "number": row.number, "detail": row.problem}
    its_source = and_(SourceRow.repository_id == row.repository_id, SourceRow.number == row.number)
    return (
        _rows(
            Topic.PERSON,
            "backport",
            row.state,
            row.repository_id,
            SourceRow.title,
            **about,
            at=row.updated_at,
        )
        .join_from(row, SourceRow, its_source)
        .where(row.state.in_(NEEDS_A_PERSON))
    )


def _follow_ups() -> Select[Any]:
    row = CandidateRow
    # One that has been asked for is listed as a backport, or by its pull request.
    is_asked_for = select(BackportRow.number).where(ITS_BACKPORT, BackportRow.state.in_(UNFINISHED))
    about = {"branch": row.branch, "key": row.commit, "at": row.since, "detail": row.finding}
    rows = _rows(Topic.PERSON, "candidate", "follow-up", row.repository_id, row.title, **about)
    return rows.where(row.follow_up.is_not(None), ~IS_DISMISSED, ~is_asked_for.exists())


def _pulls() -> Select[Any]:
    def has_verdict(*states: CiState) -> Any:
        verdict = cast(HeadRow.verdict, Text)
        return or_(*(verdict.contains(f'"state": "{state}"') for state in states))

    is_pending = HeadRow.state == "pending"
    is_stalled = is_pending & has_verdict(*pulls.STALLED)
    is_advised = select(AdviceRow.key).where(pulls.ITS_ADVICE).exists()
    # A draft of ours has conflicts to resolve, whatever its CI does.
    topic = case(
        (PullRow.draft | is_stalled | is_advised, Topic.PERSON.value),
        (is_pending | has_verdict(CiState.WAITING), Topic.WAITING.value),
        else_=Topic.PERSON.value,
    )
    status = case(
        (PullRow.draft, "draft"),
        (is_stalled, "incomplete"),
        (HeadRow.state.in_(["pending", "failing"]), HeadRow.state),
        (HeadRow.state == "passing", "ready"),
        else_="open",
    )
    about = {"branch": PullRow.base, "number": PullRow.number, "detail": HeadRow.summary}
    # People's own pull requests are followed only for their CI, and are theirs to look after.
    is_ours = PullRow.feature != "ci"
    listed_as_backport = select(BackportRow.number).where(
        BackportRow.repository_id == PullRow.repository_id,
        BackportRow.pull_number == PullRow.number,
        BackportRow.state.in_(NEEDS_A_PERSON),
    )
    return (
        _rows(
            topic,
            "pull",
            status,
            PullRow.repository_id,
            PullRow.title,
            **about,
            at=PullRow.opened_at,
        )
        .outerjoin_from(PullRow, HeadRow, pulls.AT_HEAD)
        .where(PullRow.state == "open", is_ours, ~listed_as_backport.exists())
    )


def _releases() -> Select[Any]:
    row, gate = ReleaseRow, cast(ReleaseRow.gate, Text)
    is_checking = row.state == ReleaseState.CHECKING
    is_stopped = (row.state == ReleaseState.STOPPED) | row.problem.is_not(None)
    is_by_hand = and_(row.state == ReleaseState.REGISTERING, row.way == RegistrationMethod.BY_HAND)
    is_due = cast(row.waves, Text).contains('"stage": "asked"')
    has_failed = is_checking & gate.contains('"state": "failed"')
    # Manual items come last, so any later item that is pending is manual too.
    has_boxes = is_checking & gate.like('%"key": "manual:%"state": "pending"%')
    tags, later = cast(row.tags, Text), aliased(ReleaseRow)
    is_superseded = select(later.id).where(
        later.repository_id == row.repository_id, later.branch == row.branch, later.id > row.id
    )
    has_wrong_tags = tags.contains(': "missing"') | tags.contains(': "elsewhere"')
    is_untagged = and_(row.state == ReleaseState.DONE, has_wrong_tags, ~is_superseded.exists())
    task = case(
        (row.state == ReleaseState.DRAFTED, "Publish its draft on GitHub."),
        (has_failed, "An item of its gate has failed."),
        (has_boxes, "Its gate has items to tick."),
        (is_by_hand & is_due, "A wave is due to be registered by hand."),
        (is_untagged, "It is registered, but its tags are not in order."),
    )
    topic = case(
        (is_stopped, Topic.STOPPED.value),
        (task.is_not(None), Topic.PERSON.value),
        else_=Topic.WAITING.value,
    )
    detail = func.coalesce(row.problem, task)
    about = {"branch": row.branch, "detail": detail, "at": row.requested_at, "key": row.version}
    status = case(
        (is_stopped, ReleaseState.STOPPED.value),
        (has_failed, "gate failed"),
        (is_untagged, "untagged"),
        else_=row.state,
    )
    title = literal("Release ") + row.version
    rows = _rows(topic, "release", status, row.repository_id, title, **about, release_id=row.id)
    # A proposed one is listed by its pull request, if that could be opened.
    is_listed = is_stopped | (row.state != ReleaseState.PROPOSED)
    return rows.where(row.state.in_(FOLLOWED) | is_untagged, is_listed)


_PARTS = (*_bad_input(), _findings(), _backports(), _follow_ups(), _pulls(), _releases())
_FAILED_JOBS = _failed_jobs()
_LEFT_TO_WORKFLOWS = _left_to_workflows()


def open_items(view: View) -> Subquery:
    live = view.where(RepositoryRow.state != RepositoryState.ARCHIVED)
    wanted = (*_PARTS, _LEFT_TO_WORKFLOWS) if view.context.app else _PARTS
    parts = (rows.where(live.sees(rows.selected_columns.repository_id)) for rows in wanted)
    rows = union_all(*parts, _FAILED_JOBS.where(core.sees_job(live))).subquery()
    return _as_intentions(rows) if view.context.settings.dry_run else rows


def _as_intentions(rows: Subquery) -> Subquery:
    """Show writes that a dry run skipped as expected. Features record them as failures."""
    is_withheld = rows.c.detail.contains("Dry run: would ")
    instead = {"topic": Topic.EXPECTED.value, "status": "withheld"}
    columns = (
        case((is_withheld, instead[name]), else_=column).label(name) if name in instead else column
        for name, column in rows.c.items()
    )
    return select(*columns).subquery()
