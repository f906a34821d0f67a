"""The part of the database that is saved between runs. Whoever can read the repository can read it.

Every table is kept whole unless it is named here.
"""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Table

from backline.service.digests import digest
from backline.store.base import UtcDateTime
from backline.store.schema import schema

KEPT_ACTIVITY = 200
_TRIMS = (
    # About this process, or about signing in.
    *(f"DELETE FROM {name}" for name in ("workers", "paces", "inbox", "web_sessions")),
    # It names every package that is being registered, and a registry may be private.
    "DELETE FROM pending_pages",
    "DELETE FROM jobs WHERE state IN ('done', 'retried')",
    f"DELETE FROM activity WHERE id <= (SELECT max(id) FROM activity) - {KEPT_ACTIVITY}",
    # A cache, and most of the database's size.
    "UPDATE candidate_rankings SET memory = '{}'",
)
# These move on in a run that has nothing to do. So do times, in every table.
_NOT_WORTH_SAVING = {
    "registries": {"state"},
    "jobs": {"id", "workflow_id", "run", "waiting_as", "delivery_id", "is_command"},
    "marks": {"name"},
}


@dataclass(frozen=True)
class Snapshot:
    content: bytes
    """An SQLite file."""
    digest: str
    """It differs when there is something that a later run must not miss."""


def take_snapshot(database: Path) -> Snapshot:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        with closing(sqlite3.connect(database)) as source:
            source.backup(copy)
        for statement in _TRIMS:
            copy.execute(statement)
        # Deleted rows would otherwise stay in the file's free pages.
        copy.execute("VACUUM")
        rows = [_rows(copy, table) for table in schema().sorted_tables]
        return Snapshot(copy.serialize(), digest(rows))


def is_sound(database: Path) -> bool:
    try:
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("SELECT version_num FROM alembic_version")
            return bool(connection.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


def _rows(copy: sqlite3.Connection, table: Table) -> list[str]:
    ignored = _NOT_WORTH_SAVING.get(table.name, set())
    columns = [
        f'"{column.name}"'
        for column in table.columns
        if column.name not in ignored and not isinstance(column.type, UtcDateTime)
    ]
    query = f'SELECT DISTINCT {", ".join(columns)} FROM "{table.name}"'
    return sorted(map(repr, copy.execute(query))) if columns else []
