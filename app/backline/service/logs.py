"""Log lines that carry the job and the delivery, and never a credential."""

import json
import logging
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from pydantic import SecretStr

from backline.git.command import without_credentials
from backline.settings import Settings

_TOKEN = re.compile(
    r"\b(?:gh[pousr]|github_pat)_[\w.-]+|\bbk[a-z]{2,3}_[\w.-]{20,}|\beyJ[\w-]+\.[\w-]+\.[\w-]+"
    r"|(?<=Authorization: )\w+ \S+|-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:KEY-----|\Z)"
)
# Anything shorter would turn up in ordinary words.
_SHORTEST_SECRET = 8
_secrets: set[str] = set()
_fields: ContextVar[Mapping[str, Any] | None] = ContextVar("log_fields", default=None)


def conceal(settings: Settings) -> None:
    """Have `redact` know the operator's secrets, which have no form to be recognised by."""
    values = [value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)]
    for location in (settings.database, *settings.registries, *settings.watch):
        values += re.findall(r"://[^/:@]*:([^/]+)@", location)
        values += re.findall(r"[?&]password=([^&]+)", location)
    _secrets.update(v for v in values if len(v) >= _SHORTEST_SECRET and v != settings.database)


def conceal_text(secret: str) -> None:
    if len(secret) >= _SHORTEST_SECRET:
        _secrets.add(secret)


def redact(text: str) -> str:
    text = _TOKEN.sub("[redacted]", without_credentials(text))
    for secret in tuple(_secrets):
        text = text.replace(secret, "[redacted]")
    return text


@contextmanager
def bound(**fields: object) -> Iterator[None]:
    """Add these fields to every line that this thread logs meanwhile."""
    given = {name: value for name, value in fields.items() if value is not None}
    token = _fields.set({**(_fields.get() or {}), **given})
    try:
        yield
    finally:
        _fields.reset(token)


def field(name: str) -> Any:
    return (_fields.get() or {}).get(name)


class Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool = False) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        level, fields = record.levelname.lower(), _fields.get() or {}
        message = redact(super().format(record))
        if self._as_json:
            return json.dumps({"time": when, "level": level, **fields, "message": message})
        pairs = "".join(f" {name}={value}" for name, value in fields.items())
        # Indented, so that no outside text can pass for a line of its own.
        return "\n    ".join(f"{when} {level}{pairs} {message}".splitlines())


def configure(level: str, form: str = "text") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(as_json=form == "json"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("backline").setLevel(level.upper())
    # DBOS prints by itself unless its logger has a handler already.
    logging.getLogger("dbos").addHandler(logging.NullHandler())
