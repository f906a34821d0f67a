"""`backline bump`, and the ports that it can carry."""

import pytest

from tests.support.packages import project_toml, uuid_of


def bump(world, *more, upstream="Compiler@1.1.0"):
    arguments = ("--branch", "release-1.0", "--upstream", upstream, "--into", "bump", "--json")
    return world.cli("bump", *arguments, *more)


def changed_lines(world):
    diff = world.repo.git("diff", "-U0", "release-1.0", "bump").splitlines()
    return [row for row in diff if row.startswith("+") and not row.startswith("+++")]


def test_no_version_is_set_outside_the_line(world):
    world.strand().register("Ours", "1.1.0")
    world.line("release-1.0", "1.1.0", {"Compiler": "1", "Kernel": "1"})
    result = bump(world).json
    assert (changed_lines(world), result["versions"]) == (['+Kernel = "1, 2"'], {})
    assert "says 1.1.0, but release-1.0 is the 1.0 line" in result["notes"][0]


def test_changes_only_the_meant_bytes_and_nothing_in_the_clone(world):
    def project(version, kernel):
        return (
            f"\ufeff# Caf\u00e9: Kernel = '1'\r\nname = 'Ours'\r\nversion='{version}'  # keep\r\n"
            f'uuid = "{uuid_of("Ours")}"\r\ndeps.Kernel = "{uuid_of("Kernel")}"\r\n'
            f"compat.Compiler = '1'\r\ndeps.Compiler = \"{uuid_of('Compiler')}\"\r\n"
            f"compat.\"Kernel\"\t=\t'{kernel}' # not '1'"
        )

    world.strand().repo.commit(
        "Odd file", {"Project.toml": project("1.0.0", "1")}, branch="release-1.0"
    )
    (world.repo.path / "Project.toml").write_text("work in progress")
    before = world.repo.git("status", "--porcelain"), world.repo.git("rev-parse", "HEAD", "main")
    assert bump(world).status == 0
    assert world.repo.show("bump", "Project.toml") == project("1.0.1", "1, 2")
    assert (
        world.repo.git("status", "--porcelain"),
        world.repo.git("rev-parse", "HEAD", "main"),
    ) == before
    assert world.repo.git("log", "--format=%s", "release-1.0..bump").splitlines() == [
        "Set version to 1.0.1",
        "Allow Kernel 2, for Compiler 1.1.0",
    ]


def test_test_and_docs_projects_follow_and_gain_no_entries(world):
    files = {
        "test/Project.toml": project_toml(deps={"Kernel": "1.0", "Ours": "=1.0.0"}),
        "docs/Project.toml": project_toml(deps={"Kernel": "1"}),
        "perf/Project.toml": project_toml(deps={"Kernel": None, "Ours": None}),
        "test/fixtures/Old/Project.toml": project_toml(deps={"Kernel": "1"}),
    }
    world.strand().repo.commit("More projects", files, branch="release-1.0")
    assert [(edit["file"], edit["new"]) for edit in bump(world).json["edits"]] == [
        ("Project.toml", "1, 2"),
        ("docs/Project.toml", "1, 2"),
        ("test/Project.toml", "1.0, 2"),
    ]
    assert '+Ours = "=1.0.1"' in changed_lines(world)


def test_move_replaces_the_bound_and_raises_the_upstreams_floor(world):
    assert bump(world.strand(), "--move").status == 0
    assert changed_lines(world) == ['+version = "1.0.1"', '+Compiler = "1.1.0"', '+Kernel = "2"']


@pytest.mark.parametrize(
    ("on_branch", "registered", "expected"),
    [
        ("1.0.0", ["1.0.1", "1.0.2 yanked"], "1.0.3"),
        ("1.0.1", [], "1.0.1"),
        ("1.0.1-DEV", [], "1.0.1-DEV"),
        ("1.0.1", ["1.0.1", "1.1.0"], "1.0.2"),
    ],
)
def test_the_patch_version(world, on_branch, registered, expected):
    world.strand().line("release-1.0", on_branch, {"Compiler": "1", "Kernel": "1"})
    for version, *yanked in map(str.split, registered):
        world.register("Ours", version)
        if yanked:
            world.registry.yank("Ours", version)
    assert bump(world).json["versions"] == {"Ours": expected}
    assert f'version = "{expected}"' in world.repo.show("bump", "Project.toml")


@pytest.mark.parametrize(
    ("core", "bound", "versions"),
    [
        ("1.0.0", "=1.0.0", {"Ours": "1.0.1", "Core": "1.0.1"}),
        ("1.0.0", "1", {"Ours": "1.0.1", "Core": "1.0.1"}),
        ("0.4.2", "0.4", {"Core": "0.4.3"}),
        ("0.4.2", "=0.4.2", {"Ours": "1.0.1", "Core": "0.4.3"}),
    ],
)
def test_siblings_move_in_lockstep_only_where_they_do(world, core, bound, versions):
    world.strand().register("Core", core)
    files = {"Core/Project.toml": project_toml("Core", core, {"Compiler": "1", "Kernel": "1"})}
    world.line("release-1.0", "1.0.0", {"Core": bound}, files)
    assert bump(world).json["versions"] == versions
    assert world.ask("bump", "Compiler@1.1.0").findings == ()


def test_blocked_is_exit_1_and_creates_nothing(world):
    world.strand().registry.yank("Kernel", "2.0.0")
    result = bump(world)
    assert (result.status, result.json["outcome"]) == (1, "blocked")
    assert world.repo.git("branch", "--list", "bump") == ""


def test_nothing_to_do_creates_nothing(world):
    result = bump(world.strand(), upstream="Compiler@1.0.0")
    assert (result.status, result.json["outcome"], result.json["commit"]) == (0, "unchanged", None)


def test_a_stale_manifest_is_pointed_out(world):
    manifest = f'[[Kernel]]\nuuid = "{uuid_of("Kernel")}"\nversion = "1.0.0"\n'
    world.strand().repo.commit("Pin", {"Manifest.toml": manifest}, branch="release-1.0")
    assert bump(world).json["notes"][0].startswith("Manifest.toml is stale")


class TestPorts:
    @pytest.fixture
    def world(self, world):
        """The default branch moves the project file, then takes Kernel 2 and 3, then more."""
        world.register("Ours", "1.0.0").register("Ours", "1.1.0")
        for major in (1, 2, 3, 4):
            world.register("Kernel", f"{major}.0.0")
        world.line("main", "1.0.0", {"Kernel": "1"}, {"src/a.jl": "one\n", "src/b.jl": "one\n"})
        world.repo.git("branch", "release-1.0")

        def project(version, kernel):
            return {"Project.toml": project_toml("Ours", version, {"Kernel": kernel})}

        world.repo.commit("Adapt to Kernel 2 (#7)", project("1.1.0", "2") | {"src/a.jl": "two\n"})
        world.repo.commit("Unrelated", {"src/b.jl": "unrelated\n"})
        world.repo.commit("Allow Kernel 3 (#9)", project("1.1.0", "2, 3"))
        world.repo.commit("Adapt to Kernel 4", project("1.1.0", "4") | {"src/b.jl": "four\n"})
        return world

    def test_the_whole_path_is_listed_and_tried(self, world):
        port = world.ask("release-1.0", "Kernel@4").findings[0].port
        assert [(c.subject, c.pull_request, c.changes_code) for c in port.commits] == [
            ("Adapt to Kernel 2", 7, True),
            ("Allow Kernel 3", 9, False),
            ("Adapt to Kernel 4", None, True),
        ]
        stuck = port.commits[2].commit[:9]
        assert port.summary == (
            f"Needs a port: 3 commits, 4 lines of code; the first 2 apply, and {stuck} "
            "conflicts in src/b.jl."
        )

    def test_a_port_that_applies_is_carried_with_the_lines_own_version(self, world):
        result = bump(world, "--port", upstream="Kernel@3")
        assert result.json["port"]["included"]
        assert changed_lines(world) == ['+version = "1.0.1"', '+Kernel = "2, 3"', "+two"]
        assert [edit["new"] for edit in result.json["edits"]] == ["2, 3"]

    def test_a_port_that_conflicts_is_left_to_do(self, world):
        assert not bump(world, "--port", upstream="Kernel@4").json["port"]["included"]
        assert changed_lines(world) == ['+version = "1.0.1"', '+Kernel = "1, 4"']

    def test_a_port_that_narrows_julia_is_left_out(self, world):
        world.repo.git("reset", "-q", "--hard", "release-1.0")
        world.line("main", "1.0.0", {"Kernel": "2"}, {"src/a.jl": "two\n"}, julia="1.11")
        result = bump(world, "--port", upstream="Kernel@2")
        assert not result.json["port"]["included"]
        assert "narrows julia" in result.json["notes"][0]

    def test_a_project_file_that_moved_is_followed(self, world):
        world.repo.git("reset", "-q", "--hard", "release-1.0")
        for subject, bound in (("Split", "1"), ("Allow Kernel 2", "1, 2")):
            core = {"Core/Project.toml": project_toml("Core", "1.1.0", {"Kernel": bound})}
            world.repo.commit(subject, {"Project.toml": project_toml("Ours", "1.1.0")} | core)
        port = world.ask("release-1.0", "Kernel@2").findings[0].port
        assert ([c.subject for c in port.commits], port.kind) == (["Allow Kernel 2"], "bounds-only")
        assert world.ask("release-1.0", "Kernel@3").findings[0].port.kind == "not-yet"


def test_a_side_package_that_was_released_from_elsewhere_is_pointed_out(world):
    world.register("Log", "1.0.0").register("Log", "2.0.0").register("Ours", "1.0.0")
    world.register("Sub", "1.5.1").register("Sub", "1.5.2")
    deps = {"Log": "1", "Sub": "1"}
    files = {"Sub/Project.toml": project_toml("Sub", "1.5.1", {"Log": "1"})}
    world.line("main", "1.0.0", deps, files)
    world.repo.git("branch", "release-1.0")
    bump = world.cli("bump", "--branch", "1.0", "--upstream", "Log@2", "--into", "x", "--json").json
    assert bump["versions"]["Sub"] == "1.5.3"
    assert "Sub 1.5.2 is released, but the branch says 1.5.1 and may lack it." in bump["notes"]
