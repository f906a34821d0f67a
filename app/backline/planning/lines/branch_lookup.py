"""From the word that a person typed to a branch. A version number selects only a release line."""

import re
import sys
from collections.abc import Collection

from backline.errors import InputError
from backline.paths import CONFIG_FILE
from backline.phrases import did_you_mean, listed
from backline.planning.lines.branches import LineRules, number_in

_LINE_NUMBER = re.compile(r"v?[0-9]{1,9}(?:\.[0-9]{1,9})?(?:\.x)?", re.IGNORECASE)
_ANY_VERSION = re.compile(r"v?[0-9]+(?:\.[0-9]+)*(?:\.x)?", re.IGNORECASE)
# Other ecosystems' names for a line, as Spark's branch-3.5. A number may select one, though it
# is a line only if a release was made on it.
_OTHER_LINE_NAME = re.compile(
    r"(?:branch|branches|rel|series|line)"
    r"[/_-]v?[0-9]{1,9}\.(?:[0-9]{1,9}(?:\.x)?|x)"
)
_LAST_RANK = sys.maxsize
_LINES_SHOWN = 5


class NoSuchBranchError(InputError):
    """No branch fits. A number that fits several raises a plain `InputError`."""


def is_line_number(word: str) -> bool:
    return _LINE_NUMBER.fullmatch(word) is not None


def find_branch(word: str, branches: Collection[str], rules: LineRules) -> str:
    """The branch that is meant by a whole name, or by a line's number such as `6.2` or `v6.2`."""
    lines = release_branches(branches, rules)
    if word in lines:
        return word
    if is_line_number(word):
        fitting = [name for name in lines if number_in(name) == number_in(word)]
        best = [name for name in fitting if _rank(name, rules) == _rank(fitting[0], rules)]
        if len(best) > 1:
            raise InputError(word, f"could mean {' or '.join(best)}")
        if best:
            return best[0]
    if word in branches:
        return word
    raise NoSuchBranchError(word, f"there is no such branch{_hint(word, branches, lines)}")


def release_branches(branches: Collection[str], rules: LineRules) -> list[str]:
    """Newest line first, and within a line by precedence."""
    ranked = [(rank, name) for name in branches if (rank := _rank(name, rules)) is not None]
    return sorted((name for _, name in sorted(ranked)), key=number_in, reverse=True)


def _rank(branch: str, rules: LineRules) -> int | None:
    rank = rules.precedence(branch)
    return _LAST_RANK if rank is None and _OTHER_LINE_NAME.fullmatch(branch) else rank


def newest_lines(lines: list[str]) -> str:
    """A clause to end a sentence with, or nothing."""
    if len(lines) == 1:
        return f"; the only line is {lines[0]}"
    return f"; the newest lines are {listed(lines[:_LINES_SHOWN])}" if lines else ""


def _hint(word: str, branches: Collection[str], lines: list[str]) -> str:
    if not _ANY_VERSION.fullmatch(word):
        return did_you_mean(word, branches) or newest_lines(lines)
    if not lines:
        return (
            ", and a number selects only a release line, such as release-1.2; "
            f"give the branch's whole name, or list it under [lines] add in {CONFIG_FILE}"
        )
    # `6` or `6.2.1` for release-6.2, or `6.2` for release-6.
    number = number_in(word)
    near = [name for name in lines if _is_prefix(*sorted((number, number_in(name)), key=len))]
    return f"; did you mean {' or '.join(near[:_LINES_SHOWN])}?" if near else newest_lines(lines)


def _is_prefix(short: tuple[int, ...], long: tuple[int, ...]) -> bool:
    return bool(short) and long[: len(short)] == short
