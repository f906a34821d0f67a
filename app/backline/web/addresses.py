"""Where each page is. Addresses are made of names, so they outlive plans and databases."""

import re
from functools import partial
from typing import Annotated
from urllib import parse

from fastapi import Depends, HTTPException, Request
from sqlalchemy import func

from backline.store.base import AnyText
from backline.store.tables.core import RepositoryRow
from backline.web.access import View, Visitor

# As the database stores a name that is not UTF-8.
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


def badge(row: RepositoryRow, branch: str, axis: str | None = None) -> str:
    return f"{repository(row)}/badges/{quote(branch)}.svg" + (
        f"?axis={quote(axis)}" if axis else ""
    )


def feed(row: RepositoryRow) -> str:
    return f"{repository(row)}/feed.atom"


def on_github(github_url: str, row: RepositoryRow, *parts: object) -> str | None:
    """None for a watched repository, which may be anywhere."""
    path = "/".join(map(str, (row.full_name, *parts)))
    return None if row.location else f"{github_url}/{quote(path)}"


def is_web_address(url: object) -> bool:
    """Only such an address from outside becomes a link."""
    return isinstance(url, str) and url.lower().startswith(("https://", "http://"))


def missing(what: str) -> HTTPException:
    """The same for what is hidden as for what does not exist."""
    return HTTPException(404, f"There is no such {what}, or it is not yours to see.")


def _moved(request: Request, row: RepositoryRow) -> HTTPException:
    """The same address under the repository's present name."""
    path = request.scope["raw_path"].partition(b"?")[0].decode("latin-1")
    prefix, _, named = path.partition("/repositories/")
    address = "/".join([prefix + repository(row), *named.split("/")[2:]])
    query = f"?{request.url.query}" if request.url.query else ""
    return HTTPException(301, "The repository has been renamed.", {"Location": address + query})


def _named(request: Request, view: Visitor, owner: str, name: str) -> tuple[View, RepositoryRow]:
    if watched := _WATCHED.fullmatch(owner):
        is_meant = RepositoryRow.id == -int(watched[1], 16)
    else:
        is_named = func.lower(RepositoryRow.full_name, type_=AnyText) == f"{owner}/{name}".lower()
        is_meant = is_named & (RepositoryRow.id > 0)
    # A renamed repository may hold its old name until we hear of it; the newer one is meant.
    row = view.session.scalar(view.repositories().where(is_meant).order_by(RepositoryRow.id.desc()))
    if row is None:
        renamed = view.session.scalar(view.repositories().where(view.was_called(f"{owner}/{name}")))
        raise _moved(request, renamed) if renamed else missing("repository")
    return view.only(RepositoryRow.id == row.id), row


Named = Annotated[tuple[View, RepositoryRow], Depends(_named)]
"""The repository in the address, and a view of it alone."""
