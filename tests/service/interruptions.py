"""Interrupting jobs at every write: to the database, to GitHub or to a branch.

The fault run meets the moment between two writes only by chance. Here each one comes in turn,
and the test must pass all the same.
"""

import inspect
import sqlite3
import traceback
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pytest
from sqlalchemy.exc import OperationalError

import backline
from backline.bot.jobs import dispatcher, failures
from backline.bot.jobs.runner import run_job
from backline.store.tables.core import JobRow

interrupted = pytest.mark.interrupted
"""`interrupted("death")` kills each job before each write; `"outage"` fails that write alone."""
uninterrupted = interrupted(None)
"""For a test of what a first attempt costs or says, which `--interrupt` must leave alone."""

_SOURCE = str(Path(backline.__file__).parent)
# Backline cannot tell whether one of these went out, so it waits before it sends it again.
_SENT_PATIENTLY = {"dispatch", "dispatch_workflow", "comment_on_commit", "start_build"}


def interruption_of(request, *, is_on_sqlite):
    """A marked test is interrupted on SQLite, so that its run on PostgreSQL is the plain one."""
    asked = request.config.option.interrupt
    if (mark := request.node.get_closest_marker("interrupted")) is None:
        return asked
    [how] = mark.args
    return how and (asked or (how if is_on_sqlite else None))


@contextmanager
def interrupting(service, how):
    with (
        patch.object(dispatcher, "run_job", partial(_run_job, service, how, set())),
        patch.object(failures, "MAX_WAITS", 1000),
    ):
        yield


def _run_job(service, how, met, context, job_id, abandoned):
    with context.database.read() as session:
        identity = session.get_one(JobRow, job_id).identity

    def is_struck(last_write, write):
        """Once for each pair of writes. A write is known by the calls that led to it."""
        if (identity, last_write, write) in met:
            return False
        met.add((identity, last_write, write))
        if _SENT_PATIENTLY & {function for _, function, _ in write}:
            service.skip_quietly(context.settings.release_poll_seconds)
        if how == "outage":
            raise _locked()
        return True

    while True:
        run_job(context, job_id, life := _Life(abandoned, is_struck))
        if not life.is_over:
            return


class _Life:
    """Stands in for the runner's `abandoned`, which every write asks first."""

    def __init__(self, abandoned, is_struck):
        self._abandoned, self._is_struck = abandoned, is_struck
        self._write, self.is_over = (), False

    def is_set(self):
        last_write, self._write = self._write, _calls()
        self.is_over = self.is_over or self._is_struck(last_write, self._write)
        return self.is_over or self._abandoned.is_set()

    def wait(self, _seconds):
        return self._abandoned.is_set()


def _calls():
    frames = ((frame.f_code, line) for frame, line in traceback.walk_stack(inspect.currentframe()))
    return tuple((c.co_filename, c.co_name, n) for c, n in frames if _SOURCE in c.co_filename)


def _locked():
    cause = sqlite3.OperationalError("database is locked")
    cause.sqlite_errorcode = sqlite3.SQLITE_BUSY
    return OperationalError(None, None, cause)
