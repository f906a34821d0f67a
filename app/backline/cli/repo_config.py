"""Reads a repository's `.github/backline.toml` for the command line.

pydantic is imported late: it takes longer to load than a small repository takes to plan.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from backline import tomlfile
from backline.errors import InputError
from backline.git.repository import Repository
from backline.paths import CONFIG_FILE
from backline.planning.lines.branches import LineRules

if TYPE_CHECKING:
    from backline.julia.source.followups import UpstreamRules

_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_LEAVE_OUT = re.compile(r"\blea?ve?[-_ ]?out[\"']?[ \t]*[=:\[]", re.IGNORECASE)


@dataclass(frozen=True)
class RepoConfig:
    lines: LineRules = field(default_factory=LineRules)
    ignore: Sequence[str] = ()
    upstreams: Mapping[str, UpstreamRules] = field(default_factory=dict)


def read_config(repository: Repository) -> RepoConfig:
    if not (tables := tomlfile.parse_limited(_read_file(repository), CONFIG_FILE)):
        return RepoConfig()
    from backline.features.compat.config import CompatConfig
    from backline.service.lines_config import LinesConfig

    compat = CompatConfig.alone_in(tables)
    return RepoConfig(LinesConfig.alone_in(tables).rules, compat.ignore, compat.rules)


@dataclass(frozen=True)
class NeverReleased:
    names: Sequence[str] = ()
    problem: InputError | None = None
    in_doubt: frozenset[str] = frozenset()
    """If `leave_out` cannot be parsed, every word in the file: any may be a package to exclude."""


def never_released(repository: Repository) -> NeverReleased:
    """Read `[release] leave_out`, even if the rest of the file is invalid."""
    content, problem = _read_file(repository), None
    tables: dict[str, Any] = {}
    if not content:
        return NeverReleased()
    from backline.features.release.config import ReleaseConfig

    try:
        tables = tomlfile.parse_limited(content, CONFIG_FILE)
        ReleaseConfig.alone_in(tables)
    except InputError as error:
        problem = error
    table = tables.get(ReleaseConfig.table)
    names = table.get("leave_out") if isinstance(table, dict) else None
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return NeverReleased(names, problem)
    # Dropping NULs makes a UTF-16 file readable enough to search.
    text = _COMMENT_LINE.sub("", content.replace(b"\0", b"").decode(errors="replace"))
    if not _LEAVE_OUT.search(text):
        return NeverReleased((), problem)
    misplaced = InputError(CONFIG_FILE, "leave_out is read only under [release]")
    return NeverReleased((), problem or misplaced, frozenset(re.findall(r"\w+", text)))


def _read_file(repository: Repository) -> bytes:
    """From the default branch, as the App reads it."""
    branches = repository.branches()
    default = branches.get(repository.default_branch(branches) or "")
    limit = tomlfile.MAX_FILE_BYTES + 1
    return (repository.read_file(default.commit, CONFIG_FILE, limit) if default else None) or b""
