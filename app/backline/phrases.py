"""Small pieces of English."""

from collections.abc import Iterable, Sequence


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def some_of(words: Sequence[str], limit: int = 4) -> str:
    """The first few, and how many more there are."""
    if len(words) <= limit + 1:
        return listed(words)
    return listed([*words[:limit], f"{len(words) - limit:,} more"])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A clause to end a sentence with, or nothing."""
    import difflib

    by_lower_case = {each.lower(): each for each in known}
    close = difflib.get_close_matches(name.lower().removesuffix(".jl"), by_lower_case, 3, 0.75)
    return f"; did you mean {' or '.join(by_lower_case[each] for each in close)}?" if close else ""
