"""The release that a line's head is compared with holds none of its unreleased changes."""

import pytest

from backline.cli.registries import open_catalog
from backline.git.repository import Repository
from backline.planning.lines.history import History
from backline.planning.lines.release_state import find_status, last_clean_release
from backline.planning.lines.survey import survey
from tests.release.support import BRANCH, package


def compared_with(line):
    with Repository.open(line.repo.path) as repository:
        head, catalog = survey(repository).line(BRANCH), open_catalog([str(line.registry.path)])
        history = History(repository, head.commit)
        statuses = [find_status(p, history, catalog, {}) for p in head.workspace.packages]
        last = last_clean_release(statuses, history)
    return f"{last.name} {last.version}", last.commit


def release(line, name, version):
    line.released(package(name, version), **{name: version})
    return f"{name} {version}", line.repo.git("rev-parse", "HEAD")


def test_a_package_at_the_top_decides_alone(line):
    release(line, "Side", "0.4.0")
    top = release(line, "Top", "1.2.2")
    line.commit("Fix", {"lib/side/a.jl": ""})
    release(line, "Side", "0.4.1")
    assert compared_with(line) == top


@pytest.mark.parametrize("changed", [["left"], ["left", "right"], ["right", "left"], ["../ci"]])
def test_without_one_it_is_the_newest_release_of_any_package(line, changed):
    release(line, "Left", "1.2.0")
    right = release(line, "Right", "1.2.0")
    for folder in changed:
        line.commit("Change", {f"lib/{folder}/a.jl": ""})
    assert compared_with(line) == right


def test_a_release_that_holds_a_siblings_unreleased_change_does_not_count(line):
    release(line, "Right", "1.2.0")
    left = release(line, "Left", "1.2.0")
    line.commit("Break", {"lib/left/a.jl": ""})
    release(line, "Right", "1.2.1")
    line.commit("More", {"lib/right/a.jl": ""})
    assert compared_with(line) == left
