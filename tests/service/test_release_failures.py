"""Each way in which a registration goes wrong stops it, and only a maintainer sets it going."""

import pytest

from backline.features.release.apply import sweep_releases
from tests.service.interruptions import interrupted, uninterrupted
from tests.service.releasing import ALONE, LINE, MACHINE_USER, PAIR, Releasing, handed_over
from tests.standin.faults import Disconnect

# The other release tests make the same queries, on every database.

POSTS = ("POST", "/repos/acme/*/commits/*/comments")


def stopped_for(scene, cause):
    """It has stopped, has said why in a new comment, and sends nothing more by itself."""
    commands = scene.commands
    scene.service.run(sweep_releases(scene.repo.id))
    assert scene.release["state"] == "stopped"
    assert cause in scene.release["problem"]
    notices = [c.body for c in scene.thread.app_comments if c.body.startswith("@maintainer, the")]
    assert cause.split()[-1] in notices[-1]
    assert scene.commands == commands
    return True


@uninterrupted
@pytest.mark.full
def test_every_failure_stops_it_and_a_retry_resumes_it(github, start_service, tmp_path):
    scene = Releasing(github, tmp_path / "registry", ALONE, "machine-user").install(start_service)
    julia = scene.julia
    julia.registrator.errors["Top"] = "the moon is wrong"
    scene.start()
    scene.submit()
    assert stopped_for(scene, "the moon is wrong")

    assert "needs write access" in scene.ask("/backline retry", by="passer-by")
    other = scene.repo.propose("Something else", {"a": "a"})
    assert "stays stopped" in scene.service.ask(other, "/backline retry")
    assert scene.commands == [""]

    julia.registrator.silent = True
    assert "Resuming" in scene.ask("/backline retry")
    scene.submit()
    scene.wait(21 * 60)
    assert stopped_for(scene, "Registrator has not answered")

    julia.registrator.silent = False
    scene.ask("/backline retry")
    scene.submit()
    julia.registry.pull_for("Top").close(by="registrar")
    scene.wait(60)
    assert stopped_for(scene, "closed without merging")

    julia.automerge.objections["Top"] = "It does not load."
    scene.ask("/backline retry")
    scene.submit()
    assert stopped_for(scene, "It does not load")

    julia.automerge.objections.clear()
    scene.wait(60)
    scene.ask("/backline retry")
    scene.submit()
    question = julia.registry.pull_for("Top").comment("Is this right?", by="registrar")
    scene.merge()
    assert stopped_for(scene, "A comment by registrar blocks")

    question.edit("Is this right? [No Block]")
    scene.ask("/backline retry")
    with github.faults.fail("GET", POSTS[1], times=None):
        scene.wait(60)
        scene.service.run(sweep_releases(scene.repo.id))
    [held_up] = [c.body for c in scene.thread.app_comments if "was held up" in c.body]
    assert held_up.startswith("@maintainer") and "answered 502" in held_up
    assert scene.service.failures()
    scene.service.run(sweep_releases(scene.repo.id))
    scene.wait(3 * 3600 + 60)
    assert stopped_for(scene, "has not been merged")
    assert (scene.commands, scene.registered()) == ([""] * 5, {})

    julia.tagbot.subdirs.clear()
    scene.ask("/backline retry")
    scene.finish()
    assert (scene.release["tags"], scene.commands) == ({"v1.2.1": "awaited"}, [""] * 5)
    scene.wait(2 * 3600)
    assert scene.release["state"] == "done"
    assert "`v1.2.1` is missing" in scene.thread.app_comments[-1].body
    scene.repo.tag("v1.2.1", LINE)
    scene.service.settle()
    assert scene.release["tags"] == {"v1.2.1": "present"}
    assert not [each for each in github.writes if "/JuliaRegistries/" in each.path]


@uninterrupted
@pytest.mark.full
def test_a_dry_run_a_lost_answer_and_cancelling_add_no_command(
    github, start_service, tmp_path, caplog
):
    caplog.set_level("DEBUG", "backline")
    scene = Releasing(github, tmp_path / "registry", PAIR, "machine-user")
    scene.install(start_service, dry_run=True).start()
    assert (github.writes, scene.release["state"]) == ([], "stopped")
    assert "Dry run: would comment on commit" in scene.release["problem"]
    scene.service.stop()
    scene.service.start(dry_run=False).sweep()
    assert scene.commands == []

    github.faults.disconnect(*POSTS, after=True)
    scene.ask("/backline retry")
    scene.repo.grant(MACHINE_USER, None)
    scene.wait(120)
    scene.repo.grant(MACHINE_USER, "write")
    scene.repo.comment_on_commit(LINE, "@JuliaRegistrator register", by="passer-by")
    scene.submit()
    assert "being registered" in scene.ask()

    said = scene.ask(f"/release {LINE} --cancel")
    assert "Cancelled by maintainer" in said
    assert scene.julia.registry.pull_for("Core").html_url in said
    scene.merge()
    assert "nothing to cancel" in scene.ask(f"/backline retry\n/release {LINE} --cancel")
    assert (scene.release["state"], list(scene.registered())) == ("cancelled", ["Core"])
    assert len(github.requested(*POSTS)) == 1

    scene.ask()
    github.faults.fail(*POSTS, 502)
    scene.wait(60)
    token = github.tokens.pop(scene.token)
    scene.wait(60)
    assert stopped_for(scene, "Bad credentials")

    github.tokens[scene.token] = token
    scene.ask("/backline retry")
    scene.finish()
    posted = [c for c in scene.repo.commit_comments if c.author == MACHINE_USER]
    assert (scene.release["state"], len(posted)) == ("done", 2)
    assert "attempt 1 failed" in caplog.text
    said = [comment.body for comment in scene.thread.app_comments]
    assert scene.token not in f"{caplog.text} {scene.stored()} {said}"


@uninterrupted
@pytest.mark.full
def test_a_dead_relay_can_be_replaced_and_a_wrong_tree_is_final(github, start_service, tmp_path):
    scene = Releasing(github, tmp_path / "registry", ALONE, "relay").install(start_service)
    scene.julia.relay.enabled = False
    github.faults.disconnect("POST", "/repos/*/dispatches", after=True)
    scene.start()
    assert len(scene.repo.dispatches) == 1, "the relay gets time to post before it is asked again"
    scene.wait(60)
    scene.submit()
    scene.wait(31 * 60)
    assert stopped_for(scene, "The relay workflow has not posted")

    scene.configure('way = "by-hand"')
    scene.ask("/backline retry")
    [command] = handed_over(scene.thread)
    other = scene.repo.commit("Other work", {"other.jl": ""}, branch=LINE)
    scene.repo.comment_on_commit(other, command)
    scene.julia.work()
    scene.merge()
    assert stopped_for(scene, "is registered with tree")
    scene.ask("/backline retry")
    assert (scene.release["state"], handed_over(scene.thread)) == ("stopped", [command])


@interrupted("death")
@pytest.mark.full
def test_a_pull_request_counts_even_if_it_ended_before_it_was_recorded(
    github, start_service, tmp_path
):
    scene = Releasing(github, tmp_path / "registry", ALONE).install(start_service)
    scene.fix()

    def ask_and_lose_the_answer(meanwhile):
        def interrupt(_request):
            meanwhile(scene.repo.pulls[-1])
            raise Disconnect

        github.faults.after("POST", "/repos/acme/*/pulls", interrupt)
        scene.ask()

    ask_and_lose_the_answer(lambda pull: pull.close())
    assert (scene.release["state"], len(scene.repo.pulls)) == ("cancelled", 2)
    ask_and_lose_the_answer(lambda pull: pull.merge())
    scene.pass_ci()
    assert (scene.release["state"], len(scene.repo.pulls)) == ("registering", 3)
    assert handed_over(scene.repo.pulls[-1])


@pytest.mark.full
def test_a_command_that_runs_late_yields_to_a_later_one(github, start_service, tmp_path):
    scene = Releasing(github, tmp_path / "registry", ALONE).install(start_service)
    scene.fix(version="1.2.1")
    elsewhere = scene.repo.propose("Another matter", {"other.md": ""})

    def overtake(earlier, later, by="maintainer"):
        with github.faults.fail("GET", "/repos/*/permission", times=None):
            scene.ask(earlier)
        assert scene.service.failures()
        scene.service.ask(elsewhere, later, by=by)
        scene.ask("/backline retry")
        return [release["state"] for release in scene.service.api("releases")]

    assert overtake(f"/release {LINE}", "/release 1.2 --cancel") == []
    assert any("a later command" in comment.body for comment in scene.thread.app_comments)
    assert overtake(f"/release {LINE}", "/release 1.2 --cancel", by="stranger") == ["checking"]
    assert overtake(f"/release {LINE} --cancel", "/release 1.2") == ["checking"]


@pytest.mark.full
@uninterrupted
def test_a_lost_database_repeats_no_hand_over_and_no_notice(
    github, start_service, databases, tmp_path
):
    scene = Releasing(github, tmp_path / "registry", ALONE).install(start_service)

    def stop_and_count():
        scene.julia.registrator.errors["Top"] = "the moon is wrong"
        scene.repo.comment_on_commit(scene.release["commit"], handed_over(scene.thread)[-1])
        scene.julia.registrator.answer()
        scene.wait(60)
        assert stopped_for(scene, "the moon is wrong")
        notices = [c for c in scene.thread.app_comments if c.body.startswith("@maintainer, the")]
        return len(handed_over(scene.thread)), len(notices)

    scene.start()
    assert stop_and_count() == (1, 1)

    scene.service.stop()
    scene.service.start(database_url=databases.prepared())
    github.webhooks.repeat(*github.webhooks.sent("issue_comment"))
    scene.service.settle()
    scene.pass_ci()
    assert stop_and_count() == (1, 1)

    scene.ask("/backline retry")
    assert stop_and_count() == (2, 2)
