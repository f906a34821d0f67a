"""Each feature through `backline run`, with a job's token, a new process and an empty folder."""

import pytest

from tests.service.world import HEAD, LINE
from tests.workflow.stories import merged_fix

full = pytest.mark.full


def test_a_registration_and_a_comment_each_get_a_pull_request(world, runner, github, tmp_path):
    runner.environment["BACKLINE_DATA_DIR"] = str(tmp_path / "cache")
    assert "no saved state" in runner.run().summary
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    fix = merged_fix(world.repo)
    fix.comment("Thanks!")
    assert [name for name, _ in runner.take_events()] == ["push"]
    fix.comment(f"/backport {LINE}")

    [result] = runner.react()

    backport, compat = sorted(world.repo.open_pulls, key=lambda pull: pull.head)
    assert (compat.head, backport.read("src/fix.jl")) == (HEAD, "1\n")
    assert 'Backend = "1, 2"' in compat.read("Project.toml")
    assert {backport.author, compat.author} == {"github-actions[bot]"}
    assert world.repo.git.run("log", "-1", "--format=%cn", backport.head_sha) == "Backline workflow"
    assert f"Opened #{backport.number}: [{LINE}] Add fix" in result.stdout
    assert f"[see it]({compat.html_url})" in result.summary
    assert "close and reopen this pull request" in backport.body
    assert runner.note["held_until"] is None
    assert b"ghs_" not in runner.state

    world.registry.register("Unrelated", "1.0.0")
    counted, writes = runner.cost_of(lambda: runner.run_later(5))
    assert (len(counted) <= 10, writes) == (True, []), counted
