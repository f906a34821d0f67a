"""Creating the App: the one-time setup token, and storing the credentials that GitHub returns."""

import base64
import fcntl
import hmac
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from sqlalchemy import select

from backline import credentials
from backline.errors import InputError
from backline.github import apps, installations
from backline.github.client import GitHubApp, read_private_key
from backline.github.errors import GitHubError
from backline.service.context import Context
from backline.service.core.repositories import list_installations
from backline.service.jobs.model import service_job
from backline.settings import Settings
from backline.store.tables.core import RepositoryRow

TOKEN_FILE = "setup-token"
POLL_SECONDS = 5
MAX_POLLS = 360


class ClosedError(Exception):
    """There is an App already."""


def is_open(settings: Settings) -> bool:
    return settings.app_id is None and not credentials.exists(settings.data_dir)


def token(settings: Settings) -> str:
    """The setup token. It is kept on disk, so that setup survives a restart."""
    if not is_open(settings):
        raise ClosedError
    path = settings.data_dir / TOKEN_FILE
    with _while_open(settings):
        if not path.exists() or not path.read_text().strip():
            credentials.write_private(path, secrets.token_urlsafe(32))
        return path.read_text().strip()


def state_for(secret: str, public_url: str) -> str:
    """The `state` that GitHub echoes back: the URL, signed with the token so as not to
    reveal it.
    """
    carried = base64.urlsafe_b64encode(public_url.encode()).decode().rstrip("=")
    return f"{carried}.{_signature(secret, carried)}"


def public_url_in(secret: str, state: str) -> str | None:
    """None if the state is not ours."""
    carried, _, signature = state.partition(".")
    if not is_same(signature, _signature(secret, carried)):
        return None
    return base64.urlsafe_b64decode(carried + "==").decode()


def is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode("utf-8", "replace"), secret.encode())


@dataclass(frozen=True)
class CreatedApp:
    slug: str
    install_url: str
    secret_problem: str | None
    """Why GitHub does not have our webhook secret, if it does not."""


def finish(context: Context, code: str, public_url: str) -> CreatedApp:
    """Store the App that `code` stands for, which closes setup."""
    settings = context.settings
    with _while_open(settings):
        app = apps.convert_manifest(settings.api_url, code)
        # GitHub may send no secret, and one in the environment overrides the stored one.
        chosen = settings.webhook_secret or app.webhook_secret
        secret = chosen.get_secret_value() if chosen else secrets.token_hex(20)
        stored = credentials.StoredApp(
            app_id=app.id,
            webhook_secret=secret,
            client_id=app.client_id,
            client_secret=app.client_secret.get_secret_value() if app.client_secret else None,
            github_url=settings.github_url,
            github_api_url=settings.github_api_url,
            public_url=public_url or None,
        )
        credentials.store(settings.data_dir, stored, app.pem.get_secret_value())
        (settings.data_dir / TOKEN_FILE).unlink(missing_ok=True)
        is_known_to_github = bool(chosen) and chosen == app.webhook_secret
        problem = None if is_known_to_github else _send_secret(context, app.id, secret)
    with context.transaction() as tx:
        tx.enqueue(await_installation(looks=MAX_POLLS), delay=POLL_SECONDS)
    return CreatedApp(app.slug, f"{app.html_url}/installations/new", problem)


def _send_secret(context: Context, app_id: int, secret: str) -> str | None:
    """Returns what went wrong. The App exists by now, so setup must go on whatever happens."""
    settings = context.settings
    try:
        key = read_private_key(settings.data_dir / credentials.KEY_FILE)
        with closing(GitHubApp(app_id, key, settings.api_url, clock=context.clock)) as github:
            apps.set_webhook_secret(github.api, secret)
    except (GitHubError, InputError) as error:
        return str(error)
    return None


@service_job("setup.await_installation", lane="installations")
def await_installation(context: Context, looks: int) -> None:
    """Poll for the first installation, since the webhook may not work yet and the sweep is slow."""
    installed = select(RepositoryRow.id).where(RepositoryRow.installation_id.is_not(None))
    with context.database.read() as session:
        if session.scalar(installed.limit(1)) is not None:
            return
    if context.app and installations.list_installations(context.app.api):
        context.enqueue(list_installations())
    elif looks > 1:
        with context.transaction() as tx:
            tx.enqueue(await_installation(looks=looks - 1), delay=POLL_SECONDS)


def _signature(secret: str, text: str) -> str:
    return hmac.new(secret.encode(), text.encode("utf-8", "replace"), "sha256").hexdigest()


@contextmanager
def _while_open(settings: Settings) -> Iterator[None]:
    """Hold the setup lock, so that only one browser tab or process can store an App."""
    with (settings.data_dir / "setup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_open(settings):
            raise ClosedError
        yield
