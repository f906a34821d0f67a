"""Finds a line's last release, which failures on the line's own head are compared with.

The parent commit would not do: after one more push, a new failure would count as preexisting.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.features.ci import stored_attempts
from backline.features.ci.heads import FollowedCommit, cache_get, is_live, workspace_of
from backline.git.commits import changed_paths, read_commit
from backline.git.repository import Repository
from backline.planning.ci.checks import Attempt
from backline.planning.lines.history import History
from backline.planning.lines.release_state import find_status, last_clean_release
from backline.planning.lines.survey import survey
from backline.planning.release.tags import plan_tag
from backline.service.core.registry_poll import snapshot
from backline.service.lines_config import LinesConfig
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo
from backline.store.base import Json
from backline.store.tables.ci import ControlRow, HeadRow
from backline.store.tables.release import UnreleasedRow

_CACHE_KEY = "release"


@dataclass(frozen=True)
class Released:
    name: str
    commit: str


def find(repo: Repo, subject: FollowedCommit) -> Released | None:
    """The release before this commit. If the commit has since been released, the earlier answer."""
    head = subject.head
    since = select(UnreleasedRow.since).filter_by(repository_id=repo.id, branch=head.branch)
    with repo.context.database.read() as session:
        inputs = (session.scalar(since), head.watched_at is None)
    # The page shows a broken registry by itself, and the next reading tries again.
    with suppress(RegistryUnavailableError):
        subject.cached(
            _CACHE_KEY, inputs, lambda: _search(repo, head) or cache_get(head, _CACHE_KEY)
        )
    return release_before(head)


def release_before(head: HeadRow) -> Released | None:
    """The cached result of `find`."""
    found = cache_get(head, _CACHE_KEY)
    return Released(**found) if found else None


def runs_of(session: Session, repository_id: int, release: Released) -> Sequence[HeadRow]:
    """The release's own commit, and the control runs of its content."""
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
    """The failing commits among `heads_after`."""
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
    statuses = [find_status(p, history, catalog, {}) for p in workspace.packages if p.version]
    last = last_clean_release(statuses, history)
    return Released(f"{last.name} {last.version}", last.commit) if last else None


def _tagged(repo: Repo, head: HeadRow) -> Released | None:
    found = survey(repo.git, repo.default_branch, LinesConfig.stored_in(repo.row).rules)
    plan = plan_tag(found, head.branch, commit=head.sha)
    tag = plan.notes.since
    return Released(tag, found.tags[tag].commit) if tag and plan.descends else None
