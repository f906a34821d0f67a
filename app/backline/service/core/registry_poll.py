"""Noticing registrations. The stored state moves in the transaction that hands on its changes."""

import logging
from dataclasses import dataclass

from sqlalchemy import Result, bindparam, exists, select, update
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.git.command import GitError
from backline.git.mirror import suggests_damage
from backline.github.errors import GitHubError
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.source import RegistrySource
from backline.priority import Priority, running_as
from backline.service.context import Context
from backline.service.jobs.model import service_job
from backline.service.logs import redact
from backline.service.registries import RegistryUnavailableError
from backline.service.signals import RegistryMoved
from backline.store.base import insert_new
from backline.store.tables.core import RegistryRow

log = logging.getLogger(__name__)

_STATES = select(RegistryRow.url, RegistryRow.state)
REGISTRY_HAS_MOVED = exists().where(RegistryRow.moved_at >= bindparam("since"))


@dataclass(frozen=True)
class Snapshot:
    states: dict[str, str]
    catalog: Catalog


@service_job("registries.poll", lane="registries")
def poll_registries(context: Context) -> None:
    with context.database.read() as session:
        if session.scalar(context.served().limit(1)) is None:
            return
    for source in context.registries.sources.values():
        poll(context, source)


def poll(context: Context, source: RegistrySource) -> bool:
    """Bring the stored state up to date, and say whether the registry could be read.

    A failure is shown on the page and not retried: the next poll is the retry.
    """
    with context.database.write() as session:
        insert_new(session, RegistryRow, url=source.url)
    try:
        while not _advance(context, source):
            log.debug("another job polled %s meanwhile", source.url)
    except (InputError, GitError, GitHubError) as error:
        cause = redact(error.cause if isinstance(error, InputError) else str(error))
        log.warning("registry %s: %s", source.url, cause)
        with context.database.write() as session:
            session.execute(update(RegistryRow).filter_by(url=source.url).values(error=cause))
        if suggests_damage(cause):
            context.registries.repair()
        return False
    return True


def snapshot(context: Context, *, fresh: bool = False) -> Snapshot:
    """The registries at their stored states. They are contacted only if `fresh` or not cached."""
    states = _read_states(context)
    for url, source in context.registries.sources.items():
        if fresh or url not in states or not source.has(states[url]):
            if not poll(context, source):
                raise RegistryUnavailableError
            states = _read_states(context)
    try:
        return Snapshot(states, context.registries.catalog(states))
    except InputError as error:
        log.warning("registry %s", error)
        raise RegistryUnavailableError from None


def stored_states(context: Context, session: Session) -> dict[str, str]:
    """In a transaction that has written, no poll can move them until it ends."""
    return _of_our_registries(context, session.execute(_STATES.with_for_update(read=True)))


def _read_states(context: Context) -> dict[str, str]:
    with context.database.reader.connect() as connection:
        return _of_our_registries(context, connection.execute(_STATES))


def _of_our_registries(context: Context, rows: Result[str, str | None]) -> dict[str, str]:
    return {url: state for url, state in rows if state and url in context.registries.sources}


def _advance(context: Context, source: RegistrySource) -> bool:
    with context.database.read() as session:
        old = session.get_one(RegistryRow, source.url).state
    new = source.poll()
    if old and old != new:
        source.fetch_state(old)
    changes = source.changes(old, new) if old else None
    if changes is None:
        source.open(new)  # Refuses what is not a registry.
    with context.transaction() as tx:
        unmoved = update(RegistryRow).filter_by(url=source.url, state=old)
        moved = unmoved.values(state=new, read_at=tx.now, error=None).returning(RegistryRow.url)
        if tx.session.scalar(moved.values(moved_at=tx.now) if new != old else moved) is None:
            return False
        if old and changes != []:
            # A command may be what polled, but the other repositories' work is not its own.
            with running_as(Priority.BACKGROUND):
                tx.announce(RegistryMoved(None if changes is None else tuple(changes)))
    if old and new != old:
        # A job that is running may still be reading the old one.
        source.forget_except({old, new})
    return True
