"""Finding the line of a file that holds the project's own version, in any language."""

import re
from collections.abc import Sequence
from contextlib import suppress
from posixpath import basename
from typing import NamedTuple

from backline import tomlfile
from backline.errors import InputError
from backline.git.diffs import split_lines
from backline.julia.project import is_project_file

_NUMBER = rb"""["']?v?(\d{1,9}\.\d[\w.+-]{0,60})["']?,?\s*"""
_KEY = re.compile(rb"version\s*=\s*" + _NUMBER)
_OWN_TABLE = re.compile(rb"\[(project|package|workspace\.package|tool\.poetry|metadata)\]")
_TABLE_FILES = ("pyproject.toml", "Cargo.toml", "setup.cfg")
# By the file's name. A pattern for any `version` would also match those of tools and protocols.
_PATTERNS = [
    (re.compile(name), re.compile(start + _NUMBER))
    for name, start in (
        (r"(package|composer)\.json", rb'(?: {1,4}|\t)"version":\s*'),
        (r"setup\.py", rb"\s*version\s*=\s*"),
        (r"__init__\.py|__about__\.py|_*version_*\.py", rb"__version__(?:: str)?\s*=\s*"),
        (r"version\.rb", rb"\s*VERSION\s*=\s*"),
        (r"DESCRIPTION", rb"Version:\s*"),
        (r"VERSION(\.txt)?|version\.txt", rb""),
    )
]


class VersionLine(NamedTuple):
    #: From 0.
    position: int
    version: str


def may_hold_version(path: str) -> bool:
    name = basename(path)
    is_known = name in _TABLE_FILES or any(file.fullmatch(name) for file, _ in _PATTERNS)
    return is_known or is_project_file(path)


def own_version(path: str, content: bytes | None) -> str | None:
    """The project's version as this file spells it, if it does."""
    if is_project_file(path):
        with suppress(InputError):
            version = tomlfile.parse_limited(content or b"", path).get("version")
            return str(version) if version else None
    found = find_version_line(path, split_lines(content or b""))
    return found.version if found else None


def find_version_line(path: str, lines: Sequence[bytes]) -> VersionLine | None:
    name = basename(path)
    pattern = next((line for file, line in _PATTERNS if file.fullmatch(name)), None)
    for position, text in enumerate(lines):
        if name in _TABLE_FILES and text.startswith(b"["):
            pattern = _KEY if _OWN_TABLE.match(text) else None
        if pattern and (found := pattern.fullmatch(text)):
            return VersionLine(position, found[1].decode())
    return None
