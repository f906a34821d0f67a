"""Interrupting jobs at every step that can fail. The test must pass all the same.

The fault run meets the moment between two writes only by chance. Here each one comes in turn:

- `death` kills a job before each write, to the database, to GitHub or to a branch;
- `outage` takes the database away for that one write;
- `github` fails each request to the API, and each write once more after it has taken effect.
"""

import inspect
import sqlite3
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from sqlalchemy.exc import OperationalError

import backline
from backline.github.errors import UnavailableError
from backline.github.transport import Transport
from backline.service.jobs import failures, runner, worker
from backline.store.tables.core import JobRow

interrupted = pytest.mark.interrupted
"""Takes one of the three ways."""
uninterrupted = interrupted(None)
"""For a test of what a first attempt costs or says, which `--interrupt` must leave alone."""

_SOURCE = str(Path(backline.__file__).parent)
# Backline cannot tell whether one of these went out, so it waits before it sends it again.
_SENT_PATIENTLY = {"dispatch", "dispatch_workflow", "comment_on_commit", "start_build"}
# A job goes on without these, and a later one asks again.
_PUT_UP_WITH = {"fetch_logs", "_list_registrations"}
_REASON = "Interrupted by the test"


def interruption_of(request, *, is_on_sqlite):
    """The full suite interrupts a marked test on SQLite, and runs it plainly on PostgreSQL."""
    asked, is_quick = request.config.option.interrupt, request.config.option.quick
    if (mark := request.node.get_closest_marker("interrupted")) is None:
        return asked
    [how] = mark.args
    return how and (asked or (how if is_on_sqlite and not is_quick else None))


@contextmanager
def interrupting(service, how):
    met, current, send = set(), threading.local(), Transport.send

    def run_job(context, workflow, abandoned):
        with context.database.read() as session:
            identity = session.get_one(JobRow, workflow.job_id).identity
        while True:
            current.run = _Run(service, how, abandoned, identity, met)
            has_started = runner.run_job(context, workflow, current.run)
            if not vars(current).pop("run").is_dead:
                return has_started

    def send_badly(transport, method, path, **options):
        run = getattr(current, "run", None) if how == "github" else None
        if run and run.is_struck("before"):
            raise UnavailableError(_REASON)
        response = send(transport, method, path, **options)
        if run and method != "GET" and run.is_struck("after"):
            raise UnavailableError(_REASON)
        return response

    def next_try(error, attempt, waits, settings):
        """Interruptions use up none of a job's tries."""
        if _REASON in str(error):
            return failures.Retry(0, attempt, waits)
        return failures.next_try(error, attempt, waits, settings)

    with (
        patch.object(worker, "run_job", run_job),
        patch.object(runner, "next_try", next_try),
        patch.object(Transport, "send", send_badly),
    ):
        yield


class _Run:
    """Also stands in for the runner's `abandoned`, which every write asks first."""

    def __init__(self, service, how, abandoned, identity, met):
        self._service, self._how, self._abandoned = service, how, abandoned
        self._identity, self._met = identity, met
        self._step, self.is_dead = None, False

    def is_struck(self, moment):
        """Once for each step and the one before it. A step is known by the calls that led to it."""
        calls = _calls()
        functions = {function for _, function, _ in calls}
        if self._how == "github" and functions & _PUT_UP_WITH:
            return False
        last_step, self._step = self._step, (moment, calls)
        if (pair := (self._identity, last_step, self._step)) in self._met:
            return False
        self._met.add(pair)
        if moment == "before" and functions & _SENT_PATIENTLY:
            self._service.skip_quietly(self._service.context.settings.release_poll_seconds)
        return True

    def is_set(self):
        if self._how == "outage" and self.is_struck("before"):
            raise _locked()
        if self._how == "death":
            self.is_dead = self.is_dead or self.is_struck("before")
        return self.is_dead or self._abandoned.is_set()

    def wait(self, _seconds):
        return self._abandoned.is_set()


def _calls():
    frames = ((frame.f_code, line) for frame, line in traceback.walk_stack(inspect.currentframe()))
    return tuple((c.co_filename, c.co_name, n) for c, n in frames if _SOURCE in c.co_filename)


def _locked():
    cause = sqlite3.OperationalError(_REASON)
    cause.sqlite_errorcode = sqlite3.SQLITE_BUSY
    return OperationalError(None, None, cause)
