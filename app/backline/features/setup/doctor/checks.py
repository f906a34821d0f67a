"""Runs every check, in the order in which a person would fix the problems."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from backline.buildkite.client import SCOPES, granted_scopes
from backline.clock import SYSTEM_CLOCK
from backline.errors import InputError
from backline.features.catalog import FEATURES
from backline.features.setup.doctor import app, commits, machine
from backline.features.setup.doctor.results import Result, failed, warning
from backline.features.setup.manifest import github_url_problem, public_url_problem
from backline.git.command import GitError, Remote, without_credentials
from backline.git.mirror import Mirror
from backline.github.client import GitHubApp, read_private_key
from backline.github.errors import GitHubError, UnavailableError
from backline.github.installations import installation_on
from backline.julia.registry.locations import plain_files
from backline.julia.registry.registry import Registry
from backline.phrases import listed
from backline.settings import Settings, misspellings

GIT_TIMEOUT_SECONDS = 30


def run_checks() -> Iterator[Result]:
    yield machine.check_git()
    for misspelling in misspellings(os.environ):
        yield warning("settings", misspelling, "Correct its name: as it is, it has no effect.")
    try:
        settings = Settings.load()
    except InputError as error:
        yield failed("settings", error, "Correct it, and run this again for the other checks.")
        return
    yield machine.check_sqlite(settings)
    yield machine.check_data_folder(settings.data_dir)
    yield machine.check_database(settings)
    yield from commits.check_signing_key(settings)
    yield from check_addresses(settings)
    yield from check_buildkite(settings)
    if settings.dry_run:
        yield warning(
            "dry run", "nothing is written", "When you are ready, unset BACKLINE_DRY_RUN."
        )
    if settings.app_id is None or settings.private_key_file is None:
        yield warning("App", "there is none", "Run `backline serve` and open its setup link.")
        yield from _registries(settings, None)
    else:
        yield from _with_app(settings, settings.app_id, settings.private_key_file)


def _with_app(settings: Settings, app_id: int, key_file: Path) -> Iterator[Result]:
    try:
        key = read_private_key(key_file)
    except InputError as error:
        remedy = f"In the App's settings on GitHub, generate a private key. Save it as {key_file}."
        yield failed("key", error, remedy)
        yield from _registries(settings, None)
        return
    yield app.check_key_file(key_file)
    github = GitHubApp(app_id, key, settings.api_url, clock=SYSTEM_CLOCK)
    with closing(github):
        try:
            yield from app.check_app(github.api, settings, FEATURES)
            yield from commits.check_commit_rules(github, settings)
        except GitHubError as error:
            yield failed("GitHub", error, f"Check that this machine can reach {settings.api_url}.")
        yield from _registries(settings, github)


def _registries(settings: Settings, github: GitHubApp | None) -> Iterator[Result]:
    for location in settings.registries:
        shown = without_credentials(location)
        try:
            if files := plain_files(location):
                Registry(files)
            elif not _has_commits(_remote(location, settings, github)):
                raise InputError(shown, "has no commits")
        except (InputError, GitError, OSError) as error:
            cause = without_credentials(
                error.cause if isinstance(error, InputError) else str(error)
            )
            remedy = "Check BACKLINE_REGISTRIES. If it is private, install the App on it."
            yield failed("registry", f"{shown}: {' '.join(cause.split())}", remedy)
        else:
            yield Result("registry", f"{shown} can be read")


def _remote(location: str, settings: Settings, github: GitHubApp | None) -> Remote:
    remote, home = Remote.parse(location), f"{settings.github_url}/"
    if github is None or remote.password or not remote.url.lower().startswith(home.lower()):
        return remote
    name = remote.url[len(home) :].rstrip("/").removesuffix(".git")
    try:
        found = installation_on(github.api, name)
        return replace(remote, password=github.installation(found).token()) if found else remote
    except GitHubError:
        # `check_app` has reported the cause.
        return remote


def _has_commits(remote: Remote) -> bool:
    """Asks without fetching: General is large."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Mirror.at(Path(folder, "probe.git"), timeout=GIT_TIMEOUT_SECONDS) as mirror,
    ):
        return mirror.remote_head(remote) is not None


def check_addresses(settings: Settings) -> Iterator[Result]:
    if fault := github_url_problem(settings.github_url):
        yield failed(
            "GitHub's address", f"{settings.github_url}: {fault}", "Correct BACKLINE_GITHUB_URL."
        )
    url = settings.public_url
    # A warning only: without webhooks the sweep still finds commands.
    if url and (fault := public_url_problem(url, settings.github_url)):
        yield warning("public address", f"{url}: {fault}", "Correct BACKLINE_PUBLIC_URL.")


def check_buildkite(settings: Settings) -> Iterator[Result]:
    if settings.buildkite_token is None:
        return
    try:
        granted = granted_scopes(
            settings.buildkite_api_url, settings.buildkite_token.get_secret_value()
        )
    except InputError as error:
        yield failed("Buildkite", error.cause, "Set BACKLINE_BUILDKITE_TOKEN to a current token.")
    except UnavailableError as error:
        yield failed(
            "Buildkite", error, f"Check that this machine can reach {settings.buildkite_api_url}."
        )
    else:
        if missing := [
            f"{scope} (to {use})" for scope, use in SCOPES.items() if scope not in granted
        ]:
            remedy = f"Add the scopes at {settings.buildkite_url}/user/api-access-tokens"
            yield warning("Buildkite", f"the token lacks {listed(missing)}", remedy)
        else:
            yield Result("Buildkite", "the token has every scope")
