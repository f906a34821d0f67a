"""`BACKLINE_TEST_ALL_WAYS=1` adds the other moments of death, and the other ways of registering."""

import os

import pytest

from tests.workflow.stories import (
    Killed,
    backport_and_release,
    smoothly,
    stranded_cuda,
    ticked_backport_and_release,
    two_at_once,
    without_state,
)

pytestmark = [pytest.mark.full, pytest.mark.timeout(1800)]
IS_EXHAUSTIVE = bool(os.environ.get("BACKLINE_TEST_ALL_WAYS"))
MOMENTS = ("before", "after") if IS_EXHAUSTIVE else ("after",)


def cases(usual, more):
    return [*usual, *more] if IS_EXHAUSTIVE else usual


@pytest.mark.parametrize("work", cases([two_at_once], [smoothly]))
def test_a_registration_strands_cuda(github, tmp_path, work):
    runner = stranded_cuda(github, tmp_path, work)
    assert len(runner.state) < 2_000_000


def test_cudas_runs_are_killed_at_every_write(github, tmp_path):
    killed = Killed(*MOMENTS)
    stranded_cuda(github, tmp_path, killed)
    assert killed.kills >= 2 * len(MOMENTS)


@pytest.mark.parametrize(
    ("work", "way"),
    cases(
        [(two_at_once, "by-hand"), (without_state, "machine-user")],
        [(smoothly, "relay"), (without_state, "relay"), (without_state, "by-hand")],
    ),
)
def test_a_backport_is_released(github, tmp_path, work, way):
    backport_and_release(github, tmp_path, work, way)


@pytest.mark.parametrize(
    ("way", "loses_state"), cases([("relay", False)], [("machine-user", True), ("by-hand", True)])
)
def test_a_releases_runs_are_killed_at_every_write(github, tmp_path, way, loses_state):
    killed = Killed(*(("after",) if loses_state else MOMENTS), loses_state=loses_state)
    backport_and_release(github, tmp_path, killed, way)
    assert killed.kills >= 15


@pytest.mark.parametrize("work", cases([two_at_once], [without_state]))
def test_a_ticked_backport_is_released(github, tmp_path, work):
    ticked_backport_and_release(github, tmp_path, work, work if IS_EXHAUSTIVE else smoothly)


@pytest.mark.parametrize("loses_state", cases([False], [True]))
def test_a_ticked_backports_runs_are_killed_at_every_write(github, tmp_path, loses_state):
    killed = Killed(*(("after",) if loses_state else MOMENTS), loses_state=loses_state)
    is_killed_throughout = IS_EXHAUSTIVE and not loses_state
    ticked_backport_and_release(
        github, tmp_path, killed, killed if is_killed_throughout else smoothly
    )
    assert killed.kills >= 15
