"""Requests and answers, apart from any server."""

import json
from dataclasses import dataclass, field


@dataclass(eq=False)
class Request:
    """`kind` is api, git or web. The path of an api request has no `/api/v3`."""

    method: str
    path: str
    kind: str
    query: dict = field(repr=False)
    headers: dict = field(repr=False)
    raw_path: str = field(repr=False)
    content: bytes = field(repr=False)
    body: object = field(default=None, repr=False)
    actor: str | None = None
    status: int | None = None
    is_counted: bool = False
    """Against the hourly quota."""
    time: float = field(default=0, repr=False)


@dataclass
class Response:
    """`body` is JSON data, bytes, a Path to stream, or None."""

    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)

    @property
    def is_json(self):
        return isinstance(self.body, dict | list)

    def encoded(self):
        return json.dumps(self.body).encode() if self.is_json else self.body or b""


def redirect(location, status=302):
    return Response(status, headers={"location": location})
