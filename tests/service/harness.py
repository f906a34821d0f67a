"""The real service, in this process, beside the GitHub stand-in."""

import threading
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import httpx
from sqlalchemy import event, func, select

from backline.features.catalog import FEATURES
from backline.runtime import open_context, working
from backline.service.core.registry_poll import poll_registries
from backline.service.core.sweep import sweep
from backline.service.core.watched import sync_watched
from backline.service.jobs.runner import UNFINISHED
from backline.service.jobs.schedule import fire_due
from backline.settings import PREFIX, Settings
from backline.store.tables.core import JobRow, JobState
from backline.web.app import address, create_server, listen
from tests.support.serving import Serving

QUICK = {
    "commands_per_minute": 1000,
    "write_interval_seconds": 0,
    "ci_delay_seconds": 0,
    "retry_seconds": 0,
    "job_attempts": 3,
    "shutdown_seconds": 0,
    # Nothing happens by itself: a test calls `poll` or `sweep`.
    "poll_seconds": 1e9,
    "sweep_seconds": 1e9,
}
_NEXT_DUE = select(func.min(JobRow.due_at)).where(JobRow.state.in_(UNFINISHED))


def wait_until(condition, timeout=60):
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < timeout, "the condition never came to hold"
        time.sleep(0.02)
    return result


def app_settings(github):
    return {name.removeprefix(PREFIX).lower(): v for name, v in github.environment().items()}


class _SharedStatements(dict):
    """SQLAlchemy compiles each statement anew for each engine, and every test has its own."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


_STATEMENTS = _SharedStatements()


def _hasten(database):
    for engine in (database.engine, database.reader):
        engine.update_execution_options(compiled_cache=_STATEMENTS)
    if database.is_sqlite:
        event.listen(database.engine, "connect", lambda c, _: c.execute("PRAGMA synchronous=OFF"))


class _Echoed(threading.Event):
    """The queue's event, which the dispatcher clears, and a second for the test to wait on."""

    def __init__(self, echo):
        super().__init__()
        self._echo = echo

    def set(self):
        super().set()
        self._echo.set()


class Service:
    """`settings` are `Settings`' fields. With `github=None` there is no App."""

    patience_seconds = 60

    def __init__(self, github, *, features=FEATURES, port=0, **settings):
        self.github = github
        self.features = features
        self.settings = QUICK | (app_settings(github) if github else {}) | settings
        self._port = port
        self._offset = timedelta()
        self._running = None
        self._excused = set()
        self._stirred = threading.Event()

    def start(self, **settings):
        """Also after `stop`, on the same database."""
        self.settings |= settings
        with ExitStack() as stack:
            listener = stack.enter_context(listen("127.0.0.1", self._port))
            self.context = stack.enter_context(
                open_context(Settings(**self.settings), clock=self.now, features=self.features)
            )
            _hasten(self.context.database)
            self.context.queue.changed = _Echoed(self._stirred)
            stack.enter_context(working(self.context))
            sync_watched(self.context)
            self.url = address(listener)
            stack.callback(Serving(create_server(self.context), listener, "service").close)
            self.http = stack.enter_context(self._client())
            self._running = stack.pop_all()
        if self.github:
            self.github.webhooks.send_to(f"{self.url}/webhook")
        self.settle()
        return self

    def stop(self):
        """Webhooks that are raised while it is down are lost, as they are on GitHub."""
        if self._running:
            if self.github:
                self.github.webhooks.send_to(lambda _body, _headers: 503)
            self._running.close()
            self._running = None

    def finish(self):
        """Stop, and fail if a job met an error that the test did not take with `failures`."""
        try:
            if self._running:
                self.settle()
                assert not self._unexcused(), [(j.kind, j.error) for j in self._unexcused()]
        finally:
            self.stop()

    def now(self):
        return datetime.now(UTC) + self._offset

    def settle(self):
        """Wait until no webhook is on its way and no job is due. Delayed jobs need `advance`."""
        deadline = time.monotonic() + self.patience_seconds
        while True:
            assert time.monotonic() < deadline, "the service never came to rest"
            self._stirred.clear()
            sent = self._webhooks_sent()
            # The clock is read second, or a job enqueued in between would seem to be for later.
            with self.context.database.reader.connect() as connection:
                due_at = connection.scalar(_NEXT_DUE)
            if due_at and due_at <= self.now():
                # Each job's end stirs us, unless another process ran it.
                self._stirred.wait(0.25)
            elif sent == self._webhooks_sent():
                return

    def poll(self):
        """Read the registries now, and settle."""
        self.run(poll_registries())

    def sweep(self):
        self.run(sweep())

    def run(self, job):
        self.settle()
        self.context.enqueue(job)
        self.settle()

    def advance(self, seconds):
        """Move the service's clock, run the delayed and periodic jobs that fall due, and settle."""
        self.settle()
        self.skip(seconds)
        self.settle()

    def skip(self, seconds):
        """As `advance`, without waiting for anything."""
        self.skip_quietly(seconds)
        fire_due(self.context)
        self.context.queue.changed.set()

    def skip_quietly(self, seconds):
        """Move the clock and nothing else."""
        self._offset += timedelta(seconds=seconds)

    def ask(self, thread, body, by="maintainer"):
        """Comment, settle, and return the text of what the App has said there since."""
        before = len(thread.app_comments)
        thread.comment(body, by=by)
        self.settle()
        return "\n\n".join(comment.body for comment in thread.app_comments[before:])

    def api(self, path, **params):
        """The items of `/api/v1/PATH`."""
        response = self.http.get(f"/api/v1/{path}", params={"per_page": 500, **params})
        return response.raise_for_status().json()["items"]

    def page(self, path="/"):
        return self.http.get(path).raise_for_status().text

    def rows(self, table, *conditions):
        with self.context.database.read() as session:
            return session.scalars(select(table).where(*conditions)).all()

    def failures(self):
        """The jobs that have failed for good since the last call. The test expects them."""
        jobs = self._unexcused()
        self._excused |= {job.id for job in self.rows(JobRow, JobRow.error.is_not(None))}
        return [job for job in jobs if job.state == JobState.FAILED]

    def _unexcused(self):
        """Failures, and our own bugs even if a retry got past them."""
        is_bad = (JobRow.state == JobState.FAILED) | JobRow.error.startswith("Internal error")
        return [job for job in self.rows(JobRow, is_bad) if job.id not in self._excused]

    def _webhooks_sent(self):
        """Once none is on its way."""
        if self.github is None:
            return 0
        self.github.webhooks.wait(self.patience_seconds)
        return len(self.github.webhooks.deliveries)

    def _client(self):
        return httpx.Client(
            base_url=self.url,
            timeout=self.patience_seconds,
            # Both ends drop an idle connection after five seconds, so reuse would be a race.
            limits=httpx.Limits(max_keepalive_connections=0),
            verify=False,
            trust_env=False,
        )
