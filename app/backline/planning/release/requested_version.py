"""`--version`: a minor release on an old series, such as 1.5.0 after 2.0.0 is out."""

import re
from collections.abc import Collection

from backline.errors import InputError
from backline.julia.version import Version, dotted, parse_version
from backline.planning.lines.survey import Survey


def parse_requested(text: str) -> Version:
    if not re.fullmatch(r"v?[0-9]{1,9}(?:\.[0-9]{1,9}){1,2}", text):
        raise InputError(f"--version {text[:40]}".strip(), "is not a version such as 1.5.0")
    return parse_version(text)


def check_requested(
    version: Version, line: tuple[int, int], taken: Collection[Version], survey: Survey, branch: str
) -> None:
    """Refuse a version that `branch`, whose releases so far are of `line`, must not publish."""
    if cause := _objection(version, line, taken) or _other_owner(version, line, survey, branch):
        raise InputError(f"--version {version}", cause)


def _objection(version: Version, line: tuple[int, int], taken: Collection[Version]) -> str | None:
    if version in taken:
        return "has been released already"
    if version.line < line:
        return f"is below the branch's line, {dotted(line)}"
    if version.major != line[0]:
        return f"is a breaking release, and the branch holds {line[0]}.x"
    if (newest := max((v for v in taken if v.line == line), default=version)) > version:
        return f"is below {newest}, the line's newest release"
    newer = [each for each in taken if each.major == version.major and each.line > line]
    if newer and version.line != line:
        return f"would publish {dotted(line)}'s code in a series that has gone on to {max(newer)}"
    return None


def _other_owner(
    version: Version, line: tuple[int, int], survey: Survey, branch: str
) -> str | None:
    """Another branch may be about to release that version."""
    package = survey.line(branch).package
    for other in filter(None, (*survey.lines, survey.default)):
        number = other.number_of(package)
        is_ahead = number[:1] == line[:1] and number > line
        if is_ahead and other.branch != branch and version.line != line:
            return f"belongs to {other.branch}, which has moved on to {dotted(number)}"
    return None
