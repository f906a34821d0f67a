"""What Pkg prints: resolver errors, lists of installed versions, and the version of Julia."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from backline.ci_logs.summary import MAX_PACKAGES, MAX_TEXT, LogSummary, ResolverError

_NAME = r"(\w{1,100})"
_UNSATISFIABLE = re.compile(rf"Unsatisfiable requirements detected for package {_NAME}")
_UNREGISTERED = re.compile(rf"expected package `{_NAME} \[\w+\]` to be registered")
_CLASH = re.compile(
    rf"empty intersection between {_NAME}@(.{{1,60}}?) and project compatibility (.+)"
)
_SUBJECT = re.compile(rf"^[ │├└─]*{_NAME} \[[0-9a-f]{{8}}\] log:")
_RESTRICTION = re.compile(r"restricted to versions (.{1,200}?) by ")
_LISTED = re.compile(
    rf"[ ⌃⌅→]*\[[0-9a-f]{{8}}\] (?:([-+↑↓~]) )?{_NAME}(?:.* ⇒)?(?: v([0-9][\w.+-]{{0,60}}))?"
)
_LISTING = re.compile(r" *(?:Status|Updating) `.*\.toml`")
_JULIA = re.compile(
    r"(?:^ *[Jj]ulia [Vv]ersion |hostedtoolcache/julia/| state on julia version )"
    r"(\d{1,3}\.\d{1,3}\.\d{1,3})"
)
SUCCESS = re.compile(r" *(?:Testing \S+ tests passed|SUCCESS)$")
SUCCESS_CUES = (b"tests passed", b"SUCCESS")
_EXCERPT_LINES = 12
_MAX_REQUIREMENTS = 100


@dataclass
class Conflict:
    package: str
    lines: list[str]
    clash: str | None = None
    requirements: dict[tuple[str, str], None] = field(default_factory=dict)
    _subjects: dict[int, str] = field(default_factory=dict)
    """The package whose log is open at each depth of the tree."""

    @classmethod
    def opened_by(cls, line: str) -> "Conflict | None":
        if found := _CLASH.search(line):
            bound = found[3][:MAX_TEXT]
            return cls(found[1], [line[:MAX_TEXT]], found[2], {(found[1], bound): None})
        if found := _UNSATISFIABLE.search(line) or _UNREGISTERED.search(line):
            return cls(found[1], [line[:MAX_TEXT]], None, {(found[1], "*"): None})
        return None

    def follow(self, line: str) -> bool:
        if subject := _SUBJECT.match(line):
            self._subjects[subject.start(1)] = subject[1]
            self._require(subject[1], "*")
        elif (depth := line.find("─") - 1) < 0:
            return False
        elif restriction := _RESTRICTION.search(line):
            self._require(self._subjects.get(depth, self.package), restriction[1])
        if len(self.lines) < _EXCERPT_LINES:
            self.lines.append(line[:MAX_TEXT])
        return True

    def _require(self, name: str, versions: str) -> None:
        if len(self.requirements) < _MAX_REQUIREMENTS:
            self.requirements[name, versions] = None

    def frozen(self) -> ResolverError:
        excerpt = "\n".join(self.lines)
        return ResolverError(self.package, self.clash, tuple(self.requirements), excerpt)


class Listings:
    """Installed versions. Later lists override earlier ones, as `Pkg.test` prints its own last."""

    def __init__(self) -> None:
        self.versions: dict[str, str] = {}

    def follow(self, line: str) -> bool:
        row = _LISTED.match(line)
        if row is None:
            return False
        change, name, version = row.groups()
        if change == "-":
            self.versions.pop(name, None)
        elif version and (name in self.versions or len(self.versions) < MAX_PACKAGES):
            self.versions[name] = version
        return True


class PkgReader:
    cues = (
        *(b"Unsatisfiable requirements", b"empty intersection", b"to be registered", b".toml`"),
        *(b"Running tests...", b"Test Summary:", *SUCCESS_CUES),
        *(b"ulia Version", b"julia version", b"hostedtoolcache/julia/"),
    )

    def __init__(self) -> None:
        self._listings = Listings()
        self._conflict: Conflict | None = None
        self._julia: str | None = None
        self._is_testing = False
        self._follow: Callable[[str], bool] | None = None

    def read(self, line: str) -> bool:
        if self._follow and self._follow(line):
            return True
        self._follow = None
        if conflict := Conflict.opened_by(line):
            self._conflict, self._follow = conflict, conflict.follow
        elif _LISTING.match(line):
            # What the tests themselves install is not what they were run with.
            self._follow = None if self._is_testing else self._listings.follow
        elif line.endswith("Testing Running tests..."):
            self._is_testing, self._conflict = True, None
        elif SUCCESS.match(line):
            self._is_testing, self._conflict = False, None
        elif "Test Summary:" in line:
            # The run went on, so the conflict did not end it.
            self._conflict = None
        elif not self._julia and (julia := _JULIA.search(line)):
            self._julia = julia[1]
        return self._follow is not None

    def summary(self) -> LogSummary:
        return LogSummary(
            resolver=self._conflict.frozen() if self._conflict else None,
            installed=tuple(self._listings.versions.items()),
            julia=self._julia,
        )
