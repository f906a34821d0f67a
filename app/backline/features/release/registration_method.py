"""Whether the configured way of reaching Registrator is set up."""

import re
from dataclasses import replace

from backline.errors import InputError
from backline.github.client import Api
from backline.github.errors import RefusedError
from backline.github.installations import may_write
from backline.github.users import as_user, own_login
from backline.julia.registrator import RELAY_EVENT
from backline.planning.release.facts import Way
from backline.planning.release.gate import Item, judged
from backline.service.repo import Repo

_TOKEN = "BACKLINE_RELEASE_TOKEN"
_MAX_WORKFLOW_BYTES = 1 << 20


def machine_user(repo: Repo) -> Api:
    return replace(_account(repo), prefix=repo.api.prefix)


def machine_login(repo: Repo) -> str | None:
    try:
        return own_login(_account(repo))
    except (InputError, RefusedError):
        return None


def check_way(repo: Repo, way: Way) -> list[Item]:
    if way is Way.RELAY:
        fault = f"No workflow on the default branch starts on {RELAY_EVENT}."
        return [
            judged("way", "The relay workflow is in place", () if _has_relay(repo) else [fault])
        ]
    if way is Way.MACHINE_USER:
        return [judged("way", "The machine user may register", _machine_user_faults(repo))]
    return []


def _account(repo: Repo) -> Api:
    token = repo.context.settings.release_token
    if token is None:
        raise InputError(_TOKEN, "is not set; the operator sets it")
    text = token.get_secret_value().strip()
    if not re.fullmatch(r"[!-~]+", text):
        raise InputError(_TOKEN, "is not a token")
    return repo.dry_run.guarded(as_user(repo.app.plain, text))


def _machine_user_faults(repo: Repo) -> list[str]:
    try:
        login = own_login(_account(repo))
    except InputError as error:
        return [f"{error}."]
    except RefusedError as error:
        return [f"GitHub does not accept {_TOKEN}: {error.reason}."]
    return [] if may_write(repo.api, login) else [f"{login} needs write access here."]


def _has_relay(repo: Repo) -> bool:
    commit = repo.branches[repo.default_branch or ""].commit
    listing = repo.git.run("ls-tree", "-z", "--name-only", commit, ".github/workflows/").text
    paths = (path for path in listing.split("\0") if path.endswith((".yml", ".yaml")))
    texts = (repo.git.read_file(commit, path, _MAX_WORKFLOW_BYTES) or b"" for path in paths)
    return any(b"repository_dispatch" in text and RELAY_EVENT.encode() in text for text in texts)
