"""All that the App asks for. The manifest, `doctor` and the docs' test read this one list."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from backline.service.core.installations import INSTALLATION_EVENTS
from backline.service.feature import Features

_LEVELS = ("read", "write", "admin")
# GitHub refuses a manifest that names an event which it always sends. A renamed organisation
# (`installation_target`) is noticed at its next event or sweep.
_UNASKED = frozenset(
    {"installation", "installation_repositories", "installation_target", "github_app_authorization"}
)


@dataclass(frozen=True)
class Need:
    key: str
    level: Literal["read", "write"]
    label: str
    """As GitHub's settings page names it."""
    purpose: str
    is_vital: bool = True
    """If not, only `purpose` is lost without it."""

    def __str__(self) -> str:
        return f"{self.label}: {self.level}"


PERMISSIONS = (
    Need(
        "contents",
        "write",
        "Contents",
        "fetch, push its own branches, and merge or release when asked to",
    ),
    Need("pull_requests", "write", "Pull requests", "open, edit and comment on pull requests"),
    Need("checks", "write", "Checks", "read check runs, and publish its own"),
    Need(
        "statuses", "read", "Commit statuses", "read CI that reports by status, as Buildkite does"
    ),
    Need("actions", "write", "Actions", "read job logs, and start jobs and workflows", False),
    Need("workflows", "write", "Workflows", "backport changes to .github/workflows", False),
    Need("issues", "read", "Issues", "receive comments on pull requests"),
    Need("metadata", "read", "Metadata", "learn who has write access, and notice renames"),
)
# Setup does not ask for these: few need them, and Members reaches beyond the repositories.
OPTIONAL_PERMISSIONS = (
    Need("members", "read", "Members", "ask teams for reviews", False),
    Need("issues", "write", "Issues", "answer commands in issues", False),
)


def events(features: Features) -> list[str]:
    return sorted((features.events | INSTALLATION_EVENTS) - _UNASKED)


def lacking(granted: Mapping[str, str], needs: Iterable[Need] = PERMISSIONS) -> list[Need]:
    return [need for need in needs if _rank(granted.get(need.key)) < _rank(need.level)]


def surplus(granted: Mapping[str, str]) -> list[str]:
    needed = {need.key: need.level for need in (*PERMISSIONS, *OPTIONAL_PERMISSIONS)}
    return [f"{k}: {level}" for k, level in granted.items() if _rank(level) > _rank(needed.get(k))]


def _rank(level: str | None) -> int:
    return _LEVELS.index(level) if level in _LEVELS else -1
