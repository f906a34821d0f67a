import errno

import pytest

from backline.errors import InputError
from backline.github.errors import RateLimitedError, UnavailableError
from backline.service.jobs.failures import MAX_WAITS, Retry, explain, next_try
from backline.settings import Settings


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
