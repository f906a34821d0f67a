"""Telling a mistyped command from another bot's command, or a path."""

import re
from collections.abc import Collection
from difflib import get_close_matches

_MAX_WORDS_COMPARED = 20
# Admits one slip, as in /compta. It keeps out other bots' /rebase and /compare.
_SIMILARITY = 0.8
_NAME_WITH_ARGUMENT = re.compile(r"^/([A-Za-z]{4,12}) +\S", re.MULTILINE)


def misspelt_names(comment: str, names: Collection[str]) -> set[str]:
    """The words, in lower case, that begin a line as a command does and nearly are one."""
    words = list(dict.fromkeys(word.lower() for word in _NAME_WITH_ARGUMENT.findall(comment)))
    return {word for word in words[:_MAX_WORDS_COMPARED] if name_meant(word, names)}


def name_meant(word: str, names: Collection[str]) -> str | None:
    """None for a name itself, and for a longer word such as /releases."""
    if word.startswith(tuple(names)):
        return None
    return next(iter(get_close_matches(word, names, 1, _SIMILARITY)), None)
