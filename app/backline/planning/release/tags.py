"""The next patch release of a repository that holds no Julia package. Its tags are the record."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from backline.errors import InputError
from backline.planning.lines.branches import LineRules, number_in
from backline.planning.lines.survey import Survey
from backline.planning.release.changes import read_changes
from backline.planning.release.notes import Notes

_TAG = re.compile(r"(|.*?[^\d.])(\d{1,9}\.\d{1,9}(?:\.\d{1,9})?(?:[-_.+]?[A-Za-z][\w.+-]*)?)")


@dataclass(frozen=True)
class TagPlan:
    branch: str
    commit: str
    previous: str | None
    """The line's newest tag of a final release."""
    tag: str | None
    """None if there is nothing to release."""
    version: str | None
    descends: bool = True
    """Whether `previous` is in the branch's history."""
    is_latest: bool = False
    """Whether no line has a higher release."""
    notes: Notes = field(default_factory=Notes)


class _Tag(NamedTuple):
    version: Version
    prefix: str
    name: str
    commit: str


def plan_tag(survey: Survey, branch: str, *, commit: str | None = None) -> TagPlan:
    head, number = commit or survey.line(branch).commit, number_in(branch)
    merged = survey.repository.run("for-each-ref", "--format=%(refname:strip=2)", "--merged", head)
    reachable, tags = set(merged.text.split("\n")), _version_tags(survey)
    is_tagged = any(tag.version.release[: len(number)] == number for tag in tags)
    if not number or not (is_tagged or LineRules().precedence(branch) is not None):
        # The 1234 of "fix-1234" is no line.
        reached = (tag.version.release[:2] for tag in tags if tag.name in reachable)
        number = max(reached, default=number)
    if not number:
        raise InputError(branch, "has no version in its name or its tags, so its line is unknown")
    on_line = [tag for tag in tags if tag.version.release[: len(number)] == number]
    prefix = _usual_prefix([t for t in on_line if t.name in reachable] or on_line or tags)
    finals = [tag for tag in tags if tag.prefix == prefix and not tag.version.is_prerelease]
    previous = max((tag for tag in finals if tag in on_line), default=None)
    if previous is None:
        version = Version(".".join(map(str, (*number, 0, 0)[:3])))
        base = max((tag for tag in finals if tag.name in reachable), default=None)
    elif survey.repository.is_ancestor(head, previous.commit):
        return TagPlan(branch, head, previous.name, None, None)
    else:
        last, base = previous.version, previous
        version = Version(f"{last.major}.{last.minor}.{last.micro + 1}")
    return TagPlan(
        branch,
        head,
        previous.name if previous else None,
        f"{prefix}{version}",
        str(version),
        previous is None or previous.name in reachable,
        all(tag.version < version for tag in finals),
        Notes(base.name, read_changes(survey, base.commit, head)) if base else Notes(),
    )


def _version_tags(survey: Survey) -> list[_Tag]:
    found = []
    for name, ref in survey.tags.items():
        if match := _TAG.fullmatch(name):
            try:
                found.append(_Tag(Version(match[2]), match[1], name, ref.commit))
            except InvalidVersion:
                continue
    return found


def _usual_prefix(tags: list[_Tag]) -> str:
    """That of the newest tag. If components are tagged too, the bare one is the project's."""
    bare = [tag for tag in tags if tag.prefix in ("", "v")]
    return max(bare or tags).prefix if tags else "v"
