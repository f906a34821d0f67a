"""The routes, when the caller or the database lets them down."""

import asyncio

import httpx
import pytest

from backline.github.webhooks import MAX_BODY_BYTES
from backline.runtime import open_context
from backline.settings import Settings
from backline.web.app import create_app


@pytest.fixture
def app(tmp_path):
    settings = Settings(data_dir=tmp_path / "data", registries=[str(tmp_path)], webhook_secret="a")
    with open_context(settings) as context:
        yield create_app(context)


def post_webhook(app, messages, headers=()):
    """The status. Reading more than `messages` is an error."""
    sent, scope = [], {"type": "http", "method": "POST", "path": "/webhook", "query_string": b""}

    async def receive():
        return messages.pop(0)

    async def send(message):
        sent.append(message)

    asyncio.run(app(scope | {"headers": list(headers)}, receive, send))
    return sent[0]["status"]


def test_a_webhook_is_read_no_further_than_its_limit_or_its_sender(app):
    def part(size):
        return {"type": "http.request", "body": bytes(size), "more_body": True}

    assert post_webhook(app, [], [(b"content-length", b"%d" % (MAX_BODY_BYTES + 1))]) == 413
    assert post_webhook(app, [part(MAX_BODY_BYTES), part(1)]) == 413
    assert post_webhook(app, [part(1), {"type": "http.disconnect"}]) == 400


def test_every_route_says_when_the_database_is_away(app, tmp_path):
    async def get(route):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.get(f"http://127.0.0.1{route}", headers={"accept": "text/html"})

    app.state.context.database.close()
    (tmp_path / "data").rename(tmp_path / "away")
    for route in ("/", "/activity", "/feed.atom", "/api/v1/jobs", "/metrics", "/readyz"):
        answer = asyncio.run(get(route))
        assert (answer.status_code, "database" in answer.text) == (503, True), route
    assert asyncio.run(get("/healthz")).status_code == 200
