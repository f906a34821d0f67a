"""The policy table, a row at a time."""

import pytest

from backline.planning.lines.branches import LineRules
from tests.support.packages import project_toml, uuid_of


def brief(findings, kind=None):
    return [
        (f.kind, f.state, f.upstream, str(f.version or ""))
        for f in findings
        if kind in (None, f.kind)
    ]


def edits(finding):
    return [(edit.file, edit.name, edit.new) for edit in finding.edits]


class TestStranded:
    def test_is_needed_when_an_edit_mends_it(self, world):
        finding = world.strand().findings("release-1.0")[0]
        assert brief([finding]) == [("stranded", "needed", "Compiler", "1.1.0")]
        assert edits(finding) == [("Project.toml", "Kernel", "1, 2")]
        assert finding.installs == (("Compiler", "1.1.0"), ("Kernel", "2.0.0"))
        assert finding.explanation == (
            'Project.toml has Kernel = "1", which admits 1.0.0.',
            "Compiler 1.1.0 needs Kernel 2.x.",
            "That leaves no version of Kernel.",
        )

    def test_names_every_blocker_and_no_bystander(self, world):
        world.strand()
        for name in ("Arrays", "Toolbox", "Atomics"):
            world.register(name, "1.1.0", {"Kernel": "1"})
        world.register("Atomics", "1.0.0")
        bounds = {"Compiler": "1", "Kernel": "1", "Arrays": "1", "Toolbox": "1", "Atomics": "1"}
        world.line("release-1.0", "1.0.0", bounds)
        finding = world.findings("release-1.0")[0]
        assert (finding.state, finding.blockers) == ("blocked", ("Arrays", "Toolbox"))
        assert finding.edits == ()

    def test_blames_a_blocker_only_for_the_bounds_that_block(self, world):
        world.strand().register("Timers", "1.0.0").register("Timers", "2.0.0")
        world.register("Arrays", "1.0.0", {"Kernel": "1", "Timers": "1"})
        world.line("release-1.0", "1.0.0", {"Compiler": "1", "Kernel": "1", "Arrays": "1"})
        [blocking] = world.findings("release-1.0")[0].blocking_bounds
        assert (blocking.name, blocking.dependency) == ("Arrays", "Kernel")

    def test_blames_a_package_whose_needed_version_is_not_registered(self, world):
        world.strand().registry.yank("Kernel", "2.0.0")
        finding = world.findings("release-1.0")[0]
        assert (finding.state, finding.blockers) == ("blocked", ("Kernel",))

    def test_of_two_blockers_that_would_each_do_names_the_one_that_bounds_the_upstream(self, world):
        world.strand().register("Writer", "1.0.0", {"Compiler": "1.0"})
        world.register("Arrays", "1.0.0", {"Writer": "1.0"}).register("Writer", "1.1.0")
        world.line("release-1.0", "1.0.0", {"Compiler": "1", "Kernel": "1", "Arrays": "1"})
        assert world.findings("release-1.0")[0].blockers == ("Writer",)

    def test_blames_the_missing_version_and_not_a_ceiling_that_also_stands_in_the_way(self, world):
        world.strand().register("Arrays", "1.0.0", {"Compiler": "1.0"})
        world.register("Compiler", "1.1.0", {"Kernel": "2"}).register("Kernel", "2.0.0", julia="2")
        world.line("release-1.0", "1.0.0", {"Compiler": "1", "Arrays": "1"})
        assert world.findings("release-1.0")[0].blockers == ("Kernel",)

    def test_never_lowers_a_bound(self, world):
        world.strand().register("Kernel", "3.0.0").register("Compiler", "1.0.1", {"Kernel": "3"})
        world.line("release-1.0", "1.0.0", {"Compiler": "1", "Kernel": "3"})
        finding = world.findings("release-1.0")[0]
        assert (finding.state, finding.blockers, finding.edits) == ("blocked", (), ())
        assert finding.notes == (
            "Compiler 1.1.0 admits only Kernel 2.x, not 3.0.0.",
            "Widening our bounds cannot help.",
        )

    @pytest.mark.parametrize("successor", ["main", "release-1.1"])
    def test_is_silent_when_a_successor_admits_the_version(self, world, successor):
        world.strand().line(successor, "1.1.0", {"Compiler": "1", "Kernel": "1, 2"})
        assert brief(world.findings("release-1.0"), "stranded") == []

    def test_is_silent_when_a_release_without_a_branch_admits_the_version(self, world):
        world.strand().register("Ours", "1.4.0", {"Compiler": "1", "Kernel": "2"})
        assert brief(world.findings("release-1.0"), "stranded") == []

    def test_is_silent_when_the_version_needs_a_julia_that_the_line_is_not_on(self, world):
        world.strand().register("Compiler", "1.1.0", {"Kernel": "2"}, julia="1.12-1")
        world.line("release-1.0", "1.0.0", {"Compiler": "1", "Kernel": "1"}, julia="1.10 - 1.11")
        assert brief(world.findings("release-1.0"), "stranded") == []

    def test_is_silent_once_the_version_is_yanked(self, world):
        world.strand().registry.yank("Compiler", "1.1.0")
        assert brief(world.findings("release-1.0"), "stranded") == []

    def test_covers_weak_dependencies(self, world):
        world.strand().line("release-1.0", "1.0.0", {"Kernel": "1"}, weak={"Compiler": "1"})
        assert brief(world.findings("release-1.0"))[0] == (
            "stranded",
            "needed",
            "Compiler",
            "1.1.0",
        )

    @pytest.mark.parametrize(
        ("bound", "widened"),
        [
            ("=1.0.0", "=1.0.0, =2.0.0"),
            ("~1.0", "~1.0, ~2.0"),
            ("<2", "<3"),
            ("0.9 - 1", "0.9 - 2"),
        ],
    )
    def test_a_deliberate_cap_makes_it_optional(self, world, bound, widened):
        finding = next(
            f for f in world.strand(base=bound).findings("release-1.0") if f.kind == "stranded"
        )
        assert (finding.state, edits(finding)) == (
            "optional",
            [("Project.toml", "Kernel", widened)],
        )
        assert "deliberate cap" in finding.notes[-1]

    def test_a_jll_makes_it_optional(self, world):
        found = brief(world.strand(kernel="Kernel_jll").findings("release-1.0"), "stranded")
        assert found == [("stranded", "optional", "Compiler", "1.1.0")]

    def test_the_configuration_can_ignore_an_upstream_or_retire_the_line(self, world):
        world.strand()
        assert brief(world.findings("release-1.0", ignore={"Compiler"}), "stranded") == []
        assert brief(world.findings("release-1.0", ignore={"Kernel"}))[0][:2] == (
            "stranded",
            "optional",
        )
        retired = world.plan(LineRules(retire=("release-1.*",)))["release-1.0"]
        assert (retired.active, retired.findings) == (False, ())

    def test_lists_who_is_waiting(self, world):
        world.strand().register("Autodiff", "1.0.0", {"Compiler": "1"})
        world.register("Autodiff", "1.1.0", {"Compiler": "1.1-2"})
        world.register("Optimiser", "3.0.0", {"Autodiff": "1.1"})
        world.register("Content", "1.0.0", {"Compiler": "1"})
        world.register("MovedOn", "1.0.0", {"Kernel": "2", "Ours": "2"})
        assert world.findings("release-1.0")[0].waiting == ("Autodiff 1.1.0", "Optimiser 3.0.0")


class TestBehind:
    @pytest.fixture
    def world(self, world):
        world.register("Tables", "1.0.0").register("Tables", "2.0.0").register("Ours", "1.0.0")
        world.line("main", "1.0.0", {"Tables": "1"}, {"src/Ours.jl": "old\n"})
        world.repo.git("branch", "release-1.0")
        return world

    def test_is_needed_once_the_default_branch_has_moved_the_bound_alone(self, world):
        assert brief(world.findings("release-1.0")) == [("behind", "optional", "Tables", "2.0.0")]
        world.line("main", "1.1.0-DEV", {"Tables": "1, 2"}, {"NEWS.md": "Tables 2\n"})
        (finding,) = world.findings("release-1.0")
        assert (finding.state, finding.port.kind) == ("needed", "bounds-only")

    def test_is_optional_when_a_port_is_involved(self, world):
        world.line("main", "1.1.0-DEV", {"Tables": "2"}, {"src/Ours.jl": "new\n"})
        assert brief(world.findings("release-1.0")) == [("behind", "optional", "Tables", "2.0.0")]

    def test_is_optional_on_a_line_that_is_not_the_newest(self, world):
        world.line("main", "2.0.0", {"Tables": "1, 2"})
        world.register("Ours", "2.0.0")
        assert brief(world.findings("release-1.0")) == [("behind", "optional", "Tables", "2.0.0")]

    def test_aims_at_the_series_that_the_default_branch_took(self, world):
        world.register("Tables", "3.0.0")
        world.line("main", "1.1.0", {"Tables": "1, 2"})
        assert brief(world.findings("release-1.0")) == [("behind", "needed", "Tables", "2.0.0")]

    def test_is_not_reported_for_a_retired_line(self, world):
        world.register("Ours", "1.1.0")
        assert world.findings("release-1.0") == ()

    def test_a_version_that_is_already_covered_changes_nothing(self, world):
        world.register("Tables", "2.6.0")
        world.line("release-1.0", "1.0.0", {"Tables": "^1.10, 2"})
        assert world.findings("release-1.0") == ()

    @pytest.mark.parametrize("shape", ["dependency", "weak and [targets]", "weak and test project"])
    def test_names_who_holds_the_new_version_back(self, world, shape):
        world.register("Holder", "1.0.0", {"Tables": "1"})
        for branch, bound in (("main", "1, 2"), ("release-1.0", "1")):
            if shape == "dependency":
                files = {
                    "Project.toml": project_toml("Ours", "1.0.0", {"Tables": bound, "Holder": "1"})
                }
            elif shape == "weak and [targets]":
                text = project_toml("Ours", "1.0.0", weak={"Tables": bound}, extras={"Holder": "1"})
                files = {"Project.toml": text + '[targets]\ntest = ["Holder"]\n'}
            else:
                files = {
                    "Project.toml": project_toml("Ours", "1.0.0", weak={"Tables": bound}),
                    "test/Project.toml": project_toml(deps={"Holder": None, "Tables": None}),
                }
            world.repo.commit("Bounds", files, branch=branch)
        (finding,) = world.findings("release-1.0")
        assert (finding.state, finding.blockers, finding.edits) == ("blocked", ("Holder",), ())

    def test_widens_a_test_dependency_that_would_hold_the_tests_back(self, world):
        world.register("Holder", "1.0.0", {"Tables": "1"}).register(
            "Holder", "2.0.0", {"Tables": "2"}
        )
        tests = {"test/Project.toml": project_toml(deps={"Holder": "1"})}
        world.line("release-1.0", "1.0.0", {"Tables": "1"}, tests)
        assert edits(world.findings("release-1.0")[0]) == [
            ("Project.toml", "Tables", "1, 2"),
            ("test/Project.toml", "Holder", "1, 2"),
        ]


class TestUninstallable:
    def test_gives_the_smallest_repair_for_the_julias_concerned(self, world):
        world.register("Compiler", "0.1.0", julia="1.6-1.10").register("Compiler", "0.2.0")
        world.register("Compiler", "0.3.0").register("Ours", "1.1.0")
        world.line("main", "1.1.0")
        world.line("release-1.0", "1.0.0", {"Compiler": "0.1"})
        (finding,) = (plan := world.plan()["release-1.0"]).findings
        assert (finding.kind, finding.state, finding.upstream) == (
            "uninstallable",
            "optional",
            None,
        )
        assert finding.julias == ("1.11", "1.12", "1.13")
        assert edits(finding) == [("Project.toml", "Compiler", "0.1, 0.2")]
        assert dict(plan.resolves) == {"1.10": True, "1.11": False, "1.12": False, "1.13": False}
        assert world.ask("release-1.0", julia="1.10").findings == ()

    def test_a_yank_with_no_way_out_is_blocked(self, world):
        world.register("Compiler", "1.0.0").yank("Compiler", "1.0.0")
        world.line("main", "1.1.0")
        world.line("release-1.0", "1.0.0", {"Compiler": "1"})
        (finding,) = world.findings("release-1.0")
        assert (finding.kind, finding.state, finding.blockers) == (
            "uninstallable",
            "blocked",
            ("Compiler",),
        )
        assert "Every version of Compiler is yanked." in finding.explanation

    def test_a_claim_above_the_known_patch_is_still_checked(self, world):
        world.line("main", "1.1.0")
        world.line("release-1.0", "1.0.0", julia="~1.10.99")
        assert world.plan()["release-1.0"].resolves == (("1.10", True),)


class TestSiblings:
    def test_resolve_to_each_other_even_if_registered(self, world):
        world.register("Core", "1.0.0").register("Core", "2.0.0")
        world.line("main", "1.1.0")
        core = {"lib/Core/Project.toml": project_toml("Core", "1.0.7")}
        world.line("release-1.0", "1.0.0", {"Core": "=1.0.7"}, core)
        assert world.findings("release-1.0") == ()

    def test_that_contradict_each_other_block_the_line(self, world):
        world.line("main", "1.1.0")
        core = {"Core/Project.toml": project_toml("Core", "1.0.1")}
        world.line("release-1.0", "1.0.0", {"Core": "=1.0.0"}, core)
        (finding,) = world.findings("release-1.0")
        assert (finding.kind, finding.state) == ("inconsistent", "blocked")
        assert finding.notes == ('Core is at 1.0.1, but Project.toml has Core = "=1.0.0".',)

    def test_a_stale_satellite_is_named_and_does_not_hold_the_root_package_up(self, world):
        world.strand()
        satellite = {"lib/Extra/Project.toml": project_toml("Extra", "1.0.0", {"Ours": "0.9"})}
        world.repo.commit("Add a satellite", satellite, branch="release-1.0")
        assert [(f.kind, f.state, f.package) for f in world.findings("release-1.0")[:2]] == [
            ("stranded", "needed", "Ours"),
            ("inconsistent", "blocked", "Extra"),
        ]


def test_the_closure_holds_what_can_matter_and_nothing_else(world):
    world.strand().register("Deep", "1.0.0").register("Kernel", "0.5.0", {"Deep": "1"})
    world.register("Unrelated", "1.0.0", {"Kernel": "1"})
    closure = world.plan()["release-1.0"].closure
    assert closure == {uuid_of(name) for name in ("Ours", "Compiler", "Kernel", "Deep")}
