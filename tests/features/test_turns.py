import errno

import pytest

from backline.errors import InputError
from backline.github.errors import RateLimitedError, UnavailableError
from backline.service.jobs.failures import MAX_WAITS, Retry, explain, next_try
from backline.service.jobs.lanes import Lane, Turns
from backline.settings import Settings


def test_a_small_installation_gets_every_other_turn_beside_a_large_one():
    waiting = {Lane(number, "main"): 1 for number in range(1, 200)} | {Lane(500, "main"): 2}
    turns, served = Turns(slots=1), []
    for _ in range(20):
        served.append(lane := turns.choose(waiting, running=[]))
        turns.note(lane, waiting[lane])
    assert [waiting[lane] for lane in served] == [1, 2] * 10
    assert len(set(served)) == 11


def test_no_installation_takes_the_last_slot_and_quick_lanes_go_first():
    turns, main, commands = Turns(slots=4), Lane(1, "main"), Lane(2, "commands")
    assert turns.choose({main: 1, commands: 1}, running=[1, 1]) == commands
    assert turns.choose({main: 1}, running=[1, 1, 1]) is None
    assert turns.choose({main: 2}, running=[1, 1, 1]) == main
    assert turns.choose({main: 3}, running=[1, 1, 1, 2]) is None


@pytest.mark.parametrize(
    ("error", "attempt", "waits", "expected"),
    [
        (UnavailableError(), 2, 7, Retry(60, 3, 7)),
        (UnavailableError(), 5, 0, None),
        (RateLimitedError(90), 5, 0, Retry(90, 5, 1)),
        (RateLimitedError(90), 1, MAX_WAITS, None),
        (OSError(errno.ENOSPC, ""), 5, 20, Retry(3600, 5, 21)),
        (InputError("file", "cause"), 1, 0, None),
    ],
)
def test_only_a_jobs_own_failures_use_up_its_attempts(error, attempt, waits, expected):
    assert next_try(error, attempt, waits, Settings()) == expected


def test_the_text_of_an_unforeseen_error_is_not_shown():
    assert explain(KeyError("anything")) is None
