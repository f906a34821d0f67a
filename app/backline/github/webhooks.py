"""What GitHub sends us, and its record of what it has tried to send in the last three days."""

import hashlib
import hmac
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from backline.github.client import Api
from backline.github.models import Model, Repository

MAX_BODY_BYTES = 25 * 1024 * 1024


def is_signed(secret: str, body: bytes, signature: str) -> bool:
    expected = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    return hmac.compare_digest(expected.encode(), signature.encode("utf-8", "replace"))


@dataclass(frozen=True)
class Event:
    delivery_id: str
    name: str
    payload: dict[str, Any]
    repository: Repository | None

    @classmethod
    def parse(cls, delivery_id: str, name: str, payload: object) -> Self:
        """Raises `ValueError` for a payload that GitHub would not send."""
        if not isinstance(payload, dict):
            raise ValueError("the payload is not an object")
        about = payload.get("repository")
        return cls(delivery_id, name, payload, Repository.model_validate(about) if about else None)

    @property
    def action(self) -> str | None:
        return self.text("action") or None

    @property
    def installation_id(self) -> int | None:
        return self.number("installation", "id")

    @property
    def repository_id(self) -> int | None:
        return self.repository.id if self.repository else None

    def get(self, *path: str) -> Any:
        """The value at `path`, or None wherever the path ends early."""
        value: Any = self.payload
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, *path: str) -> str:
        return value if isinstance(value := self.get(*path), str) else ""

    def number(self, *path: str) -> int | None:
        return value if isinstance(value := self.get(*path), int) else None


class Attempt(Model):
    id: int
    guid: str
    """The same for every attempt to deliver one event."""
    event: str
    status: str = ""
    status_code: int = 0
    delivered_at: datetime

    @property
    def arrived(self) -> bool:
        return self.status == "OK"


def list_attempts(app: Api) -> Iterator[Attempt]:
    """Newest first. GitHub's filter for failures leaves time-outs out, so it is not used."""
    return map(Attempt.model_validate, app.pages("/app/hook/deliveries"))


def find_event(app: Api, attempt_id: int) -> Event | None:
    found = app.find(f"/app/hook/deliveries/{attempt_id}")
    payload = found and (found.get("request") or {}).get("payload")
    return Event.parse(found["guid"], found["event"], payload) if payload else None
