"""What the words after `/backport` ask for. No I/O here.

To add an option:

1. Give it a row in `OPTIONS`, and describe it in `docs/commands.md`.
2. Give it a field in `BackportOptions`, in `planning/backport/facts.py`, which is stored with the
   request. Add it to that class's `command`, or the commands that we suggest will drop it.
3. Read it as `row.options`. `_pick`, in `load.py`, does so for those that change the pick.

An option that matters only while the command runs, like `--create`, is a field of `Arguments`
instead, which `commands.py` reads.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from urllib.parse import unquote

from backline.errors import InputError
from backline.phrases import did_you_mean
from backline.planning.backport.facts import BackportOptions
from backline.planning.backport.results import Resolution, Side

MAX_TARGETS = 10
MAX_PULLS = 30
MAX_INCLUDED = 10
MAX_RESOLUTIONS = 20

_FILLER = re.compile(r"(?i)to|onto|into|on|and|&|\+|also|this|it|the|branch(?:es)?|lines?")
_PULL = re.compile(r"(?:#|https?://\S+/pull/)([0-9]{1,9})/?")
_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")


@dataclass(frozen=True)
class Arguments:
    targets: tuple[str, ...] = ()
    """As written."""
    options: BackportOptions = field(default_factory=BackportOptions)
    pulls: tuple[int, ...] = ()
    """The pull requests to backport. If none is named, it is the one that was commented on."""
    create: bool = False
    cancel: bool = False
    unread: tuple[str, ...] = ()
    """Words that look like arguments, but stand in the prose after the command."""


@dataclass(frozen=True)
class Option:
    flag: str
    add: Callable[[Arguments, str], Arguments]
    """Given the arguments so far, and the option's value if it takes one."""
    value: str = ""
    """What stands for its value in the usage line."""
    needs: str = ""
    """The same in words, for the error when it is missing."""


def _include(so_far: Arguments, word: str) -> Arguments:
    if _COMMIT.fullmatch(word):
        change = word.lower()
    elif found := _PULL.fullmatch(word) or _PULL.fullmatch(f"#{word}"):
        change = f"#{int(found[1])}"
    else:
        raise InputError(word, "--with takes a pull request, as #123, or a commit")
    including = tuple(dict.fromkeys((*so_far.options.including, change)))
    return replace(so_far, options=replace(so_far.options, including=including))


def _choose(side: Side, so_far: Arguments, word: str) -> Arguments:
    # A space or a comma would end the word, so a path has them as %20 and %2C.
    chosen = tuple(dict.fromkeys((*so_far.options.resolutions, Resolution(unquote(word), side))))
    return replace(so_far, options=replace(so_far.options, resolutions=chosen))


OPTIONS = (
    Option("--with", _include, "#N", "a pull request, as #123, or a commit"),
    Option("--without", partial(_choose, Side.TARGET), "PATH", "a file or folder to leave out"),
    Option("--theirs", partial(_choose, Side.SOURCE), "PATH", "a file or folder to take whole"),
    Option("--create", lambda so_far, _: replace(so_far, create=True)),
    Option(
        "--draft", lambda so_far, _: replace(so_far, options=replace(so_far.options, draft=True))
    ),
    Option("--cancel", lambda so_far, _: replace(so_far, cancel=True)),
)
USAGE = " ".join(["BRANCH... [#N...]", *(f"[{f'{o.flag} {o.value}'.strip()}]" for o in OPTIONS)])


def read_arguments(
    words: Sequence[str], branches: Collection[str], here: int = 0, repository: str = ""
) -> Arguments:
    """`here` is the pull request that was commented on, if it was one, in `repository`."""
    found, rest, names_here = Arguments(), iter(words), False
    for word in rest:
        if word.startswith("--"):
            option, value = _option(word, rest)
            found = option.add(found, value)
        elif word not in branches and _FILLER.fullmatch(word):
            names_here |= word.lower() == "this"
        elif word not in branches and found.options.including and _is_change(word):
            found = _include(found, word)
        elif word not in branches and (pull := _PULL.fullmatch(word)):
            if not word.startswith("#") and f"{repository}/pull/".lower() not in word.lower():
                raise InputError(word, "is not a pull request of this repository")
            found = replace(found, pulls=(*found.pulls, int(pull[1])))
        elif found.targets and is_prose(word, branches):
            # "6.2 but not 5.11" must not reach 5.11.
            unread = tuple(each for each in (word, *rest) if re.search(r"^--|\d\.\d", each))
            found = replace(found, unread=unread)
        else:
            found = replace(found, targets=tuple(dict.fromkeys((*found.targets, word))))
    this = [here] if here and names_here and found.pulls else []
    return _checked(replace(found, pulls=tuple(dict.fromkeys((*this, *found.pulls)))))


def _checked(found: Arguments) -> Arguments:
    _limit(found.targets, MAX_TARGETS, "branches")
    _limit(found.pulls, MAX_PULLS, "pull requests")
    _limit(found.options.including, MAX_INCLUDED, "changes after --with")
    _limit(found.options.resolutions, MAX_RESOLUTIONS, "paths")
    if len(found.pulls) > 1 and found.options != BackportOptions():
        cause = "takes only --create and --cancel with a list; give other options for one at a time"
        raise InputError("/backport", cause)
    return found


def is_prose(word: str, branches: Collection[str]) -> bool:
    could_be_a_name = word[0].isalnum() and bool(re.search(r"[\d/_-]", word))
    return not (word in branches or could_be_a_name or did_you_mean(word, branches))


def _option(word: str, rest: Iterator[str]) -> tuple[Option, str]:
    """Its value follows `=`, or is taken from `rest`."""
    flag, _, value = word.partition("=")
    option = next((each for each in OPTIONS if each.flag == flag.lower()), None)
    if option is None or (value and not option.value):
        flags = [each.flag for each in OPTIONS]
        raise InputError(word, f"there is no such option{did_you_mean(word, flags)}")
    if option.value and not value:
        value = next(rest, "")
        # "--with the #12" reads as "--with #12".
        while option.add is _include and _FILLER.fullmatch(value):
            value = next(rest, "")
        if not value or value.startswith("--"):
            raise InputError(option.flag, f"needs {option.needs}")
    return option, value


def _is_change(word: str) -> bool:
    return bool(_PULL.fullmatch(word) or _COMMIT.fullmatch(word))


def _limit(items: Collection[object], limit: int, what: str) -> None:
    if len(items) > limit:
        raise InputError("/backport", f"takes at most {limit} {what}, not {len(items)}")
