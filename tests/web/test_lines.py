"""Addresses, badges and search, for lines that the real service has planned."""

import shlex
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from sqlalchemy import update

from backline.features.compat.feature import COMPAT
from backline.store.tables.compat import LineRow
from backline.store.tables.core import RegistryRow
from tests.service.features import running
from tests.service.fixtures import on_sqlite_alone
from tests.service.world import CONFIG, LINE, widget
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder, project_toml
from tests.web import crowd
from tests.web.site import OPERATOR, OPERATOR_TOKEN, commands_in, text_of

pytestmark = running(COMPAT)
OLD = "/repositories/acme/Widget.jl"
GREEN = "#2e7d32"


def badge_of(get, path):
    """Its message, and whether it is green."""
    svg = get(path).text
    return ElementTree.fromstring(svg).get("aria-label").partition(": ")[2], GREEN in svg


@pytest.mark.full
def test_old_addresses_follow_a_rename_for_those_who_may_see_it(world, github):
    service = world.install(operator_token=OPERATOR_TOKEN)
    get = service.http.get
    for name in ("Gadget.jl", "Gizmo.jl"):
        world.repo.rename(name)
        service.settle()
    paths = ["{}", f"{{}}/lines/{LINE}?page=2", f"{{}}/badges/{LINE}.svg", "/api/v1{}/support.md"]
    for path in paths:
        for old in (OLD, "/repositories/ACME/gadget.jl"):
            moved = get(path.format(old), headers={"Accept": "text/html"})
            assert moved.status_code == 301
            assert moved.headers["location"] == path.format("/repositories/acme/Gizmo.jl")
    [line] = service.api("lines", repository="acme/Widget.jl")
    assert line["repository"] == "acme/Gizmo.jl"

    github.create_repository("acme/Gadget.jl", {"README.md": ""})
    world.repo.set_private(True)
    service.sweep()
    assert get("/repositories/acme/Gadget.jl", headers=OPERATOR).status_code == 200
    assert service.api("lines", repository="acme/Widget.jl") == []
    hidden, absent = get(OLD), get("/repositories/acme/Never.jl")
    assert (hidden.status_code, hidden.text) == (404, absent.text)
    assert get(OLD, headers=OPERATOR).status_code == 301


@on_sqlite_alone
def test_a_badge_is_not_green_once_backline_has_stopped_looking(world):
    service = world.install()
    get, path = service.http.get, f"{OLD}/badges/{LINE}.svg"
    assert badge_of(get, path) == ("nothing needed", True)
    world.installation.suspend()
    service.settle()
    assert badge_of(get, path) == ("suspended", False)
    assert "The App is suspended" in text_of(get(f"{OLD}/lines/{LINE}"))
    assert "Nothing needs a person" not in text_of(get("/"))
    world.installation.unsuspend()
    service.settle()
    assert badge_of(get, path) == ("nothing needed", True)
    world.repo.commit("Break the configuration", {CONFIG: "[compat\n"})
    service.settle()
    assert badge_of(get, path) == ("not up to date", False)


@on_sqlite_alone
def test_a_line_that_installs_on_no_current_julia_has_no_green_badge(world):
    world.registry.register("Legacy", "1.0.0", julia="1.6-1.9")
    project = project_toml("Widget", "1.0.0", {"Legacy": "1"}, julia="1.6")
    world.repo.commit("Use Legacy", {"Project.toml": project}, branch=LINE)
    service = world.install()
    assert badge_of(service.http.get, f"{OLD}/badges/{LINE}.svg") == ("old Julia only", False)
    assert f"{LINE} old Julia only" in text_of(service.http.get("/"), "repositories")


@on_sqlite_alone
def test_a_badge_names_what_keeps_it_from_being_green(site):
    crowd.populate(site.context, [1])

    def badge(resolves, row=None):
        with site.context.database.write() as session:
            session.execute(update(LineRow).values(details={"resolves": resolves}))
            session.add_all(filter(None, [row]))
        path = f"/repositories/{crowd.name_of(1)}/badges/release-2.4.svg"
        return badge_of(site.visitor().get, path)

    assert badge({"1.9": False, "1.10": True}) == ("nothing needed", True)
    assert badge({"1.10": True, "1.11": False}) == ("not on Julia 1.11", False)
    assert badge({"1.9": False, "1.10": False}) == ("does not install", False)
    assert badge({}) == ("active", False)
    url, long_ago = next(iter(site.context.registries.sources)), site.context.clock() - timedelta(1)
    assert badge({"1.10": True}, RegistryRow(url=url, read_at=long_ago)) == (
        "not up to date",
        False,
    )


@pytest.mark.parametrize(("word", "is_found"), [("devicearr", True), ("blockers", False)])
def test_search_finds_a_blocker_and_nothing_else_in_a_finding(site, word, is_found):
    crowd.populate(site.context, [4, 5])
    listed = text_of(site.visitor().get(f"/?q={word}"), "repositories")
    assert ("Kernels.jl" in listed, "Flow.jl" in listed) == (is_found, False)


@on_sqlite_alone
def test_every_copied_command_of_a_watched_line_runs_in_one_clone(
    start_service, tmp_path, monkeypatch
):
    registry = RegistryFolder(tmp_path / "registry")
    for name in ("Compiler", "Backend"):
        registry.register(name, "1.0.0").register(name, "2.0.0")
    clone = GitRepo(tmp_path / "Widget.jl")
    clone.commit("Start", widget())
    clone.git("branch", LINE)
    service = start_service(app=False, watch=[str(clone.path)])
    [line] = service.api("lines")
    page = service.http.get(line["page"])
    assert "Not known without the App" in text_of(page, "open")

    monkeypatch.chdir(clone.path)
    commands = [shlex.split(each)[1:] for each in commands_in(page) if each.startswith("backline")]
    assert [backline(*each, "--registry", registry.path).status for each in commands] == [0, 0]


@on_sqlite_alone
def test_packages_that_disagree_are_all_named_and_no_upstream_is_blamed(world):
    names = [f"Part{n}" for n in range(13)]
    files = {f"lib/{n}/Project.toml": project_toml(n, "1.0.0", {"Widget": "=0.9.0"}) for n in names}
    world.repo.commit("Add parts", files, branch=LINE)
    service = world.install()
    [finding] = service.api("findings", kind="inconsistent")
    shown = text_of(service.http.get(finding["page"]))
    assert [file for file in files if file not in shown] == []
    assert badge_of(service.http.get, f"{OLD}/badges/{LINE}.svg") == ("packages disagree", False)
