"""The web application without its workers, on a clock that stands still."""

import re
from contextlib import contextmanager
from datetime import UTC, datetime
from html import unescape

import httpx
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient
from sqlalchemy import event

from backline.runtime import open_context
from backline.settings import PREFIX, Settings
from backline.web.app import address, create_app, listen
from tests.standin.routes.signin import sign_in
from tests.web import crowd

HOME = "http://backline.test"
OPERATOR_TOKEN = "the-token-of-the-operator"
OPERATOR = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}
# For a test of every route: the others make the same queries on each kind.


def sign_in_settings(github, public_url=HOME):
    secret = sign_in(github).client_secret
    return {"client_id": github.app.client_id, "client_secret": secret, "public_url": public_url}


def on_a_known_port(github):
    """Settings for a whole service with sign-in, which must know its address before it starts."""
    with listen("127.0.0.1", 0) as free:
        return {"port": free.getsockname()[1], **sign_in_settings(github, address(free))}


class Site:
    def __init__(self, context, github):
        self.context, self.github, self.app = context, github, create_app(context)

    def visitor(self, login=None, headers=None):
        """A client that asks for pages as a browser does, and keeps cookies."""
        headers = {"Accept": "text/html"} | (headers or {})
        client = TestClient(self.app, base_url=HOME, headers=headers, follow_redirects=False)
        if login:
            log_in(client, self.github, login)
        return client


@contextmanager
def open_site(folder, github=None, **settings):
    if github:
        app = {k.removeprefix(PREFIX).lower(): v for k, v in github.environment().items()}
        settings = app | sign_in_settings(github) | settings
    now = datetime.now(UTC)
    settings = Settings(data_dir=folder, operator_token=OPERATOR_TOKEN, **settings)
    with open_context(settings, clock=lambda: now) as context:
        yield Site(context, github)


@contextmanager
def counting_queries(site):
    statements, engine = [], site.context.database.engine

    def note(_connection, _cursor, statement, *_rest):
        statements.append(statement)

    event.listen(engine, "before_cursor_execute", note)
    try:
        yield statements
    finally:
        event.remove(engine, "before_cursor_execute", note)


def text_of(response, section=None):
    html = response.text
    if section:
        html = re.search(rf'<section id="{section}">.*?</section>', html, re.DOTALL)[0]
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def commands_in(response):
    """What each Copy button would copy."""
    found = re.findall(r'(?s)<span class="command[^>]*><code>(.*?)</code>', response.text)
    return list(map(unescape, found))


def log_in(client, github, login, then="/"):
    """Returns the answer to the visitor's return from GitHub."""
    sign_in(github).login = login
    away = client.get("/auth/sign-in", params={"next": then}).headers["location"]
    return client.get(httpx.get(away, trust_env=False, verify=False).headers["location"])


def pages_of(number):
    """Each kind of page, by name, for one of the crowd's repositories."""
    own = f"/repositories/{crowd.name_of(number)}"
    return {
        "organisation": "/",
        "search": "/?q=kernel&show=person",
        "attention": "/attention",
        "repository": own,
        "line": f"{own}/lines/{crowd.BRANCHES[1]}",
        "finding": f"{own}/findings/{crowd.BRANCHES[1]}/{crowd.STRANDED}",
        "pull request": f"{own}/pulls/{crowd.PULLS}",
        "backport source": f"{own}/pulls/{1000 + crowd.PULLS}",
        "rollouts": "/rollouts",
        "rollout": f"/rollouts/{crowd.rollout_of(number)}",
        "activity": "/activity",
    }


def every_route(app, **values):
    """The path of each GET route. A parameter that `values` lacks is an error."""
    values = {"upstream": crowd.rollout_of(0)} | values
    templates = [r.path for r in iter_route_contexts(app.routes) if "GET" in (r.methods or ())]
    return [re.sub(r":path}", "}", template).format(**values) for template in templates]
