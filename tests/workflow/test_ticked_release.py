"""From a ticked box to a registered release. `BACKLINE_TEST_ALL_WAYS=1` tries every trouble."""

import os

import pytest

from tests.workflow.stories import (
    Killed,
    smoothly,
    ticked_backport_and_release,
    two_at_once,
    without_state,
)

pytestmark = [pytest.mark.full, pytest.mark.timeout(1800)]

if os.environ.get("BACKLINE_TEST_ALL_WAYS"):
    TROUBLES = {
        "killed": lambda: Killed("before", "after"),
        "killed and deleted": lambda: Killed("after", loses_state=True),
        "two at once": lambda: two_at_once,
        "deleted": lambda: without_state,
    }

    @pytest.mark.parametrize("trouble", TROUBLES)
    def test_every_run_meets_trouble(github, tmp_path, trouble):
        work = TROUBLES[trouble]()
        ticked_backport_and_release(github, tmp_path, work, work)
        assert not isinstance(work, Killed) or work.kills >= 25


def test_the_runs_that_take_the_ticks_are_killed_or_overlap(github, tmp_path):
    killed = Killed("after")
    troubles = iter([two_at_once, killed, two_at_once])
    ticked_backport_and_release(github, tmp_path, lambda runner: next(troubles)(runner), smoothly)
    assert killed.kills >= 6
