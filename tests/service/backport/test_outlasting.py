"""Outages that outlast every retry."""

from datetime import timedelta

import pytest

from backline.features.backport.feature import BACKPORT
from backline.features.setup.feature import SETUP
from backline.store.tables.backport import SweepRow
from backline.store.tables.core import JobRow
from tests.service.backport.project import NEW, text
from tests.service.features import only
from tests.service.harness import wait_until
from tests.service.world import CONFIG


@pytest.mark.full
def test_a_request_is_told_of_the_failure_and_carried_out_afterwards(project, github):
    labelled = project.merged("Labelled", {"a.txt": text(l3="fixed")})
    waiting = project.repo.propose("Waiting", {"b.txt": text(l3="fixed")})
    service = project.install(features=only(BACKPORT, SETUP))
    service.ask(waiting, "/backport 2.0")

    with github.faults.fail("GET", "/repos/*/pulls/[0-9]*", times=None):
        labelled.label("backport 2.0")
        waiting.merge("squash")
        configuring = project.repo.propose("Configure", {CONFIG: "[backport]\n"})
        service.advance(900)
        writes = len(github.writes)
        service.sweep()
        assert len(github.writes) == writes, "it is said once"
    for source in (labelled, waiting):
        [told] = source.app_comments
        assert "held up by an error" in told.body and "answered 502" in told.body
    assert "@maintainer" in told.body

    service.advance(900)
    service.sweep()
    assert [pull.base for pull in project.backports()] == [NEW, NEW]
    for source in (labelled, waiting):
        [told] = source.app_comments
        assert "is open" in told.body and "held up" not in told.body
    assert [run.state for run in project.repo.latest_checks(configuring.head_sha)] == ["success"]
    assert not service.rows(JobRow, JobRow.state == "failed")


@pytest.mark.full
def test_what_an_outage_hides_for_longer_than_a_sweep_looks_back(project, github):
    source = project.merged("Labelled", {"a.txt": text(l3="fixed")})
    service = project.install(features=only(BACKPORT, SETUP))
    service.stop()
    configuring = project.repo.propose("Configure", {CONFIG: "[backport]\n"})
    wait_until(lambda: github.webhooks.idle)
    github.advance(900)
    project.repo.create_branch("later")
    with (
        github.faults.fail("GET", "/app/hook/deliveries/*", times=None),
        github.faults.fail("GET", f"/repos/*/pulls/{source.number}", times=None),
        github.faults.fail("POST", "/repos/*/comments", times=None),
    ):
        service.start()
        source.label("backport 2.0")
        service.advance(900)
        service.sweep()
    service.advance(3600)
    service.sweep()
    [told] = source.app_comments
    assert "is open" in told.body and "held up" not in told.body, "a late notice is dropped"
    assert project.repo.latest_checks(configuring.head_sha)


def test_what_a_sweep_has_seen_waits_for_a_broken_configuration_to_be_mended(project, github):
    source = project.merged("Labelled", {"a.txt": text(l3="fixed")})
    service = project.install()
    project.repo.commit("Slip", {CONFIG: "[backport"})
    service.settle()
    # As if a sweep had enqueued the label's job just before, and moved on.
    tomorrow = service.now() + timedelta(days=1)
    with service.context.database.write() as session:
        session.merge(SweepRow(repository_id=project.repo.id, read_until=tomorrow))
    source.label("backport 2.0")
    service.sweep()
    assert project.backports() == []
    assert [job.kind for job in service.rows(JobRow, JobRow.state == "held")] == ["backport.source"]

    project.repo.commit("Mend it", {CONFIG: "[backport]\n"})
    assert [pull.base for pull in project.backports()] == [NEW]
