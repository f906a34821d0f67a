"""From the ranked list to a release, and the follow-ups that stop one."""

import re

import pytest

from backline.features.catalog import FEATURES
from backline.store.tables.core import JobRow
from tests.service.interruptions import uninterrupted
from tests.service.releasing import ALONE, HOSTILE, LINE, Releasing
from tests.support.gitrepo import GitRepo

CODE = "function {name}(input)\n    return {body}\nend\n"
PAGE = f"/repositories/acme/Top.jl/lines/{LINE}"


def code(name, body="compute(input)"):
    return {f"src/{name}.jl": CODE.format(name=name, body=body)}


@pytest.fixture
def scene(github, tmp_path):
    """The line and the default branch share `parse` and `show`."""
    return Releasing(github, tmp_path / "registry", ALONE, files=code("parse") | code("show"))


def merged(scene, title, files, method="squash", **options):
    pull = scene.repo.propose(title, files, **options)
    pull.merge(method)
    return pull


def offered(reply):
    """The command that the reply ends in."""
    return re.search(r"```text\n(.*)\n```\s*<!--[^\n]*$", reply)[1]


def backported(scene, source):
    source.comment(f"/backport {LINE}")
    scene.service.settle()
    [pull] = [each for each in scene.repo.open_pulls if each.base == LINE]
    pull.merge()
    scene.service.settle()
    return pull


def needs_a_person(scene):
    items = scene.service.api("attention", topic="person")
    return [each for each in items if each["about"] == "candidate"]


def test_the_list_leads_through_one_comment_to_one_pull_request_and_a_release(scene, start_service):
    crash = merged(scene, "Fix a crash in parse", code("parse", "checked(input)"))
    feature = merged(scene, f"Add a cache {HOSTILE}", code("cache"))
    labelled = merged(scene, "Rework the colours", code("show", "coloured(input)"), "rebase")
    service = scene.install(start_service, FEATURES).service
    assert [each["pull"] for each in service.api("candidates") if each["likely"]] == [crash.number]
    assert scene.github.writes == []

    labelled.label("regression")
    service.settle()
    assert service.api("candidates")[1]["reasons"][0] == "it is labelled “regression”"
    reply = scene.ask("/backline candidates 1.2", by="visitor")
    assert f"1. #{crash.number} Fix a crash in parse (applies; 1 file, 2 lines)" in reply
    assert reply.index("<details>") < reply.index(f"#{feature.number} Add a cache")
    assert scene.commands == []
    assert offered(reply) == f"/backport {LINE} #{crash.number} #{labelled.number}"
    assert f"#{crash.number}" in service.page(PAGE)

    scene.ask(offered(reply))
    assert "/backport" not in scene.ask("/backline candidates 1.2")
    scene.merge_pull()
    service.settle()
    assert [each["pull"] for each in service.api("candidates")] == [feature.number]
    scene.ask()
    scene.merge_pull()
    scene.pass_ci()
    assert scene.gate["follow-ups"] == "passed"
    scene.finish()
    assert scene.registered() == {"Top": scene.tree("Top")}
    assert "checked" in scene.repo.read("src/parse.jl", "v1.2.1")
    assert "coloured" in scene.repo.read("src/show.jl", "v1.2.1")


def test_a_reverted_backport_is_caught_before_the_release(scene, start_service):
    service = scene.install(start_service, FEATURES).service
    change = merged(scene, "Speed up parse", code("parse", "shortcut(input)"))
    backport = backported(scene, change)
    scene.fix(version="1.2.1")
    scene.ask()

    revert = merged(scene, f'Revert "Speed up parse (#{change.number})"', code("parse"))
    scene.pass_ci()

    assert (scene.gate["follow-ups"], scene.gate["ci"]) == ("failed", "passed")
    assert (scene.release["state"], scene.commands) == ("checking", [])
    finding = f"#{revert.number} reverts #{change.number}, which was backported as "
    assert finding in scene.status.body.replace("\u2060", "").replace("\\", "")
    command = f"/backport {LINE} #{revert.number}"
    [item] = needs_a_person(scene)
    assert item["detail"].startswith(finding)
    assert command in item["next_step"]
    assert finding in service.page()
    [notice] = [each for each in backport.app_comments if "follow-up" in each.body]
    assert command in notice.body
    assert "Follow-ups that a line lacks" in scene.ask("/backline status")

    backport.comment(command)
    service.settle()
    assert needs_a_person(scene) == []
    [undoing] = [each for each in scene.repo.open_pulls if each.base == LINE]
    undoing.merge()
    scene.pass_ci()
    assert scene.gate["follow-ups"] == "passed"
    assert "Nothing is left to do" in notice.body
    assert "shortcut" not in scene.repo.read("src/parse.jl", LINE)


def test_a_dismissal_lasts_until_it_is_undone_and_opens_the_gate(scene, start_service):
    """The backports are made by hand. One follow-up is older than the installation."""
    edits = {name: code(name, "shortcut(input)") for name in ("parse", "show")}
    changes = {name: merged(scene, f"Speed up {name}", files) for name, files in edits.items()}
    by_hand = {n: merged(scene, f"Speed up {n}", files, base=LINE) for n, files in edits.items()}
    old = merged(scene, "Fix an overflow", code("show", "shortcut(big(input))"))
    service = scene.install(start_service, FEATURES).service
    assert (len(needs_a_person(scene)), scene.github.writes) == (1, [])
    revert = merged(scene, "Go back to the slow way", code("parse"))
    scene.start()
    assert by_hand["show"].app_comments == []
    [notice] = by_hand["parse"].app_comments
    assert scene.gate["follow-ups"] == "failed"
    assert "looks like a fix to 1 line of" in scene.status.body

    dismiss = f"/backline dismiss 1.2 #{old.number}"
    assert "write access" in scene.ask(dismiss, by="visitor")
    assert "is not among the changes" in scene.ask(f"{dismiss} #{changes['show'].number}")
    assert len(needs_a_person(scene)) == 2
    assert "will not be offered" in scene.ask(dismiss)
    service.stop()
    merged(scene, "Add a cache", code("cache"))
    service.start().sweep()
    assert old.number not in [each["pull"] for each in service.api("candidates")]
    assert offered(scene.ask("/backline candidates 1.2")) == f"/backport {LINE} #{revert.number}"
    [dismissed] = service.api("candidates", dismissed=True)
    assert (dismissed["pull"], dismissed["dismissed_by"]) == (old.number, "maintainer")
    assert f"#{old.number}" in service.page(PAGE).partition("1 dismissed")[2]
    scene.ask(f"{dismiss} --undo")
    assert len(needs_a_person(scene)) == 2

    service.ask(revert, "/backline dismiss 1.2")
    assert "maintainer has dismissed it" in notice.body
    assert scene.release["state"] == "registering"


@uninterrupted
def test_nothing_is_ranked_again_until_a_branch_moves(scene, start_service, tmp_path):
    def rankings():
        return len(service.rows(JobRow, JobRow.kind == "candidates.rank"))

    local = GitRepo(tmp_path / "local")
    local.git("pull", scene.repo.git.path, "main")
    local.commit("Add a file whose name is not UTF-8", {"src/caf\udce9.jl": "x = 1\n"})
    scene.repo.push(local, "main")
    service = scene.install(start_service, FEATURES).service
    assert rankings() == 1
    scene.ask("/backline retry")
    scene.repo.commit("Work in progress", code("draft"), branch="topic")
    service.sweep()
    assert rankings() == 1

    with scene.github.webhooks.drop("push"):
        fix = scene.repo.commit("Fix a crash", code("parse", "checked(input)"))
        service.sweep()
    assert (rankings(), service.api("candidates")[0]["commit"]) == (2, fix)
    by_hand = re.search("`(backline pick .*?)`", scene.ask("/backline candidates 1.2"))[1]
    assert f"--onto {LINE} --into" in by_hand and by_hand in scene.service.page(PAGE)
    assert "needs write access" in scene.ask("/backline candidates topic", by="visitor")
    assert "is the default branch" in scene.ask("/backline candidates main")
    assert "takes one branch" in scene.ask("/backline candidates")
    scene.repo.delete_branch(LINE)
    service.settle()
    assert service.api("candidates") == []
