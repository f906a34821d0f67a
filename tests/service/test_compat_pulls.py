"""Compat pull requests: opened once, kept in step, closed with a reason, never forced on anyone."""

import pytest
from sqlalchemy import delete, select, update

from backline.features.compat.feature import COMPAT
from backline.store.tables.compat import FindingRow, LineRow, PlanRow
from tests.service.features import running
from tests.service.interruptions import interrupted, uninterrupted
from tests.service.world import CONFIG, HEAD, LINE, widget
from tests.standin.faults import Disconnect
from tests.support.packages import project_toml

pytestmark = running(COMPAT)


@interrupted("death")
def test_it_follows_registrations_and_its_base_until_its_target_is_yanked(world):
    world.repo.grant("reviewer", "write")
    service = world.install('[compat]\nlabels = ["compat"]\nreviewers = ["stranger", "reviewer"]')
    [pull] = world.strand()
    assert (pull.head, list(pull.labels), list(pull.reviewers)) == (HEAD, ["compat"], ["reviewer"])
    assert 'Backend = "1, 2"' in pull.read("Project.toml")
    assert service.api("activity")[0]["cause"] == "Compiler 1.1.0 registered"

    world.registry.register("Backend", "3.0.0")
    assert world.strand("1.2.0", backend="3") == [pull]
    assert pull.title == f"[{LINE}] Allow Backend 3, for Compiler 1.2.0"

    world.repo.commit("Fix", {"src/fix.jl": "1\n"}, branch=LINE)
    service.settle()
    assert pull.read("src/fix.jl") == "1\n"

    world.registry.yank("Compiler", "1.1.0").yank("Compiler", "1.2.0")
    service.poll()
    assert pull.state == "closed" and HEAD not in world.repo.branches
    assert "Compiler 1.2.0 was yanked" in pull.app_comments[0].body


@uninterrupted
@pytest.mark.full
def test_a_closed_one_waits_for_a_command_and_closes_when_a_person_does_the_same(world):
    manifest = 'julia_version = "1.10.4"\nmanifest_format = "2.0"\nproject_hash = "0"\n'
    world.repo.commit("Lock", {"Manifest.toml": manifest}, branch=LINE)
    service = world.install()
    [pull] = world.strand()
    assert "`Manifest.toml` is checked in and now stale" in pull.body
    world.github.webhooks.drop("pull_request.closed")
    pull.close()
    service.sweep()
    assert world.strand("1.1.1") == []
    assert "Opened #2" in service.ask(pull, "/compat 1.0")

    [pull] = world.compat_pulls
    world.repo.commit("Allow Backend 2", widget(Backend="1, 2"), branch=LINE)
    service.settle()
    assert pull.state == "closed" and "already changed" in pull.app_comments[0].body


@uninterrupted
def test_one_that_a_person_reopens_stays_open_and_keeps_its_branch(world):
    service = world.install(retry_seconds=15)
    [pull] = world.strand()
    world.registry.yank("Compiler", "1.1.0")
    with world.github.faults.fail("POST", "*git-receive-pack", times=None) as deletion:
        service.poll()
        assert pull.state == "closed" and deletion.hits
        pull.reopen()
        service.settle()
    service.advance(600)
    assert pull.state == "open" and HEAD in world.repo.branches


@pytest.mark.full
def test_a_dry_run_goes_on_after_a_person_closes_what_it_would_have_closed(world):
    service = world.install()
    [pull] = world.strand()
    service.stop()
    service.start(dry_run=True)
    world.registry.yank("Compiler", "1.1.0")
    service.poll()
    pull.close()
    world.registry.register("Backend", "3.0.0")
    assert world.strand("1.2.0", backend="3") == []
    assert any(row["cause"].startswith("Would push") for row in service.api("activity"))


def test_a_new_line_is_covered_and_each_line_gets_its_own_within_the_cap(world):
    service = world.install("[compat]\nmax_open = 1")
    world.registry.register("Compiler", "3.0.0", {"Backend": "1"})
    world.repo.commit("Go on", widget("3.0.0", Compiler="3"))
    world.repo.commit("Release", widget("2.0.0", Compiler="2"), branch="release-2.0")
    world.registry.register("Compiler", "2.1.0", {"Backend": "2"})
    assert len(world.strand()) == 1
    assert "compat.max_open" in service.page()
    world.repo.commit("Lift the cap", {CONFIG: None})
    service.settle()
    assert sorted(pull.title.split()[0] for pull in world.compat_pulls) == [
        f"[{LINE}]",
        "[release-2.0]",
    ]


def test_a_persons_commits_are_never_overwritten(world):
    service = world.install()
    [pull] = world.strand()
    theirs = pull.commit("Port the code", {"src/port.jl": "2\n"})
    world.repo.commit("Fix", {"src/fix.jl": "1\n"}, branch=LINE)
    world.registry.register("Backend", "3.0.0")
    world.strand("1.2.0", backend="3")
    service.sweep()
    [notice] = pull.app_comments
    assert pull.head_sha == theirs and "`1, 3`" in notice.body


@uninterrupted
def test_older_findings_wait_for_a_command_and_what_was_asked_survives_a_rebuild(world):
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    service = world.install()
    assert world.compat_pulls == [] and f"/compat {LINE} Compiler@1.1.0" in service.page()
    thread = world.thread()
    assert "Opened #2" in service.ask(thread, f"/compat {LINE}")
    assert "Updated #2" in service.ask(thread, f"/compat {LINE} Compiler@2")
    world.repo.commit("Fix", {"src/fix.jl": "1\n"}, branch=LINE)
    service.settle()
    [pull] = world.compat_pulls
    assert pull.read("src/fix.jl") and pull.read("Project.toml").count('"1, 2"') == 2


def test_what_only_an_upgrade_makes_needed_waits_for_a_command(world):
    world.registry.register("Arrays", "1.0.0", {"Backend": "1"})
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    side = project_toml("Side", "1.0.0", {"Widget": "1", "Arrays": "1"})
    world.repo.commit("Add a side package", {"lib/Side/Project.toml": side}, branch=LINE)
    service = world.install()
    with service.context.database.write() as session:
        # As it was stored while a line's packages were judged as one.
        line = session.scalars(select(LineRow)).one()
        line.details = {key: value for key, value in line.details.items() if key != "packages"}
        root = session.scalars(select(FindingRow).filter_by(state="needed")).one()
        root.state = "blocked"
        root.details = root.details | {"state": "blocked", "blockers": ["Arrays"]}
        session.execute(delete(FindingRow).where(FindingRow.key.endswith(":Side")))
        session.execute(update(PlanRow).values(inputs="of other rules"))
    service.stop()
    service.start()
    service.sweep()
    assert len(service.rows(FindingRow, FindingRow.state == "needed")) == 1
    assert world.compat_pulls == []
    assert len(world.strand("1.2.0")) == 1


def test_a_refused_push_names_the_rule_and_retry_finishes_the_work(world):
    world.repo.protect("compathelper/**", ruleset=True, restrict_creation=True)
    service = world.install()
    assert world.strand() == []
    assert "GH013" in service.page()
    world.repo.protections.clear()
    service.ask(world.thread(), "/backline retry")
    assert len(world.compat_pulls) == 1


def test_writes_whose_answers_were_lost_are_adopted(world):
    service = world.install(job_attempts=4)
    thread = world.thread()
    for path in ("*/git-receive-pack", "/repos/*/pulls", "/repos/*/comments"):
        world.github.faults.fail("POST", path, after=True)
    service.ask(thread, f"/compat {LINE} Compiler@2")
    assert len(world.repo.pulls) == 2 and len(thread.app_comments) == 1
    assert [pull["number"] for pull in service.api("pull-requests")] == [2]


def test_one_that_a_person_added_to_and_closed_before_it_was_recorded_stays_closed(world):
    def interrupt(_request):
        world.repo.pulls[-1].commit("Adapt it", {"mine.txt": "mine"})
        world.repo.pulls[-1].close()
        raise Disconnect

    world.install()
    world.github.faults.after("POST", "/repos/*/pulls", interrupt)
    assert world.strand() == [] and len(world.repo.pulls) == 1


@pytest.mark.full
def test_a_command_that_runs_late_does_not_undo_a_later_one(world):
    world.registry.register("Compiler", "3.0.0", {"Backend": "1"})
    service, thread = world.install(), world.thread()

    def overtake(earlier, later):
        with world.github.faults.fail("GET", "*/info/refs", times=None):
            service.ask(thread, f"/compat {LINE} Compiler@{earlier}")
        assert service.failures()
        service.ask(thread, f"/compat 1.0 Compiler@{later}")
        service.ask(thread, "/backline retry")
        return world.compat_pulls[0].read("Project.toml")

    assert 'Compiler = "1, 3"' in overtake(2, 3)
    assert any("a later command" in comment.body for comment in thread.app_comments)
    assert 'Compiler = "1, 2"' in overtake(2, 9), "one that came to nothing settles nothing"
