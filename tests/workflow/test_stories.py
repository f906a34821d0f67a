"""`BACKLINE_TEST_ALL_WAYS=1` takes each story through each trouble, and kills at every moment."""

import os
from itertools import cycle

import pytest

from tests.workflow.stories import (
    Killed,
    backport_and_release,
    stranded_cuda,
    two_at_once,
    without_state,
)

pytestmark = [pytest.mark.full, pytest.mark.timeout(1800)]
ALL_WAYS = bool(os.environ.get("BACKLINE_TEST_ALL_WAYS"))


def in_turn(*troubles):
    turns = cycle(troubles)
    return lambda runner: next(turns)(runner)


CUDA = {"killed after": lambda: Killed("after")}
RELEASES = {"mixed": lambda: (in_turn(without_state, two_at_once), "machine-user")}
if ALL_WAYS:
    CUDA = {"killed": lambda: Killed("before", "after"), "two at once": lambda: two_at_once}
    RELEASES = {
        "killed": lambda: (Killed("before", "after"), "relay"),
        "killed and deleted": lambda: (Killed("after", loses_state=True), "machine-user"),
        "two at once": lambda: (two_at_once, "machine-user"),
        "deleted": lambda: (without_state, "by-hand"),
    }


@pytest.mark.parametrize("trouble", CUDA)
def test_a_registration_strands_cuda(github, tmp_path, trouble):
    work = CUDA[trouble]()
    runner = stranded_cuda(github, tmp_path, work)
    assert len(runner.saved_file) < 200_000
    assert work is two_at_once or work.kills >= 2


@pytest.mark.parametrize("trouble", RELEASES)
def test_a_backport_is_released(github, tmp_path, trouble):
    work, way = RELEASES[trouble]()
    backport_and_release(github, tmp_path, work, way)
    assert not isinstance(work, Killed) or work.kills >= 15
