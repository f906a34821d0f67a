"""What the words after `/backport` ask for. No I/O here.

To add an option, give it a row in `OPTIONS` and a field in `BackportOptions`, which is stored with
the request. `load._pick` hands those to the picker. An option that is needed only while the command
runs, as `--create` is, has its field in `Arguments` instead.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from backline.errors import InputError
from backline.phrases import did_you_mean
from backline.planning.backport.facts import BackportOptions

MAX_TARGETS = 10
MAX_INCLUDED = 10

_FILLER = re.compile(r"(?i)to|onto|into|on|and|&|\+|also|this|it|the|branch(?:es)?|lines?")
_PULL = re.compile(r"(?:#|https?://\S+/pull/)([0-9]{1,9})/?")
_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")


@dataclass(frozen=True)
class Arguments:
    targets: tuple[str, ...] = ()
    """As written."""
    options: BackportOptions = field(default_factory=BackportOptions)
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


OPTIONS = (
    Option("--with", _include, "#N", "a pull request, as #123, or a commit"),
    Option("--create", lambda so_far, _: replace(so_far, create=True)),
    Option(
        "--draft", lambda so_far, _: replace(so_far, options=replace(so_far.options, draft=True))
    ),
    Option("--cancel", lambda so_far, _: replace(so_far, cancel=True)),
)
USAGE = " ".join(["BRANCH...", *(f"[{f'{o.flag} {o.value}'.strip()}]" for o in OPTIONS)])


def read_arguments(words: Sequence[str], branches: Collection[str]) -> Arguments:
    found, rest = Arguments(), iter(words)
    for word in rest:
        if word.startswith("--"):
            option, value = _option(word, rest)
            found = option.add(found, value)
        elif word not in branches and _FILLER.fullmatch(word):
            continue
        elif word not in branches and found.options.including and _is_change(word):
            found = _include(found, word)
        elif found.targets and is_prose(word, branches):
            # "6.2 but not 5.11" must not reach 5.11.
            unread = tuple(each for each in (word, *rest) if re.search(r"^--|\d\.\d", each))
            found = replace(found, unread=unread)
        else:
            found = replace(found, targets=tuple(dict.fromkeys((*found.targets, word))))
    _limit(found.targets, MAX_TARGETS, "branches")
    _limit(found.options.including, MAX_INCLUDED, "changes after --with")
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
