"""Backports that earlier formats stored are read as the typed values of today."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from backline.planning.backport.facts import BackportOptions
from backline.planning.backport.results import Outcome
from backline.store.database import Database
from backline.store.schema import migrate
from backline.store.tables.backport import BackportRow
from tests.store.test_released import RELEASED, restore


@pytest.mark.parametrize(
    ("stored", "flags"),
    [
        ("state = 'open'", (False, False)),
        ("state = 'open', tried = NULL", (True, False)),
        ("state = 'queued'", (True, False)),
        ("state = 'queued', tried = NULL", (False, False)),
        ("state = 'open', problem = 'It now conflicts with release-2.0.'", (False, True)),
    ],
)
def test_what_other_columns_implied_is_migrated(stored, flags, tmp_path):
    url = restore(RELEASED / "1", tmp_path / "old.db")
    with closing(sqlite3.connect(tmp_path / "old.db")) as old, old:
        options = """including = '["#1"]', allow_draft = 1"""
        old.execute(f"UPDATE backports SET {stored}, {options} WHERE pull_number = 3")
    with closing(Database(url)) as database:
        migrate(database)
        with database.read() as session:
            row = session.scalars(select(BackportRow).filter_by(pull_number=3)).one()
    assert (row.status.is_publishing, row.status.has_new_conflict) == flags
    assert row.options == BackportOptions(including=("#1",), draft=True)
    assert (row.report.picks[0].outcome, row.report.needs_review) == (Outcome.CLEAN, False)
