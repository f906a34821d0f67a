"""The saved state: its lease, its loss, and what it may hold."""

import gzip
import sqlite3
from contextlib import closing

import pytest

from backline.paths import WORKFLOW_FILE
from backline.service.workflows import STATE_REF
from backline.workflow.state import SAVED_FILE
from tests.service.releasing import ALONE, Releasing
from tests.service.world import CONFIG, LINE, widget
from tests.workflow.runner import Runner
from tests.workflow.stories import assert_nothing_is_repeated, merged_fix

pytestmark = pytest.mark.full
DAY = 86_400


def backports(repo):
    return {int(p.head.split("-")[1]): p for p in repo.pulls if p.head.startswith("backport-")}


def test_a_deleted_state_repeats_nothing_and_loses_no_request(world, runner, github):
    repo, ask = world.repo, f"/backport {LINE}"
    runner.run()
    waiting, cancelled = (repo.propose(name, {name: "1\n"}) for name in ("waiting", "cancelled"))
    declined, labelled, kept = (merged_fix(repo, name) for name in ("declined", "labelled", "kept"))
    for pull in (waiting, cancelled, declined, kept):
        pull.comment(ask)
    labelled.label(f"backport {LINE}")
    cancelled.comment(f"{ask} --cancel")
    waiting.comment("/backline status")
    waiting.comment("/backport main", by="stranger")
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    runner.run_later(0)
    [compat] = world.compat_pulls
    for pull in (declined, labelled):
        backports(repo)[pull.number].close()
    status = waiting.app_comments[-1].body

    runner.delete_state()
    repo.grant("stranger", "write")
    missed = merged_fix(repo, "missed")
    missed.comment(ask)
    runner.run_later(60)
    assert set(backports(repo)) == {declined.number, labelled.number, kept.number, missed.number}
    assert (waiting.app_comments[-1].body, len(waiting.app_comments)) == (status, 3)

    # Past all that a rebuild reads of the repository as a whole.
    runner.delete_state()
    github.advance(100 * DAY)
    runner.run_later(0)
    for pull in (waiting, cancelled, backports(repo)[kept.number]):
        pull.merge()
    repo.commit("Mend the line", {"line.txt": "1\n"}, branch=LINE)
    runner.run_later(60)

    opened = {number for number, pull in backports(repo).items() if pull.state == "open"}
    assert opened == {waiting.number, missed.number}
    assert "erged" in kept.app_comments[0].body
    assert compat.read("line.txt") == "1\n"
    assert_nothing_is_repeated(repo)


def test_a_rebuild_tells_new_findings_from_old_and_closes_a_control_run(world, runner):
    repo = world.repo
    repo.commit("Release 1.1.0", widget("1.1.0", Compiler="=1.0.0"), branch="release-1.1")
    world.registry.register("Widget", "1.1.0", {"Compiler": "1.0.0", "Backend": "1"})
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    thread = repo.propose("Mend the line", {"a.txt": "1\n"}, base="release-1.1")
    thread.comment("/backline baseline")
    runner.run_later(0)
    [control] = [pull for pull in repo.open_pulls if pull is not thread]

    runner.delete_state()
    runner.run_later(60)
    assert (repo.open_pulls, control.head in repo.branches) == ([thread], False)

    runner.delete_state()
    world.registry.register("Backend", "3.0.0").register("Compiler", "1.2.0", {"Backend": "3"})
    runner.run_later(60)
    [compat] = world.compat_pulls
    assert "Compiler 1.2.0" in compat.title + compat.body


def test_a_tick_counts_through_its_event_and_is_cleared_without(github, tmp_path):
    story = Releasing(github, tmp_path / "registry", ALONE, config='manual = ["Docs"]')
    runner = Runner(story.repo, tmp_path, story.julia.registry.url)
    story.fix(version="1.2.1")
    story.thread.comment("/release release-1.2")
    runner.run_later(0)
    status = story.status

    status.edit(status.body.replace("- [ ]", "- [x]"), by="maintainer")
    runner.run_later(60)
    assert "- [x]" not in status.body
    status.edit(status.body.replace("- [ ]", "- [x]"), by="maintainer")
    runner.react()
    assert "- [x]" in status.body
    assert runner.cost_of(lambda: runner.run_later(60))[1] == []


def test_what_predates_the_workflow_is_left_alone(world, runner, github):
    repo, text = world.repo, world.repo.read(WORKFLOW_FILE)
    repo.commit("Not yet", {WORKFLOW_FILE: None})
    earlier = merged_fix(repo)
    earlier.comment(f"/backport {LINE}")
    earlier.label(f"backport {LINE}")
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    github.advance(600)
    repo.commit("Run Backline", {WORKFLOW_FILE: text})

    assert "Compiler" in runner.run_later(5).summary
    assert (repo.pulls, earlier.app_comments) == ([earlier], [])


def test_a_run_that_stalls_is_overtaken_and_writes_no_more(world, runner, github):
    fix, results = merged_fix(world.repo), []
    fix.comment(f"/backport {LINE}")

    def stall(_request):
        github.advance(40)
        results.append(runner.run())

    github.faults.after("POST", "*/reactions", stall)
    stalled = runner.run()

    assert "did not finish" in results[0].stderr
    assert "Another run has taken over" in stalled.summary
    assert (len(world.repo.open_pulls), len(fix.app_comments)) == (1, 1)
    assert runner.note["held_until"] is None


def test_a_push_of_the_state_whose_answer_is_lost_is_still_ours(world, runner, github):
    merged_fix(world.repo).comment(f"/backport {LINE}")
    github.faults.disconnect("POST", "*/git-receive-pack", after=True)
    assert "taken over" not in runner.run().summary
    assert len(world.repo.open_pulls) == 1


def test_a_state_that_cannot_be_read_is_refused_and_kept(world, runner, github, tmp_path):
    repo = world.repo
    runner.environment["BACKLINE_DATA_DIR"] = str(tmp_path / "cache")
    world.registry.register("Confidential", "1.0.0")
    runner.run()
    world.registry.register("Confidential", "1.1.0").register("Backend", "1.0.1")
    runner.run()
    assert runner.query("SELECT name FROM ci_registered") == [("Backend",)]
    assert b"Confidential" not in runner.state
    assert repo.git.run("rev-list", "--count", STATE_REF) == "1"

    with closing(sqlite3.connect(tmp_path / "saved.db")) as saved:
        saved.execute("INSERT INTO alembic_version VALUES ('future_001')")
        saved.commit()
        newer = saved.serialize()
    damaged = dict.fromkeys((gzip.compress(newer[:9000]), newer), f":{STATE_REF}`")
    for content, cause in ({gzip.compress(newer): "newer Backline"} | damaged).items():
        commit = repo.commit("Edit", {SAVED_FILE: content}, branch="x", start=STATE_REF)
        repo.set_ref(STATE_REF, commit)
        said = runner.run(status=2).stderr
        assert said.startswith(f"backline: {STATE_REF}: ")
        assert cause in said
        assert repo.sha(STATE_REF) == commit


def test_a_rebuild_waits_for_a_valid_configuration_and_an_edit_is_answered(world, runner, github):
    world.repo.commit("Configure", {CONFIG: "[backport\n"})
    fix = merged_fix(world.repo)
    comment = fix.comment(f"/backport {LINE}")
    assert "backline.toml" in runner.run(status=2).summary
    assert world.repo.sha(STATE_REF) is None

    github.advance(20)
    comment.edit(f"{comment.body}\n\nThanks!")
    world.repo.commit("Mend", {CONFIG: ""})
    runner.run_later(5)
    [answer] = fix.app_comments
    assert "Put it in a new comment" in answer.body
    assert world.repo.open_pulls == []


def test_a_dry_run_writes_nothing_at_all(world, runner):
    merged_fix(world.repo).comment(f"/backport {LINE}")
    runner.environment["BACKLINE_DRY_RUN"], results = "true", []
    _, writes = runner.cost_of(lambda: results.append(runner.run(arguments=["--json"])))
    assert writes == []
    assert any("Would push" in each["cause"] for each in results[0].json["activity"])
