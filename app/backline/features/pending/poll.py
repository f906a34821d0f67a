"""Noticing registry pull requests for the packages that some line can come to install."""

import logging
import re
from collections.abc import Iterator

from sqlalchemy import delete, select

from backline.github.client import Api
from backline.github.errors import GitHubError, RefusedError
from backline.github.pulls import Pull, find_pull
from backline.github.registry_pulls import open_pulls_page
from backline.julia.registry.changes import Change, ChangeKind
from backline.julia.registry.source import RegistrySource
from backline.julia.version import parse_version
from backline.service.context import Context
from backline.service.core import registry_poll
from backline.service.jobs.model import service_job
from backline.service.signals import PendingChanged
from backline.store.base import Json
from backline.store.tables.compat import ClosureRow
from backline.store.tables.core import RegistryRow, RepositoryRow
from backline.store.tables.pending import PendingPageRow, PendingRow

log = logging.getLogger(__name__)

MAX_PAGES = 20
# Only a hint of where to look: what counts is read from the pull request's files.
_TITLE = re.compile(r"New version: (\w{1,200}) v(\S{1,100})")


@service_job("pending.poll", lane="registries")
def poll_pending(context: Context) -> None:
    read_pending(context)


def read_pending(context: Context) -> None:
    """A failure is not retried: the next poll is the retry, and this is only early warning."""
    for source in context.registries.sources.values():
        name = context.registries.repository_name(source.url)
        with context.database.read() as session:
            state = session.scalar(select(RegistryRow.state).filter_by(url=source.url))
        if name and state and source.has(state):
            try:
                listed = _list_as_anyone(context, source, name)
            except GitHubError as error:
                log.warning("pull requests of %s: %s", source.url, error)
                continue
            _reconcile(context, source, _tracked(context, source, state, listed))


def _list_as_anyone(context: Context, source: RegistrySource, name: str) -> list[Json]:
    """With a token for the sake of its quota; GitHub may refuse one for another organisation."""
    with context.database.read() as session:
        installed = context.served().where(RepositoryRow.installation_id.is_not(None))
        is_the_registry = RepositoryRow.full_name.ilike(name.replace("_", "\\_"), escape="\\")
        row = session.scalar(installed.order_by(is_the_registry.desc(), RepositoryRow.id).limit(1))
    if context.github is None or row is None or row.installation_id is None:
        return []
    try:
        api = context.github.installation(row.installation_id).api
        return _all_open(context, api, source.url, name)
    except RefusedError:
        return _all_open(context, Api(context.github.plain.send), source.url, name)


def _all_open(context: Context, api: Api, url: str, name: str) -> list[Json]:
    """When one closes between two pages' requests, another slides past unseen. So ask about it."""
    found = {each["number"]: each for each in _listed(context, api, url, name)}
    with context.database.read() as session:
        known = session.scalars(select(PendingRow.number).filter_by(registry_url=url)).all()
    missed = (find_pull(Api(api.send, f"/repos/{name}"), n) for n in known if n not in found)
    still_open = (_registration(pull) for pull in missed if pull and pull.state == "open")
    return [*found.values(), *filter(None, still_open)]


def _listed(context: Context, api: Api, url: str, name: str) -> Iterator[Json]:
    with context.database.read() as session:
        rows = session.scalars(select(PendingPageRow).filter_by(registry_url=url))
        known = {row.page: row for row in rows}
    for number in range(1, MAX_PAGES + 1):
        row = known.get(number) or PendingPageRow(registry_url=url, page=number)
        if page := open_pulls_page(api, name, number, row.etag):
            row.etag, row.has_next = page.etag, page.has_next
            row.registrations = list(filter(None, map(_registration, page.pulls)))
            with context.database.write() as session:
                session.merge(row)
        yield from row.registrations
        if not row.has_next:
            return


def _registration(pull: Pull) -> Json | None:
    title = _TITLE.fullmatch(pull.title.strip())
    try:
        version = str(parse_version(title[2])) if title else None
    except ValueError:
        return None
    about = {"number": pull.number, "head_sha": pull.head.sha, "url": pull.html_url}
    return about | {"name": title[1], "version": version} if title else None


def _tracked(
    context: Context, source: RegistrySource, state: str, listed: list[Json]
) -> list[Json]:
    uuids = source.open(state).uuids_by_name if listed else {}
    named = [each | {"uuid": uuid} for each in listed for uuid in uuids.get(each["name"], ())]
    with context.database.read() as session:
        wanted = ClosureRow.uuid.in_({each["uuid"] for each in named})
        tracked = set(session.scalars(select(ClosureRow.uuid).where(wanted).distinct()))
    return [each for each in named if each["uuid"] in tracked]


def _reconcile(context: Context, source: RegistrySource, current: list[Json]) -> None:
    with context.database.read() as session:
        rows = session.scalars(select(PendingRow).filter_by(registry_url=source.url)).all()
    heads = {row.number: (row.head_sha, row.version) for row in rows}
    new = [e for e in current if heads.get(e["number"]) != (e["head_sha"], e["version"])]
    gone = [row for row in rows if all(row.number != each["number"] for each in current)]
    # One that is gone may have been merged, and must not be seen as neither pending nor registered.
    if not (new or gone) or (gone and not registry_poll.poll(context, source)):
        return
    changes = [
        *(
            Change(e["uuid"], e["name"], ChangeKind.PENDING, parse_version(e["version"]))
            for e in new
        ),
        *(
            Change(r.uuid, r.name, ChangeKind.NO_LONGER_PENDING, parse_version(r.version))
            for r in gone
        ),
    ]
    with context.transaction() as tx:
        is_gone = PendingRow.number.in_([row.number for row in gone])
        tx.session.execute(delete(PendingRow).filter_by(registry_url=source.url).where(is_gone))
        for each in new:
            tx.session.merge(PendingRow(registry_url=source.url, seen_at=tx.now, **each))
        tx.announce(PendingChanged(tuple(changes)))
    source.forget_pull_requests_except([each["number"] for each in current])
