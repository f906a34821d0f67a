"""The signing key, and the repositories whose rules for commits these settings do not meet."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from backline.errors import InputError
from backline.features.setup.doctor.results import Result, failed, warning
from backline.git.command import GitError
from backline.git.mirror import Mirror
from backline.git.repository import Identity
from backline.github import checks, repositories
from backline.github.client import Api, GitHubApp, Installation
from backline.github.errors import RefusedError
from backline.github.installations import list_installations, list_repositories
from backline.github.models import Repository
from backline.phrases import listed
from backline.planning.lines.branches import LineRules, number_in
from backline.service import commit_remedies
from backline.service.config import DEFAULTS_REPOSITORY, CommitsConfig, config_paths, examine
from backline.settings import Settings

# Each costs about five requests, from the quota that the running service needs too.
MAX_REPOSITORIES = 50
MAX_BRANCHES = 300
_KEY = "signing key"
_NOREPLY = re.compile(r"(?:\d+\+)?([\w\[\]-]+)@users\.noreply\.", re.IGNORECASE)


@dataclass(frozen=True)
class _Served:
    installation: Installation
    repository: Repository
    defaults: Repository | None
    """The organisation's `.github` repository, if the App is installed on it."""

    @property
    def api(self) -> Api:
        return self.installation.repository(self.repository.full_name)


def check_signing_key(settings: Settings) -> Iterator[Result]:
    """Test the key by signing a commit in a temporary repository."""
    try:
        if (key := settings.signing_key) is None:
            return
        signer = Identity("Backline", str(settings.committer_email), signing_key=key)
        with tempfile.TemporaryDirectory() as folder, Mirror.at(Path(folder, "probe.git")) as probe:
            probe.write_commit(probe.run("mktree").text, [], "Probe\n", signer)
    except InputError as error:
        yield failed(_KEY, error, "Correct that, or unset BACKLINE_SIGNING_KEY_FILE.")
    except GitError as error:
        remedy = "Install OpenSSH 8.2 or newer, and give this user an entry in /etc/passwd."
        yield failed(_KEY, " ".join(str(error).split()), remedy)
    else:
        yield Result(_KEY, f"{settings.signing_key_file} signs as {settings.committer_email}")


def check_commit_rules(github: GitHubApp, settings: Settings) -> Iterator[Result]:
    try:
        served = list(islice(_served(github, settings), MAX_REPOSITORIES + 1))
    except RefusedError:
        # `check_app` has reported the cause.
        return
    if not served:
        return
    yield from _key_on_account(served[0].installation.api, settings)
    unsigned, no_sign_off, read = [], [], 0
    for each in served[:MAX_REPOSITORIES]:
        try:
            if (line := _newest_line(each)) is None:
                continue
            place = f"{each.repository.full_name} ({line})"
            if not settings.signing_key_file and repositories.requires_signatures(each.api, line):
                unsigned.append(place)
            if _runs_dco(each, line) and not _signs_off(each):
                no_sign_off.append(place)
        except (RefusedError, InputError):
            # The checks of permissions, and `backline config check`, say what is wrong.
            continue
        read += 1
    if unsigned:
        found = f"required by {listed(unsigned)}, and there is no key"
        yield failed("signed commits", found, commit_remedies.for_signatures(settings))
    if no_sign_off:
        found = f"checked by {listed(no_sign_off)}, and Backline does not sign off"
        yield warning("DCO", found, commit_remedies.SIGN_OFF)
    rest = (
        f"; those past the first {MAX_REPOSITORIES} were not" if served[MAX_REPOSITORIES:] else ""
    )
    yield Result("commit rules", f"were read for {read} of the repositories{rest}")


def _served(github: GitHubApp, settings: Settings) -> Iterator[_Served]:
    for grant in list_installations(github.api):
        if settings.serves(grant.owner) and not grant.suspended_at:
            installation = github.installation(grant.id)
            repositories = {r.full_name.lower(): r for r in list_repositories(installation.api)}
            defaults = repositories.get(f"{grant.owner.lower()}/{DEFAULTS_REPOSITORY}")
            for repository in repositories.values():
                if not repository.archived:
                    yield _Served(installation, repository, defaults)


def _key_on_account(api: Api, settings: Settings) -> Iterator[Result]:
    check, remedy = "signing account", commit_remedies.for_signatures(settings)
    try:
        if (key := settings.signing_key) is None:
            return
    except InputError:
        # `check_signing_key` has reported it.
        return
    if (address := _NOREPLY.match(str(settings.committer_email))) is None:
        found = f"not checked: {settings.committer_email} does not name its account"
        yield warning(check, found, "Set BACKLINE_COMMITTER_EMAIL to its noreply address.")
    elif (login := address[1]).endswith("[bot]"):
        remedy = "Set BACKLINE_COMMITTER_EMAIL to a machine user's address."
        yield failed(check, f"{login} is an App, which cannot hold a key", remedy)
    elif key.public in repositories.ssh_signing_keys(api, login):
        yield Result(check, f"{login} has the key")
    else:
        yield failed(check, f"{login} does not have the signing key {key.public}", remedy)


def _newest_line(served: _Served) -> str | None:
    """The newest release branch, or else the default branch, whose rules a line will likely get."""
    names = islice(repositories.branch_names(served.api), MAX_BRANCHES)
    lines = [name for name in names if LineRules().precedence(name) is not None]
    return max(lines, key=number_in, default=served.repository.default_branch)


def _runs_dco(served: _Served, line: str) -> bool:
    if any(map(commit_remedies.is_dco_check, checks.required_checks(served.api, line))):
        return True
    default_branch = served.repository.default_branch or line
    return repositories.read_file(served.api, ".github/dco.yml", default_branch) is not None


def _signs_off(served: _Served) -> bool:
    """A repository's own file overrides the organisation's."""
    for holder in filter(None, (served.repository, served.defaults)):
        api, branch = served.installation.repository(holder.full_name), holder.default_branch
        files = (
            repositories.read_file(api, path, str(branch))
            for path in config_paths(holder.full_name)
        )
        content = next((file for file in files if file is not None), b"")
        table = examine(content, [CommitsConfig]).tables.get(CommitsConfig.table, {})
        if "sign_off" in table:
            return CommitsConfig.model_validate(table).sign_off
    return False
