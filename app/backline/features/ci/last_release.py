"""A line's own head is compared with its last release, which has none of the unreleased commits.

The commit just before it would not do: a failure would be excused by the next push.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.features.ci import stored_attempts
from backline.features.ci.facts import workspace_of
from backline.features.ci.heads import Subject, is_live, recall
from backline.git.commits import changed_paths, read_commit
from backline.git.repository import Repository
from backline.planning.ci.checks import Attempt
from backline.planning.lines.history import History
from backline.planning.lines.release_state import find_standing, last_clean_release
from backline.planning.lines.survey import survey
from backline.planning.release.tags import plan_tag
from backline.service.core.registry_poll import snapshot
from backline.service.lines_config import LinesConfig
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo
from backline.store.base import Json
from backline.store.tables.ci import ControlRow, HeadRow
from backline.store.tables.release import UnreleasedRow

_MEMO = "release"


@dataclass(frozen=True)
class Released:
    name: str
    commit: str


def find(repo: Repo, subject: Subject) -> Released | None:
    """For a commit of a line. One that has been released since keeps what it was compared with."""
    head = subject.head
    since = select(UnreleasedRow.since).filter_by(repository_id=repo.id, branch=head.branch)
    with repo.context.database.read() as session:
        inputs = (session.scalar(since), head.watched_at is None)
    # The page shows a broken registry by itself, and the next reading tries again.
    with suppress(RegistryUnavailableError):
        subject.remembered(_MEMO, inputs, lambda: _search(repo, head) or recall(head, _MEMO))
    return release_before(head)


def release_before(head: HeadRow) -> Released | None:
    """As last found."""
    found = recall(head, _MEMO)
    return Released(**found) if found else None


def runs_of(session: Session, repository_id: int, release: Released) -> Sequence[HeadRow]:
    """That very commit, and the control runs of its content."""
    own = {"repository_id": repository_id}
    controls = select(ControlRow.sha).filter_by(**own, base_sha=release.commit)
    ran_it = (HeadRow.sha == release.commit) | HeadRow.sha.in_(controls)
    return session.scalars(select(HeadRow).filter_by(**own).where(ran_it)).all()


def results(session: Session, repository_id: int, release: Released) -> tuple[Attempt, ...]:
    found = runs_of(session, repository_id, release)
    return tuple(one for head in found for one in stored_attempts.attempts_on(session, head))


def heads_after(repo: Repo, session: Session, commit: str | None) -> list[HeadRow]:
    """The followed commits whose last release this was found to be."""
    own = select(HeadRow).filter_by(repository_id=repo.id)
    found = session.scalars(own.where(is_live(repo.id, repo.context.clock())))
    return [h for h in found if (release := release_before(h)) and release.commit == commit]


def compared_with(repo: Repo, session: Session, commit: str | None) -> list[str]:
    """Those of them that fail."""
    return [head.sha for head in heads_after(repo, session, commit) if head.has_failures]


def tree_for_a_control(git: Repository, release: str, tip: str) -> str:
    """The release under today's CI files, so that the same checks run."""
    old, new = read_commit(git, release).tree, read_commit(git, tip).tree
    kept = {
        path: git.read_file(tip, path)
        for path in changed_paths(git, old, new)
        if path.startswith(".github/workflows/")
        or (path.startswith(".buildkite/") and path.endswith((".yml", ".yaml")))
    }
    return git.write_tree(release, kept) if kept else old


def _search(repo: Repo, head: HeadRow) -> Json | None:
    if repo.git.commit_of(head.sha) is None:
        return None
    try:
        found = _registered(repo, head.sha) or _tagged(repo, head)
    except InputError:
        return None
    return vars(found) if found and found.commit != head.sha else None


def _registered(repo: Repo, sha: str) -> Released | None:
    workspace = workspace_of(repo, sha)
    if workspace is None:
        return None
    catalog, history = snapshot(repo.context).catalog, History(repo.git, sha)
    standings = [find_standing(p, history, catalog, {}) for p in workspace.packages if p.version]
    last = last_clean_release(standings, history)
    return Released(f"{last.name} {last.version}", last.commit) if last else None


def _tagged(repo: Repo, head: HeadRow) -> Released | None:
    found = survey(repo.git, repo.default_branch, LinesConfig.stored_in(repo.row).rules)
    plan = plan_tag(found, head.branch, commit=head.sha)
    tag = plan.notes.since
    return Released(tag, found.tags[tag].commit) if tag and plan.descends else None
