"""Whether the running job serves a person's command or is background work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum


class Priority(StrEnum):
    COMMAND = "command"
    """A person asked for it, or for the job that enqueued it."""
    BACKGROUND = "background"


_current: ContextVar[Priority | None] = ContextVar("priority", default=None)


@contextmanager
def running_as(priority: Priority) -> Iterator[None]:
    """Applies to the requests that this thread makes meanwhile, and to the jobs it enqueues."""
    token = _current.set(priority)
    try:
        yield
    finally:
        _current.reset(token)


def is_command() -> bool:
    return _current.get() is Priority.COMMAND


def is_background() -> bool:
    """Code outside any job, such as `backline doctor`, is neither this nor a command."""
    return _current.get() is Priority.BACKGROUND
