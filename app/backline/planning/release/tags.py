"""The next release of a repository that holds no Julia package. Its tags are the record."""

import re
from dataclasses import dataclass, field

from backline.errors import InputError
from backline.julia.version import Version, dotted
from backline.planning.lines.branches import LineRules, number_in
from backline.planning.lines.history import History
from backline.planning.lines.survey import Survey
from backline.planning.lines.tags import LineNumber, ReleaseTag, ReleaseTags, padded, project_tags
from backline.planning.release.changes import read_changes
from backline.planning.release.notes import Notes
from backline.planning.release.requested_version import check_requested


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


def plan_tag(
    survey: Survey, branch: str, *, commit: str | None = None, version: Version | None = None
) -> TagPlan:
    """The next patch, unless a `version` is asked for."""
    head, tags = commit or survey.line(branch).commit, survey.release_tags[None]
    merged = History(survey.repository, head).tags
    reached = project_tags({name: ref for name, ref in survey.tags.items() if name in merged})
    line = _line_of(survey, branch, reached)
    # A line from before the project changed its tags' prefix keeps the old one.
    previous = tags.newest(line) or reached.newest(line)
    if previous and survey.repository.is_ancestor(head, previous.ref.commit):
        return TagPlan(branch, head, previous.ref.name, None, None)
    number = _next_number(previous, line)
    if version:
        check_requested(version, padded(line).line, [t.version for t in tags], survey, branch)
        number = version.triple[: 3 if version.patch else len(number)]
    base = previous or reached.newest()
    return TagPlan(
        branch,
        head,
        previous.ref.name if previous else None,
        _tag_name(number, previous or base or tags.newest(), survey),
        dotted(number),
        previous is None or previous.ref.name in merged,
        all(tag.number < number for tag in tags),
        Notes(base.ref.name, read_changes(survey, base.ref.commit, head)) if base else Notes(),
    )


def _line_of(survey: Survey, branch: str, reached: ReleaseTags) -> LineNumber:
    known = next((line.number for line in survey.lines if line.branch == branch), ())
    number = known or number_in(branch)
    is_line = LineRules().precedence(branch) is not None or survey.release_tags[None].newest(number)
    # The 1234 of "fix-1234" is no line.
    if not (number and is_line) and (newest := reached.newest()):
        return newest.line
    if not number:
        raise InputError(branch, "has no version in its name or its tags, so its line is unknown")
    # A branch such as `v1.x` continues the newest of the lines that its name covers.
    newest = reached.newest(number) or survey.release_tags[None].newest(number)
    return newest.line if newest and len(newest.line) > len(number) else number


def _next_number(previous: ReleaseTag | None, line: LineNumber) -> tuple[int, ...]:
    if previous is None:
        return padded(line).triple
    *start, patch = previous.version.triple[: len(line) + 1]
    return (*start, patch + 1)


def _tag_name(number: tuple[int, ...], model: ReleaseTag | None, survey: Survey) -> str:
    """Spelled like the `model`, or else like the tag of a prerelease."""
    names = [model.ref.name] if model else sorted(survey.tags, reverse=True)
    spellings = (re.match(r"(.*?)[0-9]+(?:([._])[0-9]|$)", name) for name in names)
    found = next((each for each in spellings if each and (model or each[2])), None)
    prefix, separator = (found[1], found[2] or ".") if found else ("v", ".")
    return prefix + separator.join(map(str, number)) + (model.suffix if model else "")
