"""Pending registrations, as versions that can be laid over the registries."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.git.command import GitError
from backline.github.errors import GitHubError
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Package
from backline.julia.registry.registry import Listing
from backline.julia.version import parse_version
from backline.service.context import Context
from backline.store.base import Json
from backline.store.tables.pending import PendingRow

log = logging.getLogger(__name__)

MAX_PENDING = 20
"""For one line. Each costs a fetch, and a plan if anything rests on them."""


@dataclass(frozen=True)
class Pending:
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


class Overlay:
    """For one job, in which each is read once and only if it is asked for."""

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
    return Overlay(context, catalog, rows).of(uuids)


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
    # Read whole now: a fault in it must not surface later as a fault of somebody's line.
    package = Package(row.uuid, [listing])
    return listing if package.versions and package.needs.keys() else None
