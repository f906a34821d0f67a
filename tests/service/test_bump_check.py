"""The check on a person's change to a line's bounds."""

from tests.service.world import LINE, widget
from tests.support.packages import project_toml


def check_on(world, pull):
    world.service.settle()
    runs = world.repo.latest_checks(pull.head_sha)
    return next((run for run in runs if run.name == "backline/compat"), None)


def test_it_says_what_is_installed_and_follows_the_registry_and_is_not_duplicated(world):
    service = world.install()
    pull = world.repo.propose("Allow Backend 2", widget(Backend="1, 2"), base=LINE)
    check = check_on(world, pull)
    assert check.state == "neutral"
    assert (
        check.title == "Backend 2 is admitted but cannot be reached: it is held back by Compiler."
    )
    assert "| 1.10 | Backend 1.0.0 |" in check.summary

    world.register("Compiler", "1.1.0", {"Backend": "1-2"})
    check = check_on(world, pull)
    assert check.state == "success" and "Backend 2.0.0 (was 1.0.0)" in check.summary
    assert pull.app_comments == []

    # It is what the line now needs, so ours is opened only if it is given up.
    assert world.strand("1.2.0") == []
    assert f"#{pull.number} already makes this change" in service.page()
    pull.close()
    service.settle()
    assert len(world.compat_pulls) == 1


def test_it_fails_a_narrowed_julia_or_a_broken_file_and_ignores_other_changes(world):
    world.install()
    pull = world.repo.propose("Mend", {"src/Widget.jl": "1\n"}, base=LINE)
    assert check_on(world, pull) is None

    narrowed = project_toml("Widget", "1.0.1", {"Compiler": "1", "Backend": "1"}, julia="1.11")
    pull.commit("Need a newer Julia", {"Project.toml": narrowed})
    check = check_on(world, pull)
    assert check.state == "failure" and "narrows julia" in check.summary

    pull.commit("Slip", widget(Backend="one"))
    check = check_on(world, pull)
    assert check.state == "failure" and "Project.toml" in check.summary

    pull.commit("Slip elsewhere", widget() | {"lib/Side/Project.toml": "name = "})
    check = check_on(world, pull)
    assert check.state == "failure" and "lib/Side/Project.toml" in check.summary
