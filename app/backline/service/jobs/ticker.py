"""Background threads that repeat an action, such as the heartbeat."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from backline.store.database import outage

log = logging.getLogger(__name__)


@contextmanager
def every(seconds: float, name: str, action: Callable[[], object]) -> Iterator[None]:
    """Repeat `action` in a thread until the block ends. A failure is only logged."""
    stop = threading.Event()

    def tick() -> None:
        while not stop.wait(seconds):
            try:
                action()
            except Exception as error:
                log_failure(f"{name} failed", error)

    thread = threading.Thread(target=tick, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        # DBOS's calls wait for as long as the database is away.
        thread.join(timeout=5)


def log_failure(what: str, error: Exception) -> None:
    cause = outage(error)
    log.warning("%s; will try again: %s", what, cause or error, exc_info=cause is None)
