"""Keeping a job from writing once another process has taken it over.

A process that was only paused or cut off wakes up believing that its jobs are still its own.
A write to the database calls `confirm` first, and one to the outside calls `confirm_outside`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_owner: ContextVar[Callable[[], bool] | None] = ContextVar("is_owner", default=None)
_renew_lease: ContextVar[Callable[[], None] | None] = ContextVar("renew_lease", default=None)


class TakenOverError(Exception):
    pass


@contextmanager
def fenced(is_owner: Callable[[], bool]) -> Iterator[None]:
    token = _is_owner.set(is_owner)
    try:
        yield
    finally:
        _is_owner.reset(token)


def confirm() -> None:
    """Does nothing outside a job."""
    if (is_owner := _is_owner.get()) is not None and not is_owner():
        raise TakenOverError


@contextmanager
def leased(renew: Callable[[], None] | None) -> Iterator[None]:
    """For processes that share no database. `renew` raises `TakenOverError` if it is too late."""
    token = _renew_lease.set(renew)
    try:
        yield
    finally:
        _renew_lease.reset(token)


def confirm_outside() -> None:
    confirm()
    if (renew := _renew_lease.get()) is not None:
        # Renewing is a write too.
        with leased(None):
            renew()
