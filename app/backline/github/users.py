"""Acting as a person: signing them in through the App, and asking what they can read."""

import base64
import hashlib
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from urllib.parse import urlencode

from backline.github.client import Api
from backline.github.errors import RefusedError, UnavailableError
from backline.github.models import Model, Repository
from backline.github.transport import Transport


class Grant(Model):
    access_token: str
    refresh_token: str | None = None
    expires_at: datetime | None = None
    """None, and no refresh token, if the App's owner has turned expiry off."""


@dataclass(frozen=True)
class Authoriser:
    """The App's web application flow."""

    transport: Transport
    github_url: str
    client_id: str
    client_secret: str = field(repr=False)
    callback: str

    def address(self, state: str, verifier: str) -> str:
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
        query = {
            "client_id": self.client_id,
            "redirect_uri": self.callback,
            "state": state,
            "code_challenge": challenge.rstrip(b"=").decode(),
            "code_challenge_method": "S256",
        }
        return f"{self.github_url}/login/oauth/authorize?{urlencode(query)}"

    def exchange(self, code: str, verifier: str, now: datetime) -> Grant:
        return self._grant(now, code=code, code_verifier=verifier, redirect_uri=self.callback)

    def renew(self, refresh_token: str, now: datetime) -> Grant:
        """A refresh token works once."""
        return self._grant(now, grant_type="refresh_token", refresh_token=refresh_token)

    def api(self, grant: Grant) -> Api:
        return as_user(self.transport, grant.access_token)

    def _grant(self, now: datetime, **fields: str) -> Grant:
        path = "/login/oauth/access_token"
        response = self.transport.send(
            "POST",
            self.github_url + path,
            data={"client_id": self.client_id, "client_secret": self.client_secret, **fields},
            headers={"Accept": "application/json"},
        )
        try:
            answer = response.json()
            # GitHub refuses with status 200.
            if "error" in answer:
                raise RefusedError(f"POST {path}", 401, str(answer["error"]))
            lifetime = answer.get("expires_in")
            expiry = now + timedelta(seconds=int(lifetime)) if lifetime else None
            return Grant.model_validate(answer | {"expires_at": expiry})
        except (ValueError, TypeError, AttributeError):
            raise UnavailableError(f"GitHub's answer for {path} holds no token") from None


def as_user(transport: Transport, token: str) -> Api:
    """Its requests are neither retried nor paced."""
    return Api(partial(transport.send, headers={"Authorization": f"Bearer {token}"}))


def own_login(user: Api) -> str:
    return str(user.get("/user")["login"])


def readable_repositories(user: Api) -> list[Repository]:
    """Those that both the person and the App can reach."""
    return [
        Repository.model_validate(item)
        for installation in user.pages("/user/installations", "installations")
        if not installation.get("suspended_at")
        for item in user.pages(
            f"/user/installations/{installation['id']}/repositories", "repositories"
        )
    ]
