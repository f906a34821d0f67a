"""What the words after `/backport` ask for. No I/O here."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from backline.errors import InputError
from backline.phrases import did_you_mean

MAX_TARGETS = 10
MAX_INCLUDED = 10

_FLAGS = ("--with", "--create", "--draft", "--cancel")
_FILLERS = frozenset(
    [
        "to",
        "onto",
        "into",
        "on",
        "and",
        "&",
        "+",
        "also",
        "this",
        "it",
        "the",
        "branch",
        "branches",
        "line",
        "lines",
    ]
)
_PULL = re.compile(r"(?:#|https?://\S+/pull/)([0-9]{1,9})/?")
_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")


@dataclass(frozen=True)
class Arguments:
    targets: tuple[str, ...]
    """As written."""
    including: tuple[str, ...] = ()
    """`#123`, or a commit."""
    create: bool = False
    draft: bool = False
    cancel: bool = False
    unread: tuple[str, ...] = ()
    """Words that look like arguments, but stand in the prose after the command."""


def read_arguments(words: Sequence[str], branches: Collection[str]) -> Arguments:
    parts = [part for word in words for part in re.split(r"(?i)(?<=^--with)=", word) if part]
    parts = [part for part in parts if part in branches or part.lower() not in _FILLERS]
    targets: list[str] = []
    including: list[str] = []
    flags: list[str] = []
    unread: list[str] = []
    for position, word in enumerate(parts):
        follows_with = position > 0 and parts[position - 1].lower() == "--with"
        if follows_with or ("--with" in flags and _is_change(word) and word not in branches):
            including.append(_change(word))
        elif word.startswith("--"):
            flags.append(_flag(word))
        elif targets and is_prose(word, branches):
            # "6.2 but not 5.11" must not reach 5.11.
            unread = [each for each in parts[position:] if re.search(r"^--|\d\.\d", each)]
            break
        else:
            targets.append(word)
    if "--with" in flags and not including:
        raise InputError("--with", "needs a pull request, as #123, or a commit")
    return Arguments(
        _within(targets, MAX_TARGETS, "branches"),
        _within(including, MAX_INCLUDED, "changes after --with"),
        create="--create" in flags,
        draft="--draft" in flags,
        cancel="--cancel" in flags,
        unread=tuple(unread),
    )


def _flag(word: str) -> str:
    if word.lower() not in _FLAGS:
        raise InputError(word, f"there is no such option{did_you_mean(word, _FLAGS)}")
    return word.lower()


def _is_change(word: str) -> bool:
    return bool(_PULL.fullmatch(word) or _COMMIT.fullmatch(word))


def _change(word: str) -> str:
    if _COMMIT.fullmatch(word):
        return word.lower()
    if found := _PULL.fullmatch(word) or _PULL.fullmatch(f"#{word}"):
        return f"#{int(found[1])}"
    raise InputError(word, "--with takes a pull request, as #123, or a commit")


def is_prose(word: str, branches: Collection[str]) -> bool:
    could_be_a_name = word[0].isalnum() and bool(re.search(r"[\d/_-]", word))
    return not (word in branches or could_be_a_name or did_you_mean(word, branches))


def _within(words: list[str], limit: int, what: str) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(words))
    if len(distinct) > limit:
        raise InputError("/backport", f"takes at most {limit} {what}, not {len(distinct)}")
    return distinct
