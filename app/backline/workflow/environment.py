"""What a run is told, in the variables that GitHub Actions sets."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from backline.errors import InputError
from backline.github.token_client import INSTALLATION_ID
from backline.github.webhooks import MAX_BODY_BYTES, Event
from backline.service.digests import digest
from backline.settings import Settings, web_address

# Actions' names for events that have another name as webhooks.
_WEBHOOK_NAMES = {"pull_request_target": "pull_request"}
_ADDRESSES = {"github_url": "GITHUB_SERVER_URL", "github_api_url": "GITHUB_API_URL"}


@dataclass(frozen=True)
class Environment:
    repository: str
    token: str = field(repr=False)
    settings: Settings
    event: Event | None
    workflow: str | None
    """The path of the file that started the run. None outside Actions."""
    summary_file: Path | None

    @classmethod
    def read(cls, variables: Mapping[str, str]) -> Self:
        given = {name: value.strip() for name, value in variables.items() if value.strip()}
        workflow = re.fullmatch(r"[^/]+/[^/]+/(.+?)@.*", given.get("GITHUB_WORKFLOW_REF", ""))
        summary = given.get("GITHUB_STEP_SUMMARY")
        return cls(
            _required(given, "GITHUB_REPOSITORY", r"[\w-]+/(?!\.\.?$)[\w.-]+", "OWNER/NAME"),
            _required(given, "GITHUB_TOKEN", r"[!-~]+", "a token"),
            _settings(given),
            _event(given),
            workflow[1] if workflow else None,
            Path(summary) if summary else None,
        )

    def add_to_summary(self, markdown: str) -> None:
        if self.summary_file:
            with self.summary_file.open("a", encoding="utf-8") as file:
                file.write(f"{markdown}\n")


def _required(given: Mapping[str, str], name: str, pattern: str, wanted: str) -> str:
    if name not in given:
        raise InputError(name, f"is not set; it must be {wanted}")
    if not re.fullmatch(pattern, given[name], re.ASCII):
        raise InputError(name, f"must be {wanted}")
    return given[name]


def _settings(given: Mapping[str, str]) -> Settings:
    """The service's settings, without those that are about an App or about other repositories."""
    addresses: dict[str, str] = {}
    for setting, name in _ADDRESSES.items():
        try:
            addresses |= {setting: web_address(given[name])} if name in given else {}
        except ValueError as error:
            raise InputError(name, str(error)) from None
    return Settings.from_environment(
        app_id=None,
        private_key_file=None,
        database_url=None,
        watch=(),
        organisations=(),
        # No more events can arrive, so there is no burst to wait out.
        ci_delay_seconds=0,
        **addresses,
    )


def _event(given: Mapping[str, str]) -> Event | None:
    name, path = given.get("GITHUB_EVENT_NAME"), given.get("GITHUB_EVENT_PATH")
    if not name or not path:
        return None
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_BODY_BYTES:
        raise InputError(path, "is larger than the limit of 25 MB")
    try:
        payload = json.loads(content)
        # The same event has the same id, so running a job again does not repeat it.
        event = Event.parse(digest(name, payload), _WEBHOOK_NAMES.get(name, name), payload)
    except (ValueError, RecursionError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(path, f"is not an event from GitHub: {cause}") from None
    event.payload["installation"] = {"id": INSTALLATION_ID}
    return event
