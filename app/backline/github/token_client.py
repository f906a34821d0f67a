"""Acting with a token that was handed to us: a workflow's own, an App's or a person's."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from backline.clock import SYSTEM_CLOCK
from backline.github.client import Api, Client
from backline.github.errors import RefusedError, UnavailableError
from backline.github.graphql import graphql
from backline.github.tokens import GitRefusedError
from backline.github.users import own_login

T = TypeVar("T")

ACTIONS_LOGIN = "github-actions[bot]"
INSTALLATION_ID = 1
"""Rows and rate limits are kept by installation, and a token does not tell its own."""
COMMITTER = "Backline workflow"
_PULLS_FORBIDDEN = "not permitted to create or approve pull requests"
_ALLOW_PULLS = (
    "Under Settings, Actions, General, turn on “Allow GitHub Actions to create and approve pull"
    " requests”, or give the action a `token`."
)


class GivenToken:
    """It cannot be renewed, and its permissions show only when one is missing."""

    def __init__(self, text: str) -> None:
        self._text = text

    def text(self) -> str:
        return self._text

    def permissions(self) -> dict[str, str]:
        return {}

    def forget(self) -> None:
        pass

    def forget_if_outdated(self, permissions: Mapping[str, str]) -> None:
        pass

    def use(self, request: Callable[[str], T]) -> T:
        try:
            return request(self._text)
        except GitRefusedError:
            raise
        except RefusedError as error:
            if error.status == 401:
                # It has expired. That is no answer about what was asked, and the next run has one.
                raise UnavailableError(str(error)) from None
            if reason := _with_remedy(error):
                needed = error.accepted_permissions
                raise RefusedError(error.request, error.status, reason, needed) from None
            raise


class TokenClient(Client):
    def __init__(self, token: str, api_url: str) -> None:
        super().__init__(api_url, clock=SYSTEM_CLOCK)
        self.token = token
        self._api_url = api_url

    @property
    def api(self) -> Api:
        return self.installation(INSTALLATION_ID).api

    @property
    def is_personal(self) -> bool:
        """A workflow's own token is an installation's, and all of those start alike."""
        return not self.token.startswith("ghs_")

    @property
    def committer(self) -> str:
        return COMMITTER

    @property
    def can_publish_checks(self) -> bool:
        return not self.is_personal

    def _read_login(self) -> str:
        if self.is_personal:
            return own_login(self.api)
        # No REST route tells an installation's token whose it is.
        found = graphql(self.api, self._api_url, "viewer", "query { viewer { login } }")
        return f"{found['viewer']['login'].removesuffix('[bot]')}[bot]"

    def _tokens(self, installation_id: int) -> GivenToken:
        return GivenToken(self.token)


def _with_remedy(error: RefusedError) -> str | None:
    said = re.sub(r" \(the App needs .*\)$", "", error.reason).rstrip(".")
    if _PULLS_FORBIDDEN in said:
        return f"{said}. {_ALLOW_PULLS}"
    if not error.accepted_permissions or "not accessible" not in said:
        return None
    choices = error.accepted_permissions.replace("_", "-").replace("=", ": ").split(";")
    needed = " or ".join(f"`{choice.strip()}`" for choice in choices)
    return (
        f"{said}. Add {needed} to the workflow's `permissions`, or to the token that it is given."
    )
