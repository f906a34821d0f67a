"""A job that a CI file sets up, and the name under which it reports."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from backline.julia.ci_config.yamlfile import Shortened

MAX_JOBS = 1000
RUNS_TESTS = re.compile(r'\bPkg\.test\b|\bruntests\b|\bmake\s+test\b|(?:\]|pkg")\s*test\b')
UNKNOWN = "\0"
"""Stands in a job's name for a part that only CI can work out."""


@dataclass(frozen=True)
class Job:
    file: str
    name: str
    julia: str
    """As CI reads it: "1.10", "1", "lts", "nightly"."""
    runs_tests: bool
    """False for documentation, benchmarks and the like."""
    may_fail: bool = False
    is_buildkite: bool = False
    is_conditional: bool = False
    """It may be left out of a build that has no skip marker and is no draft."""

    @property
    def caveat(self) -> str | None:
        if not isinstance(self.julia, Shortened):
            return None
        written = self.julia.written
        return f"{self.file}: an unquoted {written} is read as {self.julia}; write '{written}'."

    def reports_as(self, check: str) -> bool:
        if self.is_buildkite:
            if not check.startswith("buildkite/"):
                return False
            check = check.split("/", 2)[-1]
        return _fits([slug(part) for part in self.name.split(UNKNOWN)], slug(check))


def slug(name: str) -> str:
    """Turn a label into a status name, as Buildkite does. This also evens out spacing and case."""
    return "-".join(re.findall(r"[^\W_]+", name.lower().replace(".", " dot ")))


def _fits(parts: list[str], name: str) -> bool:
    words = f"-{name}-"
    if len(parts) == 1:
        return parts[0] == name
    first, *middle, last = (f"-{part}-" if part else "-" for part in parts)
    has_ends = words.startswith(first) and words.endswith(last)
    return any(parts) and has_ends and all(part in words for part in middle)


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Match a name against globs, ignoring case.

    Brackets are literal: check names often have them.
    """
    return any(fnmatchcase(name.lower(), one.lower().replace("[", "[[]")) for one in patterns)
