"""What a commit itself says about its CI. Read from git once, then remembered."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import select

from backline.errors import InputError
from backline.features.ci.heads import Subject, forget, recall
from backline.git.commits import read_commit
from backline.julia.version import parse_version
from backline.julia.workspace import Workspace
from backline.planning.ci.bumps import raised_bounds
from backline.planning.ci.checks import skip_markers
from backline.planning.ci.situation import Bump
from backline.planning.ci.support.files import read_ci_files
from backline.planning.ci.support.jobs import UNKNOWN, Job
from backline.planning.lines.survey import WorkspaceReader
from backline.service.repo import Repo
from backline.store.base import Json
from backline.store.tables.ci import HeadRow
from backline.store.tables.compat import ProposalRow

_MEMO = "commit"
# PostgreSQL cannot work with JSON that holds a NUL.
_STORED_UNKNOWN = "\ufffd"


@dataclass(frozen=True)
class Facts:
    committed_at: datetime | None = None
    markers: tuple[str, ...] = ()
    draft_skips_jobs: bool = True
    jobs: tuple[Job, ...] = ()
    bumps: tuple[Bump, ...] = ()


def load_facts(repo: Repo, subject: Subject) -> Facts:
    pull, targets = subject.pull, list(_targets(repo, subject))
    inputs = (pull.base, pull.title, targets) if pull else None
    stored = subject.remembered(_MEMO, inputs, lambda: _read(repo, subject, dict(targets)))
    if stored is None:
        forget(subject.head, _MEMO)
        return Facts()
    return Facts(
        datetime.fromtimestamp(stored["committed_at"], UTC),
        tuple(stored["markers"]),
        stored["draft_skips_jobs"],
        tuple(
            Job(**job | {"name": job["name"].replace(_STORED_UNKNOWN, UNKNOWN)})
            for job in stored["jobs"]
        ),
        tuple(Bump(name, parse_version(version)) for name, version in stored["bumps"].items()),
    )


def was_thinned(head: HeadRow) -> bool:
    """A marker switched some of its jobs off."""
    return bool((recall(head, _MEMO) or {}).get("markers"))


def workspace_at(repo: Repo, subject: Subject) -> Workspace | None:
    return workspace_of(repo, subject.head.sha) if _fetch(repo, subject) else None


def workspace_of(repo: Repo, commit: str) -> Workspace | None:
    try:
        return WorkspaceReader(repo.git).at(commit)
    except InputError:
        # Planning reports a broken project file; CI is judged without it.
        return None


def _fetch(repo: Repo, subject: Subject) -> bool:
    """False if the commit is to be had no more, as after a force-push."""
    sha, pull = subject.head.sha, subject.pull
    if pull:
        repo.fetch_heads([(pull.number, sha)])
    return repo.git.commit_of(sha) is not None


def _targets(repo: Repo, subject: Subject) -> Iterator[tuple[str, str]]:
    """What a compat pull request is for, which need not be the bound that it edits."""
    if subject.pull:
        own = {"repository_id": repo.id, "number": subject.pull.number}
        with repo.context.database.read() as session:
            covered = session.scalar(select(ProposalRow.subjects).filter_by(**own)) or []
        yield from ((s["upstream"], s["version"]) for s in covered if s["version"])


def _read(repo: Repo, subject: Subject, targets: dict[str, str]) -> Json | None:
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
