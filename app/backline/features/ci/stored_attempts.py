"""Fetches a commit's attempts from GitHub and Buildkite, stores them, and reads them back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.buildkite.client import Build, Buildkite, parse_link
from backline.ci_logs.summary import LogSummary
from backline.errors import InputError
from backline.features.ci import check_attempts
from backline.features.ci.check_attempts import AGENT_LOST, ReportedAttempt
from backline.features.ci.heads import FollowedCommit, cache_drop, cache_get
from backline.github import actions, checks
from backline.github.errors import RateLimitedError, RefusedError, UnavailableError
from backline.planning.ci.checks import Attempt, Outcome
from backline.service import check_runs
from backline.service.digests import digest
from backline.service.repo import Repo
from backline.store.base import Json, insert_new
from backline.store.tables.ci import AttemptKind, AttemptRow, ControlRow, HeadRow
from backline.store.tables.core import MarkRow, PullRow

MAX_BUILDS = 10
FINGERPRINT = "fingerprint"
WORKFLOW_JOB = "Backline"
"""The example workflow's job. Without the permission for Actions, only its name tells it."""
_FINISHED_BUILDS = ("passed", "failed", "canceled", "skipped", "not_run")

HISTORY = 10
"""How many of a line's commits, of its merged pull requests and of its control runs count."""
_BAD = (Outcome.FAILED, Outcome.CANCELLED)
# A pause that ends later than this was stored under a fast clock.
LONGEST_PAUSE_SECONDS = 3600
_PAUSE = "buildkite paused until"


@dataclass
class Reading:
    buildkite: Buildkite | None
    rows: list[AttemptRow] = field(default_factory=list)
    busy_runs: set[str] = field(default_factory=set)
    """Actions runs that have not completed, and so take no rerun yet."""
    notes: list[str] = field(default_factory=list)
    is_partial: bool = False
    """A provider did not answer, so the commit should be read again soon."""
    fingerprint: str | None = None
    """A hash of GitHub's reports. None while a Buildkite build runs: its jobs change unreported."""


@dataclass(frozen=True)
class Reports:
    """What GitHub lists for a commit, apart from our own checks."""

    runs: list[actions.Run] | None
    """None without the permission for Actions."""
    check_runs: list[checks.CheckRun]
    statuses: list[checks.Status]

    @property
    def fingerprint(self) -> str:
        return digest(repr(self))


def list_reports(repo: Repo, sha: str) -> Reports:
    # Runs first: one that is complete has no job that the next call could miss.
    try:
        runs = actions.list_runs(repo.api, sha)
    except RefusedError:
        runs = None
    # Backline's own workflow passes on any commit, and that must not make one green.
    own_suites = {run.check_suite_id for run in runs or () if run.path == repo.row.workflow}
    others = [
        check
        for check in checks.list_check_runs(repo.api, sha)
        if not check_runs.is_own(repo, check)
        and not (check.check_suite and check.check_suite.id in own_suites)
        and not (runs is None and repo.row.workflow and check.name == WORKFLOW_JOB)
    ]
    runs = runs and [run for run in runs if run.path != repo.row.workflow]
    return Reports(runs, others, checks.list_statuses(repo.api, sha))


def read_attempts(repo: Repo, subject: FollowedCommit, buildkite: Buildkite | None) -> Reading:
    head, reports = subject.head, list_reports(repo, subject.head.sha)
    reading = Reading(buildkite, fingerprint=reports.fingerprint)
    if reports.runs is None:
        reading.notes.append("Logs and reruns of Actions need the App's permission for Actions.")
    runs, others, statuses = reports.runs or [], reports.check_runs, reports.statuses
    reading.busy_runs = {str(run.id) for run in runs if run.status != "completed"}
    home = repo.context.settings.buildkite_url
    builds = _read_builds(subject, reading, statuses, home)
    seen = [
        *check_attempts.from_check_runs(others, runs, head.seen_at),
        *check_attempts.from_statuses(statuses, builds, home),
    ]
    reading.rows = _store(repo, head.sha, seen)
    return reading


def build_memo(build: str) -> str:
    return f"build {build}"


def _read_builds(
    subject: FollowedCommit, reading: Reading, statuses: Sequence[checks.Status], home: str
) -> dict[str, Build | None]:
    newest: dict[str, int] = {}
    for status in sorted(statuses, key=lambda each: -each.id):
        if link := parse_link(status.target_url, home):
            newest.setdefault(link.build, status.id)
    builds: dict[str, Build | None] = {}
    for path in list(newest)[:MAX_BUILDS] if reading.buildkite else ():
        known = _read_build(subject, reading, path, newest[path])
        if known and "refusal" in known:
            reading.notes.append(f"Buildkite is judged by status alone ({known['refusal']}).")
        else:
            builds[path] = Build.model_validate(known) if known else None
            if known and known.get("state") not in _FINISHED_BUILDS:
                reading.fingerprint = None
    return builds


def _read_build(
    subject: FollowedCommit, reading: Reading, path: str, status_id: int
) -> Json | None:
    def fetch() -> Json:
        assert reading.buildkite is not None
        try:
            return reading.buildkite.build(path, subject.head.sha).model_dump(mode="json")
        except InputError as error:
            return {"refusal": str(error)}

    head, name = subject.head, build_memo(path)
    memo, known = head.memo, cache_get(head, name)
    if known and known.get("state") not in _FINISHED_BUILDS:
        cache_drop(head, name)
    try:
        known = subject.cached(name, status_id, fetch)
    except UnavailableError:
        head.memo, reading.is_partial = memo, True
    return known if isinstance(known, dict) else None


def _store(repo: Repo, sha: str, seen: Sequence[ReportedAttempt]) -> list[AttemptRow]:
    own = {"repository_id": repo.id, "sha": sha}
    with repo.context.database.write() as session:
        old = {row.key: row for row in session.scalars(select(AttemptRow).filter_by(**own))}
        rows = []
        for one in {one.key: one for one in seen}.values():
            row = old.pop(one.key, None) or AttemptRow(**own)
            if row.outcome != one.outcome:
                row.log, row.log_tries = None, 0
            for name, value in asdict(one).items():
                setattr(row, name, value)
            rows.append(row)
        session.add_all(rows)
        for row in old.values():
            session.delete(row)
    return sorted(rows, key=lambda row: (row.name, row.source, row.number))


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


def redundant_build_statuses(rows: Sequence[AttemptRow]) -> list[AttemptRow]:
    """Among one commit's rows, the Buildkite build statuses that only repeat a job's failure."""
    builds = [row for row in rows if row.kind == AttemptKind.STATUS and row.run and not row.job]
    jobs = [row for row in rows if is_on_buildkite(row) and row not in builds]
    once_bad = {row.run for row in jobs if row.outcome in _BAD}
    still_bad = {row.run for row in latest(jobs) if row.outcome != Outcome.PASSED}
    newest = latest(builds)
    redundant = {row.name for row in newest if row.outcome in _BAD and row.run in still_bad}
    return [
        row
        for row in builds
        if row.name in redundant
        or (row not in newest and row.outcome in _BAD and row.run in once_bad)
    ]


def counted(rows: Sequence[AttemptRow]) -> list[AttemptRow]:
    redundant = redundant_build_statuses(rows)
    return [row for row in rows if row not in redundant]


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


def open_buildkite(repo: Repo) -> Buildkite | None:
    """A client that is open until the job ends, or None without a token.

    After a rate limit, all jobs on all machines pause together.
    """
    context, settings = repo.context, repo.context.settings
    if settings.buildkite_token is None:
        return None

    def admit(method: str, path: str, body: Mapping[str, Any] | None) -> None:
        repo.dry_run.admit_request(method, path, body)
        with context.database.read() as session:
            until = session.get(MarkRow, _PAUSE)
        wait = (until.at - context.clock()).total_seconds() if until else 0
        if 0 < wait <= LONGEST_PAUSE_SECONDS:
            raise RateLimitedError(wait, of="Buildkite")

    def pause(seconds: int) -> None:
        with context.transaction() as tx:
            insert_new(tx.session, MarkRow, name=_PAUSE, at=tx.now)
            until = tx.now + timedelta(seconds=min(seconds, LONGEST_PAUSE_SECONDS))
            tx.session.get_one(MarkRow, _PAUSE).at = until

    token, name = settings.buildkite_token.get_secret_value(), repo.row.full_name
    return repo.closing(Buildkite(settings.buildkite_api_url, token, name, admit, pause))
