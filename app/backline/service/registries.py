"""The registries that this process reads."""

import threading
from collections.abc import Mapping
from functools import partial

from sqlalchemy import func, select

from backline.git.command import Remote
from backline.github.client import Client
from backline.github.token_client import TokenClient
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.source import RegistrySource
from backline.settings import Settings
from backline.store.database import Database
from backline.store.tables.core import RepositoryRow, RepositoryState


class RegistryUnavailableError(Exception):
    """Names no registry: this text reaches comments, and a registry may be private."""

    def __str__(self) -> str:
        return "A registry cannot be read; the operator's log has the cause."


class Registries:
    def __init__(self, settings: Settings, database: Database, github: Client | None) -> None:
        self._settings = settings
        self._database = database
        self._github = github
        self._lock = threading.Lock()
        self._catalog: tuple[dict[str, str], Catalog] | None = None
        self.sources = {source.url: source for source in map(self._open, settings.registries)}

    def repository_name(self, location: str) -> str | None:
        """`owner/name` in lower case, if the registry is on our GitHub."""
        url, home = Remote.parse(location).url.lower(), self._settings.github_url.lower() + "/"
        return url[len(home) :].rstrip("/").removesuffix(".git") if url.startswith(home) else None

    def includes(self, full_name: str) -> bool:
        return full_name.lower() in map(self.repository_name, self.sources)

    def catalog(self, states: Mapping[str, str]) -> Catalog:
        """What has been parsed is kept for as long as the states hold."""
        with self._lock:
            if self._catalog is None or self._catalog[0] != states:
                opened = [source.open(states[url]) for url, source in self.sources.items()]
                self._catalog = (dict(states), Catalog(opened))
            return self._catalog[1]

    def repair(self) -> None:
        """Start afresh with each registry whose cache is damaged."""
        for source in self.sources.values():
            if source.repair():
                with self._lock:
                    self._catalog = None

    def close(self) -> None:
        for source in self.sources.values():
            source.close()

    def _open(self, location: str) -> RegistrySource:
        return RegistrySource(
            location,
            self._settings.data_dir / "registries",
            password=partial(self._token, location),
            timeout=self._settings.git_timeout_seconds,
        )

    def _token(self, location: str) -> str | None:
        """A workflow's token, or an installation's if the App is installed on the registry."""
        name = self.repository_name(location)
        if name is None or self._github is None:
            return None
        if isinstance(self._github, TokenClient):
            return self._github.token
        installed = select(RepositoryRow.installation_id).where(
            func.lower(RepositoryRow.full_name) == name,
            RepositoryRow.state == RepositoryState.ACTIVE,
            RepositoryRow.installation_id.is_not(None),
        )
        with self._database.read() as session:
            installation_id = session.scalar(installed)
        return self._github.installation(installation_id).token() if installation_id else None
