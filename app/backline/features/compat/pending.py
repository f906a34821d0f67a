"""Registrations whose registry pull request is still open.

A poll stores those that some line or rollout depends on. Planning lays them over the registries.
"""

import logging
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, select, union
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.git.command import GitError
from backline.github.client import Api
from backline.github.errors import GitHubError, RefusedError
from backline.github.pulls import Pull, find_pull, open_pulls_page
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.changes import Change, ChangeKind
from backline.julia.registry.package import Package
from backline.julia.registry.registry import Listing
from backline.julia.registry.source import RegistrySource
from backline.julia.version import parse_version
from backline.service.context import Context
from backline.service.core import registry_poll
from backline.service.jobs.model import service_job
from backline.service.signals import PendingChanged
from backline.store.base import Json
from backline.store.tables.compat import ClosureRow, PendingPageRow, PendingRow
from backline.store.tables.core import RegistryRow, RepositoryRow
from backline.store.tables.impact import RolloutRow, RolloutStepRow

log = logging.getLogger(__name__)
MAX_PENDING = 20
"""For one line. Each costs a fetch, and a plan if a finding depends on it."""
MAX_PAGES = 20
# Only a hint of where to look: what counts is read from the pull request's files.
_TITLE = re.compile(r"New version: (\w{1,200}) v(\S{1,100})")


@dataclass(frozen=True)
class Pending:
    """A version whose registry pull request is open."""

    uuid: str
    name: str
    version: str
    number: int
    url: str
    listing: Listing

    def as_json(self) -> Json:
        return {"name": self.name, "version": self.version, "number": self.number, "url": self.url}


def open_registrations(session: Session) -> Sequence[PendingRow]:
    """Newest first. Read them before the registries, or one that merges between is in neither."""
    newest_first = (PendingRow.number.desc(), PendingRow.registry_url)
    return session.scalars(select(PendingRow).order_by(*newest_first)).all()


class PendingRegistrations:
    """Reads each registry pull request at most once, on demand. It lives for one job."""

    def __init__(self, context: Context, catalog: Catalog, rows: Sequence[PendingRow]) -> None:
        self._context = context
        self._catalog = catalog
        self._rows = rows
        self._read: dict[str, Pending | None] = {}
        self._unfetched: set[str] = set()

    def of(self, uuids: Collection[str]) -> list[Pending]:
        """Oldest first. Anyone can open a pull request, so a broken one is passed over."""
        rows = [row for row in self._rows if row.uuid in uuids][:MAX_PENDING]
        for row in rows:
            if row.url not in self._read:
                self._read[row.url] = self._load(row)
        return [found for row in reversed(rows) if (found := self._read[row.url])]

    def lacks(self, uuids: Collection[str]) -> bool:
        """Whether `of` left one out only because it could not be fetched just now."""
        return not self._unfetched.isdisjoint(uuids)

    def _load(self, row: PendingRow) -> Pending | None:
        try:
            listing = _listing(self._context, self._catalog, row)
        except (InputError, GitError, GitHubError) as error:
            log.warning("pending registration %s: %s", row.url, error)
            if not isinstance(error, InputError):
                self._unfetched.add(row.uuid)
            return None
        return listing and Pending(row.uuid, row.name, row.version, row.number, row.url, listing)


def load_pending(context: Context, catalog: Catalog, uuids: Collection[str]) -> list[Pending]:
    with context.database.read() as session:
        rows = open_registrations(session)
    return PendingRegistrations(context, catalog, rows).of(uuids)


def with_pending(catalog: Catalog, pending: Sequence[Pending]) -> Catalog:
    return catalog.extended([(each.uuid, each.listing) for each in pending])


def _listing(context: Context, catalog: Catalog, row: PendingRow) -> Listing | None:
    source, version = context.registries.sources.get(row.registry_url), parse_version(row.version)
    registry = next((r for r in catalog.registries if r.files.label == row.registry_url), None)
    registered = catalog.package(row.uuid)
    if not source or not registry or not registered or version in registered.releases:
        return None
    listing = registry.pending(source.pull_request(row.number, row.head_sha), row.uuid, version)
    if listing is None:
        return None
    # Parse all of it now, so that an error in it is not later blamed on somebody's line.
    package = Package(row.uuid, [listing])
    return listing if package.versions and package.needs.keys() else None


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
                listed = _list_registrations(context, source, name)
            except GitHubError as error:
                log.warning("pull requests of %s: %s", source.url, error)
                continue
            _store(context, source, _tracked(context, source, state, listed))


def _list_registrations(context: Context, source: RegistrySource, name: str) -> list[Json]:
    """A token has a larger quota, but GitHub may refuse one from another organisation."""
    with context.database.read() as session:
        installed = context.served().where(RepositoryRow.installation_id.is_not(None))
        is_the_registry = RepositoryRow.full_name.ilike(name.replace("_", "\\_"), escape="\\")
        row = session.scalar(installed.order_by(is_the_registry.desc(), RepositoryRow.id).limit(1))
    if context.github is None or row is None or row.installation_id is None:
        return []
    try:
        api = context.github.installation(row.installation_id).api
        return _open_registrations(context, api, source.url, name)
    except RefusedError:
        return _open_registrations(context, Api(context.github.plain.send), source.url, name)


def _open_registrations(context: Context, api: Api, url: str, name: str) -> list[Json]:
    """Known ones that are not listed are read singly: a close during paging can hide another."""
    found = {each["number"]: each for each in _read_pages(context, api, url, name)}
    with context.database.read() as session:
        known = session.scalars(select(PendingRow.number).filter_by(registry_url=url)).all()
    missed = (find_pull(Api(api.send, f"/repos/{name}"), n) for n in known if n not in found)
    still_open = (_registration(pull) for pull in missed if pull and pull.state == "open")
    return [*found.values(), *filter(None, still_open)]


def _read_pages(context: Context, api: Api, url: str, name: str) -> Iterator[Json]:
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
        seen = {each["uuid"] for each in named}
        tables = (ClosureRow, RolloutRow, RolloutStepRow)
        tracked = set(
            session.scalars(union(*(select(t.uuid).where(t.uuid.in_(seen)) for t in tables)))
        )
    return [each for each in named if each["uuid"] in tracked]


def _store(context: Context, source: RegistrySource, current: list[Json]) -> None:
    with context.database.read() as session:
        rows = session.scalars(select(PendingRow).filter_by(registry_url=source.url)).all()
    heads = {row.number: (row.head_sha, row.version) for row in rows}
    new = [e for e in current if heads.get(e["number"]) != (e["head_sha"], e["version"])]
    gone = [row for row in rows if all(row.number != each["number"] for each in current)]
    # Poll the registry first, or one that was merged would be neither pending nor registered.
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
