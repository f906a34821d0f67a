"""Copying a whole database into an empty one of either kind: a backup, a restore or a move."""

from datetime import datetime
from pathlib import Path
from typing import Any

from alembic import command
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    MetaData,
    Table,
    Text,
    bindparam,
    cast,
    func,
    inspect,
    select,
    type_coerce,
    update,
)

from backline.errors import InputError
from backline.store.base import UtcDateTime
from backline.store.database import Database
from backline.store.schema import alembic_config, migrating

BATCH = 1000


def copy_database(source: Database, target: Database) -> dict[str, int]:
    """Copy one moment of `source`, which may be in use. Returns the rows of each table.

    The copy has the source's version, so a new Backline can back up before it migrates.
    DBOS's tables are left out: it is told of the unfinished jobs again.
    """
    if source.is_sqlite and not Path(str(source.url.database)).is_file():
        raise InputError(str(source.url.database), "does not exist")
    with source.explaining("read"), source.engine.connect() as reader:
        _freeze(reader)
        if not (versions := MigrationContext.configure(reader).get_current_heads()):
            raise InputError(source.name, "is not a Backline database")
        with target.schema_lock(), target.explaining("written"), migrating(target) as writer:
            if inspect(writer).get_table_names():
                raise InputError(target.name, "is not empty; name a new file or an empty database")
            try:
                for version in versions:
                    command.upgrade(alembic_config(writer), version)
            except CommandError:
                raise InputError(source.name, "was written by a newer Backline") from None
            return _copy_tables(reader, writer)


def _freeze(reader: Connection) -> None:
    if reader.dialect.name == "sqlite":
        reader.exec_driver_sql("BEGIN")
    else:
        reader.execution_options(isolation_level="REPEATABLE READ")
        reader.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


def _copy_tables(reader: Connection, writer: Connection) -> dict[str, int]:
    schema = MetaData()
    schema.reflect(writer)
    tables = [t for t in schema.sorted_tables if t.name not in ("alembic_version", "workers")]
    counts = {table.name: _copy_rows(reader, writer, table) for table in tables}
    _detach_jobs(writer, schema.tables["jobs"])
    if writer.dialect.name == "postgresql":
        for table in tables:
            if (column := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, column.name)
                writer.execute(select(func.setval(sequence, func.max(column))))
    return counts


def _detach_jobs(writer: Connection, jobs: Table) -> None:
    """Mark the unfinished jobs as unknown to DBOS, in the way of the copy's version."""
    unfinished = update(jobs).where(jobs.c.finished_at.is_(None))
    values = {"workflow_id": None} if "workflow_id" in jobs.c else {"submit_at": jobs.c.due_at}
    writer.execute(unfinished.values(values))


def _copy_rows(reader: Connection, writer: Connection, table: Table) -> int:
    is_postgresql = writer.dialect.name == "postgresql"
    values = {c.name: _written(c, is_postgresql) for c in table.columns}
    rows = select(*(_read(c).label(f"new_{c.name}") for c in table.columns))
    count = 0
    for batch in reader.execute(rows.execution_options(yield_per=BATCH)).mappings().partitions():
        writer.execute(table.insert().values(values), [dict(row) for row in batch])
        count += len(batch)
    return count


# JSON travels as text, or SQL's NULL and JSON's null would become one.
def _read(column: Column[Any]) -> ColumnElement[Any]:
    if isinstance(column.type, JSON):
        return cast(column, Text)
    moment: ColumnElement[datetime] = type_coerce(column, UtcDateTime)
    return moment if isinstance(column.type, DateTime) else column


def _written(column: Column[Any], is_postgresql: bool) -> ColumnElement[Any]:
    name = f"new_{column.name}"
    if isinstance(column.type, JSON):
        text = bindparam(name, type_=Text)
        return cast(text, JSON) if is_postgresql else text
    return bindparam(name, type_=UtcDateTime if isinstance(column.type, DateTime) else column.type)
