"""The share of GitHub's hourly quota that is kept for people."""

import pytest

from backline.store.tables.ci import HeadRow
from tests.service.fixtures import on_sqlite_alone
from tests.service.interruptions import uninterrupted
from tests.service.world import LINE

pytestmark = uninterrupted


def leave(github, world, remaining):
    github.quotas[world.installation][0] = github.hourly_limit - remaining


@pytest.mark.full
def test_background_work_slows_and_then_waits_while_commands_go_on(github, world):
    repo = world.repo
    fixes = [repo.propose(f"Fix {name}", {name: "1\n"}) for name in "ab"]
    for fix in fixes:
        fix.merge()
    service = world.install()
    service.sweep()

    def line_state():
        service.settle()
        return service.rows(HeadRow, HeadRow.sha == repo.sha(LINE))[0].state

    # Low: webhooks are still acted on, and the sweep waits.
    leave(github, world, 1900)
    repo.report_check(LINE, "test", "in_progress")
    assert line_state() == "pending"
    github.requests.clear()
    service.sweep()
    assert github.requested("GET", "/repos/*") == github.requested("GET", "*/issues/comments")
    assert "Background work is slowed" in service.page()

    # In the reserve: only what people ask for is done.
    leave(github, world, 900)
    fixes[0].comment(f"/backport {LINE}")
    fixes[1].label(f"backport {LINE}")
    service.settle()
    assert len(repo.open_pulls) == 2
    assert all(LINE in fix.app_comments[-1].body for fix in fixes)
    repo.report_check(LINE, "test", "success")
    assert line_state() == "pending"

    github.advance(3601)
    service.advance(3601)
    assert line_state() == "passing"
    assert "is slowed" not in service.page()


@on_sqlite_alone
@pytest.mark.full
def test_a_command_without_a_webhook_is_found_while_the_sweep_is_paused(github, world):
    fix = world.repo.propose("Fix it", {"a.txt": "2\n"})
    fix.merge()
    service = world.install()
    service.sweep()
    github.webhooks.send_to(lambda _body, _headers: 200)
    leave(github, world, 900)
    service.sweep()
    assert "Background work is slowed" in service.page()

    github.advance(5)
    service.advance(5)
    fix.comment(f"/backport {LINE}")
    service.sweep()
    assert len(world.repo.open_pulls) == 1

    # Looking for more does not drain the reserve. The first look reads Backline's own reply.
    service.sweep()
    github.requests.clear()
    service.sweep()
    assert [request.status for request in github.requested("GET", "/repos/*")] == [304]


@on_sqlite_alone
@pytest.mark.full
def test_a_command_survives_a_token_that_github_is_slow_to_learn_of(github, world):
    fix = world.repo.propose("Fix it", {"a.txt": "2\n"})
    fix.merge()
    service = world.install()
    github.faults.expire_tokens()
    denied = {"message": "Resource not accessible by integration", "times": 2}

    def lag(_request):
        github.faults.fail("GET", "*/collaborators/*", 403, **denied)

    github.faults.after("POST", "*/access_tokens", lag)
    github.requests.clear()
    service.ask(fix, f"/backport {LINE}")
    assert len(world.repo.open_pulls) == 1
    assert len(github.requested("POST", "*/access_tokens")) == 1
