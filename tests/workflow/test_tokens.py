"""What each kind of token cannot do, and what Backline then says."""

import pytest

from tests.service.releasing import ALONE, Releasing
from tests.service.world import LINE
from tests.workflow.runner import Runner
from tests.workflow.stories import merged_fix

pytestmark = pytest.mark.full


def test_each_limit_of_a_jobs_token_is_explained_and_nothing_is_lost(world, runner, github):
    repo = world.repo
    runner.permissions["contents"] = "read"
    fix, ci = merged_fix(repo), merged_fix(repo, "CI", {".github/workflows/CI.yml": "on: push\n"})
    for pull in (fix, ci):
        pull.comment(f"/backport {LINE}")
    assert "`contents: write`" in runner.run(status=2).stderr
    assert github.writes == []

    runner.permissions["contents"], repo.actions.may_open_pulls = "write", False
    runner.permissions["issues"] = "read"
    result = runner.run()
    assert "Allow GitHub Actions to create and approve" in fix.app_comments[0].body
    assert "can never change workflow files" in ci.app_comments[0].body
    assert "Allow GitHub Actions" in result.summary
    assert "Add `issues: write` to the workflow's `permissions`" in result.stdout

    repo.actions.may_open_pulls, repo.actions.hourly_limit = True, 8
    github.advance(3600)
    assert "Left for a later run" in runner.run().summary
    assert repo.open_pulls == []

    runner.token = github.install("acme").token()
    runner.run_later(1800)
    runner.token = repo.installation.token()
    runner.run_later(1900)
    assert [pull.author for pull in repo.open_pulls] == ["backline[bot]"] * 2
    assert "close and reopen" not in repo.open_pulls[0].body
    assert len(fix.comments) == len(ci.comments) == 2


def test_a_maintainers_own_token_tells_their_words_from_backlines(world, runner, github):
    repo, runner.token = world.repo, github.user("maintainer").token()
    fix = merged_fix(repo)
    fix.label(f"backport {LINE}")
    fix.comment("/backline help")
    runner.run_later(0)
    [backport] = repo.open_pulls
    repo.report_job(backport.head_sha, "test", "failure", log="Error: no\n")
    comments = len(fix.comments)

    runner.run_later(60)
    runner.delete_state()
    runner.run_later(60)

    assert (len(fix.comments), len(repo.pulls)) == (comments, 2)
    assert [comment.reactions for comment in fix.comments[1:]] == [[]] * (comments - 1)
    assert len(backport.comments) == 1
    assert [check.name for check in repo.check_runs] == ["test"]
    assert runner.token.encode() not in runner.state


def test_backlines_edit_with_a_maintainers_token_is_not_their_tick(github, tmp_path):
    story = Releasing(github, tmp_path / "registry", ALONE, config='manual = ["A", "B", "C"]')
    runner = Runner(story.repo, tmp_path, story.julia.registry.url)
    runner.token = github.user("maintainer").token()
    story.fix(version="1.2.1")
    story.thread.comment("/release release-1.2")
    runner.run_later(0)
    assert runner.take_events() == []
    [status] = [each for each in story.thread.comments if "<!-- tick:" in each.body]
    for _ in range(2):
        status.edit(status.body.replace("- [ ]", "- [x]", 1), by="maintainer")

    # The first run clears the second tick, and the second restores it. Each edit starts a run.
    for _ in range(2):
        for event in runner.take_events():
            runner.run(event)
    assert (runner.take_events(), status.body.count("- [x]")) == ([], 2)
