"""One kind of trouble at a time. The fault run mixes them."""

import shutil
from datetime import timedelta

import pytest

from backline.features.backport.feature import BACKPORT
from backline.features.compat.feature import COMPAT
from backline.git.mirror import Mirror
from backline.service import mirrors, pacing
from backline.service.mirrors import mirror_folder, trim_cache
from backline.store.tables.core import ActivityRow, DeliveryRow, InboxRow, JobRow
from backline.web import webhook
from tests.service.databases import dbos_client
from tests.service.features import running
from tests.service.interruptions import uninterrupted
from tests.service.world import CONFIG, LINE
from tests.support.gitrepo import GitRepo

pytestmark = running(COMPAT)

HELP = "/backline help"


@uninterrupted
def test_commands_are_answered_once_however_their_webhooks_were_lost(world, github):
    service, thread = world.install(), world.thread()
    service.stop()
    thread.comment(HELP)
    github.page_cap = 2
    with github.faults.fail("GET", "/repos/*/issues/comments", 403, times=None):
        service.start()
    assert len(thread.app_comments) == 1, "by the deliveries API"

    github.advance(5)
    github.webhooks.hold()
    thread.comment(HELP)
    edited = thread.comment("Looks good")
    github.advance(5)
    edited.edit(f"/compat {LINE} Compiler@2", "other")
    github.webhooks.release([])
    service.sweep()
    assert len(thread.app_comments) == 2, "by the sweep"

    github.webhooks.repeat()
    service.sweep()
    assert (len(thread.app_comments), world.compat_pulls) == (2, [])
    assert len(github.requested("GET", "/app/hook/deliveries/*")) <= len(
        [each for each in github.webhooks.deliveries if each.status != "OK"]
    )


def test_a_burst_is_stored_first_and_a_bad_event_in_it_harms_no_other(world, github, monkeypatch):
    monkeypatch.setattr(webhook, "AT_ONCE", 0)
    service, thread = world.install(), world.thread()
    github.advance(5)
    with github.webhooks.held():
        thread.comment(HELP)
        thread.comment(HELP)
        bad, good = github.webhooks.pending[-2:]
        bad.payload["comment"]["user"] = "not an account"
        github.webhooks.repeat(good)
    service.settle()
    assert service.rows(JobRow, JobRow.kind == "inbox.empty") and not service.rows(InboxRow)
    assert len(thread.app_comments) == 1
    service.sweep()
    assert len(thread.app_comments) == 2


@uninterrupted
def test_work_waits_out_a_suspension_of_which_we_were_not_told(world, github):
    service, thread = world.install(retry_seconds=5), world.thread()

    def suspend(_):
        github.webhooks.hold()
        world.installation.suspend()
        github.webhooks.release([])

    github.faults.before("POST", "*/git-receive-pack", suspend)
    assert service.ask(thread, f"/compat {LINE} Compiler@2") == ""
    service.advance(60)
    assert "held" in {job.state for job in service.rows(JobRow)}
    world.installation.unsuspend()
    service.advance(600)
    assert (len(world.compat_pulls), len(thread.app_comments)) == (1, 1)


def test_a_failure_is_told_once_github_is_back(world, github):
    service, thread = world.install(), world.thread()
    with github.faults.fail("POST", "/repos/*/comments", times=None):
        assert service.ask(thread, HELP) == ""
    assert {job.kind for job in service.failures()} == {"commands.run", "commands.report"}
    github.faults.expire_tokens()
    github.faults.disconnect("POST", "/repos/*/comments", after=True)
    service.sweep()
    [told] = thread.app_comments
    assert "has stopped trying" in told.body

    issue = world.repo.open_issue("Where the App may not write")
    with github.faults.fail("GET", "/repos/*/commits/*/comments", times=None):
        service.ask(issue, HELP)
    assert service.failures()
    service.sweep()
    [told] = world.repo.commit_comments
    assert told.body.startswith("@maintainer") and "has stopped trying" in told.body


@pytest.mark.full
def test_a_missing_permission_is_named(world, github):
    service, thread = world.install(), world.thread()
    world.installation.set_permissions(contents="read")
    assert "Contents: read and write" in service.ask(thread, f"/compat {LINE} Compiler@2")

    world.installation.set_permissions(contents="write", pull_requests="read")
    assert service.ask(thread, HELP) == ""
    assert "the App needs" in service.page("/activity")
    service.failures()


@uninterrupted
@pytest.mark.full
def test_writes_are_paced_and_a_flood_of_commands_gets_one_answer(world, github, monkeypatch):
    service = world.install(write_interval_seconds=0.2, commands_per_minute=2)
    thread = world.thread()
    for _ in range(6):
        thread.comment(HELP, by="outsider")
    service.settle()
    assert sorted("at most 2 commands a minute" in c.body for c in thread.app_comments) == [0, 0, 1]
    times = [request.time for request in github.writes]
    assert times[-1] - times[0] > 0.2 * (len(times) - 2)

    monkeypatch.setattr(pacing, "CREATIONS_PER_HOUR", len(github.writes))
    assert service.ask(thread, HELP) == ""
    service.advance(3602)
    assert len(thread.app_comments) == 4


def test_the_limit_a_minute_counts_each_command_of_a_comment(world):
    service, thread = world.install(commands_per_minute=3), world.thread()
    two, four = (f"{HELP}\n/backline status", "\n".join(f"{HELP} {n}" for n in range(4)))
    assert "at most 3" not in service.ask(thread, two, by="outsider")
    assert "Wait a minute" in service.ask(thread, two, by="outsider")
    assert service.ask(thread, HELP, by="outsider"), "what was refused does not count"

    # No wait would let this one through, and the App may not say so in the issue.
    service.ask(world.repo.open_issue("Broken"), four)
    [told] = world.repo.commit_comments
    assert "at most 3" in told.body and "fewer" in told.body


def test_a_command_past_a_comments_limit_does_not_count_for_the_minute(world):
    service, thread = world.install(commands_per_minute=10), world.thread()
    eleven = "\n".join(f"/compat 1.0 Compiler@{n}" for n in range(11))
    assert "10 commands from one comment" in service.ask(thread, eleven, by="outsider")


@pytest.mark.full
def test_damaged_and_evicted_mirrors_are_fetched_afresh(world, github):
    service = world.install("[compat]\n", mirror_cache_megabytes=1)
    folder, thread = mirror_folder(service.context.settings, world.repo.id), world.thread()
    service.settle()

    def lose_the_configuration():
        blob = world.repo.git.resolve(f"main:{CONFIG}")
        (folder / "objects" / blob[:2] / blob[2:]).unlink()

    def die_while_pruning():
        (folder / "packed-refs.new").touch()
        world.repo.delete_branch(thread.head)

    def garble(pattern):
        for file in filter(lambda path: path.is_file(), folder.glob(pattern)):
            file.unlink()
            file.write_text("garbage")

    for number, damage in enumerate(
        [
            lose_the_configuration,
            lambda: garble("objects/*/*"),
            lambda: garble("refs/heads/main"),
            lambda: garble("HEAD"),
            lambda: (folder / "refs/heads/main.lock").touch(),
            die_while_pruning,
        ]
    ):
        damage()
        tip = world.repo.commit("Work", {"work": str(number)})
        service.settle()
        assert Mirror(folder).branches()["main"].commit == tip
        Mirror(folder).run("fsck")

    (folder / "ballast").write_bytes(b"x" * 2**20)
    with Mirror(folder).in_use():
        trim_cache(service.context)
    assert folder.exists()
    other = shutil.copytree(folder, mirror_folder(service.context.settings, 1))
    trim_cache(service.context)
    assert not folder.exists() and not other.exists()
    service.ask(thread, f"/compat {LINE} Compiler@2")
    assert len(world.compat_pulls) == 1


@uninterrupted
def test_a_full_disk_costs_no_attempt_and_a_start_makes_room(world, github, monkeypatch):
    service, thread = world.install(job_attempts=1), world.thread()
    service.settle()
    service.stop()
    folder = mirror_folder(service.context.settings, world.repo.id)
    (folder / "ballast").touch()
    for threshold in ("FULL_BYTES", "RESERVE_BYTES"):
        monkeypatch.setattr(mirrors, threshold, 2**62)
    service.start()
    assert not (folder / "ballast").exists()

    # Whatever git says: on a full disk it often leaves the cause out.
    github.faults.fail("POST", "*/git-receive-pack")
    service.ask(thread, f"/compat {LINE} Compiler@2")
    assert len(world.compat_pulls) == 1
    assert service.rows(JobRow, JobRow.error == "The service's disk is full.")


@pytest.mark.full
def test_a_registration_is_seen_through_a_force_push_and_a_damaged_cache(world, github, tmp_path):
    work = GitRepo(tmp_path / "registry")
    first = work.commit("The registry")
    registry = github.create_repository("JuliaRegistries/General", source=work)
    service = world.install(registries=[registry.clone_url])

    def register(*release):
        world.registry.register(*release)
        work.commit("New version")
        registry.push(work, "main")
        service.poll()

    register("Compiler", "1.1.0", {"Backend": "2"})
    assert len(world.compat_pulls) == 1
    stranding = registry.sha()
    registry.force_push("main", first)
    service.poll()
    assert service.api("findings", kind="stranded") == []

    for file in (tmp_path / "data").glob("registries/*/objects/??/*"):
        file.unlink()
        file.write_text("garbage")
    registry.force_push("main", stranding)
    service.poll()
    service.poll()
    assert [each["version"] for each in service.api("findings", kind="stranded")] == ["1.1.0"]

    # Another machine, which has never seen the stored state, still tells what has changed.
    service.stop()
    world.registry.register("Compiler", "1.2.0", {"Backend": "2"})
    work.commit("New version")
    registry.push(work, "main")
    service.start(data_dir=tmp_path / "elsewhere")
    assert any("Compiler 1.2.0" in row.cause for row in service.rows(ActivityRow))


@running(BACKPORT)
def test_a_backport_drops_what_a_force_push_took_out_of_its_line(world, github):
    service, before = world.install(), world.repo.sha(LINE)
    world.repo.commit("A slip", {"slip.txt": "1\n"}, branch=LINE)
    (source := world.thread()).merge()
    service.ask(source, f"/backport {LINE}")
    [pull] = world.repo.open_pulls
    assert pull.read("slip.txt")

    github.faults.fail("POST", "*/git-receive-pack")
    world.repo.force_push(LINE, before)
    service.settle()
    assert (world.repo.open_pulls, pull.read("slip.txt")) == ([pull], None)


def test_housekeeping_keeps_failures_longest(world, github):
    service, thread = world.install(), world.thread()
    with github.faults.fail("POST", "/repos/*/pulls", times=None):
        service.ask(thread, f"/compat {LINE} Compiler@2")
    [failure], old = service.failures(), {j.id for j in service.rows(JobRow) if j.finished_at}

    service.advance(timedelta(days=2).total_seconds())
    kept = [job for job in service.rows(JobRow) if job.id in old]
    assert failure.id in {job.id for job in kept} and all(job.error for job in kept)
    assert dbos_client(service.context.database).list_workflows(workflow_ids=list(old)) == []

    service.advance(timedelta(days=30).total_seconds())
    assert not old & {job.id for job in service.rows(JobRow)}
    assert not service.rows(DeliveryRow, DeliveryRow.event == "issue_comment")
    assert service.rows(ActivityRow)
