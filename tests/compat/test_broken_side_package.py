"""A broken project file stops only the packages that install it, and every command names it."""

import pytest

from backline.errors import InputError
from backline.julia.project import parse_project
from backline.julia.workspace import find_workspace
from tests.support.cli import backline
from tests.support.packages import project_toml, uuid_of

LINE = "release-1.0"
FILE = "lib/Side/Project.toml"
SOUND = project_toml("Side", "1.0.0", {"Kernel": "1"})
BAD_BOUND = SOUND.replace('Kernel = "1"', 'Kernel = "1-2"')
BAD_TOML = SOUND + "<<<<<<< HEAD\n"


def workspace(files):
    return find_workspace(files, lambda path: parse_project(files[path].encode(), path))


def line_of(world):
    return world.cli("plan", "--json", "--branch", LINE).json["lines"][0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(BAD_BOUND, "is not a version bound"), (BAD_TOML, "is not valid TOML"), ("=", "valid TOML")],
    ids=["bound", "conflict marker", "nothing left"],
)
def test_the_rest_is_planned_and_bumped(world, content, cause):
    expected = line_of(world.strand())
    world.repo.commit("Break it", {FILE: content}, branch=LINE)
    line = line_of(world)
    assert (line["error"], line["resolves"]) == (None, expected["resolves"])
    assert line["findings"][0] == expected["findings"][0]
    assert line["findings"][0]["state"] == "needed"
    [note] = line["notes"]
    assert note.startswith(f"Side is not judged: {FILE}: ") and cause in note
    assert note in world.cli("plan").stderr
    bump = world.cli("bump", "--branch", LINE, "--upstream", "Compiler@1.1", "--into", "bumped")
    assert bump.status == 0 and note in bump.stdout
    assert world.repo.git("diff", "--name-only", LINE, "bumped") == "Project.toml"


def test_it_is_never_taken_from_the_registry_instead(world):
    world.strand().register("Side", "1.0.0").register("Side", "2.0.0")
    user = project_toml("User", "1.0.0", {"Side": "1"})
    weak = f'[weakdeps]\nSide = "{uuid_of("Side")}"\n'
    files = {
        FILE: BAD_BOUND,
        "lib/User/Project.toml": user,
        "lib/Weak/Project.toml": project_toml("Weak", "1.0.0") + 'Side = "1"\n' + weak,
    }
    world.repo.commit("Break it", files, branch=LINE)
    line = line_of(world)
    assert list(line["packages"]) == ["Ours", "Weak"] and "Side" not in line["upstreams"]
    assert line["notes"][1].startswith(f"User is not judged: it installs the package of {FILE}")


@pytest.mark.parametrize("content", [BAD_TOML, "="], ids=["by its uuid", "by its folder"])
def test_a_sibling_that_the_root_installs_stops_the_line(content):
    files = {
        "Project.toml": project_toml("Ours", "1.0.0", {"Middle": "1"}),
        "lib/Middle/Project.toml": project_toml("Middle", "1.0.0", {"Side": "1"}),
        FILE: content,
    }
    with pytest.raises(InputError, match=FILE):
        workspace(files)


def test_without_a_root_no_other_package_takes_the_place_of_the_broken_primary():
    top = project_toml("Top", "2.0.0", {"Core": "1"})
    files = {"Top/Project.toml": top, "Core/Project.toml": project_toml("Core", "1.0.0")}
    assert workspace(files | {FILE: BAD_TOML}).primary.name == "Top"
    with pytest.raises(InputError, match=r"Top/Project\.toml"):
        workspace(files | {"Top/Project.toml": top + "="})
    files["Small/Project.toml"] = project_toml("Small", "1.0.0")
    with pytest.raises(InputError, match=r"Core/Project\.toml"):
        workspace(files | {"Core/Project.toml": "="})


def test_its_own_line_stops_and_does_not_become_the_roots(world):
    world.strand().repo.git("branch", "release-Side-1.0", LINE)
    world.repo.commit("Break it", {FILE: BAD_TOML}, branch="release-Side-1.0")
    for command in ("plan", "release"):
        result = world.cli(command, "--branch", "release-Side-1.0")
        assert result.status == 2 and f"{FILE}: is not valid TOML" in result.stderr


def test_on_the_default_branch_it_is_not_taken_to_have_dropped_its_bounds(world):
    world.strand().register("Checker", "1.0.0").register("Checker", "2.0.0")
    side = project_toml("Side", "1.0.0", {"Checker": "1"})
    world.repo.commit("Add it", {FILE: side}, branch=LINE)
    world.repo.commit("Add it, broken", {FILE: side + "="}, branch="main")
    line = line_of(world)
    assert {finding["package"] for finding in line["findings"]} == {"Ours"}
    assert line["findings"][0]["state"] == "needed"
    assert line["notes"][0].startswith(f"Side is not judged: on main, {FILE}: ")


def test_resolve_reads_a_broken_member_only_where_pkg_does(world):
    root = project_toml("Ours", "1.0.0", {"Kernel": "1"}) + '[workspace]\nprojects = ["lib/Side"]\n'
    world.strand().repo.commit("Break it", {"Project.toml": root, FILE: BAD_BOUND}, branch=LINE)
    world.repo.git("checkout", "-q", LINE)
    before, since = (
        backline("resolve", world.repo.path, "--registry", world.registry.path, "--julia", julia)
        for julia in ("1.11", "1.12")
    )
    assert before.status == 0 and FILE in before.stderr
    assert since.status == 2 and FILE in since.stderr and "Ours resolves by itself" in since.stderr


def test_a_while_broken_in_history_does_not_hide_the_port(world):
    world.strand().register("Checker", "1.0.0").register("Checker", "2.0.0")
    old, new = (project_toml("Side", "1.0.0", {"Checker": bound}) for bound in "12")
    world.repo.commit("Add it", {FILE: old}, branch=LINE)
    world.repo.git("checkout", "-q", "-B", "main", LINE)
    for files in ({FILE: old + "="}, {FILE: old}):
        world.repo.commit("Edit it", files, branch="main")
    world.repo.commit("Port it", {FILE: new, "lib/Side/src/Side.jl": "2\n"}, branch="main")
    [finding] = [each for each in line_of(world)["findings"] if each["upstream"] == "Checker"]
    assert finding["port"]["kind"] == "needs-port"
    assert finding["port"]["commits"][-1]["subject"] == "Port it"
