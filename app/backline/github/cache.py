"""Stored answers for conditional requests, which cost no quota when GitHub answers 304.

Nothing is served without asking GitHub, so an answer is never stale. Each installation and user
has answers of their own. githubkit's cache does not fit: it varies on `Authorization`, so each
hourly token would start it empty.
"""

import hashlib
import threading
import zlib
from collections import OrderedDict
from dataclasses import dataclass
from typing import Self

import httpx

MAX_BYTES = 64 * 1024 * 1024
_ENTRY_OVERHEAD_BYTES = 600
# GitHub's ETag is the SHA-256 of these request headers and the body, joined by colons. That is
# undocumented (see bored-engineer/github-conditional-http-transport), so it is checked per answer.
_HASHED_HEADERS = ("accept", "authorization", "cookie")
_FROM_CACHE = "backline.from_cache"


@dataclass(frozen=True, slots=True)
class StoredAnswer:
    etag: str
    is_etag_predictable: bool
    link: str
    compressed_body: bytes

    @classmethod
    def of(cls, response: httpx.Response) -> Self:
        etag, body = response.headers["etag"], response.content
        is_predictable = etag.removeprefix("W/") == _expected_etag(response.request.headers, body)
        return cls(etag, is_predictable, response.headers.get("link", ""), zlib.compress(body, 1))

    @property
    def size(self) -> int:
        return len(self.compressed_body) + len(self.link) + _ENTRY_OVERHEAD_BYTES

    def etag_for(self, request_headers: httpx.Headers) -> str:
        """The ETag that this body has for the request's token, which may be a newer one."""
        if not self.is_etag_predictable or "authorization" not in request_headers:
            return self.etag
        weak = "W/" if self.etag.startswith("W/") else ""
        return weak + _expected_etag(request_headers, zlib.decompress(self.compressed_body))

    def revalidated(self, not_modified: httpx.Response) -> httpx.Response:
        """The stored body as a 200, with the headers of GitHub's 304."""
        headers = httpx.Headers({"link": self.link} if self.link else {})
        headers.update(not_modified.headers)
        for name in ("content-encoding", "content-length"):
            headers.pop(name, None)
        return httpx.Response(
            httpx.codes.OK,
            headers=headers,
            content=zlib.decompress(self.compressed_body),
            request=not_modified.request,
            extensions={_FROM_CACHE: True},
        )


class AnswerCache:
    """Drops the least recently used answers beyond `max_bytes`."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._max_bytes = max_bytes
        self._bytes = 0
        self._answers: OrderedDict[str, StoredAnswer] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> StoredAnswer | None:
        with self._lock:
            if key in self._answers:
                self._answers.move_to_end(key)
            return self._answers.get(key)

    def put(self, key: str, answer: StoredAnswer) -> None:
        with self._lock:
            if replaced := self._answers.pop(key, None):
                self._bytes -= replaced.size
            self._answers[key] = answer
            self._bytes += answer.size
            while self._bytes > self._max_bytes:
                self._bytes -= self._answers.popitem(last=False)[1].size

    def items(self) -> list[tuple[str, StoredAnswer]]:
        """The least recently used first."""
        with self._lock:
            return list(self._answers.items())


def is_from_cache(response: httpx.Response) -> bool:
    return _FROM_CACHE in response.extensions


def _expected_etag(request_headers: httpx.Headers, body: bytes) -> str:
    values = [request_headers[name].encode() for name in _HASHED_HEADERS if name in request_headers]
    return f'"{hashlib.sha256(b":".join([*values, body])).hexdigest()}"'
