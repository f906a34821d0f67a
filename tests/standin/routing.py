"""How a route is declared, and what its handler is given."""

import functools
import importlib
import pkgutil
import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlencode

from tests.standin.errors import Refused
from tests.standin.messages import Response

REPO = "/repos/{owner}/{repo}"
WITH_SLASHES = ("branch", "ref", "path", "basehead", "tag", "name")


@dataclass(frozen=True)
class Route:
    method: str
    template: str
    needs: str | None
    handler: object
    kind: str

    @functools.cached_property
    def pattern(self):
        def group(match):
            return f"(?P<{match[1]}>{'.+' if match[1] in WITH_SLASHES else '[^/]+'})"

        return re.compile(re.sub(r"\{(\w+)\}", group, self.template))


class Routes(list):
    """`@routes.get(TEMPLATE, needs)`, with the template as the OpenAPI description spells it.

    `needs` is `jwt`, `token`, None for anybody, or App permissions of which one is enough, such
    as `issues:read|pull_requests:read`. Routes of kind `web` are outside the API and unchecked.
    """

    def __init__(self, kind="api"):
        self.kind = kind

    def route(self, method, template, needs=None):
        def register(handler):
            self.append(Route(method, template, needs, handler, self.kind))
            return handler

        return register

    get = functools.partialmethod(route, "GET")
    post = functools.partialmethod(route, "POST")
    put = functools.partialmethod(route, "PUT")
    patch = functools.partialmethod(route, "PATCH")
    delete = functools.partialmethod(route, "DELETE")


@functools.cache
def all_routes():
    """The most literal first, so that `issues/comments` is not taken for an issue."""
    package = importlib.import_module("tests.standin.routes")
    modules = [
        importlib.import_module(f"{package.__name__}.{module.name}")
        for module in pkgutil.iter_modules(package.__path__)
    ]
    tables = [v for module in modules for v in vars(module).values() if isinstance(v, Routes)]
    routes = {route for table in tables for route in table}
    return sorted(routes, key=lambda r: (-len(re.sub(r"\{\w+\}", "", r.template)), r.template))


def find_route(kind, method, raw_path):
    for route in all_routes():
        if (route.kind, route.method) == (kind, method) and (
            match := route.pattern.fullmatch(raw_path)
        ):
            return route, {name: unquote(value) for name, value in match.groupdict().items()}
    return None, {}


@dataclass
class Call:
    """One request, with its caller and repository looked up. `call["name"]` reads the path."""

    github: object
    request: object
    parameters: dict
    token: object = None
    repo: object = None
    headers: dict = field(default_factory=dict)

    def __getitem__(self, name):
        return self.parameters[name]

    @property
    def query(self):
        return self.request.query

    @property
    def body(self):
        return {} if self.request.body is None else self.request.body

    @property
    def user(self):
        return self.token.user

    def given(self, *keys):
        return {key: self.body[key] for key in keys if key in self.body}

    def require(self, needs):
        choices = [choice.split(":") for choice in needs.split("|")]
        if not any(self.token.may(self.repo, *choice) for choice in choices):
            holder = "integration" if self.token.app_slug else "personal access token"
            accepted = {"x-accepted-github-permissions": "; ".join(map("=".join, choices))}
            raise Refused(403, f"Resource not accessible by {holder}", headers=accepted)

    def quota(self):
        """The caller's [used, reset] for this hour, and its limit."""
        github, token = self.github, self.token
        holder, limit = token.quota if token else (None, 60)
        if holder not in github.quotas or github.quotas[holder][1] <= github.now():
            github.quotas[holder] = [0, github.now() + 3600]
        return github.quotas[holder], limit

    def number(self, name, default):
        text = self.query.get(name, "")
        return int(text) if text.isdecimal() and int(text) else default

    @property
    def per_page(self):
        return min(self.number("per_page", 30), self.github.page_cap)

    def link(self, relation, **query):
        address = self.github.api_url + self.request.raw_path
        return f'<{address}?{urlencode(self.query | query)}>; rel="{relation}"'

    def page(self, items, render):
        """The asked-for page of `items`, rendered. Sets `Link`."""
        page, size = self.number("page", 1), self.per_page
        last = -(-len(items) // size)
        pages = {"next": page + 1, "last": last} if page < last else {}
        pages |= {"prev": page - 1, "first": 1} if page > 1 else {}
        if pages:
            self.headers["link"] = ", ".join(self.link(rel, page=n) for rel, n in pages.items())
        return [render(item) for item in items[(page - 1) * size : page * size]]

    def counted(self, key, items, render):
        return {"total_count": len(items), key: self.page(items, render)}


def created(body):
    return Response(201, body)
