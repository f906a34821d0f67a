"""Neither slow background work nor a wrong clock keeps a backport from being made."""

import threading
from datetime import timedelta

import pytest
from sqlalchemy import update

from backline.store.tables.backport import SweepRow
from backline.store.tables.core import MarkRow, RepositoryRow
from tests.service.backport.project import NEW, text
from tests.service.harness import wait_until
from tests.service.interruptions import uninterrupted

EIGHT_HOURS = timedelta(hours=8)


@uninterrupted
def test_a_command_is_carried_out_while_three_other_fetches_stall(project, github):
    others = [github.create_repository(f"acme/slow{n}", {"a": "1"}) for n in range(3)]
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    project.install()
    stalled, go = [], threading.Event()

    def stall(request):
        stalled.append(request)
        go.wait(60)

    github.faults.before("GET", "/acme/slow*/info/refs", stall, times=3)
    try:
        for repo in others:
            repo.commit("Move on", {"a": "2"})
        wait_until(lambda: len(stalled) == 3)
        fix.comment(f"/backport {NEW}")
        wait_until(lambda: project.repo.open_pulls, timeout=50)
    finally:
        go.set()
    assert [pull.base for pull in project.backports()] == [NEW]


def label_and_command_without_webhooks(project):
    with project.github.webhooks.drop(times=None):
        labelled = project.merged("Labelled", {"a.txt": text(l3="fixed")})
        labelled.label("backport 2.0")
        project.merged("Asked", {"b.txt": text(l3="fixed")}).comment("/backport 2.0")
        project.service.settle()


@pytest.mark.full
def test_a_repository_added_under_a_fast_clock_is_served_once_it_is_corrected(project, github):
    service = project.install()
    service.skip_quietly(EIGHT_HOURS.total_seconds())
    service.sweep()
    added = github.create_repository("acme/new", {"a": "1"})
    added.commit("Start", {"VERSION": "2.0"}, branch=NEW, start="main")
    service.sweep()
    service.skip_quietly(-EIGHT_HOURS.total_seconds())

    (fix := added.propose("Fix", {"a": "2"})).merge("squash")
    fix.label("backport 2.0")
    service.settle()
    assert [pull.base for pull in added.open_pulls] == [NEW]
    label_and_command_without_webhooks(project)
    service.sweep()
    assert len(project.backports()) == 2


@pytest.mark.full
def test_times_that_an_earlier_version_stored_under_a_fast_clock_hide_nothing(project):
    service = project.install()
    ahead = service.now() + EIGHT_HOURS
    with service.context.database.write() as session:
        session.execute(update(RepositoryRow).values(added_at=ahead))
        session.execute(update(SweepRow).values(read_until=ahead))
        session.execute(update(MarkRow).values(at=ahead))
    service.sweep()
    label_and_command_without_webhooks(project)
    service.sweep()
    assert len(project.backports()) == 2
