"""What every table is built from, so that it behaves alike on both databases."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import TypeAdapter
from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Insert,
    Integer,
    MetaData,
    Text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase, Session, mapped_column
from sqlalchemy.types import TypeDecorator

Json = dict[str, Any]
_INSERTS: dict[str, Callable[[Any], postgresql.Insert | sqlite.Insert]] = {
    "postgresql": postgresql.insert,
    "sqlite": sqlite.insert,
}


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite forgets the zone, so every time is stored as UTC and comes back aware."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("a stored time needs a zone")
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class AnyText(TypeDecorator[str]):
    """Outside text may hold NUL, which PostgreSQL refuses, or bytes that are not UTF-8."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd").encode("utf-8", "replace").decode()


class TypedJson(TypeDecorator[Any]):
    """JSON that is read and written as `shape`, such as a frozen dataclass.

    A field that an older version did not store takes its default.
    """

    impl = JSON
    cache_ok = True

    def __init__(self, shape: Any, omit_none: bool = False) -> None:
        super().__init__()
        self.shape = shape
        self.omit_none = omit_none

    def dump(self, value: Any) -> Any:
        adapter = _adapter(self.shape)
        return adapter.dump_python(self.load(value), mode="json", exclude_none=self.omit_none)

    def load(self, stored: Any) -> Any:
        return _adapter(self.shape).validate_python(stored)

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return self.dump(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        # An outer join gives NULL for a row that is missing.
        return None if value is None else self.load(value)


class FilledJson(TypeDecorator[Json]):
    """A JSON object. A key that an older version did not store is read as its default."""

    impl = JSON
    cache_ok = True

    def __init__(self, defaults: Callable[[], Json]) -> None:
        super().__init__()
        self.defaults = defaults

    def process_result_value(self, value: Json | None, dialect: Dialect) -> Json | None:
        return None if value is None else self.defaults() | value


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: BigInteger,
        float: Double,
        str: AnyText,
        datetime: UtcDateTime,
        Json: JSON,
        list[Json]: JSON,
        list[str]: JSON,
    }


# SQLite counts up only in a column declared INTEGER, which has 64 bits there.
Serial = Annotated[
    int, mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
]
RepositoryId = Annotated[int, mapped_column(ForeignKey("repositories.id", ondelete="CASCADE"))]


def upsert(session: Session, table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that offers `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return _INSERTS[session.get_bind().dialect.name](table)


def insert_new(session: Session, table: type[Base], **values: object) -> bool:
    """Insert a row unless its key is taken, and say whether it was new. Safe against races."""
    statement = _insert_new(session.get_bind().dialect.name, table)
    return session.execute(statement, values).rowcount == 1  # type: ignore[attr-defined, no-any-return]


def insert_or_lock(session: Session, table: type[Base], key: str, rows: list[Json]) -> None:
    """Insert each row, or else lock the one that has the same `key`, until the transaction ends."""
    session.execute(_insert_or_lock(session.get_bind().dialect.name, table, key), rows)


# These are on every webhook's path, where building a statement costs more than running it.
@cache
def _insert_new(dialect: str, table: type[Base]) -> Insert:
    statement = _INSERTS[dialect](table.__table__).on_conflict_do_nothing()
    return statement.execution_options(preserve_rowcount=True)


@cache
def _insert_or_lock(dialect: str, table: type[Base], key: str) -> Insert:
    unchanged = {key: table.__table__.c[key]}
    return _INSERTS[dialect](table.__table__).on_conflict_do_update(
        index_elements=[key], set_=unchanged
    )
