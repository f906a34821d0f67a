"""Lines without a usual branch, opting in, and asking for several bumps, through the service."""

import re
from datetime import UTC, datetime

from sqlalchemy import delete, update

from backline.features.compat.feature import COMPAT
from backline.store.tables.compat import LineRow, PlanRow
from tests.service.features import running
from tests.service.fixtures import on_sqlite_alone
from tests.service.releasing import LINE as RELEASE_LINE
from tests.service.releasing import Releasing, project_files
from tests.service.world import CONFIG, LINE, widget
from tests.web.site import text_of


def take_backend_2(world):
    world.repo.commit("Allow Backend 2", widget("2.0.0", Compiler="2", Backend="1, 2"))
    world.registry.register("Compiler", "1.0.1", {"Backend": "1-2"})


@running(COMPAT)
def test_a_tag_only_line_is_ranked_and_gets_its_branch_when_asked(world):
    world.repo.tag("v1.0.0", LINE)
    world.repo.delete_branch(LINE)
    take_backend_2(world)
    world.registry.register("Stuck", "1.0.0", {"Widget": "1"})
    service, thread = world.install(), world.thread()
    [line] = service.api("lines")
    assert (line["branch"], line["tag"], line["dependents"]) == (LINE, "v1.0.0", 1)
    first = service.api("next")[0]
    assert first["command"] == f"/compat {LINE} Backend@2.0.0"
    reason = first["priority"]["reason"]
    assert reason in text_of(service.http.get("/")) and "1 tag-only" in service.page("/")
    assert service.ask(thread, "/backline status").index(first["command"]) < 400

    assert "no change that Backline makes unasked" in service.ask(thread, "/compat 1.0")
    assert LINE not in world.repo.branches
    assert "now starts from `v1.0.0`" in service.ask(thread, "/compat 1.0 --bounds-only")
    [pull] = world.compat_pulls
    assert (world.repo.sha(LINE), pull.title) == (
        world.repo.sha("v1.0.0"),
        f"[{LINE}] Allow Backend 2 and Compiler 2",
    )
    assert service.api("lines")[0]["tag"] is None
    assert "Backend" not in [each["upstream"] for each in service.api("next")]


@running(COMPAT)
def test_several_upstreams_share_one_pull_request(world):
    take_backend_2(world)
    service, thread = world.install(), world.thread()
    assert "two versions" in service.ask(thread, "/compat 1.0 Backend@1 Backend@2")
    assert "Missing" in service.ask(thread, "/compat 1.0 Backend@2 Missing@1")
    assert world.compat_pulls == []
    assert "#2 against" in service.ask(thread, "/compat 1.0 Backend@2, Compiler@2")
    [pull] = world.compat_pulls
    assert pull.title == f"[{LINE}] Allow Backend 2 and Compiler 2"


@running(COMPAT)
def test_a_maintained_line_follows_the_default_branchs_bounds(world):
    take_backend_2(world)
    service = world.install()
    assert world.compat_pulls == []
    world.repo.commit("Maintain 1.0", {CONFIG: '[lines]\nmaintain = ["release-*"]\n'})
    service.settle()
    [pull] = world.compat_pulls
    assert pull.base == LINE and 'Backend = "1, 2"' in pull.read("Project.toml")


def test_a_minor_release_on_an_old_series(github, start_service, tmp_path):
    scene = Releasing(github, tmp_path / "registry")
    scene.repo.commit("Begin 2.0", project_files(scene.packages, "2.0.0"))
    scene.fix()
    scene.install(start_service)
    assert "breaking release" in scene.ask(f"/release {RELEASE_LINE} --version 2.0.0")
    assert "sets the versions for v1.3.0" in scene.ask(f"/release {RELEASE_LINE} --version 1.3.0")
    assert "1.2.1" not in scene.service.page(f"/repositories/acme/Top.jl/lines/{RELEASE_LINE}")
    assert "end that first" in scene.ask(f"/release {RELEASE_LINE} --version=1.2.1")
    scene.merge_pull()
    scene.pass_ci()
    scene.finish()
    assert scene.release["state"] == "done"
    assert scene.registered("1.3.0") == {name: scene.tree(name) for name in scene.packages}


@running(COMPAT)
def test_a_line_that_only_an_upgrade_finds_opens_nothing_until_it_changes(world):
    world.repo.commit("Fix", widget("1.0.1"), branch="Backport", start=LINE)
    world.repo.tag("v1.0.1", "Backport")
    world.repo.delete_branch(LINE)
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    service = world.install()
    with service.context.database.write() as session:
        session.execute(delete(LineRow))
        session.execute(update(PlanRow).values(inputs="by earlier rules"))
    world.repo.commit("Fix more", {"src/a.jl": ""}, branch="main")
    service.settle()
    assert [each["branch"] for each in service.api("findings", state="needed")] == ["Backport"]
    assert world.compat_pulls == []

    world.repo.commit("Allow Backend 2", widget("1.0.1", Backend="1, 2"), branch="Backport")
    service.settle()
    assert service.api("findings", state="needed") == []


@running(COMPAT)
def test_a_new_dependent_wakes_a_dormant_line(world):
    world.repo.commit("Old", {"src/a.jl": ""}, branch=LINE, date=datetime(2020, 1, 1, tzinfo=UTC))
    service = world.install()
    assert [each["branch"] for each in service.api("lines", dormant=True)] == [LINE]
    assert f"1 dormant line: {LINE}." in service.ask(world.thread(), "/backline status")
    world.register("Stuck", "1.0.0", {"Widget": "1"})
    service.advance(24 * 3600)
    service.sweep()
    [line] = service.api("lines")
    assert (line["dormant"], line["active"], line["dependents"]) == (False, True, 1)


@on_sqlite_alone
def test_the_status_of_another_language_offers_only_what_is_live(github, start_service):
    repo = github.create_repository("acme/server", {"a.rb": "1\n"})
    long_ago = datetime(2020, 1, 1, tzinfo=UTC)
    for line, date in {"1.0": long_ago, "2.0": None}.items():
        branch = f"release-{line}"
        repo.commit("Release", {"VERSION": line}, branch=branch, start="main", date=long_ago)
        repo.tag(f"v{line}.0", branch)
        repo.commit("Tidy", {"b.rb": "1\n"}, branch=branch, date=date)
    fix = repo.propose("Fix a crash", {"a.rb": "2\n"})
    fix.merge()
    github.install("acme")
    service = start_service()
    assert "Project.toml" not in service.page("/repositories/acme/server/lines/release-2.0")
    status = service.ask(fix, "/backline status")
    assert "- `release-2.0` at 2.0.0\n- 1 dormant line: release-1.0." in status
    assert re.findall("`(/.*?)`", status) == [
        "/backline candidates release-2.0",
        "/release release-2.0",
    ]
