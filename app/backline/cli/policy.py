"""What a repository's own `.github/backline.toml` says to a command.

pydantic is imported late: it takes longer to load than a small repository takes to plan.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from backline import tomlfile
from backline.compat.branches import LineRules
from backline.paths import CONFIG_FILE
from backline.vcs.repository import Repository

if TYPE_CHECKING:
    from backline.source.followups import UpstreamRules


@dataclass(frozen=True)
class Policy:
    lines: LineRules = field(default_factory=LineRules)
    ignore: Sequence[str] = ()
    upstreams: Mapping[str, UpstreamRules] = field(default_factory=dict)


def read_policy(repository: Repository) -> Policy:
    if not (tables := _read_tables(repository)):
        return Policy()
    from backline.bot.compat.config import CompatConfig, LinesConfig

    compat = CompatConfig.alone_in(tables)
    return Policy(LinesConfig.alone_in(tables).rules, compat.ignore, compat.rules)


def never_released(repository: Repository) -> Sequence[str]:
    if not (tables := _read_tables(repository)):
        return ()
    from backline.bot.release.config import ReleaseConfig

    return ReleaseConfig.alone_in(tables).leave_out


def _read_tables(repository: Repository) -> dict[str, Any]:
    """From the default branch, as the App reads them."""
    branches = repository.branches()
    default = branches.get(repository.default_branch(branches) or "")
    limit = tomlfile.MAX_FILE_BYTES + 1
    content = repository.read_file(default.commit, CONFIG_FILE, limit) if default else None
    return tomlfile.parse_limited(content or b"", CONFIG_FILE)
