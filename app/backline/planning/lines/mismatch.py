"""Noticing a version that does not belong to its branch's line.

A pick or a merge from a newer line can bring that line's version number along. Planning from it
would publish this branch's code as a patch of the other line.
"""

from backline.errors import InputError
from backline.julia.version import dotted
from backline.planning.lines.branches import LineRules, is_named_for_julia, number_in
from backline.planning.lines.history import History
from backline.planning.lines.release_state import PackageStatus
from backline.planning.lines.survey import Survey


def line_mismatch(
    survey: Survey, branch: str, status: PackageStatus, history: History
) -> InputError | None:
    """The error to report, if any. `status` is the root package's.

    The default branch is exempt, because it moves from line to line.
    """
    if survey.default and branch == survey.default.branch:
        return None
    line = _named_line(branch, status) or _inherited_line(status, history)
    if status.version.line[: len(line)] == line or _was_released_here(survey, status, history):
        return None
    mend = (
        "If a commit from a newer line changed the version, revert that commit"
        if status.version.line > line
        else f"Set a {dotted(line)} version first"
    )
    return InputError(
        status.project.file,
        f"says {status.version}, but {branch} is the {dotted(line)} line. {mend}. "
        f"To release {dotted(status.version.line)}, use a branch that is named for it",
    )


def _named_line(branch: str, status: PackageStatus) -> tuple[int, ...]:
    """The number in the branch's name, if the package has that line or would come to it next.

    Any other number may be a Julia's, as in `release-1.10`, so the result is then empty.
    """
    if LineRules().precedence(branch) is None or is_named_for_julia(branch):
        return ()
    named = number_in(branch)
    lines = {version.line for version in status.releases.taken}
    lines |= {step for major, minor in lines for step in ((major, minor + 1), (major + 1, 0))}
    lines.add(status.version.line)
    return named if any(line[: len(named)] == named for line in lines) else ()


def _inherited_line(status: PackageStatus, history: History) -> tuple[int, ...]:
    """The line of the branch's last release, once the project file's own line has releases."""
    last = status.last_release(history) if status.taken else None
    return last.version.line if last else ()


def _was_released_here(survey: Survey, status: PackageStatus, history: History) -> bool:
    """Whether maintainers released the other line from this very branch, and so meant it."""
    last = status.last_release(history)
    if last is None or last.version.line != status.version.line:
        return False
    other_tips = [survey.default.commit] if survey.default else []
    other_tips += [
        ref.commit
        for name, ref in survey.branches.items()
        if number_in(name) == last.version.line and LineRules().precedence(name) is not None
    ]
    return not any(survey.repository.is_ancestor(last.commit, home) for home in other_tips)
