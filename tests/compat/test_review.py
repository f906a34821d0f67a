"""What a person's change to `[compat]` really does."""

import pytest

from backline.planning.compat.review import review_change
from tests.support.packages import project_toml


@pytest.fixture
def review(world):
    world.register("Kernel", "1.0.0").register("Kernel", "2.0.0")

    def review(before, after):
        commits = [world.repo.commit("Change", files, branch="main") for files in (before, after)]
        with world.planner() as planner:
            return review_change(planner.resolver, *map(planner.survey.reader.at, commits))

    return review


def ours(deps, version="1.0.0", **more):
    return {"Project.toml": project_toml("Ours", version, deps, **more)}


def test_a_sound_bump_says_what_is_installed_on_each_julia(world, review):
    world.register("Kernel", "2.0.0", julia="1.12-1")
    found = review(ours({"Kernel": "1"}), ours({"Kernel": "1, 2"}))
    assert (found.faults, found.warnings) == ((), ())
    assert {each.julia: each.installs[0].after for each in found.packages[0].julias} == {
        "1.10": "1.0.0",
        "1.11": "1.0.0",
        "1.12": "2.0.0",
        "1.13": "2.0.0",
    }


def test_a_series_that_cannot_be_reached_names_who_holds_it(world, review):
    world.register("Holder", "1.0.0", {"Kernel": "1"})
    found = review(ours({"Kernel": "1", "Holder": "1"}), ours({"Kernel": "1, 2, 3", "Holder": "1"}))
    assert found.warnings == (
        "Kernel 2 is admitted but cannot be reached: it is held back by Holder.",
        "Kernel 3 is admitted but cannot be reached.",
    )


def test_a_forgotten_sibling_is_named(review):
    core = {"Core/Project.toml": project_toml("Core", "1.0.0", {"Kernel": "1"})}
    (found,) = review(ours({"Kernel": "1"}) | core, ours({"Kernel": "1, 2"})).unreachable
    assert (found.package, found.holders) == ("Core", ("the bound on Kernel in Core/Project.toml",))


def test_a_side_package_that_never_installed_hides_nothing(world, review):
    world.register("Holder", "1.0.0", {"Kernel": "1"})
    side = {"lib/Side/Project.toml": project_toml("Side", "1.0.0", {"Holder": "9"})}
    before = ours({"Kernel": "1", "Holder": "1"}) | side
    (found,) = review(before, ours({"Kernel": "1, 2", "Holder": "1"})).unreachable
    assert (found.package, found.holders) == ("Ours", ("Holder",))
    (fault,) = review(before, ours({"Kernel": "7", "Holder": "1"})).faults
    assert fault.startswith("Ours can no longer be installed")


def test_a_bump_is_not_called_sound_where_nothing_installs(world, review):
    world.register("Old", "1.0.0", julia="1.6-1.10")
    found = review(ours({"Kernel": "1", "Old": "9"}), ours({"Kernel": "1, 2", "Old": "9"}))
    assert found.warnings == (
        "Ours installs on no Julia that is known, with or without this change.",
    )
    found = review(ours({"Old": "1"}, julia="~1.10"), ours({"Old": "1"}, julia="1.10 - 1.11"))
    assert found.warnings == ("Ours claims Julia 1.11, but does not install there.",)


def test_a_downgrade_as_a_side_effect(world, review):
    world.register("Atomics", "0.2.1").register("Atomics", "0.3.1", weak={"Kernel": "1"})
    world.register("Arrays", "1.0.0", {"Atomics": "0.2-0.3"})
    found = review(ours({"Kernel": "1", "Arrays": "1"}), ours({"Kernel": "2", "Arrays": "1"}))
    assert found.warnings == ("Atomics is downgraded from 0.3.1 to 0.2.1.",)


def test_a_line_that_stops_installing_is_a_fault(review):
    (fault,) = review(ours({"Kernel": "1"}), ours({"Kernel": "1.5"})).faults
    assert fault.startswith("Ours can no longer be installed on Julia 1.10, 1.11, 1.12 and 1.13.")


def test_julia_may_narrow_only_outside_a_patch_release(review):
    (fault,) = review(ours({}), ours({}, "1.0.1", julia="1.11")).faults
    assert fault.startswith('Project.toml narrows julia from "1.10" to "1.11"')
    assert review(ours({}), ours({}, "1.1.0", julia="1.11")).faults == ()
