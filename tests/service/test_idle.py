"""What the sweep costs when nothing has changed, and what it still finds."""

import pytest
from sqlalchemy import update
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from backline.service.core import sweep
from backline.store.tables.ci import HeadRow
from backline.store.tables.core import JobRow, JobState, RepositoryRow
from tests.service.fixtures import on_sqlite_alone
from tests.service.interruptions import uninterrupted
from tests.service.world import LINE
from tests.support.effort import effort

pytestmark = uninterrupted
HOUR = 3600


def begin_a_day(github, service):
    """So that midnight, which brings a full sweep, does not fall within the test."""
    now = service.now()
    seconds = 24 * HOUR - (now.hour * HOUR + now.minute * 60) + 60
    if seconds < 10 * HOUR:
        github.advance(seconds)
        service.advance(seconds)


@pytest.fixture
def idle(github, world):
    """A line and an open pull request, both green. No webhook is sent from here on."""
    world.fix = world.repo.propose("Fix it", {"a.txt": "2\n"})
    world.fix.merge()
    world.pull = world.repo.propose("Mend the line", {"b.txt": "1\n"}, base=LINE)
    service = world.install()
    begin_a_day(github, service)
    for ref in (LINE, world.pull.head_sha):
        world.repo.report_check(ref, "test", "success")
    service.sweep()
    service.sweep()
    github.webhooks.send_to(lambda _body, _headers: 200)
    return world


def jobs_of_a_sweep(service):
    """The kinds of those that belong to a repository."""
    before = {job.id for job in service.rows(JobRow)}
    service.sweep()
    new = service.rows(JobRow, JobRow.repository_id.is_not(None), JobRow.id.not_in(before))
    return {job.kind for job in new}


def ci_state(service, sha):
    [head] = service.rows(HeadRow, HeadRow.sha == sha)
    return head.state


def test_an_unchanged_repository_costs_no_quota_job_or_git_even_with_a_new_token(github, idle):
    github.faults.expire_tokens()
    github.requests.clear()
    with effort() as spent:
        assert jobs_of_a_sweep(idle.service) == set()
    assert spent.git_calls == 0
    assert github.requested("GET", "*/check-runs")
    assert [request for request in github.requests if request.is_counted and request.actor] == []
    assert len(github.requested("POST", "*/access_tokens")) == 1


@pytest.mark.full
@on_sqlite_alone
def test_each_kind_of_lost_event_is_found_in_an_idle_repository(github, idle):
    service, repo = idle.service, idle.repo

    def lose(_what_happened):
        service.sweep()
        # Backline's own writes may be a change too. Each step must begin from rest.
        assert not jobs_of_a_sweep(service) or not jobs_of_a_sweep(service)

    repo.report_status(LINE, "docs", "pending")
    assert "repository.read" not in jobs_of_a_sweep(service)
    assert ci_state(service, repo.sha(LINE)) == "pending"
    repo.report_check(idle.pull.head_sha, "slow", "in_progress")
    service.sweep()
    assert ci_state(service, idle.pull.head_sha) == "pending"
    lose(idle.fix.comment("/backline help"))
    assert len(idle.fix.app_comments) == 1
    lose(idle.fix.label(f"backport {LINE}"))
    [backport] = [pull for pull in repo.open_pulls if pull is not idle.pull]
    lose(backport.merge())
    assert [each["state"] for each in service.api("backports")] == ["merged"]
    lose(repo.tag("v1.0.1", LINE))
    assert [each["released_in"] for each in service.api("backports")] == ["v1.0.1"]
    lose(repo.delete_branch(LINE))
    assert [each["tag"] for each in service.api("lines")] == ["v1.0.1"]
    github.create_repository("acme/New.jl", {"a.txt": "1\n"})
    service.sweep()
    assert service.rows(RepositoryRow, RepositoryRow.full_name == "acme/New.jl")


@on_sqlite_alone
@pytest.mark.full
def test_a_failed_job_is_swept_up_though_a_newer_one_failed_first(idle):
    service = idle.service
    # No sweep runs these again, which would clear the failures.
    older, *_, newer = sorted(job.id for job in service.rows(JobRow, JobRow.kind == "ci.pause"))
    fail = update(JobRow).values(state=JobState.FAILED, error="Refused")
    for job_id in (newer, older):
        with service.context.database.write() as session:
            session.execute(fail.filter_by(id=job_id))
        assert "repository.read" in jobs_of_a_sweep(service)
    assert len(service.failures()) == 2


@on_sqlite_alone
@pytest.mark.full
def test_a_quiet_commit_is_checked_every_six_hours_and_everything_daily(github, idle):
    service = idle.service
    service.advance(24 * HOUR + 600)
    assert "compat.review" in jobs_of_a_sweep(service)
    idle.repo.report_status(LINE, "docs", "pending")
    assert jobs_of_a_sweep(service) == set()
    service.advance(6 * HOUR)
    assert "compat.review" not in jobs_of_a_sweep(service)
    assert ci_state(service, idle.repo.sha(LINE)) == "pending"


@on_sqlite_alone
@pytest.mark.full
def test_a_sweep_that_takes_turns_reaches_every_repository_past_one_that_fails(
    github, service, monkeypatch
):
    repos = [github.create_repository(f"acme/{name}", {"a.txt": "1\n"}) for name in "ab"]
    github.install("acme")
    service.sweep()
    monkeypatch.setattr(sweep, "TURN_SECONDS", 0)
    github.webhooks.send_to(lambda _body, _headers: 200)
    pulls = [repo.propose("Fix it", {"a.txt": "2\n"}) for repo in repos]
    for pull in pulls:
        pull.comment("/backline help")
    github.faults.fail("GET", "/repos/acme/a/tags", times=None)
    service.sweep()
    assert [len(pull.app_comments) for pull in pulls] == [1, 1]
    assert service.rows(JobRow, JobRow.kind == "sweep.check")[-1].payload["began_at"]


@on_sqlite_alone
@pytest.mark.full
def test_a_watched_repository_is_read_again_only_when_a_ref_moves(github, world, start_service):
    service = start_service(app=False, watch=[world.repo.clone_url])
    begin_a_day(github, service)
    service.sweep()
    assert jobs_of_a_sweep(service) == set()
    world.repo.delete_branch(LINE)
    service.sweep()
    assert service.api("lines") == []


@on_sqlite_alone
@pytest.mark.full
def test_a_database_outage_during_a_check_is_no_unforeseen_error(idle, monkeypatch, caplog):
    errors, fingerprint = [PoolTimeoutError()], sweep._fingerprint

    def fail_once(*arguments):
        if errors:
            raise errors.pop()
        return fingerprint(*arguments)

    monkeypatch.setattr(sweep, "_fingerprint", fail_once)
    idle.service.sweep()
    assert not errors and "Traceback" not in caplog.text
