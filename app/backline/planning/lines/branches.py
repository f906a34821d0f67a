"""What a branch's name, and the repository's configuration, say about release lines."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase

from backline.git.ref_names import ESCAPED_BYTE

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_HAS_DOT = r"(?=v?[0-9]+\.)"
_MAINTENANCE = "(?:maint|maintenance|stable|support|lts)"
# In order of precedence. Without a dot, "backport-1234" or "1234" is a pull request's number.
_LINE_NAMES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"release-v?{_NUMBER}(?:\.x)?",
        rf"releases?[/_-]v?{_NUMBER}(?:\.x)?",
        rf"{_MAINTENANCE}[/_-]v?{_NUMBER}(?:\.x)?",
        rf"(?:{_HAS_DOT}|(?=v))v?{_NUMBER}(?:\.x)?",
        rf"(?:backports?|(?:release[/_-])?julia)[/_-]{_HAS_DOT}v?{_NUMBER}(?:\.x)?",
        r"v?[0-9]{1,9}(?:[.-][0-9]{1,9})?(?:\.x)?-(?:maint|maintenance|stable|lts)",
    )
)
_SUBPACKAGE_LINE_NAME = re.compile(r"release-(\w+)-v?[0-9]{1,9}\.[0-9]{1,9}(?:\.x)?")
_LINE_WORD = re.compile(
    rf"[vx]|rel|releases?|backports?|{_MAINTENANCE}|branch(?:es)?|series|line|legacy|old|julia"
    r"|patches|main|master"
)
# A bot's branch, or one that collects changes for a line that it names: backports-release-1.10.
_WORK_BRANCH = re.compile(
    r"(?:compathelper|dependabot|renovate|backline|mergify|gh-readonly-queue)/"
    r"|release-please-|.*backport.*[-/_]release[-/_]v?[0-9]"
)


@dataclass(frozen=True)
class LineRules:
    """The `[lines]` table. Each entry is a branch's name or a glob."""

    add: tuple[str, ...] = ()
    retire: tuple[str, ...] = ()
    maintain: tuple[str, ...] = ()

    def precedence(self, branch: str) -> int | None:
        """Where two branches hold one line, the lower wins. None: its name makes it no line."""
        if _matches(branch, self.add):
            return -1
        ranks = (rank for rank, name in enumerate(_LINE_NAMES) if name.fullmatch(branch))
        # A glob such as `release-*` would also take in `release-notes`, so only a whole name does.
        return next(ranks, -1 if branch in self.maintain else None)

    def retires(self, branch: str) -> bool:
        return _matches(branch, self.retire)

    def maintains(self, branch: str) -> bool:
        return _matches(branch, self.maintain) and not self.retires(branch)


def _matches(branch: str, patterns: Collection[str]) -> bool:
    return any(fnmatchcase(branch, pattern) for pattern in patterns)


def version_in(branch: str) -> tuple[int, ...]:
    """The first run of numbers in a name: (6, 2) for `release-6.2` and for `6-2-stable`."""
    match = re.search(r"[0-9]{1,9}(?:[._-][0-9]{1,9}){0,2}", ESCAPED_BYTE.sub("?", branch))
    return tuple(map(int, re.split("[._-]", match[0]))) if match else ()


def number_in(branch: str) -> tuple[int, ...]:
    """The major and, if it has one, the minor version in a branch's name."""
    return version_in(branch)[:2]


def is_named_for_julia(branch: str) -> bool:
    """Whether the number in its name is a Julia's, as in `julia-1.10`."""
    return "julia" in branch.lower()


def with_number(branch: str, number: tuple[int, ...]) -> str:
    """The same kind of name for another line: `6-1-stable` for (7, 0) is `7-0-stable`."""
    old = r"[0-9]+(?:([.-])[0-9]+)?"
    return re.sub(old, lambda match: (match[1] or ".").join(map(str, number)), branch, count=1)


def subpackage_in(branch: str) -> str | None:
    """The package in `release-Core-1.2`, which is how Backline names a subpackage's line."""
    match = _SUBPACKAGE_LINE_NAME.fullmatch(branch)
    return match[1] if match else None


def has_only_line_words(branch: str, packages: Collection[str]) -> bool:
    """Such as `v6-backport`, `Backport` or `Core/release-1`, where Core is one of `packages`."""
    # A project's name may have hyphens of its own, as in `my-tool-1.2.x`.
    packages = sorted(name for name in packages if not _LINE_WORD.fullmatch(name.lower()))
    start = next((name for name in reversed(packages) if branch.startswith(f"{name}-")), "")
    parts = re.split("[-/]", branch.removeprefix(start))
    rest = "-".join(word for word in parts if word not in packages)
    words = re.findall(r"[^\W\d_]+", rest.lower())
    return all(map(_LINE_WORD.fullmatch, words)) and bool(words or "." in rest)


def is_work_branch(branch: str) -> bool:
    """Whether it is never a line, whatever was tagged on it."""
    return _WORK_BRANCH.match(branch) is not None
