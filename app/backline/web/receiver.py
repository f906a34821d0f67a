"""Storing webhooks as fast as they come. GitHub waits ten seconds for an answer, and only once."""

import asyncio
import time

from backline.github.webhooks import Event
from backline.service.context import Context
from backline.service.core.inbox import put_aside
from backline.service.webhooks import Receipt, receive

# The features react to this many before answering. More are a burst, and go by the inbox.
AT_ONCE = 50
PER_SECOND = 10


class Receiver:
    """For one event loop."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._allowance, self._counted_at = float(AT_ONCE), time.monotonic()
        self._waiting: list[tuple[Event, str]] = []
        self._next_write: asyncio.Task[None] | None = None
        self._writing = asyncio.Lock()

    async def receive(self, event: Event, payload: str) -> Receipt:
        if not self._is_burst():
            return await asyncio.to_thread(receive, self._context, event)
        # Those that arrive during one write share the next, and its wait for the disk.
        self._waiting.append((event, payload))
        self._next_write = self._next_write or asyncio.create_task(self._write())
        await asyncio.shield(self._next_write)
        return Receipt.QUEUED

    async def _write(self) -> None:
        async with self._writing:
            events, self._waiting, self._next_write = self._waiting, [], None
            await asyncio.to_thread(put_aside, self._context, events)

    def _is_burst(self) -> bool:
        now = time.monotonic()
        earned = (now - self._counted_at) * PER_SECOND
        # Every webhook counts, so that a burst lasts for as long as the rate stays high.
        self._allowance, self._counted_at = max(0, min(AT_ONCE, self._allowance + earned) - 1), now
        return self._allowance == 0
