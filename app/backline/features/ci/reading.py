"""Reading a commit's attempts, and storing them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from sqlalchemy import select

from backline.buildkite.client import Buildkite
from backline.buildkite.models import Build, parse_link
from backline.errors import InputError
from backline.features.ci import check_attempts
from backline.features.ci.check_attempts import Sighting
from backline.features.ci.heads import Subject, forget, recall
from backline.github import actions, checks
from backline.github.errors import RefusedError, UnavailableError
from backline.service.digests import digest
from backline.service.repo import Repo
from backline.store.base import Json
from backline.store.tables.ci import AttemptRow

MAX_BUILDS = 10
FINGERPRINT = "fingerprint"
_FINISHED_BUILDS = ("passed", "failed", "canceled", "skipped", "not_run")


@dataclass
class Reading:
    buildkite: Buildkite | None
    rows: list[AttemptRow] = field(default_factory=list)
    busy_runs: set[str] = field(default_factory=set)
    """Actions runs that have not completed, and so take no rerun yet."""
    notes: list[str] = field(default_factory=list)
    is_partial: bool = False
    """Something that did not answer is worth asking again soon."""
    fingerprint: str | None = None
    """Of GitHub's reports. None if a Buildkite build is running, as its jobs change unreported."""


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
    others = [
        check
        for check in checks.list_check_runs(repo.api, sha)
        if not check.app or check.app.id != repo.app.id
    ]
    return Reports(runs, others, checks.list_statuses(repo.api, sha))


def read_attempts(repo: Repo, subject: Subject, buildkite: Buildkite | None) -> Reading:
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
    subject: Subject, reading: Reading, statuses: Sequence[checks.Status], home: str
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


def _read_build(subject: Subject, reading: Reading, path: str, status_id: int) -> Json | None:
    def fetch() -> Json:
        assert reading.buildkite is not None
        try:
            return reading.buildkite.build(path, subject.head.sha).model_dump(mode="json")
        except InputError as error:
            return {"refusal": str(error)}

    head, name = subject.head, build_memo(path)
    memo, known = head.memo, recall(head, name)
    if known and known.get("state") not in _FINISHED_BUILDS:
        forget(head, name)
    try:
        known = subject.remembered(name, status_id, fetch)
    except UnavailableError:
        head.memo, reading.is_partial = memo, True
    return known if isinstance(known, dict) else None


def _store(repo: Repo, sha: str, seen: Sequence[Sighting]) -> list[AttemptRow]:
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
