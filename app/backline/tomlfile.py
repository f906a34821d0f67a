"""The one place where TOML bytes become data, so that every file obeys the same limits."""

import codecs
import re
from typing import Any

import rtoml

from backline.errors import InputError

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 32
_TOO_DEEP = f"nests deeper than the limit of {MAX_NESTING} levels"

# No ending is required: looking for one from every quote would take quadratic time.
STRINGS_AND_COMMENTS = re.compile(
    r'"""(?:\\.?|[^\\])*?(?:"{3,5}|\Z)|"(?:\\.|[^"\\\n])*"?|#[^\n]*'
    r"|'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?",
    re.DOTALL,
)


def decode(content: bytes, source: str) -> str:
    """The file's text, without a byte-order mark."""
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        raise InputError(source, "is saved as UTF-32; TOML must be UTF-8")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content[:2]:
        raise InputError(source, "is saved as UTF-16; TOML must be UTF-8")
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(source, f"line {line} is not valid UTF-8") from None


def parse(content: bytes, source: str) -> dict[str, Any]:
    """Parse a file of any size, such as a registry's index."""
    try:
        # The parser would keep the CR in text of several lines.
        return rtoml.loads(decode(content, source).replace("\r\n", "\n"))
    except rtoml.TomlParsingError as error:
        if str(error).startswith("recursion limit"):
            raise InputError(source, _TOO_DEEP) from None
        raise InputError(source, f"is not valid TOML: {_one_line(str(error))}") from None


def parse_limited(content: bytes, source: str) -> dict[str, Any]:
    """Parse a project or configuration file, refusing one that is too large or too deep."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(source, f"is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    if content.count(b"[") + content.count(b"{") > MAX_NESTING:
        _refuse_deep_nesting(decode(content, source), source)
    document = parse(content, source)
    # Dotted keys nest without any bracket.
    if _depth(document) > MAX_NESTING:
        raise InputError(source, _TOO_DEEP)
    return document


def _depth(document: dict[str, Any]) -> int:
    depth, values = 0, list(document.values())
    while nested := [value for value in values if isinstance(value, dict | list)]:
        values = [v for each in nested for v in (each.values() if isinstance(each, dict) else each)]
        depth += 1
    return depth


def _refuse_deep_nesting(text: str, source: str) -> None:
    depth = 0
    for bracket in re.findall(r"[\[\]{}]", STRINGS_AND_COMMENTS.sub("", text)):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_NESTING:
            raise InputError(source, _TOO_DEEP)


def _one_line(message: str) -> str:
    """The parser's position and reason, without its drawing of the offending line."""
    lines = [line for line in message.splitlines() if not re.match(r"\s*\d*\s*\|", line)]
    return ": ".join(lines).removeprefix("TOML parse error ")[:300]
