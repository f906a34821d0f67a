"""What a released version stored opens whole. Never edit `released/`: add the next format to it."""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from backline.features.catalog import FEATURES
from backline.runtime import open_context
from backline.service.config import read_config
from backline.settings import Settings
from backline.store.base import TypedJson
from backline.store.schema import schema
from backline.store.tables.core import JobRow, JobState
from tests.support.cli import backline

RELEASED = Path(__file__).with_name("released")
STORED_LISTS = ("lines", "findings", "pull-requests", "backports", "releases")

pytestmark = pytest.mark.parametrize("stored", sorted(RELEASED.iterdir()), ids=lambda p: p.name)


def restore(stored, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript((stored / "backline.sql").read_text())
    return f"sqlite:///{path}"


def rows(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: list(map(dict, database.execute(f'SELECT * FROM "{name}"')))
            for (name,) in names
            if name != "alembic_version"
        }


def holds(now, then):
    """Fields may have been added."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(k in now and holds(now[k], v) for k, v in then.items())
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_migrating_loses_no_value(stored, tmp_path):
    url = restore(stored, tmp_path / "old.db")
    before = rows(tmp_path / "old.db")
    with open_context(Settings(data_dir=tmp_path, database_url=url)):
        after = rows(tmp_path / "old.db")
    assert [name for name in before if not holds(after.get(name), before[name])] == []


def test_typed_json_is_written_back_as_it_was_stored(stored, tmp_path):
    restore(stored, tmp_path / "old.db")
    tables, checked = rows(tmp_path / "old.db"), set()
    for name in ("releases", "unreleased", "compat_proposals", "ci_checks", "ci_support"):
        typed = [each for each in schema().tables[name].c if isinstance(each.type, TypedJson)]
        for row, column in product(tables[name], typed):
            if then := json.loads((row[column.name] or "null").replace('+00:00"', 'Z"')):
                assert holds(column.type.dump(column.type.load(then)), then), column
                checked.add(column.name)
    assert checked >= {"gate", "waves", "agreed", "attempt", "subjects", "attempts", "badges"}


def test_the_service_shows_it_and_knows_its_jobs(stored, start_service, databases, tmp_path):
    url = databases.blank()
    assert backline("backup", url, "--from", restore(stored, tmp_path / "old.db")).status == 0
    service = start_service(app=False, database_url=url, show_private=True, keep_days=100_000)
    for name, items in json.loads((stored / "api.json").read_text()).items():
        assert items and holds(service.api(name), items), name
    assert "release-2.0" in service.page("/repositories/orbital/Orbit.jl")
    jobs = rows(tmp_path / "old.db")["jobs"]
    assert {job["kind"] for job in jobs} <= FEATURES.jobs.keys()
    waited = JobRow.id.in_([job["id"] for job in jobs if job["state"] == JobState.WAITING])
    due_at = max(job.due_at for job in service.rows(JobRow, waited))
    service.advance(max(0, (due_at - service.now()).total_seconds()))
    assert {job.state for job in service.rows(JobRow, waited)} == {JobState.DONE}


def test_credentials_and_configuration_are_read(stored, tmp_path):
    shutil.copy(stored / "app.json", tmp_path)
    settings = Settings.load(data_dir=tmp_path)
    assert (settings.app_id, settings.private_key_file) == (7, tmp_path / "app.pem")
    assert settings.webhook_secret.get_secret_value() == "an example, not a secret"
    assert settings.public_url == "https://backline.example.org"
    content = (stored / "backline.toml").read_bytes()
    assert holds(read_config(content, FEATURES.config), tomllib.loads(content.decode()))
