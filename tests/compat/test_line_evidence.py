"""Lines that are found by their releases: odd branch names, bare tags, subpackages, and so on."""

from datetime import UTC, datetime

import pytest

from backline.git.repository import Ref
from backline.planning.lines.branches import LineRules
from backline.planning.lines.tags import project_tags
from tests.support.packages import project_toml


def day(text):
    return f"{text}T00:00Z"


def release(world, branch, version, date, deps=None, **more):
    world.register("Ours", version, deps, julia="1.10-1")
    world.line(branch, version, deps, date=day(date), **more)
    world.repo.git("tag", f"v{version}")


def backported(world, branch, deps=None):
    """1.0.1 is released on `branch` after 2.0.0. That is left checked out."""
    release(world, "main", "1.0.0", "2025-01-01", deps)
    world.repo.git("branch", branch)
    release(world, "main", "2.0.0", "2025-02-01", deps)
    release(world, branch, "1.0.1", "2025-03-01", deps)


def tag_only(world, deps=None):
    backported(world, "gone", deps)
    world.repo.switch("main")
    world.repo.git("branch", "-D", "gone")


def places(world, rules=None):
    return {branch: line.tag for branch, line in world.plan(rules).items()}


@pytest.mark.parametrize("name", ["v1-backport", "Backport", "release/1.0.0", "v015", "team/old"])
def test_the_branch_of_a_backport_release_is_a_line_and_topics_on_it_are_not(world, name):
    backported(world, name)
    for topic in ("kc/simd", "faster", "backports-release-1.0", "release-please--branches--v1"):
        world.repo.git("checkout", "-q", "-b", topic, name)
        world.repo.commit("Work (#7)", {topic: ""}, date=day("2025-04-01"))
    assert places(world) == {name: None}
    assert world.cli("plan", "--branch", "1.0", "--json").json["lines"][0]["branch"] == name


@pytest.mark.parametrize(
    ("name", "committer", "is_line"),
    [("stable-1.x-old", "Maintainer", True), ("oak", "GitHub", True), ("oak", "Maintainer", False)],
)
def test_work_after_the_release_needs_a_lines_name_or_merged_pulls(world, name, committer, is_line):
    backported(world, name)
    world.repo.commit("Mend a leak (#12)", {"a": ""}, author=committer)
    assert places(world) == ({name: None} if is_line else {"release-1.0": "v1.0.1"})


def test_a_branch_that_only_prepared_a_release_is_no_line(world):
    release(world, "main", "1.0.0", "2020-01-01")
    world.repo.git("branch", "release-1.0.0")
    release(world, "bump-version", "1.1.0", "2020-02-01")
    world.repo.switch("main")
    release(world, "main", "1.2.0", "2020-03-01")
    assert places(world) == {}


def test_a_tag_alone_is_listed_for_a_backport_for_being_active_or_for_dependents(world):
    for version, date in [("0.1.0", "2020-01-01"), ("0.2.0", "2020-02-01")]:
        release(world, "main", version, date)
    for version in ("1.0.0", "1.1.0", "1.2.0", "2.0.0"):
        release(world, "main", version, "2025-06-01")
    world.repo.git("checkout", "-q", "v1.0.0")
    release(world, None, "1.0.1", "2025-07-01")
    world.register("Stuck", "1.0.0", {"Ours": "0.2"})
    world.repo.git("branch", "backport-0.1", "v0.1.0")
    plan = world.plan()
    assert {branch: (line.tag, line.status, line.dependents) for branch, line in plan.items()} == {
        "backport-1.2": ("v1.2.0", "active", 0),
        "backport-1.0": ("v1.0.1", "retired", 0),
        "backport-0.2": ("v0.2.0", "active", 1),
        "backport-0.1": (None, "dormant", 0),
    }


def test_a_tag_only_line_is_never_needed_and_bump_creates_its_branch(world):
    world.register("Kernel", "1.0.0").register("Kernel", "2.0.0")
    world.register("Compiler", "1.0.0", {"Kernel": "1"}).register("Compiler", "2.0.0")
    world.register("Compiler", "1.1.0", {"Kernel": "2"})
    tag_only(world, {"Compiler": "1", "Kernel": "1"})
    release(world, "main", "2.0.1", "2025-04-01", {"Compiler": "2", "Kernel": "1"})
    findings = world.findings("release-1.0", rules=LineRules(maintain=("release-*",)))
    assert ("stranded", "optional") in [(each.kind, each.state) for each in findings]
    assert {each.state for each in findings} == {"optional"}

    arguments = ("--branch", "1.0", "--json", "--upstream")
    assert world.cli("bump", *arguments, "Kernel@1", "--into", "x").json["outcome"] == "unchanged"
    assert "release-1.0" not in world.repo.git("branch")
    bump = world.cli("bump", *arguments, "Compiler@1.1", "--into", "x").json
    assert (bump["created"], bump["versions"]) == ("release-1.0", {"Ours": "1.0.2"})
    tips = world.repo.git("rev-parse", "release-1.0", "v1.0.1", "x~2").split()
    assert len(set(tips)) == 1 and places(world) == {"release-1.0": None}


@pytest.fixture
def lagging(world):
    """Main took Log 2 and Text 2 with bounds only, and Math 2 with a port. Log 3 is out too."""
    deps = dict.fromkeys(("Log", "Math", "Text"), "1")
    for name in deps:
        world.register(name, "1.0.0").register(name, "2.0.0")
    world.register("Log", "3.0.0")
    backported(world, "release-1.0", deps)
    world.repo.git("branch", "release-0.9", "v2.0.0")
    deps = deps | {"Log": "1, 2", "Text": "1, 2"}
    world.line("main", "2.0.0", deps)
    world.line("main", "2.0.0", deps | {"Math": "2"}, {"src/Ours.jl": "ported\n"})
    return world


def test_a_maintained_line_needs_the_bounds_only_bumps_and_a_follower_nothing(lagging):
    def needed(rules):
        plan = lagging.plan(rules)
        found = ((b, f) for b, line in plan.items() for f in line.findings if f.state == "needed")
        return [(branch, each.upstream, str(each.version)) for branch, each in found]

    assert lagging.plan()["release-0.9"].activity == "only follows the newest tag"
    assert needed(LineRules()) == []
    assert needed(LineRules(maintain=("release-*",))) == [
        ("release-1.0", "Log", "2.0.0"),
        ("release-1.0", "Text", "2.0.0"),
    ]
    assert needed(LineRules(retire=("release-1.0",), maintain=("release-*",))) == []


def test_bump_takes_all_the_bounds_only_ones_or_several_by_name(lagging):
    def edits(into, *options):
        bump = lagging.cli("bump", "--branch", "1.0", "--into", into, "--json", *options).json
        return {edit["name"]: edit["new"] for edit in bump["edits"]}

    assert edits("a", "--bounds-only") == {"Log": "1, 2", "Text": "1, 2"}
    assert edits("b", "--upstream", "Log@3", "--upstream", "Math") == {
        "Log": "1, 3",
        "Math": "1, 2",
    }


def test_the_summary_opens_with_the_best_step_and_folds_dormant_lines(lagging):
    for minor in range(1, 8):
        lagging.register("Ours", f"0.{minor}.0")
        lagging.line(f"release-0.{minor}", f"0.{minor}.0", {"Log": "1"})
    lagging.register("Stuck", "1.0.0", {"Ours": "1"})
    rows = lagging.cli("plan").stdout.splitlines()
    assert rows[0] == "Worth doing" and rows[3].strip() == "/compat release-1.0 Text@2.0.0"
    assert "7 dormant lines: release-0.7, release-0.6, release-0.5, release-0.4 and 3 more." in rows
    plan = lagging.cli("plan", "--json").json
    oldest = plan["lines"][-1]
    assert (oldest["dormant"], oldest["active"]) == (True, False)
    assert [each["upstream"] for each in oldest["findings"]] == ["Log"]
    assert {step["branch"] for step in plan["next"]} == {"release-1.0"}


def test_a_subpackage_has_its_own_lines(world):
    def release_sub(branch, version, date):
        world.register("Sub", version, {"Log": "1"})
        files = {"lib/Sub/Project.toml": project_toml("Sub", version, {"Log": "1"})}
        world.line(branch, "5.0.0", {"Log": "1"}, files, date=day(date))
        world.repo.git("tag", f"Sub-v{version}")

    world.register("Log", "1.0.0").register("Log", "2.0.0").register("Ours", "5.0.0")
    release_sub("main", "1.0.0", "2025-01-01")
    release_sub("main", "2.0.0", "2025-02-01")
    world.repo.git("checkout", "-q", "Sub-v1.0.0")
    release_sub(None, "1.0.1", "2025-03-01")
    world.repo.switch("main")
    [line] = world.plan().values()
    assert (line.branch, line.tag, line.package) == ("release-Sub-1.0", "Sub-v1.0.1", "Sub")
    options = ("--upstream", "Log@2", "--into", line.branch, "--json")
    assert world.cli("bump", "--branch", line.tag, *options).json["versions"] == {"Sub": "1.0.2"}
    [line] = world.plan().values()
    assert (line.branch, line.tag, line.version) == ("release-Sub-1.0", None, "1.0.2")
    assert world.cli("release", "--branch", line.branch, "--json").json["versions"] == {
        "Sub": "1.0.2"
    }


def test_a_standard_librarys_lines_follow_julia_and_are_not_released(world):
    world.repo.commit("Start", {"Project.toml": project_toml("Printf", "1.6.0")})
    for minor in (9, 10, 11, 12, 13):
        world.repo.git("branch", f"release-1.{minor}")
    active = [branch for branch, line in world.plan().items() if line.active]
    assert active == ["release-1.13", "release-1.12", "release-1.10"]
    result = world.cli("release", "--branch", "1.10")
    assert result.status == 1 and "is not registered" in result.stdout


def test_a_standard_library_is_judged_on_the_julia_that_ships_it(world):
    world.repo.commit("Start", {"Project.toml": project_toml("Printf", "1.6.0")})
    world.repo.git("branch", "release-1.12")
    assert world.plan()["release-1.12"].resolves == (("1.12", True),)
    asked = world.cli("plan", "--julia", "1.11", "--json").json
    assert asked["lines"][0]["resolves"] == {"1.11": True}


def test_a_project_that_gave_up_bare_tags_has_lines_named_like_its_new_ones(world):
    def tagged(branch, tag, date):
        world.repo.commit(tag, {f"{branch}.c": tag}, branch=branch, date=day(date))
        world.repo.git("tag", tag)

    tagged("main", "0.1.0", "2018-01-01")
    tagged("main", "my-tool-1.0.0", "2025-01-01")
    world.repo.git("branch", "my-tool-1.0.x")
    tagged("main", "my-tool-util-0.3.0", "2025-01-02")
    tagged("main", "my-tool-1.1.0", "2025-02-01")
    tagged("my-tool-1.0.x", "my-tool-1.0.1", "2025-03-01")
    world.repo.git("branch", "my-tool-faster-1.0.x")
    world.repo.switch("main")
    world.repo.git("merge", "-q", "--no-edit", "my-tool-1.0.x")
    assert places(world) == {"my-tool-1.0.x": None}
    assert world.plan()["my-tool-1.0.x"].version == "1.0.1"


def test_another_language_gets_its_lines_and_versions_from_tags(world):
    def tagged(branch, tag, date):
        world.repo.commit(tag, {"main.c": tag}, branch=branch, date=day(date))
        world.repo.git("tag", tag)

    tagged("main", "v254", "2025-01-01")
    tagged("v254-stable", "v254.1", "2025-02-01")
    world.repo.commit("Fix", {"fix.c": ""})
    tagged("main", "v255", "2025-06-01")
    tagged("main", "v255.1", "2025-07-01")
    tagged("main", "v256", "2025-08-01")
    assert [(line.branch, line.version, line.tag) for line in world.plan().values()] == [
        ("v255-stable", "255.1", "v255.1"),
        ("v254-stable", "254.1", None),
    ]
    assert world.cli("release", "--branch", "254", "--json").json["tag"] == "v254.2"
    assert "no bounds to check" in world.cli("plan").stdout

    # As in a fork that holds only the stable branches.
    world.repo.git("checkout", "-q", "-b", "v255-stable", "v255.1")
    tagged("v255-stable", "v255.2", "2025-09-01")
    world.repo.git("branch", "-D", "main")
    listed = {line["branch"]: line["version"] for line in world.cli("plan", "--json").json["lines"]}
    assert (listed["v255-stable"], listed["v254-stable"]) == ("255.2", "254.1")


@pytest.mark.parametrize(
    ("names", "newest"),
    [
        ("v1.9.0 v1.10.0 v1.10.1 v1.11.0-rc1 v1 cli-v3.0.0", {(1, 9): "1.9.0", (1, 10): "1.10.1"}),
        ("jq-1.6 jq-1.7 jq-1.7.1 docs-2.0", {(1, 6): "1.6", (1, 7): "1.7.1"}),
        ("REL_15_4 REL_16_0 REL_16_2 REL_17_BETA1", {(15,): "15.4", (16,): "16.2"}),
        ("rel-2.1.8-stable rel-2.1.9-beta rel-2.2.0.Final", {(2, 1): "2.1.8", (2, 2): "2.2.0"}),
        ("nightly build-1234", {}),
    ],
)
def test_tags_seen_in_the_wild(names, newest):
    tags = project_tags({name: Ref(name, "", datetime.now(UTC)) for name in names.split()})
    assert {line: str(tag) for line, tag in tags.newest_by_line.items()} == newest
