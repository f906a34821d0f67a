"""YAML as text, lists and dictionaries. Tags are ignored, so nothing is ever constructed."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from backline.errors import InputError

MAX_BYTES = 256 * 1024
MAX_VALUES = 50_000
"""With every alias counted as all that it stands for."""
MAX_DEPTH = 50
_DECIMAL = re.compile(r"[0-9]+\.[0-9]*0")


class Shortened(str):
    """An unquoted number such as 1.10, as CI reads it: 1.1."""

    written: str


def parse_yaml(content: bytes, file: str) -> Any:
    """The first document."""
    if len(content) > MAX_BYTES:
        raise InputError(file, f"is larger than {MAX_BYTES // 1024} KiB")
    try:
        events = yaml.parse(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        return first and _Builder(events).build(first, 0)
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(file, " ".join(str(error).split())[:300]) from None


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    """Where CI takes either one value or a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def text(value: Any) -> str:
    return value if isinstance(value, str) else ""


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = 0
        self._deepest = 0

    def build(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ValueError(f"*{event.anchor} names no anchor that ends before it")
            value, size, height = self._anchors[event.anchor]
            self._grow(size, depth + height)
            return value
        size_before, deepest_before, self._deepest = self._size, self._deepest, depth
        self._grow(1, depth)
        value = (
            _scalar(event) if isinstance(event, yaml.ScalarEvent) else self._nested(event, depth)
        )
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _grow(self, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if self._size > MAX_VALUES or depth > MAX_DEPTH:
            raise ValueError(f"expands to more than {MAX_VALUES:,} values or {MAX_DEPTH} levels")

    def _nested(self, start: Any, depth: int) -> Any:
        values = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            values.append(self.build(event, depth + 1))
        if isinstance(start, yaml.SequenceStartEvent):
            return values
        own = dict(zip(map(text, values[::2]), values[1::2], strict=True))
        for inherited in items(own.pop("<<", None)):
            own = mapping(inherited) | own
        return own


def _scalar(event: Any) -> str | None:
    if event.style or event.tag:
        return str(event.value)
    if _DECIMAL.fullmatch(event.value):
        number = Shortened(event.value.rstrip("0").rstrip("."))
        number.written = event.value
        return number
    return None if event.value in ("", "~", "null") else str(event.value)
