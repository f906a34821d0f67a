"""`backline backup`, with a row of awkward values in every table that there is."""

from contextlib import closing
from datetime import datetime
from types import UnionType
from typing import get_origin

import pytest
from sqlalchemy import JSON, Boolean, Float, Integer, insert, null, select

from backline.store.base import FilledJson, TypedJson, UtcDateTime
from backline.store.database import Database
from backline.store.schema import schema
from backline.store.tables.core import ActivityRow, JobRow, RepositoryRow
from tests.service import probes
from tests.service.databases import SqliteFiles
from tests.service.harness import wait_until
from tests.support.cli import backline

WHEN = datetime.fromisoformat("2026-01-02T03:04:05.678+09:00")
SAMPLES = {UtcDateTime: WHEN, JSON: {"é": [None, 1.5]}, Boolean: True, Float: 0.1, Integer: 2**40}


def sample(column):
    if isinstance(column.type, FilledJson):
        return SAMPLES[JSON]
    if isinstance(column.type, TypedJson):
        # test_released.py backs up real values of these.
        return {list: [], UnionType: None}.get(get_origin(column.type.shape), {})
    return next((v for kind, v in SAMPLES.items() if isinstance(column.type, kind)), "it's\n“é”")


def contents(url):
    with closing(Database(url)) as database, database.read() as session:
        return {
            table.name: session.execute(
                select(table, *(c.is_(None) for c in table.c)).order_by(*table.primary_key)
            ).all()
            for table in schema().sorted_tables
            if table.name != "workers"
        }


def test_every_table_survives_a_move_to_postgresql_and_a_backup_of_that(postgres, tmp_path):
    original, moved, kept = SqliteFiles(tmp_path).prepared(), postgres.blank(), tmp_path / "b/k.db"
    with closing(Database(original)) as database, database.write() as session:
        for table in schema().sorted_tables:
            session.execute(insert(table).values({c.name: sample(c) for c in table.columns}))
        repositories = schema().tables["repositories"]
        for number, config in enumerate([null(), None]):
            about = {"full_name": "a/b", "private": False, "added_at": WHEN, "config": config}
            session.execute(insert(repositories).values(id=number, **about))

    assert backline("backup", moved, "--from", original).status == 0
    assert backline("backup", kept, "--from", moved).status == 0
    assert contents(original) == contents(moved) == contents(f"sqlite:///{kept}")
    assert kept.stat().st_mode & 0o077 == 0
    with closing(Database(moved)) as database, database.write() as session:
        session.add(new := ActivityRow(repository_id=1, at=WHEN, kind="", cause=""))
    assert new.id == 2**40 + 1

    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    for target, source, cause in [
        (kept, original, "k.db: already exists"),
        (moved, original, "is not empty"),
        (tmp_path / "new.db", tmp_path / "none.db", "none.db: does not exist"),
        (tmp_path / "new.db", tmp_path / "notes.txt", "notes.txt: cannot be read"),
        (tmp_path / "new.db", postgres.blank(), "is not a Backline database"),
    ]:
        refused = backline("backup", target, "--from", source)
        assert refused.status == 2 and cause in refused.stderr
    assert not (tmp_path / "new.db").exists()


def test_unfinished_jobs_run_after_the_move(start_service, postgres, tmp_path):
    url, gate, moved = SqliteFiles(tmp_path).prepared(), tmp_path / "gate", postgres.blank()
    service = start_service(app=False, features=probes.VERSIONS["old"], database_url=url)
    with service.context.transaction() as tx:
        tx.session.add(RepositoryRow(id=1, full_name="a/b", private=True, added_at=tx.now))
        tx.session.flush()
        tx.enqueue(probes.step(1, name="running", gate=str(gate)))
        tx.enqueue(probes.step(1, name="waiting"))
        tx.enqueue(probes.step(1, name="later"), delay=3600)
    wait_until(lambda: probes.notes(tmp_path))
    assert backline("backup", moved, "--from", url).status == 0
    gate.touch()
    service.settle()
    service.stop()

    service.start(database_url=moved)
    assert [row.cause for row in service.rows(ActivityRow)] == ["1 running", "1 waiting"]
    service.advance(3600)
    assert [row.state for row in service.rows(JobRow)] == ["done"] * 3


@pytest.mark.parametrize("suffix", ["-wal", "-journal"])
def test_nothing_is_restored_beside_the_log_of_another_database(tmp_path, suffix):
    (tmp_path / f"new.db{suffix}").write_text("Left by a crash")
    refused = backline("backup", tmp_path / "new.db", "--from", SqliteFiles(tmp_path).prepared())
    assert refused.status == 2 and f"new.db{suffix}: " in refused.stderr
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    "typed",
    [
        "postgresql:/me:hunter2@127.0.0.1/x",
        "postgresql:///me:hunter2@127.0.0.1/x",
        "Postgres:127.0.0.1/x",
        "postgresql//me@127.0.0.1/x",
        "me:hunter2@127.0.0.1/x",
        "host=127.0.0.1 password=hunter2",
        "sqlite:/x.db",
    ],
)
def test_a_mistyped_url_is_no_file_name_and_is_not_shown(tmp_path, monkeypatch, typed):
    original = SqliteFiles(tmp_path).prepared()
    monkeypatch.chdir(tmp_path)
    for name, target, source in (("TARGET", typed, original), ("--from", "new.db", typed)):
        refused = backline("backup", target, "--from", source)
        assert refused.status == 2 and f"{name}: looks like a mistyped URL" in refused.stderr
        assert "hunter2" not in refused.stderr


@pytest.mark.parametrize("name", ["postgres/2026-01-02T03:04.db", "me@home.db", "./03:04@home.db"])
def test_an_odd_file_name_is_no_mistyped_url(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert backline("backup", name, "--from", SqliteFiles(tmp_path).prepared()).status == 0
