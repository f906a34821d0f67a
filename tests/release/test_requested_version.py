"""`--version`: a minor release on an old series."""

import pytest

from tests.release.support import BRANCH, failures, package


@pytest.fixture
def old(line):
    """Top 1.2.0 pins Core 1.2.0. The default branch has released 2.0.0."""
    line.repo.switch("main")
    line.released(package("Top", "2.0.0"), Top="2.0.0")
    line.repo.switch(BRANCH)
    files = package("Top", "1.2.0", {"Core": "=1.2.0"}) | package("Core", "1.2.0")
    line.released(files | package("Side", "0.3.0"), Top="1.2.0", Core="1.2.0", Side="0.3.0")
    line.commit("Add a feature", {"src/new.jl": "", "lib/side/src/new.jl": ""})
    return line


def test_packages_in_lockstep_take_it_and_planning_again_changes_nothing(old):
    plan = old.plan("--version", "1.3", "--into", "next")
    versions = {"Top": "1.3.0", "Core": "1.3.0", "Side": "0.3.1"}
    assert (plan["versions"], failures(plan)) == (versions, {})
    assert 'Core = "=1.3.0"' in old.repo.show("next", "Project.toml")
    old.repo.git("merge", "--ff-only", "next")
    again = old.plan("--version", "1.3.0")
    assert (again["versions"], again["files"]) == (versions, [])
    assert "is the 1.2 line" in old.run().stderr


def test_a_skipped_version_fails_its_check_and_is_not_committed(old):
    result = old.run("--json", "--version", "1.4.0", "--into", "next")
    assert (result.status, list(failures(result.json))) == (1, ["sequential"])
    assert not old.repo.git("branch", "--list", "next")


def test_a_version_that_is_not_this_branchs_to_release_is_refused(old):
    def refusal(version):
        result = old.run("--version", version)
        assert result.status == 2
        return result.stderr

    assert "is not a version" in refusal("1.3.0-rc1")
    assert "has been released already" in refusal("1.2.0")
    assert "is below the branch's line" in refusal("1.1.5")
    assert "is a breaking release" in refusal("3.0.0")
    old.commit("Begin 1.3", package("Top", "1.3.0"), branch="release-1.3")
    assert "belongs to release-1.3" in refusal("1.3.0")
    old.register("Top", "1.3.0")
    assert "gone on to 1.3.0" in refusal("1.4.0")


def test_without_a_project_file_it_names_the_tag(line):
    line.repo.git("tag", "v1.2.4", line.commit("Release", {"main.c": ""}))
    line.repo.git("tag", "v2.0.0", "main")
    line.commit("Add a feature", {"new.c": ""})
    assert line.plan("--version", "1.3.0")["tag"] == "v1.3.0"
    assert line.run("--version", "1.2.3").status == 2
