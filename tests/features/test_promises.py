"""What the page on operating promises, where it can be shown without a process or a wait."""

import os
import time
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from backline.git.command import GitError
from backline.git.mirror import Mirror
from backline.github.errors import UnavailableError
from backline.paths import UPSTREAM_CLONES
from backline.runtime import open_context
from backline.service.jobs.failures import MAX_WAITS, next_round, next_try, true_cause
from backline.service.mirrors import MEGABYTE, make_room, mirror_folder
from backline.settings import Settings


@pytest.fixture
def context(tmp_path):
    with open_context(Settings(data_dir=tmp_path, registries=[str(tmp_path)])) as context:
        yield context


def test_any_sqlite_has_the_clock_that_dbos_calls(context):
    with context.database.read() as session:
        assert session.scalar(select(func.unixepoch("subsec"))) == pytest.approx(time.time(), 1e-3)


def test_the_least_recently_used_mirrors_go_first_and_no_more_than_must(tmp_path):
    settings = Settings(data_dir=tmp_path, mirror_cache_megabytes=3)
    folders = [mirror_folder(settings, number) for number in (3, 1, 2)]
    folders.insert(1, tmp_path / UPSTREAM_CLONES / "upstream.git")
    for age, folder in enumerate(folders):
        Mirror.at(folder).close()
        (folder / "ballast").write_bytes(os.urandom(MEGABYTE))
        os.utime(f"{folder}.used", (age, age))
    Mirror.at(folders[0]).close()
    make_room(settings)
    assert [folder.exists() for folder in folders] == [True, False, False, True]


def test_a_job_that_never_succeeds_is_resumed_ever_more_rarely_for_a_week(tmp_path):
    settings, sweep = Settings(data_dir=tmp_path), timedelta(minutes=15)
    attempt, failed_at, resumed_at = 5, timedelta(), []
    for now in (sweep * number for number in range(1, 3000)):
        if first := next_round(attempt, 0, now - failed_at, settings):
            tries = [next_try(UnavailableError(), first + n, 0, settings) for n in range(5)]
            assert [each and each.delay for each in tries] == [15, 60, 240, 960, None]
            attempt, failed_at = first + 4, now
            resumed_at.append(now)
    assert (len(resumed_at), resumed_at[0], resumed_at[-1].days) == (11, sweep, 7)
    assert next_round(1, 0, sweep, settings) is None, "it was refused"
    assert next_round(1, MAX_WAITS, sweep, settings) == 6


def test_a_job_keeps_its_own_error_when_the_data_folder_has_vanished(tmp_path):
    error = GitError("fetch", "not a git repository")
    assert true_cause(error, Settings(data_dir=tmp_path / "gone")) is error
