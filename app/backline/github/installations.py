"""Where the App is installed, and who may do what there."""

from datetime import datetime
from urllib.parse import quote

from pydantic import Field

from backline.github.client import Api
from backline.github.models import Account, Model, Repository


class InstallationInfo(Model):
    id: int
    account: Account | None = None
    html_url: str = ""
    permissions: dict[str, str] = Field(default_factory=dict)
    """Those that its owner has approved."""
    suspended_at: datetime | None = None

    @property
    def owner(self) -> str:
        return (self.account or Account()).login


def list_installations(app: Api) -> list[InstallationInfo]:
    return [InstallationInfo.model_validate(item) for item in app.pages("/app/installations")]


def find_installation(app: Api, installation_id: int) -> InstallationInfo | None:
    found = app.find(f"/app/installations/{installation_id}")
    return InstallationInfo.model_validate(found) if found else None


def installation_on(app: Api, full_name: str) -> int | None:
    found = app.find(f"/repos/{full_name}/installation")
    return int(found["id"]) if found else None


def list_repositories(installation: Api) -> list[Repository]:
    items = installation.pages("/installation/repositories", "repositories")
    return [Repository.model_validate(item) for item in items]


def may_write(repository: Api, login: str) -> bool:
    found = repository.find(f"/collaborators/{quote(login, safe='')}/permission")
    return found is not None and found.get("permission") in ("admin", "write")
