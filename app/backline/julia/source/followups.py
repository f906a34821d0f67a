"""What is left for people to do after a bump: gates to look at, and a checklist."""

import re
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from backline.git.command import GitError
from backline.git.commits import read_commit
from backline.git.repository import Repository, git_date
from backline.julia.source import syntax
from backline.julia.source.files import JuliaFiles, UnreadableError
from backline.julia.source.gates import (
    GateKind,
    GateSite,
    Subjects,
    find_sites,
    find_variables,
    without_spaces,
)
from backline.julia.version import Version

_MAX_TEXT = 200
_BLAMES_AT_ONCE = 4
_BLAME_SECONDS = 30.0
_MAY_HOLD_GATES = re.compile(
    rb"pkgversion|PkgVersion|isdefined|hasproperty|@test_skip|@test_broken|#[#=\s]*@test"
    rb"|#=|(?:skip|broken) *="
)


@dataclass(frozen=True)
class GateExpression:
    text: str
    """Julia code for a name or a call, such as `CUSPARSE.version()`. Never a pattern."""
    same_numbers: bool = False
    """Whether it gives the upstream package's own version, so that flips can be worked out."""


@dataclass(frozen=True)
class UpstreamRules:
    """A repository's configuration for one upstream."""

    gates: tuple[GateExpression, ...] = ()
    breaking: tuple[str, ...] = ()
    compatible: tuple[str, ...] = ()
    """The checklists for the two kinds of release."""


@dataclass(frozen=True)
class Bump:
    name: str
    old: Version
    """The highest version that could be installed before."""
    new: Version

    @property
    def is_breaking(self) -> bool:
        return self.old.series != self.new.series


@dataclass(frozen=True)
class Gate:
    kind: GateKind
    path: str
    line: int
    text: str
    versions: tuple[Version, ...]
    """What it, or the gate that guards this test, compares with: two for a range."""
    flips: bool | None
    """Whether the bump changes the comparison's answer. None if that cannot be told."""
    tests: tuple[str, ...]
    """Titles of the test sets that a gate guards, or that a test is in."""
    introduced: datetime | None
    introduced_by: str | None
    """The commit that last changed the line, white space aside. None if the clone cannot say."""

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "versions": list(map(str, self.versions)),
            "tests": list(self.tests),
            "introduced": self.introduced.isoformat() if self.introduced else None,
        }


@dataclass(frozen=True)
class FollowUps:
    commit: str
    """The full hash, for permalinks."""
    bump: Bump
    gates: tuple[Gate, ...]
    """Newest first."""
    checklist: tuple[str, ...]
    unread: tuple[str, ...] = ()
    """Files that are too large, or missing from the clone."""

    def as_json(self) -> dict[str, Any]:
        return {
            "commit": self.commit,
            "upstream": self.bump.name,
            "breaking": self.bump.is_breaking,
            "gates": [gate.as_json() for gate in self.gates],
            "checklist": list(self.checklist),
            "unread": list(self.unread),
        }


def follow_ups(
    repository: Repository, revision: str, bump: Bump, rules: UpstreamRules | None = None
) -> FollowUps:
    rules = rules or UpstreamRules()
    commit = read_commit(repository, revision)
    contents, unread = _read(JuliaFiles(repository), commit.tree)
    expressions = {without_spaces(each.text): each.same_numbers for each in rules.gates}
    own = {"VERSION": True, "Base.VERSION": True} if bump.name == "julia" else {}
    sites = dict(_sites(contents, Subjects(bump.name, own | expressions)))

    def dated(path: str) -> list[Gate]:
        origins = _origins(repository, commit.sha, path, (site.line for site in sites[path]))
        lines = contents[path].decode("utf-8-sig", "replace").split("\n")
        return [
            Gate(
                site.kind,
                path,
                site.line,
                lines[site.line - 1].strip()[:_MAX_TEXT],
                site.comparison.versions if site.comparison else (),
                _flips(site, bump),
                site.tests,
                *origins.get(site.line, (None, None)),
            )
            for site in sites[path]
        ]

    with ThreadPoolExecutor(_BLAMES_AT_ONCE) as pool:
        gates = [gate for found in pool.map(dated, sites) for gate in found]
    gates.sort(key=lambda g: (-g.introduced.timestamp() if g.introduced else 0, g.path, g.line))
    checklist = rules.breaking if bump.is_breaking else rules.compatible
    return FollowUps(commit.sha, bump, tuple(gates), checklist, unread)


def _read(files: JuliaFiles, tree: str) -> tuple[dict[str, bytes], tuple[str, ...]]:
    try:
        listing = files.listing(tree)
    except UnreadableError:
        return {}, (".",)
    contents = {}
    for path, blob in listing.items():
        try:
            if not files.is_too_large(blob):
                contents[path] = files.content(blob)
        except UnreadableError:
            continue
    return contents, tuple(sorted(listing.keys() - contents.keys()))


def _sites(
    contents: Mapping[str, bytes], subjects: Subjects
) -> Iterator[tuple[str, list[GateSite]]]:
    local: dict[str, dict[str, bool]] = {}
    shared: dict[str, bool] = {}
    roots = {path: syntax.parse(contents[path]) for path in _candidates(contents, subjects)}
    for path, root in roots.items():
        for name, own, is_global in find_variables(root, subjects):
            (shared if is_global else local.setdefault(path, {}))[name] = own
    everywhere = Subjects(subjects.package, shared | dict(subjects.expressions))
    for path in _candidates(contents, everywhere):
        root = roots.get(path) or syntax.parse(contents[path])
        here = Subjects(subjects.package, local.get(path, {}) | dict(everywhere.expressions))
        if found := find_sites(root, here):
            yield path, found


def _candidates(contents: Mapping[str, bytes], subjects: Subjects) -> Iterator[str]:
    """The files that are worth parsing."""
    spellings = [re.findall(r"[\w!]+", each) for each in subjects.expressions]
    for path, content in contents.items():
        is_named = syntax.may_mention(content, subjects.package)
        if (is_named and _MAY_HOLD_GATES.search(content)) or any(
            words and all(syntax.may_mention(content, word) for word in words)
            for words in spellings
        ):
            yield path


def _flips(site: GateSite, bump: Bump) -> bool | None:
    if site.comparison is None or not site.has_own_numbers:
        return None
    return site.comparison.holds(bump.old) != site.comparison.holds(bump.new)


def _origins(
    repository: Repository, commit: str, path: str, lines: Iterable[int]
) -> dict[int, tuple[datetime, str]]:
    ranges = [f"-L{line},{line}" for line in sorted(set(lines))]
    options = ("--line-porcelain", "-w", "--no-textconv", "--ignore-revs-file=", "--root")
    try:
        blame = repository.run(
            "blame", *options, *ranges, commit, "--", path, timeout=_BLAME_SECONDS
        ).text
    except GitError:
        return {}
    cut_off = repository.shallow_commits()
    rows = re.findall(r"(?ms)^([0-9a-f]{40,64}) \d+ (\d+)\b.*?^committer-time (\d+)$", blame)
    return {
        int(line): (git_date(seconds), sha) for sha, line, seconds in rows if sha not in cut_off
    }
