"""This machine: git, SQLite, the data folder and the database."""

import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import DBAPIError

from backline.errors import InputError
from backline.features.setup.doctor.results import Result, failed, warning
from backline.git.command import run_git
from backline.settings import Settings
from backline.store.database import OLDEST_SQLITE, Database
from backline.store.schema import alembic_config

OLDEST_GIT = (2, 39)
LOW_SPACE = 10**9


def check_git() -> Result:
    said = run_git(None, ["version"]).text
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < OLDEST_GIT:
        return failed("git", said, "Install git {}.{} or newer.".format(*OLDEST_GIT))
    return Result("git", said)


def check_sqlite(settings: Settings) -> Result:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE and settings.database.startswith("sqlite"):
        remedy = "Use a Python with SQLite {}.{} or newer, or PostgreSQL.".format(*OLDEST_SQLITE)
        return failed("SQLite", sqlite3.sqlite_version, remedy)
    return Result("SQLite", sqlite3.sqlite_version)


def check_data_folder(folder: Path) -> Result:
    name = "data folder"
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        remedy = "Give it to the user who runs Backline, or set BACKLINE_DATA_DIR."
        return failed(name, f"{nearest} is not a folder that can be written to", remedy)
    if (free := shutil.disk_usage(nearest).free) < LOW_SPACE:
        return warning(name, f"{folder} has {free // 10**6} MB free", "Make room for the mirrors.")
    if nearest == folder and folder.stat().st_mode & 0o007:
        found = f"every user can open {folder}, which holds copies of the repositories"
        return warning(name, found, f"Run: chmod 700 {folder}")
    return Result(name, str(folder))


def check_database(settings: Settings) -> Result:
    name, remedy = "database", "Check BACKLINE_DATABASE_URL, and that the database is up."
    try:
        database = Database(settings.database)
    except InputError as error:
        return failed(name, error, remedy)
    shown = database.name
    if database.is_sqlite and not Path(database.url.database or "").exists():
        return Result(name, f"{shown} will be created at the first start")
    try:
        with closing(database), database.engine.connect() as connection:
            applied = set(MigrationContext.configure(connection).get_current_heads())
            scripts = ScriptDirectory.from_config(alembic_config(connection))
    except DBAPIError as error:
        cause = str(error.orig).strip().partition("\n")[0]
        if database.is_sqlite:
            remedy = "Make the file readable, or restore it from a backup."
        return failed(name, f"{shown}: {cause}", remedy)
    if not applied <= {script.revision for script in scripts.walk_revisions()}:
        return failed(name, f"{shown} was written by a newer Backline", "Upgrade Backline.")
    is_current = applied == set(scripts.get_heads())
    return Result(
        name, f"{shown} {'is current' if is_current else 'is migrated at the next start'}"
    )
