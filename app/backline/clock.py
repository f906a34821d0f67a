"""The present time, passed in so that tests can move it."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

Clock = Callable[[], datetime]
SYSTEM_CLOCK: Clock = partial(datetime.now, UTC)
