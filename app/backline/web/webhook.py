"""`POST /webhook`: check the signature and store the event.

GitHub waits ten seconds for an answer and never retries, so a burst is stored in batches and
handled later.
"""

import asyncio
import json
import logging
import time
from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.requests import ClientDisconnect

from backline.github.webhooks import MAX_BODY_BYTES, Event, is_signed
from backline.service.context import Context
from backline.service.logs import bound
from backline.service.webhooks import Receipt, is_wanted, put_aside, receive
from backline.store.database import outage

# A token bucket. Within it, events are handled before we answer. Beyond it, they are stored in the
# inbox and handled later.
AT_ONCE = 50
PER_SECOND = 10

log = logging.getLogger(__name__)
router = APIRouter(tags=["webhook"])

MAX_DELIVERY_ID = 200
_NO_EVENT = "The body is not a GitHub event in JSON."


class Receiver:
    """Stores events, batching the writes during a burst. Not thread-safe: use one event loop."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._allowance, self._counted_at = float(AT_ONCE), time.monotonic()
        self._waiting: list[tuple[Event, str]] = []
        self._next_write: asyncio.Task[None] | None = None
        self._writing = asyncio.Lock()

    async def receive(self, event: Event, payload: str) -> Receipt:
        if not self._is_burst():
            return await asyncio.to_thread(receive, self._context, event)
        # Events that arrive during one write all go into the next, and share its disk sync.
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


@router.post("/webhook", status_code=202, summary="Receive a signed event from GitHub")
async def webhook(request: Request) -> JSONResponse:
    context: Context = request.app.state.context
    secret = context.settings.webhook_secret
    if secret is None:
        raise HTTPException(503, "No GitHub App is configured.")
    body = await _read(request)
    if not is_signed(
        secret.get_secret_value(), body, request.headers.get("x-hub-signature-256", "")
    ):
        raise HTTPException(401, "X-Hub-Signature-256 does not match the body.")
    event, payload = _parse(request, body)
    with bound(delivery=event.delivery_id, event=event.name):
        receipt = await _store(request, event, payload)
        log.debug("%s", receipt)
    request.app.state.counters.webhooks.labels(receipt).inc()
    return JSONResponse({"status": receipt}, 202 if receipt is Receipt.QUEUED else 200)


async def _read(request: Request) -> bytes:
    too_large = HTTPException(413, "The body is larger than the limit of 25 MB.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "The body broke off.") from None
    return bytes(body)


def _parse(request: Request, body: bytes) -> tuple[Event, str]:
    delivery_id, name = (request.headers.get(f"x-github-{key}") for key in ("delivery", "event"))
    if not delivery_id or not name or len(delivery_id) > MAX_DELIVERY_ID:
        raise HTTPException(400, "X-GitHub-Delivery and X-GitHub-Event are required.")
    try:
        # A webhook's content type can be set to a form, which holds the JSON in one field.
        text = body.decode("utf-8-sig")
        payload = parse_qs(text)["payload"][0] if text.startswith("payload=") else text
        return Event.parse(delivery_id, name, json.loads(payload)), payload
    except (ValueError, KeyError, RecursionError):
        raise HTTPException(400, _NO_EVENT) from None


async def _store(request: Request, event: Event, payload: str) -> Receipt:
    state = request.app.state
    if not is_wanted(state.context, event.name):
        return Receipt.IGNORED
    if not hasattr(state, "receiver"):
        state.receiver = Receiver(state.context)
    receiver: Receiver = state.receiver
    try:
        return await receiver.receive(event, payload)
    except ValidationError:
        raise HTTPException(400, _NO_EVENT) from None
    except SQLAlchemyError as error:
        if cause := outage(error):
            log.warning("not stored, and will be recovered from GitHub: %s", cause)
        raise
