"""What an error means for the job that met it: what to say, and whether and when to try again."""

import errno
import math
from dataclasses import dataclass
from datetime import timedelta

from backline.errors import InputError
from backline.git.command import GitError
from backline.github.errors import GitHubError, RateLimitedError, RefusedError, SuspendedError
from backline.service.logs import redact
from backline.service.mirrors import is_out_of_space
from backline.service.pushing import PushRefusedError
from backline.service.registries import RegistryUnavailableError
from backline.settings import Settings
from backline.store.database import outage

LONGEST_WAIT_SECONDS = 3600
# Waiting for a rate limit, the disk or the database uses up no attempt, and has its own limit.
MAX_WAITS = 30
# A round is `job_attempts` attempts. With these pauses between them, the last comes after a week.
MAX_ROUNDS = 12
ROUND_PAUSE = timedelta(minutes=10)
_FINAL = (InputError, RefusedError, PushRefusedError)
_SIGNS_OF_A_FULL_DISK = ("No space left", "Out of diskspace", "quota exceeded", "disk is full")
_SAFE_TO_SHOW = (*_FINAL, GitHubError, GitError, RegistryUnavailableError)


class UnknownJobError(Exception):
    """During an upgrade an old worker meets the new version's jobs."""


@dataclass(frozen=True)
class Retry:
    delay: float
    attempt: int
    waits: int


def explain(error: Exception) -> str | None:
    """None for an unforeseen error, whose text could be anything: only the log gets that."""
    if is_disk_full(error):
        return "The service's disk is full."
    if outage(error):
        return "The service's database was unavailable."
    if isinstance(error, UnknownJobError):
        return "This version of Backline does not know the job."
    return redact(str(error)) if isinstance(error, _SAFE_TO_SHOW) else None


def true_cause(error: Exception, settings: Settings) -> Exception:
    """git often says only that it could not write, and not why."""
    if isinstance(error, GitError | RegistryUnavailableError) and is_out_of_space(settings):
        return OSError(errno.ENOSPC, str(error))
    return error


def is_disk_full(error: Exception) -> bool:
    if isinstance(error, OSError):
        # `tempfile` tries to write in each folder, and reports that it has found none.
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        return is_full or "No usable temporary directory" in str(error)
    said = error.detail if isinstance(error, GitError) else outage(error) or ""
    return any(sign in said for sign in _SIGNS_OF_A_FULL_DISK)


def next_try(error: Exception, attempt: int, waits: int, settings: Settings) -> Retry | None:
    if isinstance(error, RateLimitedError):
        return Retry(error.seconds, attempt, waits + 1) if waits < MAX_WAITS else None
    if isinstance(error, SuspendedError | UnknownJobError) or outage(error) or is_disk_full(error):
        delay = _backoff(settings.retry_seconds * 2.0**waits)
        return Retry(delay, attempt, waits + 1) if waits < MAX_WAITS else None
    if isinstance(error, _FINAL) or ends_a_round(attempt, settings):
        return None
    earlier = (attempt - 1) % settings.job_attempts
    return Retry(_backoff(settings.retry_seconds * 4.0**earlier), attempt + 1, waits)


def ends_a_round(attempt: int, settings: Settings) -> bool:
    return attempt % settings.job_attempts == 0


def next_round(attempt: int, waits: int, since: timedelta, settings: Settings) -> int | None:
    """The next attempt of a job that failed `since` ago, or None if no new round is due.

    A job that failed with attempts left was refused, and would be refused again. The pauses
    between rounds double, because what looks like an outage may be permanent.
    """
    if not ends_a_round(attempt, settings) and waits < MAX_WAITS:
        return None
    rounds = math.ceil(attempt / settings.job_attempts)
    is_due = rounds == 1 or (rounds < MAX_ROUNDS and since >= ROUND_PAUSE * 2 ** (rounds - 2))
    return rounds * settings.job_attempts + 1 if is_due else None


def _backoff(seconds: float) -> float:
    return min(seconds, LONGEST_WAIT_SECONDS)
