"""One repository, for the length of one job. Nothing is fetched until it is asked for."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar
from urllib.parse import urlsplit

from sqlalchemy import Select, bindparam, func, select, update

from backline import tomlfile
from backline.caching import cached_property
from backline.errors import InputError
from backline.git.command import GitError, Remote
from backline.git.mirror import BRANCHES_AND_TAGS, Mirror, is_url
from backline.git.repository import Identity, Ref, Repository
from backline.github.client import Api, Client, Installation
from backline.github.tokens import GitRefusedError
from backline.paths import CONFIG_FILE
from backline.service.config import (
    DEFAULTS_REPOSITORY,
    CommitsConfig,
    Section,
    config_paths,
    holds_defaults,
    merged,
    read_config,
)
from backline.service.context import Context
from backline.service.dry_run import DryRun, WithheldError
from backline.service.mirrors import mirror_folder
from backline.service.workflows import STATE_REF, STATE_REFSPEC, LeftToWorkflowError, find_workflow
from backline.store.base import Json
from backline.store.tables.core import RepositoryRow, RepositoryState

T = TypeVar("T")
S = TypeVar("S", bound=Section)
_TURNED_AWAY = re.compile(r"Authentication failed|read Username|not found|(?:error:|HTTP) 40[134]")
_BY_ID = select(RepositoryRow).where(RepositoryRow.id == bindparam("id"))


class Repo:
    def __init__(self, context: Context, row: RepositoryRow) -> None:
        self.context = context
        self.row = row
        self.id = row.id
        self.dry_run = DryRun(context.settings.dry_run, row.id, context.database, context.clock)
        self._opened = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        """A job that a dry run or a workflow has cut short has not failed."""
        self._opened.close()
        return isinstance(error, WithheldError | LeftToWorkflowError)

    def closing(self, resource: AbstractContextManager[T]) -> T:
        """Keep `resource` open until the job ends."""
        return self._opened.enter_context(resource)

    @property
    def is_watched(self) -> bool:
        """Read without the App: there is no `api`, and nothing may be written."""
        return self.row.location is not None

    @property
    def app(self) -> Client:
        assert self.context.github is not None
        return self.context.github

    @property
    def api(self) -> Api:
        return self.dry_run.guarded(self.installation.repository(self.row.full_name))

    @property
    def identity(self) -> Identity:
        """The committer of all our commits.

        Its name is always our own, whatever the address. We recognise our commits by that name,
        and our sign-off cannot pass for a person's.
        """
        settings, login = self.context.settings, self.app.login
        default_email = f"{login}@users.noreply.{urlsplit(settings.github_url).hostname}"
        self.read_config_once()
        return Identity(
            self.app.committer,
            settings.committer_email or default_email,
            signing_key=settings.signing_key,
            signs_off=CommitsConfig.stored_in(self.row).sign_off,
        )

    @property
    def remote(self) -> Remote:
        settings, location = self.context.settings, self.row.location
        if location is None:
            url = f"{settings.github_url}/{self.row.full_name}.git"
            return Remote(url, self.installation.token())
        watched = map(Remote.parse, settings.watch)
        return next((remote for remote in watched if remote.url == location), Remote(location))

    def with_remote(self, action: Callable[[Remote], T]) -> T:
        """Run a git command against GitHub, again if the token was too new or too old."""
        remote = self.remote
        if self.is_watched:
            return action(remote)

        def attempt(token: str) -> T:
            try:
                return action(replace(remote, password=token))
            except GitError as error:
                if _TURNED_AWAY.search(error.detail):
                    raise GitRefusedError(error.detail, "contents=read") from error
                raise

        try:
            return self.installation.tokens.use(attempt)
        except GitRefusedError as refusal:
            if isinstance(refusal.__cause__, GitError):
                raise refusal.__cause__ from None
            raise

    def fetch(self, refspecs: Sequence[str]) -> None:
        self.with_remote(lambda remote: self.mirror.fetch(remote, refspecs))

    def fetch_heads(self, heads: Sequence[tuple[int, str]]) -> None:
        """Pull requests' heads, by number and commit, from our own refs: a fork may be gone."""
        if refs := [f"refs/pull/{n}/head" for n, sha in heads if not self.git.commit_of(sha)]:
            self.fetch([f"+{ref}:{ref}" for ref in refs])

    @cached_property
    def git(self) -> Repository:
        """The repository as it is now: the first use in a job fetches it."""
        location = self.row.location
        if location is not None and not is_url(location):
            timeout = self.context.settings.git_timeout_seconds
            return self.closing(Repository.open(Path(location), timeout=timeout))
        return self.mirror

    @cached_property
    def mirror(self) -> Mirror:
        """`git`, for a job that pushes or fetches more."""
        settings = self.context.settings
        folder = mirror_folder(settings, self.id)
        self.closing(Mirror(folder).in_use())
        mirror = self.closing(Mirror.at(folder, timeout=settings.git_timeout_seconds))
        refspecs = (*BRANCHES_AND_TAGS, *([STATE_REFSPEC] if self._could_yield else []))
        self.with_remote(lambda remote: mirror.fetch(remote, refspecs))
        if self.is_watched:
            mirror.follow_default_branch(self.remote)
        # No webhook tells of that ref, so any job may be the first to see it.
        is_in_doubt = self._could_yield and not self.row.workflow and mirror.commit_of(STATE_REF)
        if is_in_doubt and self.look_for_workflow(mirror):
            raise LeftToWorkflowError
        return mirror

    @cached_property
    def branches(self) -> dict[str, Ref]:
        return self.git.branches()

    @cached_property
    def default_branch(self) -> str | None:
        """None if the repository is empty."""
        if not self.is_watched and self.row.default_branch in self.branches:
            return self.row.default_branch
        return self.git.default_branch(self.branches)

    def config(self, section: type[S]) -> S:
        """A table as last read from the default branch. A broken file raises `InputError`."""
        self.read_config_once()
        if self.row.config_error is not None:
            raise InputError(CONFIG_FILE, self.row.config_error)
        return section.stored_in(self.row)

    def read_config_once(self) -> None:
        """For a job that may run before the repository has ever been read."""
        if self.row.config is None and self.row.config_error is None:
            self.read_config()

    def read_config(self) -> None:
        """Fetch the repository and store its configuration, or what is wrong with it."""
        self._read_config()
        if self._could_yield and self.look_for_workflow(self.git):
            raise LeftToWorkflowError

    def look_for_workflow(self, git: Repository) -> bool:
        """Store whether a workflow runs Backline here. The App takes over only what follows it."""
        tip = git.commit_of(f"refs/heads/{self.row.default_branch}")
        now = self.context.github_time()
        found = find_workflow(git, tip, now) if tip else None
        if found != self.row.workflow:
            with self.context.transaction() as tx:
                row = tx.session.get_one(RepositoryRow, self.id)
                row.workflow = self.row.workflow = found
                if found:
                    tx.record(self.id, "workflow", f"{found} runs Backline", "The App stands by.")
                else:
                    row.added_at = min(tx.now, now)
                    tx.record(self.id, "workflow", "The workflow has gone", "The App takes over.")
                    tx.sweep(self.id)
        return found is not None

    @property
    def _could_yield(self) -> bool:
        return self.context.app is not None and not self.is_watched

    def _read_config(self) -> None:
        config, error = self.row.config, None
        sections = self.context.features.config
        try:
            config = merged(self._defaults(), read_config(self._config_file(), sections), sections)
        except InputError as bad:
            error = bad.cause
        if (config, error) == (self.row.config, self.row.config_error):
            return
        self.row.config, self.row.config_error = config, error
        with self.context.transaction() as tx:
            own = update(RepositoryRow).where(RepositoryRow.id == self.id)
            tx.session.execute(own.values(config=config, config_error=error))
            if holds_defaults(self.row.full_name):
                for other in tx.session.scalars(self._neighbours()).all():
                    tx.sweep(other.id)

    def _config_file(self) -> bytes:
        if not self.default_branch:
            return b""
        commit, limit = self.branches[self.default_branch].commit, tomlfile.MAX_FILE_BYTES + 1
        files = (self.git.read_file(commit, p, limit) for p in config_paths(self.row.full_name))
        return next((content for content in files if content is not None), b"")

    def _defaults(self) -> Json:
        """What the organisation's `.github` repository sets, if the App is installed on it."""
        name = f"{self.row.full_name.partition('/')[0]}/{DEFAULTS_REPOSITORY}"
        is_named = func.lower(RepositoryRow.full_name) == name.lower()
        with self.context.database.read() as session:
            row = session.scalar(self._neighbours().where(is_named))
        if row is None:
            return {}
        # Its own job may not have run yet, and nothing may be done here without its settings.
        with Repo(self.context, row) as holder:
            holder.read_config_once()
        if row.config_error is not None:
            # This text is shown to people who may be unable to read that repository.
            cause = "" if row.private else f" in {name}: {row.config_error}"
            raise InputError(CONFIG_FILE, f"the organisation's defaults are not valid{cause}")
        return row.config or {}

    def _neighbours(self) -> Select[RepositoryRow]:
        return select(RepositoryRow).where(
            RepositoryRow.installation_id == self.row.installation_id,
            RepositoryRow.state != RepositoryState.REMOVED,
            RepositoryRow.id != self.id,
        )

    @property
    def installation(self) -> Installation:
        assert self.row.installation_id is not None
        return self.app.installation(self.row.installation_id)


def open_repo(context: Context, repository_id: int | None) -> Repo | None:
    """None unless it is among `context.served()`."""
    with context.database.read() as session:
        row = session.scalar(_BY_ID, {"id": repository_id})
    return Repo(context, row) if row and context.serves(row) else None
