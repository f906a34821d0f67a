"""Run by Alembic, on the service's connection or else on the database of the settings.

Each feature's revisions form a branch of their own, so upgrade to `heads`.
"""

from contextlib import closing
from typing import Literal

from alembic import context
from sqlalchemy import Connection

from backline.settings import Settings
from backline.store.base import AnyText, TypedJson, UtcDateTime
from backline.store.database import Database
from backline.store.schema import migrating, schema

metadata = schema()


def is_ours(name: str | None, kind: str, _parents: object) -> bool:
    """On SQLite, DBOS keeps its tables beside ours."""
    return kind != "table" or name in metadata.tables


def plain_type(kind: str, item: object, _context: object) -> str | Literal[False]:
    """Migrations name SQLAlchemy's own types, so that they outlive changes to ours."""
    is_decorated = kind == "type" and isinstance(item, AnyText | TypedJson | UtcDateTime)
    return f"sa.{item.impl_instance!r}" if is_decorated else False  # type: ignore[attr-defined]


def run(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=metadata,
        include_name=is_ours,
        render_item=plain_type,
        render_as_batch=True,
    )
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with (
        closing(Database(Settings.load().database)) as database,
        database.schema_lock(),
        migrating(database) as connection,
    ):
        run(connection)
