"""Repositories that are read without the App, to show what Backline would do."""

from sqlalchemy import select

from backline.git.command import Remote
from backline.git.mirror import is_url
from backline.git.repository import Repository
from backline.paths import user_path
from backline.service.context import Context
from backline.service.core.installations import remove, restore
from backline.service.digests import digest
from backline.store.base import insert_new
from backline.store.tables.core import RepositoryRow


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
    Repository.open(folder).close()
    return Remote(str(folder))


def _name(location: str) -> str:
    parts = location.rstrip("/").removesuffix(".git").replace(":", "/").rstrip("/").split("/")
    return "/".join(parts[-2:]) if is_url(location) else parts[-1]
