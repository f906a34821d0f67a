"""Which repositories are served: those of the App's installations, and those that are watched.

GitHub's list is the truth, and events only say when to read it. A watched repository is read
without the App, to show what Backline would do.
"""

from datetime import datetime

from sqlalchemy import select

from backline.git.command import Remote
from backline.git.mirror import Mirror, is_url
from backline.git.repository import Repository as GitRepository
from backline.github import installations
from backline.github.models import Repository
from backline.github.webhooks import Event
from backline.paths import user_path
from backline.priority import Priority, running_as
from backline.service.context import Context, Transaction
from backline.service.cursors import is_in_the_future
from backline.service.digests import digest
from backline.service.jobs.model import MAIN, service_job
from backline.service.mirrors import mirror_folder
from backline.service.signals import AccessLost
from backline.store.base import insert_new
from backline.store.tables.core import FormerNameRow, RepositoryRow, RepositoryState

INSTALLATION_EVENTS = frozenset(
    {"installation", "installation_repositories", "installation_target", "repository", "public"}
)


def notice_repository(tx: Transaction, event: Event) -> RepositoryRow | None:
    """The event's repository. Events overtake each other, so it may be new to us."""
    seen, installation_id = event.repository, event.installation_id
    if seen is None or installation_id is None:
        return None
    row = tx.session.get(RepositoryRow, seen.id)
    if row is None or _facts(row) != (installation_id, _state(seen), *_names(seen)):
        tx.enqueue(sync_installation(installation_id=installation_id))
    row = row or _add(tx, seen, installation_id)
    # An old event must not make a repository public, so only this direction is taken on trust.
    row.private = row.private or seen.private
    return row


@service_job("installations.list", lane="installations")
def list_installations(context: Context) -> None:
    if context.app is None:
        return
    listed = {found.id for found in installations.list_installations(context.app.api)}
    with context.transaction() as tx:
        is_kept = RepositoryRow.state != RepositoryState.REMOVED
        known = tx.session.scalars(select(RepositoryRow.installation_id).where(is_kept))
        for installation_id in sorted(listed.union(filter(None, known))):
            tx.enqueue(sync_installation(installation_id=installation_id, is_routine=True))


@service_job("installations.sync", lane="installations")
def sync_installation(context: Context, installation_id: int, is_routine: bool = False) -> None:
    if context.app is None:
        return
    found = installations.find_installation(context.app.api, installation_id)
    is_suspended = found is not None and found.suspended_at is not None
    installation = context.app.installation(installation_id)
    # A token keeps the permissions and repositories that it was made with.
    if is_routine and found and not is_suspended:
        installation.tokens.forget_if_outdated(found.permissions)
    else:
        installation.forget_token()
    listed = []
    if found and not is_suspended:
        # However low the quota: a repository that has turned private must leave the page.
        with running_as(Priority.COMMAND):
            listed = installations.list_repositories(installation.api)
    with context.transaction() as tx:
        own = select(RepositoryRow).where(RepositoryRow.installation_id == installation_id)
        missing = {row.id: row for row in tx.session.scalars(own)}
        for repository in listed:
            update_repository(tx, repository, installation_id)
            missing.pop(repository.id, None)
        for row in missing.values():
            if not is_suspended:
                remove(tx, row)
            elif row.state != RepositoryState.REMOVED:
                row.state = RepositoryState.SUSPENDED


def on_access_lost(tx: Transaction, signal: AccessLost) -> None:
    tx.enqueue(sync_installation(installation_id=signal.installation_id))


def remove(tx: Transaction, row: RepositoryRow) -> None:
    """Its rows are hidden, and kept until housekeeping in case the removal was a mistake."""
    if row.state != RepositoryState.REMOVED:
        row.state, row.removed_at = RepositoryState.REMOVED, tx.now
        tx.enqueue(delete_mirror(row.id, of=row.id))


def restore(tx: Transaction, row: RepositoryRow) -> None:
    if row.state == RepositoryState.REMOVED:
        row.state, row.added_at, row.removed_at = RepositoryState.ACTIVE, _now(tx), None


@service_job("repository.delete_mirror", lane=MAIN)
def delete_mirror(context: Context, of: int) -> None:
    """At once on this machine. The others notice when they next trim their caches."""
    Mirror(mirror_folder(context.settings, of)).evict()


def _add(tx: Transaction, repository: Repository, installation_id: int) -> RepositoryRow:
    is_new = insert_new(
        tx.session,
        RepositoryRow,
        id=repository.id,
        installation_id=installation_id,
        full_name=repository.full_name,
        default_branch=repository.default_branch,
        private=repository.private,
        state=_state(repository),
        added_at=_now(tx),
    )
    if is_new:
        tx.sweep(repository.id)
    return tx.session.get_one(RepositoryRow, repository.id)


def update_repository(tx: Transaction, repository: Repository, installation_id: int) -> None:
    row = tx.session.get(RepositoryRow, repository.id) or _add(tx, repository, installation_id)
    before = _facts(row)
    restore(tx, row)
    if is_in_the_future(tx.context, row.added_at):
        row.added_at = _now(tx)
    if (name := row.full_name.lower()) != repository.full_name.lower():
        tx.session.merge(FormerNameRow(name=name, repository_id=row.id, renamed_at=tx.now))
    row.installation_id, row.state = installation_id, _state(repository)
    row.full_name, row.default_branch, row.private = _names(repository)
    if _facts(row) != before:
        tx.sweep(row.id)


def _now(tx: Transaction) -> datetime:
    """What happened before `added_at` is ignored, so a fast clock must not make it late."""
    return min(tx.now, tx.context.github_time())


def _state(repository: Repository) -> RepositoryState:
    return RepositoryState.ARCHIVED if repository.archived else RepositoryState.ACTIVE


def _names(repository: Repository | RepositoryRow) -> tuple[str, str | None, bool]:
    return repository.full_name, repository.default_branch, repository.private


def _facts(row: RepositoryRow) -> tuple[object, ...]:
    return (row.installation_id, row.state, *_names(row))


def sync_watched(context: Context) -> None:
    """Make the watched repositories exactly those in the settings."""
    remotes = {-int(digest(r.url)[:12], 16): r for r in map(_remote, context.settings.watch)}
    with context.transaction() as tx:
        for repository_id, remote in remotes.items():
            about = {"full_name": _name(remote.url), "location": remote.url, "private": True}
            insert_new(tx.session, RepositoryRow, id=repository_id, added_at=tx.now, **about)
        watched = select(RepositoryRow).where(RepositoryRow.location.is_not(None))
        for row in tx.session.scalars(watched).all():
            if row.id in remotes:
                restore(tx, row)
                row.private = remotes[row.id].password is not None
                tx.sweep(row.id)
            else:
                remove(tx, row)


def _remote(location: str) -> Remote:
    if is_url(location):
        return Remote.parse(location)
    folder = user_path(location).resolve()
    GitRepository.open(folder).close()
    return Remote(str(folder))


def _name(location: str) -> str:
    parts = location.rstrip("/").removesuffix(".git").replace(":", "/").rstrip("/").split("/")
    return "/".join(parts[-2:]) if is_url(location) else parts[-1]
