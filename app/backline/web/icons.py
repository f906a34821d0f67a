"""How each state is shown: a shape and a word, and only then a colour."""

from typing import NamedTuple


class Icon(NamedTuple):
    shape: str
    """A symbol in templates/shapes.html. The stylesheet gives each its colour."""
    word: str


_STATES = {
    "good": "current, passing, passed, merged, already, done, registered, present, tested, "
    "released",
    "alert": "needed, drafted, stuck, unknown, never ran, tested the old version, missing, review, "
    "old-julia, incomplete, untagged, stopped early, needs action, follow-up",
    "cross": "stopped, failed, failing, conflict, new, does not resolve, held up, suspended, "
    "uninstallable, inconsistent, refused, gate failed",
    "bar": "blocked",
    "pull": "open, elsewhere, proposed, draft, ready",
    "clock": "expected, pending, waiting, queued, running, checking, registering, awaiting-tags, "
    "awaited, asked, posted, in-review, waiting on a registration, cancelling",
    "ring": "optional, likely, flaky, already failing, advisory",
}
_SHAPES = {state: shape for shape, states in _STATES.items() for state in states.split(", ")}
_WORDS = {
    "already": "already there",
    "awaiting-tags": "awaiting tags",
    "in-review": "in review",
    "elsewhere": "open",
    "none": "no result",
    "nothing": "nothing to do",
    "old-julia": "old Julia only",
    "stale": "not up to date",
    "uninstallable": "does not install",
    "untagged": "tags not in order",
}


def icon(state: str) -> Icon:
    return Icon(_SHAPES.get(state, "dash"), _WORDS.get(state, state))
