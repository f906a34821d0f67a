"""The real service, in this process, beside the GitHub stand-in."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import httpx
from sqlalchemy import event, select

from backline.features.catalog import FEATURES
from backline.runtime import open_context, working
from backline.service.core.registry_poll import poll_registries
from backline.service.core.repositories import sync_watched
from backline.service.core.sweep import sweep
from backline.settings import PREFIX, Settings
from backline.store.tables.core import UNFINISHED_JOB_STATES, JobRow, JobState
from backline.web.app import address, create_server, listen
from tests.service.polling import WHEN_WOKEN, Polling
from tests.support.serving import Serving

QUICK = {
    "commands_per_minute": 1000,
    "write_interval_seconds": 0,
    "ci_delay_seconds": 0,
    "retry_seconds": 0,
    "job_attempts": 3,
    "shutdown_seconds": 0,
    # For real processes. `Service` is woken instead.
    "job_poll_seconds": 0.05,
    # Nothing happens by itself: a test calls `poll` or `sweep`.
    "poll_seconds": 1e9,
    "sweep_seconds": 1e9,
}
_UNFINISHED = select(
    JobRow.id, JobRow.workflow_id, JobRow.state, JobRow.enqueued_at, JobRow.due_at
).where(JobRow.state.in_(UNFINISHED_JOB_STATES))


def wait_until(condition, timeout=60, pause=0.02):
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < timeout, "the condition never came to hold"
        time.sleep(pause)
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


class Service:
    """`settings` are `Settings`' fields. With `github=None` there is no App.

    Periodic jobs follow `advance`, and with `schedules=True` the real clock too.
    """

    patience_seconds = 240

    def __init__(self, github, *, features=FEATURES, port=0, schedules=False, **settings):
        self.github = github
        self.features = features
        self.settings = QUICK | {"job_poll_seconds": WHEN_WOKEN}
        self.settings |= (app_settings(github) if github else {}) | settings
        self._port = port
        self._offset = timedelta()
        self._running = None
        self._excused = set()
        self._schedules = schedules
        self._hastened = set()

    def start(self, **settings):
        """Also after `stop`, on the same database."""
        self.settings |= settings
        with ExitStack() as stack:
            listener = stack.enter_context(listen("127.0.0.1", self._port))
            self.context = stack.enter_context(
                open_context(Settings(**self.settings), clock=self.now, features=self.features)
            )
            _hasten(self.context.database)
            self._polling = stack.enter_context(Polling(self.context))
            # DBOS refuses to start in a thread with an event loop, which Playwright keeps here.
            with ThreadPoolExecutor(1) as thread:
                work = working(self.context, schedules=self._schedules)
                thread.submit(stack.enter_context, work).result()
            self._fired_at = dict.fromkeys(self.features.schedules, self.now())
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
            self._polling.job_ended.clear()
            sent = self._webhooks_sent()
            if self._start_due_jobs():
                # The time-out is for jobs that another process runs.
                self._polling.job_ended.wait(0.25)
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
        for schedule, last in self._fired_at.items():
            if (self.now() - last).total_seconds() >= schedule.seconds(self.context.settings):
                self._fired_at[schedule] = self.now()
                self.context.enqueue(schedule.job())
        self._start_due_jobs()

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

    def _start_due_jobs(self):
        """Whether any is due. DBOS times delays by the real clock, so ours are cut short here."""
        with self.context.database.reader.connect() as connection:
            jobs = connection.execute(_UNFINISHED).all()
        # The clock is read second, or a job enqueued in between would seem to be for later.
        now = self.now()
        due = sorted((job for job in jobs if job.due_at <= now), key=lambda j: (j.due_at, j.id))
        waiting = [j for j in due if j.state == JobState.WAITING and j.id not in self._hastened]
        if delayed := [job for job in waiting if job.workflow_id and job.enqueued_at < job.due_at]:
            self._hastened |= {job.id for job in delayed}
            with self.context.database.write() as session:
                for job in delayed:
                    self.context.queue.requeue(session, job.id, job.workflow_id)
        return bool(due)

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
