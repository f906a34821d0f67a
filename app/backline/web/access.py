"""Who may see what. Every query of a page, the API or the metrics starts from a `View`."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from fastapi import Depends, HTTPException, Request
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    SQLColumnExpression,
    bindparam,
    func,
    or_,
    select,
)
from sqlalchemy.orm import Session

from backline.service.context import Context
from backline.store.tables.core import FormerNameRow, RepositoryRow, RepositoryState
from backline.web.sessions import Person, Sessions


@dataclass(frozen=True)
class View:
    context: Context
    session: Session
    conditions: tuple[ColumnElement[bool], ...]
    is_operator: bool = False
    """Sees every repository, and also service-wide jobs, whose errors may name any repository."""
    is_narrowed: bool = False

    def repositories(self) -> Select[RepositoryRow]:
        return select(RepositoryRow).where(*self.conditions)

    def sees(self, repository_id: SQLColumnExpression[Any]) -> ColumnElement[bool]:
        """The condition to put on any table that belongs to a repository."""
        # `+ 0` stops SQLite from using the repository index, which would scan every row, when an
        # index on the state or the sort order finds the few wanted rows directly.
        return (repository_id if self.is_narrowed else repository_id + 0).in_(self._ids())

    def count(self, repository_id: SQLColumnExpression[Any]) -> Select[int]:
        """How many rows of that column's table are visible. An index answers it alone."""
        return select(func.count()).where(repository_id.in_(self._ids()))

    def _ids(self) -> Select[int]:
        return select(RepositoryRow.id).where(*self.conditions).correlate(None)

    def where(self, *conditions: ColumnElement[bool]) -> Self:
        """A view of fewer repositories."""
        return replace(self, conditions=(*self.conditions, *conditions))

    def only(self, *conditions: ColumnElement[bool]) -> Self:
        """A view of one repository or a few, without the rows that belong to no repository."""
        return replace(self.where(*conditions), is_narrowed=True)

    def filter_by_name(self, name: str | None) -> Self:
        """Narrow to the repository that has this name, or last had it.

        With no name, change nothing.
        """
        if not name:
            return self
        is_named = func.lower(RepositoryRow.full_name) == name.lower()
        is_vacant = ~self._ids().where(is_named).exists()
        return self.only(is_named | (is_vacant & self.was_named(name)))

    def was_named(self, name: str) -> ColumnElement[bool]:
        """True of the visible repository that last had this name before a rename."""
        former = select(FormerNameRow.repository_id).where(
            FormerNameRow.name == name.lower(), FormerNameRow.repository_id.in_(self._ids())
        )
        last = former.order_by(FormerNameRow.renamed_at.desc()).limit(1)
        return RepositoryRow.id == last.scalar_subquery()


def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


ServiceContext = Annotated[Context, Depends(_context)]


def person_of(request: Request) -> Person | None:
    """Who is signed in. Looked up once for each request."""
    if not hasattr(request.state, "person"):
        sessions = Sessions.of(_context(request))
        cookie = sessions and request.cookies.get(sessions.cookie_name())
        request.state.person = sessions.person(cookie) if sessions and cookie else None
    person: Person | None = request.state.person
    return person


def _has_operator_token(request: Request, context: Context) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    token = context.settings.operator_token
    if token is None or scheme.lower() != "bearer":
        return False
    if not secrets.compare_digest(given.strip().encode(), token.get_secret_value().encode()):
        # Answering with the public part would hide the mistake from a script.
        raise HTTPException(
            401, "This is not the operator's token.", {"WWW-Authenticate": "Bearer"}
        )
    return True


def _view(request: Request, context: ServiceContext) -> Iterator[View]:
    is_operator = context.settings.show_private or _has_operator_token(request, context)
    conditions = [RepositoryRow.state != RepositoryState.REMOVED]
    person = person_of(request)
    if not is_operator:
        # Inline the ids: a query repeats the list, and SQLite limits the number of parameters.
        ids = person.private_ids if person else []
        granted = bindparam(None, ids, BigInteger, expanding=True, literal_execute=True)
        conditions.append(or_(RepositoryRow.private.is_(False), RepositoryRow.id.in_(granted)))
    with context.database.read() as session:
        yield View(context, session, tuple(conditions), is_operator)


Visitor = Annotated[View, Depends(_view)]
