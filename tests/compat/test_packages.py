"""Each package of a line is judged by itself."""

import pytest

from backline.julia.project import parse_project
from backline.julia.version import parse_version
from backline.julia.workspace import Workspace
from backline.planning.compat.edits import plan_edits, still_excluding
from backline.planning.compat.findings import Want
from tests.support.cli import backline
from tests.support.packages import project_toml, uuid_of

LINE = "release-1.0"
EVERY_JULIA = ("1.10", "1.11", "1.12", "1.13")
PRIVATE = '[sources]\nPrivate = {url = "https://example.com/Private.jl"}\n'


def add_side(world, deps, name="Side", branch=LINE, **more):
    file = {f"lib/{name}/Project.toml": project_toml(name, "1.0.0", deps, **more)}
    world.repo.commit("Add a side package", file, branch=branch)


def line_of(world, *arguments):
    return world.cli("plan", "--json", *arguments).json["lines"][0]


def of_kind(line, kind):
    return [finding for finding in line["findings"] if finding["kind"] == kind]


def bump(world, *arguments):
    return world.cli("bump", "--branch", LINE, "--into", "bumped", *arguments)


def resolve(world, *arguments):
    world.repo.git("checkout", "-q", LINE)
    options = ("--registry", world.registry.path, "--julia", "1.12", "--json")
    return backline("resolve", world.repo.path, *options, *arguments)


class TestSidePackage:
    def test_that_does_not_install_is_named_and_the_root_is_still_judged(self, world):
        world.strand().register("Old", "1.0.0", julia="1.6-1.10")
        add_side(world, {"Ours": "1", "Old": "1"})
        line = line_of(world)
        assert line["resolves"] == dict.fromkeys(EVERY_JULIA, True)
        assert line["packages"]["Side"] == {julia: julia == "1.10" for julia in EVERY_JULIA}
        [finding] = of_kind(line, "uninstallable")
        assert finding["package"] == "Side" and finding["summary"].startswith("Side claims Julia")
        [stranded] = of_kind(line, "stranded")
        assert (stranded["package"], stranded["state"]) == ("Ours", "needed")
        assert stranded["julia"] == list(EVERY_JULIA)
        result = bump(world, "--julia", "1.12")
        assert result.status == 0 and "Ours on release-1.0 already installs" in result.stdout

    def test_that_pkg_would_take_from_the_registry_is_named_by_resolve(self, world):
        world.strand().register("Side", "1.0.0")
        world.line(LINE, "1.0.0", {"Side": "1"})
        add_side(world, {})
        result = resolve(world)
        assert result.json["versions"] == {"Side": "1.0.0"}
        assert "Side is in this repository (lib/Side/Project.toml)" in result.stderr
        sources = '[sources]\nSide = {path = "lib/Side"}\n'
        project = project_toml("Ours", "1.0.0", {"Side": "1"}) + sources
        world.repo.commit("Add sources", {"Project.toml": project}, branch=LINE)
        assert resolve(world).stderr == ""

    def test_that_is_blocked_for_a_second_reason_gives_that_reason(self, world):
        world.strand().register("Checker", "1.0.0").register("Checker", "2.0.0")
        add_side(world, {"Checker": "1", "Kernel": "7"})
        result = bump(world, "--upstream", "Checker@2")
        assert "With wider bounds it would still fail." in result.stdout
        assert "until Kernel makes a release" in result.stdout

    def test_that_is_blocked_does_not_block_the_root(self, world):
        world.strand().register("Arrays", "1.0.0", {"Kernel": "1"})
        add_side(world, {"Ours": "1", "Arrays": "1"})
        found = [
            (f.package, f.state, f.blockers) for f in world.findings(LINE) if f.kind == "stranded"
        ]
        assert found == [("Ours", "needed", ()), ("Side", "blocked", ("Arrays",))]
        keys = [finding.key for finding in world.findings(LINE)]
        assert len(set(keys)) == len(keys) and keys[0] == "stranded:Compiler@1.1.0"
        assert bump(world, "--upstream", "Compiler@1.1.0", "--json").json["outcome"] == "bumped"

    def test_that_needs_the_same_edits_shares_the_finding(self, world):
        add_side(world.strand(), {"Ours": "1", "Kernel": "1"})
        [finding] = of_kind(line_of(world), "stranded")
        assert (finding["package"], finding["also"]) == ("Ours", ["Side"])
        assert [edit["file"] for edit in finding["edits"]] == [
            "Project.toml",
            "lib/Side/Project.toml",
        ]

    def test_keeps_its_deliberate_cap_unasked(self, world):
        add_side(world.strand(), {"Ours": "1", "Kernel": "~1.0"})
        root, side = of_kind(line_of(world), "stranded")
        assert (root["state"], [edit["file"] for edit in root["edits"]]) == (
            "needed",
            ["Project.toml"],
        )
        assert (side["package"], side["state"]) == ("Side", "optional")

    def test_is_stranded_by_an_upstream_of_its_own(self, world):
        world.strand().line(LINE, "1.0.0")
        add_side(world, {"Compiler": "1", "Kernel": "1"})
        [finding] = of_kind(line_of(world), "stranded")
        assert (finding["package"], finding["state"]) == ("Side", "needed")

    def test_on_a_newer_line_does_not_hide_that_the_root_admits_the_version(self, world):
        world.strand().line("main", "2.0.0", {"Compiler": "1, 2", "Kernel": "2"})
        add_side(world, {"Compiler": "~1.0"}, branch="main")
        assert of_kind(line_of(world), "stranded") == []

    def test_in_a_workspace_is_told_apart_by_resolve(self, world):
        root = (
            project_toml("Ours", "1.0.0", {"Kernel": "1"})
            + '[workspace]\nprojects = ["lib/Side"]\n'
        )
        world.strand().repo.commit("A workspace", {"Project.toml": root}, branch=LINE)
        add_side(world, {"Compiler": "7"})
        answer = resolve(world).json
        assert (answer["ok"], answer["ok_alone"]) == (False, True)
        assert answer["explanation"][-1].startswith("Ours resolves by itself")
        assert line_of(world)["resolves"]["1.12"] is True


class TestUnregisteredDependency:
    def depend(self, world, text="", section="deps"):
        sections = {"deps": {"Compiler": "1", "Kernel": "1"}, "weak": {}}
        sections[section]["Private"] = "1"
        project = project_toml("Ours", "1.0.0", **sections) + text
        world.strand().repo.commit("Depend on it", {"Project.toml": project}, branch=LINE)
        return line_of(world)

    def test_with_a_source_is_a_note_and_the_rest_is_judged(self, world):
        line = self.depend(world, PRIVATE)
        assert line["error"] is None and line["findings"][0]["state"] == "needed"
        assert line["resolves"] == dict.fromkeys(EVERY_JULIA, True)
        [note] = line["notes"]
        assert "Private is not in the Example registry and comes from [sources]" in note
        result = resolve(world)
        assert result.json["ok"] and result.stderr == f"backline: {world.repo.path}/{note}\n"

    @pytest.mark.parametrize("section", ["deps", "weak"])
    def test_without_a_source_leaves_it_unknown_whether_the_package_installs(self, world, section):
        line = self.depend(world, section=section)
        assert line["error"] is None and line["findings"][0]["state"] == "needed"
        assert line["resolves"] == {} and "is not in the Example registry" in line["notes"][0]
        assert not resolve(world).json["ok"]
        assert "cannot tell that it does" in bump(world, "--upstream", "Kernel@1").stdout


class TestBoundOfTheTests:
    @pytest.fixture
    def world(self, world):
        world.register("Checker", "1.0.0").register("Checker", "2.0.0")
        world.line("main", "2.0.0")
        return world

    def test_in_extras_is_widened(self, world):
        world.line(LINE, "1.0.0", extras={"Checker": "1"})
        edit = {"file": "Project.toml", "name": "Checker", "old": "1", "new": "1, 2"}
        [finding] = line_of(world, "--upstream", "Checker@2.0.0")["findings"]
        assert finding["summary"] == "Ours does not admit Checker 2.0.0 in [extras]."
        assert (finding["state"], finding["edits"]) == ("optional", [edit])
        assert not resolve(world, "--pin", "Checker@2.0.0").json["ok"]
        assert bump(world, "--upstream", "Checker@2.0.0", "--json").json["edits"] == [edit]

    def test_in_the_test_project_is_widened_without_a_release(self, world):
        world.line(LINE, "1.0.0", files={"test/Project.toml": project_toml(deps={"Checker": "1"})})
        answer = bump(world, "--upstream", "Checker@2.0.0", "--json").json
        assert [edit["file"] for edit in answer["edits"]] == ["test/Project.toml"]
        assert answer["versions"] == {}

    def test_is_never_lowered(self, world):
        world.line(LINE, "1.0.0", extras={"Checker": "2"})
        assert bump(world, "--upstream", "Checker@1.0.0").status == 1

    def test_that_is_capped_does_not_keep_users_stranded(self, world):
        docs = {"docs/Project.toml": project_toml(deps={"Compiler": "=1.0.0"})}
        world.strand().repo.commit("Pin it in the docs", docs, branch=LINE)
        [finding] = of_kind(line_of(world), "stranded")
        assert (finding["state"], len(finding["edits"])) == ("needed", 1)


class TestSentences:
    def test_a_stranded_line_says_why_it_matters(self, world):
        assert world.strand().findings(LINE)[0].impact == (
            "Ours 1.0 is the last line on Compiler 1.",
            "Pkg silently keeps its users on 1.0.0.",
        )

    def test_it_is_not_the_last_on_a_series_that_a_newer_line_is_on(self, world):
        world.strand().line("release-1.1", "1.1.0", {"Compiler": "~1.0"})
        impact = world.findings(LINE)[0].impact
        assert impact[0] == "Ours 1.0 is the last line that admits Compiler 1.1.0."

    def test_a_version_is_never_held_back_by_itself(self, world):
        world.register("Backend", "1.0.0").register("Backend", "2.0.0", {"Ours": "2"})
        world.register("Ours", "2.0.0")
        world.line("main", "2.0.0")
        world.line(LINE, "1.0.0", {"Backend": "1"})
        [finding] = world.findings(LINE)
        assert finding.blockers == ()
        assert "Backend 2.0.0 needs Ours 2.x, not 1.0.0." in " ".join(finding.explanation)
        shown = world.cli("plan", "--branch", LINE).stdout + world.cli("plan").stdout
        assert "Held back by" not in shown and "asked for" not in shown

    def test_a_blocker_that_has_moved_on_is_awaited_in_its_old_series(self, world):
        world.strand().register("Arrays", "1.0.0", {"Kernel": "1"})
        world.register("Arrays", "2.0.0", {"Ours": "2"})
        world.line(LINE, "1.0.0", {"Compiler": "1", "Kernel": "1", "Arrays": "1"})
        assert "until Arrays (in its old 1 series) makes" in world.findings(LINE)[0].notes[-1]

    def test_already_installs_says_on_which_julias(self, world):
        world.strand().register("Kernel", "1.1.0", julia="1.6-1.11")
        shown = bump(world, "--upstream", "Kernel@1.1.0").stdout
        assert "already installs with Kernel 1.1.0 on Julia 1.10 and 1.11." in shown


def test_plan_offers_the_edits_that_bump_makes_for_a_julia_where_the_line_is_broken(world):
    world.register("Backend", "1.0.0", julia="1.6-1.10").register(
        "Backend", "2.0.0", julia="1.12-1"
    )
    world.line("main", "2.0.0")
    world.line(LINE, "1.0.0", {"Backend": "1"})
    [behind] = of_kind(line_of(world), "behind")
    made = bump(world, "--upstream", "Backend@2.0.0", "--json").json["edits"]
    assert behind["edits"] == made != []


def test_a_pull_request_that_leaves_the_bound_of_the_tests_does_not_make_the_change():
    def workspace(bound):
        text = project_toml("Ours", "1.0.0", extras={"Checker": bound})
        return Workspace((parse_project(text.encode(), "Project.toml"),))

    wants = [Want(uuid_of("Checker"), "Checker", parse_version("2.0.0"))]
    edits = plan_edits(workspace("1"), wants)
    assert still_excluding(workspace("1.1"), wants, edits)
    assert not still_excluding(workspace("2"), wants, edits)


def test_an_unregistered_pin_is_called_by_its_name(world):
    world.strand().line(LINE, "1.0.0", extras={"Private": "1"})
    result = resolve(world, "--pin", "Private@1")
    assert result.json["explanation"][-1] == "Private is not registered."
