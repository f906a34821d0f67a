"""The App itself: creating it from a manifest, and what GitHub has on record about it."""

from contextlib import closing
from urllib.parse import quote

from githubkit import UnauthAuthStrategy
from pydantic import Field, SecretStr

from backline.github.client import Api
from backline.github.errors import UnavailableError
from backline.github.models import Model
from backline.github.transport import Transport


class App(Model):
    id: int
    slug: str
    html_url: str
    permissions: dict[str, str] = Field(default_factory=dict)
    events: tuple[str, ...] = ()


class NewApp(App):
    pem: SecretStr
    webhook_secret: SecretStr | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None


class Webhook(Model):
    url: str | None = None
    secret: str | None = None
    """Asterisks, if there is one."""


def convert_manifest(api_url: str, code: str) -> NewApp:
    """Trade the code for the new App's credentials. GitHub gives them once."""
    with closing(Transport(UnauthAuthStrategy(), api_url)) as transport:
        path = f"/app-manifests/{quote(code, safe='')}/conversions"
        answer = Api(transport.send).write("POST", path)
    try:
        return NewApp.model_validate(answer)
    except ValueError:
        raise UnavailableError("GitHub's answer holds no credentials") from None


def get_app(app: Api) -> App:
    return App.model_validate(app.get("/app"))


def get_webhook(app: Api) -> Webhook:
    return Webhook.model_validate(app.find("/app/hook/config") or {})


def set_webhook_secret(app: Api, secret: str) -> None:
    app.write("PATCH", "/app/hook/config", secret=secret)
