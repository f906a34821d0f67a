"""The commits whose CI is followed (heads), and the facts about each that are cached in its row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, or_, select, update
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.git.commits import read_commit
from backline.julia.ci_config.files import read_ci_files
from backline.julia.ci_config.jobs import UNKNOWN, Job
from backline.julia.version import parse_version
from backline.julia.workspace import Workspace
from backline.planning.ci.checks import skip_markers
from backline.planning.ci.situation import Bump, raised_bounds
from backline.planning.lines.survey import WorkspaceReader
from backline.service.context import Transaction
from backline.service.digests import digest
from backline.service.repo import Repo
from backline.store.base import Json, insert_new
from backline.store.tables.ci import ControlRow, ControlState, HeadRow, SupportRow
from backline.store.tables.compat import ProposalRow
from backline.store.tables.core import PullRow

FEATURE = "ci"
# These jobs enqueue one another, so they go by name to avoid circular imports.
READ, LINES, CONTROLS, SWEEP = "ci.read", "ci.lines", "ci.controls", "ci.sweep"
WATCH_LIFE = timedelta(days=7)

_FACTS_KEY = "commit"
# PostgreSQL cannot work with JSON that holds a NUL.
_STORED_UNKNOWN = "\ufffd"


@dataclass(frozen=True)
class FollowedCommit:
    """A followed commit, and what it is the head of."""

    head: HeadRow
    pull: PullRow | None
    """None once the commit is on the line itself."""
    control: ControlRow | None
    is_live: bool
    """Its verdict is still needed. See `is_live`."""

    @property
    def title(self) -> str:
        where = f"#{self.pull.number}" if self.pull else self.head.branch
        return f"CI on {where} at {self.head.sha[:9]}"

    @property
    def is_on_the_line(self) -> bool:
        return self.pull is None and self.control is None

    @property
    def counts_for_the_line(self) -> bool:
        return self.pull is None or self.pull.state == "merged"

    def cached(self, name: str, inputs: object, find: Callable[[], Any]) -> Any:
        """The cached result of `find()`, which must be JSON.

        It is recomputed if `inputs` change.
        """
        if self.head.memo.get(name, {}).get("inputs") != digest(inputs):
            cache_put(self.head, name, inputs, find())
        return cache_get(self.head, name)


def cache_put(head: HeadRow, name: str, inputs: object, value: object) -> None:
    head.memo = head.memo | {name: {"inputs": digest(inputs), "value": value}}


def cache_get(head: HeadRow, name: str) -> Any:
    """The value last cached under this name, if any."""
    return head.memo.get(name, {}).get("value")


def cache_drop(head: HeadRow, name: str) -> None:
    head.memo = {key: value for key, value in head.memo.items() if key != name}


def load_followed(
    session: Session, repository_id: int, sha: str, now: datetime
) -> FollowedCommit | None:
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
    return FollowedCommit(head, pull, control, session.scalar(live) is not None)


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
    """Update only these columns: webhooks and other features write the others concurrently."""
    own = update(HeadRow).filter_by(repository_id=head.repository_id, sha=head.sha)
    session.execute(own.values(values))
    for name, value in values.items():
        setattr(head, name, value)


def read_failing_pulls(tx: Transaction, repository_id: int, branch: str) -> None:
    """Read the branch's failing pull requests again, because their base results have changed."""
    own = {"repository_id": repository_id}
    proposed = select(PullRow.head_sha).filter_by(**own, base=branch, state="open")
    heads = select(HeadRow.sha).filter_by(**own, has_failures=True)
    for sha in tx.session.scalars(heads.where(HeadRow.sha.in_(proposed))).all():
        enqueue(tx, READ, repository_id, sha=sha)


def enqueue(tx: Transaction, name: str, repository_id: int, **payload: object) -> None:
    tx.enqueue(tx.context.features.jobs[name](repository_id, **payload))


@dataclass(frozen=True)
class CommitFacts:
    """What the commit itself says about its CI. Read from git once, then cached."""

    committed_at: datetime | None = None
    markers: tuple[str, ...] = ()
    draft_skips_jobs: bool = True
    jobs: tuple[Job, ...] = ()
    bumps: tuple[Bump, ...] = ()


def load_facts(repo: Repo, subject: FollowedCommit) -> CommitFacts:
    pull, targets = subject.pull, list(_targets(repo, subject))
    inputs = (pull.base, pull.title, targets) if pull else None
    stored = subject.cached(_FACTS_KEY, inputs, lambda: _read_facts(repo, subject, dict(targets)))
    if stored is None:
        cache_drop(subject.head, _FACTS_KEY)
        return CommitFacts()
    return CommitFacts(
        datetime.fromtimestamp(stored["committed_at"], UTC),
        tuple(stored["markers"]),
        stored["draft_skips_jobs"],
        tuple(
            Job(**job | {"name": job["name"].replace(_STORED_UNKNOWN, UNKNOWN)})
            for job in stored["jobs"]
        ),
        tuple(Bump(name, parse_version(version)) for name, version in stored["bumps"].items()),
    )


def skipped_jobs(head: HeadRow) -> bool:
    """Whether a skip marker switched off some of its jobs."""
    return bool((cache_get(head, _FACTS_KEY) or {}).get("markers"))


def workspace_at(repo: Repo, subject: FollowedCommit) -> Workspace | None:
    return workspace_of(repo, subject.head.sha) if _fetch(repo, subject) else None


def workspace_of(repo: Repo, commit: str) -> Workspace | None:
    try:
        return WorkspaceReader(repo.git).at(commit)
    except InputError:
        # Planning reports a broken project file; CI is judged without it.
        return None


def _fetch(repo: Repo, subject: FollowedCommit) -> bool:
    """Fetch the commit. False if it is gone, as after a force-push."""
    sha, pull = subject.head.sha, subject.pull
    if pull:
        repo.fetch_heads([(pull.number, sha)])
    return repo.git.commit_of(sha) is not None


def _targets(repo: Repo, subject: FollowedCommit) -> Iterator[tuple[str, str]]:
    """What a compat pull request is for, which need not be the bound that it edits."""
    if subject.pull:
        own = {"repository_id": repo.id, "number": subject.pull.number}
        with repo.context.database.read() as session:
            covered = session.scalar(select(ProposalRow.subjects).filter_by(**own)) or []
        yield from ((s.upstream, s.version) for s in covered if s.upstream and s.version)


def _read_facts(repo: Repo, subject: FollowedCommit, targets: dict[str, str]) -> Json | None:
    sha, pull = subject.head.sha, subject.pull
    if not _fetch(repo, subject):
        return None
    files = read_ci_files(repo.git, sha)
    texts = (read_commit(repo.git, sha).message, pull.title if pull else "")
    return {
        "committed_at": int(repo.git.run("show", "-s", "--format=%ct", sha).text),
        "markers": skip_markers(*texts, custom=files.reads_messages),
        "draft_skips_jobs": files.draft_skips_jobs,
        "jobs": [
            vars(job) | {"name": job.name.replace(UNKNOWN, _STORED_UNKNOWN)} for job in files.jobs
        ],
        "bumps": targets | _raised(repo, sha, pull.base) if pull else {},
    }


def _raised(repo: Repo, sha: str, base: str) -> dict[str, str]:
    line = repo.branches.get(base)
    fork = line and repo.git.merge_base(line.commit, sha)
    before = workspace_of(repo, fork) if fork else None
    after = before and workspace_of(repo, sha)
    return (
        {b.name: str(b.version) for b in raised_bounds(before, after)} if before and after else {}
    )
