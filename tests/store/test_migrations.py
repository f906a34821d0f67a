import subprocess
import sys
from contextlib import closing
from datetime import datetime

import pytest
from alembic import command

from backline.store.database import Database
from backline.store.schema import alembic_config, migrate
from backline.store.tables.core import RepositoryRow
from tests.install.processes import ROOT
from tests.service.databases import SqliteFiles


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgresql", marks=pytest.mark.full)])
def test_migrations_match_the_models_and_values_survive(kind, request, tmp_path):
    databases = SqliteFiles(tmp_path) if kind == "sqlite" else request.getfixturevalue("postgres")
    when = datetime.fromisoformat("2026-01-02T03:04:05+09:00")
    with closing(Database(databases.prepared())) as database:
        with database.schema_lock():
            migrate(database)
        with database.engine.connect() as connection:
            command.check(alembic_config(connection))
        with database.write() as session:
            session.add(RepositoryRow(id=2**62, full_name="a\0é", private=True, added_at=when))
        with database.read() as session:
            row = session.get_one(RepositoryRow, 2**62)
    assert (row.full_name, row.added_at) == ("a\ufffdé", when)


def test_the_alembic_command_upgrades_and_finds_nothing_left_to_migrate(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKLINE_DATABASE_URL", f"sqlite:///{tmp_path}/new.db")

    def alembic(*arguments):
        command = [sys.executable, "-m", "alembic", *arguments]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert (upgraded := alembic("upgrade", "heads")).returncode == 0, upgraded.stderr
    assert alembic("check").stdout.strip() == "No new upgrade operations detected."
