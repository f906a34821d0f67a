"""What a rebuild must get back besides open pull requests: decisions, and requests that wait."""

import pytest

from tests.service.backport.test_batch import checklist
from tests.service.releasing import ALONE, Releasing
from tests.service.world import LINE
from tests.standin.faults import Disconnect
from tests.workflow.runner import Runner
from tests.workflow.stories import PAST_THE_LEASE, assert_nothing_is_repeated, merged_fix

pytestmark = pytest.mark.full


def said(repo):
    return [comment.body for thread in repo.issues for comment in thread.app_comments]


def test_a_batch_that_has_ended_is_not_opened_again_and_what_it_lacked_still_waits(world, runner):
    repo, thread = world.repo, world.thread()
    repo.commit("Diverge", {"hard.txt": "line\n"}, branch=LINE)
    one, two, three, four = (merged_fix(repo, name) for name in ("one", "two", "three", "four"))
    hard = merged_fix(repo, "hard", {"hard.txt": "main\n", "more.txt": "1\n"})
    thread.comment(f"/backport {LINE} #{one.number} #{two.number} #{hard.number}")
    runner.run_later(0)
    closed = repo.pulls[-1]
    assert [line[:5] for line in checklist(closed)] == ["- [x]", "- [x]", "- [ ]"]
    closed.close()
    thread.comment(f"/backport {LINE} #{three.number} #{four.number}")
    runner.run_later(60)
    repo.pulls[-1].merge("rebase")
    runner.run_later(60)
    states = "SELECT number, state, pull_number FROM backports ORDER BY number"
    before = (runner.query(states), said(repo))
    assert [each[1] for each in before[0]] == [*["closed"] * 2, *["merged"] * 2, "conflict"]

    runner.delete_state()
    runner.run_later(60)
    assert (runner.query(states), said(repo)) == before
    assert repo.open_pulls == [thread]


def test_dismissals_hold_though_one_has_been_undone_and_one_backported(world, runner):
    repo, thread = world.repo, world.thread()
    names = ("dismissed", "undone", "backported")
    fixes = [repo.propose(f"Fix a crash when {name}", {f"src/{name}.jl": "1\n"}) for name in names]
    for fix in fixes:
        fix.label("bug")
        fix.merge("squash")
    dismissed, undone, backported = (f"#{fix.number}" for fix in fixes)
    thread.comment(f"/backline dismiss {LINE} {dismissed} {undone} {backported}")
    thread.comment(f"/backline dismiss {LINE} {undone} --undo")
    thread.comment(f"/backline dismiss {LINE} {undone}", by="stranger")
    thread.comment(f"/backport {LINE} {backported}")
    runner.run_later(0)
    repo.pulls[-1].merge()
    runner.run_later(60)
    [dashboard], before = [issue for issue in repo.issues if not issue.is_pull], said(repo)

    runner.delete_state()
    runner.run_later(60)
    offered = [
        each for each in (dismissed, undone) if f"`/backport {LINE} {each}`" in dashboard.body
    ]
    assert (offered, said(repo)) == ([undone], before)


def test_a_compat_command_that_got_no_pull_request_gets_one_and_only_one(world, runner):
    repo, thread = world.repo, world.thread()
    repo.actions.may_open_pulls = False
    thread.comment(f"/compat {LINE} Compiler@2")
    runner.run_later(0)
    assert "Allow GitHub Actions" in thread.app_comments[0].body

    repo.actions.may_open_pulls = True
    runner.delete_state()
    runner.run_later(60)
    [pull] = world.compat_pulls
    assert 'Compiler = "1, 2"' in pull.read("Project.toml")

    pull.close()
    runner.delete_state()
    runner.run_later(60)
    assert (repo.pulls, len(thread.app_comments)) == ([thread, pull], 1)


def lose_all_after(runner, path):
    """The run dies just after its first POST to `path`, and the state is then deleted."""
    run = runner.prepare()

    def kill(_request):
        run.kill()
        raise Disconnect

    runner.github.faults.after("POST", path, kill)
    assert run.start().wait().status < 0
    runner.delete_state()
    runner.run_later(PAST_THE_LEASE)


def test_a_compat_command_that_was_only_accepted_is_run(world, runner):
    thread = world.thread()
    thread.comment(f"/compat {LINE} Compiler@2")
    lose_all_after(runner, "*/reactions")
    [pull], [answer] = world.compat_pulls, thread.app_comments
    assert f"Opened #{pull.number}" in answer.body


def test_a_backport_that_is_asked_for_again_after_a_close_is_made(world, runner, github):
    fix = merged_fix(world.repo)
    fix.comment(f"/backport {LINE}")
    runner.run_later(0)
    world.repo.pulls[-1].close()
    github.advance(60)
    fix.comment(f"/backport {LINE}")
    lose_all_after(runner, "*/reactions")
    assert [pull.state for pull in world.repo.pulls if pull.base == LINE] == ["closed", "open"]


def test_a_release_in_an_issue_outlasts_its_first_reply(github, tmp_path):
    story = Releasing(github, tmp_path / "registry", ALONE)
    runner = Runner(story.repo, tmp_path, story.julia.registry.url)
    commit = story.fix(version="1.2.1")
    story.thread = story.repo.open_issue("Time for a release")
    story.thread.comment("/release release-1.2")
    lose_all_after(runner, f"*/issues/{story.thread.number}/comments")
    assert runner.query("SELECT state, approved FROM releases") == [("checking", commit)]
    assert story.thread.app_comments == [story.status]
    assert_nothing_is_repeated(story.repo)
