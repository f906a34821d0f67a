"""The URL of each page. URLs are built from names, not row ids, so they stay valid."""

import re
from functools import partial
from typing import Annotated
from urllib import parse

from fastapi import Depends, HTTPException, Request
from sqlalchemy import func

from backline.service.digests import digest
from backline.store.base import AnyText
from backline.store.tables.core import RepositoryRow
from backline.web.access import View, Visitor

# Replace bytes that are not UTF-8, as the database does.
quote = partial(parse.quote, errors="replace")

REPOSITORY = "/repositories/{owner}/{name}"
# Watched repositories need have no owner, and may share a name. No login starts with a tilde.
_WATCHED = re.compile(r"~([0-9a-f]{1,15})")


def repository(row: RepositoryRow) -> str:
    owner, _, name = row.full_name.rpartition("/")
    return f"/repositories/{f'~{-row.id:x}' if row.id < 0 else quote(owner)}/{quote(name)}"


def line(row: RepositoryRow, branch: str) -> str:
    return f"{repository(row)}/lines/{quote(branch)}"


def finding(row: RepositoryRow, branch: str, key: str) -> str:
    return f"{repository(row)}/findings/{quote(branch)}/{quote(key, safe=':@,')}"


def pull(row: RepositoryRow, number: int) -> str:
    return f"{repository(row)}/pulls/{number}"


def rollout(name: str, target: str) -> str:
    return f"/rollouts/{quote(name)}@{quote(target)}"


def badge(row: RepositoryRow, branch: str, axis: str | None = None) -> str:
    return f"{repository(row)}/badges/{quote(branch)}.svg" + (
        f"?axis={quote(axis)}" if axis else ""
    )


def feed(row: RepositoryRow) -> str:
    return f"{repository(row)}/feed.atom"


def as_file(address: str) -> str:
    """Where the static site keeps what is served at `address`. Any host and disk take the name."""
    path, _, query = address.partition("?")
    parts = [parse.unquote(part) for part in path.split("/") if part]
    if parts[:1] == ["static"]:
        return "/".join(parts)
    is_badge = parts[3:4] == ["badges"]
    stem, suffix = (parts.pop().removesuffix(".svg"), ".svg") if is_badge else ("index", ".html")
    options = sorted(pair for pair in parse.parse_qsl(query) if pair != ("page", "1"))
    name = " ".join([stem, *(word for pair in options for word in pair)])
    return "/".join(map(_file_name, [*parts, name])) + suffix


def _file_name(text: str) -> str:
    """A digest keeps apart the names that had to be changed. Jekyll hides `_a` and `.a`."""
    plain = re.sub(r"[^A-Za-z0-9._@]+", "-", text)[:60].strip("._-")
    return text if plain == text else f"{plain or 'x'}~{digest(text)[:8]}"


def on_github(github_url: str, row: RepositoryRow, *parts: object) -> str | None:
    """None for a watched repository, which may be anywhere."""
    path = "/".join(map(str, (row.full_name, *parts)))
    return None if row.location else f"{github_url}/{quote(path)}"


def is_web_address(url: object) -> bool:
    """Only such an address from outside becomes a link."""
    return isinstance(url, str) and url.lower().startswith(("https://", "http://"))


def not_found(what: str) -> HTTPException:
    """The same 404 whether it is private or does not exist, so that nothing leaks."""
    return HTTPException(404, f"There is no such {what}, or it is not yours to see.")


def _moved(request: Request, row: RepositoryRow) -> HTTPException:
    """The same address under the repository's present name."""
    path = request.scope["raw_path"].partition(b"?")[0].decode("latin-1")
    prefix, _, named = path.partition("/repositories/")
    address = "/".join([prefix + repository(row), *named.split("/")[2:]])
    query = f"?{request.url.query}" if request.url.query else ""
    return HTTPException(301, "The repository has been renamed.", {"Location": address + query})


def _requested_repository(
    request: Request, view: Visitor, owner: str, name: str
) -> tuple[View, RepositoryRow]:
    if watched := _WATCHED.fullmatch(owner):
        is_meant = RepositoryRow.id == -int(watched[1], 16)
    else:
        is_named = func.lower(RepositoryRow.full_name, type_=AnyText) == f"{owner}/{name}".lower()
        is_meant = is_named & (RepositoryRow.id > 0)
    # Two rows can share a name until we hear that one was renamed. Take the newer repository.
    row = view.session.scalar(view.repositories().where(is_meant).order_by(RepositoryRow.id.desc()))
    if row is None:
        renamed = view.session.scalar(view.repositories().where(view.was_named(f"{owner}/{name}")))
        raise _moved(request, renamed) if renamed else not_found("repository")
    return view.only(RepositoryRow.id == row.id), row


RequestedRepository = Annotated[tuple[View, RepositoryRow], Depends(_requested_repository)]
"""The repository in the address, and a view of it alone."""
