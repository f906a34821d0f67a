"""All that the App asks for. The manifest, `doctor` and the docs' test read this one list."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from backline.service.core.repositories import INSTALLATION_EVENTS
from backline.service.feature import Features

_LEVELS = ("read", "write", "admin")
# GitHub refuses a manifest that names an event which it always sends. A renamed organisation
# (`installation_target`) is noticed at its next event or sweep.
_ALWAYS_SENT = frozenset(
    {"installation", "installation_repositories", "installation_target", "github_app_authorization"}
)


@dataclass(frozen=True)
class AppPermission:
    key: str
    level: Literal["read", "write"]
    label: str
    """As GitHub's settings page names it."""
    purpose: str
    is_required: bool = True
    """If False, the App works without it, except for `purpose`."""

    def __str__(self) -> str:
        return f"{self.label}: {self.level}"


PERMISSIONS = (
    AppPermission(
        "contents",
        "write",
        "Contents",
        "fetch, push its own branches, and merge or release when asked to",
    ),
    AppPermission(
        "pull_requests", "write", "Pull requests", "open, edit and comment on pull requests"
    ),
    AppPermission("checks", "write", "Checks", "read check runs, and publish its own"),
    AppPermission(
        "statuses", "read", "Commit statuses", "read CI that reports by status, as Buildkite does"
    ),
    AppPermission(
        "actions", "write", "Actions", "read job logs, and start jobs and workflows", False
    ),
    AppPermission(
        "workflows", "write", "Workflows", "backport changes to .github/workflows", False
    ),
    AppPermission("issues", "read", "Issues", "receive comments on pull requests"),
    AppPermission("metadata", "read", "Metadata", "learn who has write access, and notice renames"),
)
# Setup does not ask for these: few need them, and Members reaches beyond the repositories.
OPTIONAL_PERMISSIONS = (
    AppPermission("members", "read", "Members", "ask teams for reviews", False),
    AppPermission(
        "issues", "write", "Issues", "keep a dashboard issue and answer commands in issues", False
    ),
)
# Only the dashboard needs it, and an App from before the dashboard is not subscribed.
OPTIONAL_EVENT = "issues"


def events(features: Features) -> list[str]:
    return sorted((features.events | INSTALLATION_EVENTS) - _ALWAYS_SENT)


def lacking(
    granted: Mapping[str, str], needs: Iterable[AppPermission] = PERMISSIONS
) -> list[AppPermission]:
    return [need for need in needs if _rank(granted.get(need.key)) < _rank(need.level)]


def surplus(granted: Mapping[str, str]) -> list[str]:
    needed = {need.key: need.level for need in (*PERMISSIONS, *OPTIONAL_PERMISSIONS)}
    return [f"{k}: {level}" for k, level in granted.items() if _rank(level) > _rank(needed.get(k))]


def _rank(level: str | None) -> int:
    return _LEVELS.index(level) if level in _LEVELS else -1
