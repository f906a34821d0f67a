"""The present time, passed in so that tests can move it."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

Clock = Callable[[], datetime]
SYSTEM_CLOCK: Clock = partial(datetime.now, UTC)
CLOCK_TOLERANCE = timedelta(minutes=1)
"""Two clocks that differ by more than this cannot both be right."""
