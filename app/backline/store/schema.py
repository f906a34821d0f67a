"""The tables, and running the migrations that create them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, MetaData

from backline.errors import InputError
from backline.store.base import Base
from backline.store.database import Database
from backline.store.tables import (
    backport,
    candidates,
    ci,
    compat,
    core,
    dashboard,
    impact,
    release,
    signin,
)

# Importing a module adds its tables to the schema.
TABLE_MODULES = (backport, candidates, ci, compat, core, dashboard, impact, release, signin)
# A wheel has the migrations beside this file, and a checkout has them at its top level.
_PACKAGED = Path(__file__).with_name("migrations")
MIGRATIONS = _PACKAGED if (_PACKAGED / "env.py").exists() else _PACKAGED.parents[3] / "migrations"


def schema() -> MetaData:
    return Base.metadata


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Apply every migration, all or none. Hold `database.schema_lock()`."""
    try:
        with migrating(database) as connection:
            command.upgrade(alembic_config(connection), "heads")
    except CommandError as error:
        raise InputError(database.name, f"was written by a newer Backline ({error})") from None


@contextmanager
def migrating(database: Database) -> Iterator[Connection]:
    """One transaction in which tables may be created and altered."""
    with database.engine.connect() as connection:
        if database.is_sqlite:
            # SQLite alters a table by copying and dropping it, which must not cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.begin()
        try:
            yield connection
            connection.commit()
        finally:
            connection.invalidate()
