"""A seeded fault run: real `serve` and `worker` processes, while people go about their work."""

import random
import re
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from backline.clock import SYSTEM_CLOCK
from backline.service.core.sweep import sweep
from backline.service.jobs.engine import Engine
from backline.service.jobs.queue import JobQueue
from backline.store.database import Database
from backline.store.tables.core import UNFINISHED_JOB_STATES, CommandRow, JobRow
from backline.store.tables.release import ReleaseRow
from tests.faults.disks import fillable
from tests.faults.invariants import repeats, violations
from tests.faults.story import Story
from tests.faults.trouble import marked
from tests.service.harness import QUICK, app_settings
from tests.service.processes import Process
from tests.service.releasing import MACHINE_USER
from tests.standin.julia import Ecosystem
from tests.support.packages import RegistryFolder

PATIENCE_SECONDS = 180
LULL_SECONDS = 3
COMMANDS = {"serve": ("serve", "--port", "0"), "worker": ("worker",)}


@contextmanager
def open_run(github, folder, trouble, *, seed, postgres=None, is_brief=False):
    """On PostgreSQL the processes are two machines, each with its own disk. On SQLite, one."""
    homes = {name: folder / (name if postgres else "data") for name in COMMANDS}
    url = f"sqlite:///{homes['serve']}/backline.db"
    if postgres:
        url = postgres.prepared() if is_brief else postgres.blank()
    with ExitStack() as opened:
        disk = opened.enter_context(fillable(set(homes.values())))
        database = opened.enter_context(closing(Database(url)))
        run = FaultRun(github, folder, database, disk, postgres, seed=seed, is_brief=is_brief)
        run.trouble = trouble(run, random.Random(f"trouble {seed}"))
        for name, command in COMMANDS.items():
            settings = run.settings() | {"database_url": url, "data_dir": homes[name]}
            call = (marked, name, trouble.timeout_seconds, *command)
            run.processes[name] = Process(folder / f"{name}.log", settings, *call)
        yield run


class FaultRun:
    owners = ("acme", "apex")
    heartbeat_seconds = 1.5

    def __init__(self, github, folder, database, disk, postgres, *, seed, is_brief):
        self.github, self.folder, self.database, self.disk = github, folder, database, disk
        self.postgres, self.is_brief = postgres, is_brief
        self.processes, self.stories, self._playing = {}, [], {}
        self._random, self._starting, self._retried = random.Random(seed), set(), set()
        self._registry = RegistryFolder(folder / "registry")
        self._queue = JobQueue(Engine(database), SYSTEM_CLOCK)
        self._progressed_at = time.monotonic()
        self.julia = Ecosystem(github, folder / "registry")
        self.julia.automerge.version_wait = 0
        github.hourly_limit = 10**9
        for owner in self.owners:
            github.install(owner)

    def settings(self):
        # In the short run sweeps come only in lulls, so that a slow machine gets no more of them.
        sweep_seconds = 600 if self.is_brief else 20
        return {
            **QUICK,
            **app_settings(self.github),
            "poll_seconds": 4,
            "release_poll_seconds": 2,
            "job_poll_seconds": 0.1,
            **dict.fromkeys(("sweep_seconds", "pending_seconds"), sweep_seconds),
            "registries": self.julia.registry.url,
            "release_token": self.github.user(MACHINE_USER).token(),
            "heartbeat_seconds": self.heartbeat_seconds,
            "job_attempts": 5,
            "retry_seconds": 0.03,
            "log_level": "debug",
        }

    def play(self, *, at_once, is_enough, report=lambda: None):
        """Begin stories until it is enough. Returns the invariants that do not hold."""
        for _ in range(at_once):
            self._begin_story()
        with ExitStack() as running:
            for name, process in self.processes.items():
                self.start(name)
                running.callback(process.end)
            for process in self.processes.values():
                process.wait_for("is at http|is running")
            self.trouble.is_on = True
            while self._playing or not is_enough():
                if len(self._playing) < at_once and not is_enough():
                    self._begin_story()
                self._step(report)
            self._calm_down()
        self._jobs = len(self.rows(JobRow))
        return list(violations(self))

    def summary(self):
        counts, ways = self.trouble.counts, Counter(story.way for story in self.stories)
        commands = sum(len(story.commands) for story in self.stories)
        pulls = sum(len(story.expected_heads) for story in self.stories)
        lines = [
            "| Fault | Times |\n|---|---|",
            *(f"| {kind} | {count} |" for kind, count in sorted(counts.items())),
            f"| all | {counts.total()}, {self.trouble.kills} of them kills |",
            f"The full disk was {self.disk.name}.",
            f"Releases: {', '.join(f'{count} {way}' for way, count in ways.items())}.",
            f"{pulls} pull requests, {commands} commands, {self._jobs} jobs.",
        ]
        return "\n".join(lines)

    def note(self, text):
        with (self.folder / "run.log").open("a") as log:
            log.write(f"{datetime.now(UTC):%FT%TZ} {text}\n")

    def start(self, name):
        self._starting.add(name)
        self.processes[name].start()

    def is_starting(self, name):
        return name in self._starting

    def register(self, name, *release, **more):
        self._registry.register(name, *release, **more)
        root = self._registry.path
        paths = [root / "Registry.toml", *(root / name[0] / name).iterdir()]
        files = {str(path.relative_to(root)): path.read_text() for path in paths}
        self.julia.registry.repo.commit(f"New version: {name}", files)

    def rows(self, table, *conditions, **values):
        with self.database.read() as session:
            return session.scalars(select(table).where(*conditions).filter_by(**values)).all()

    def has_work(self, repository_id):
        """Other than that of the sweeps, which never ends."""
        is_due = JobRow.delivery_id.is_not(None) & (JobRow.due_at <= datetime.now(UTC))
        is_due |= JobRow.comment_id.is_not(None)
        return self.rows(
            JobRow, JobRow.state.in_(UNFINISHED_JOB_STATES), is_due, repository_id=repository_id
        )

    @property
    def active_repositories(self):
        return [story.repo for story in self._playing]

    def _begin_story(self):
        story = Story(self, len(self.stories), random.Random(self._random.random()))
        self.stories.append(story)
        steps = story.play()
        self._playing[story] = (steps, *next(steps), time.monotonic())

    def _step(self, report):
        time.sleep(0.25)
        self._notice_starts()
        self.trouble.tick()
        self._retry_what_was_reported()
        self._sweep_in_a_lull()
        self._let_julia_work()
        for story, (steps, what, condition, since) in list(self._playing.items()):
            if not condition():
                waited = time.monotonic() - since
                assert waited < PATIENCE_SECONDS, self._describe(story, what)
                continue
            self.note(f"{story.name} saw {what}")
            self._progressed_at = time.monotonic()
            if following := next(steps, None):
                self._playing[story] = (steps, *following, time.monotonic())
            else:
                del self._playing[story]
                report()

    def _let_julia_work(self):
        """Registrator waits until Backline has seen the command, or a repeat could not show."""
        releases = self.rows(ReleaseRow, state="registering")
        if stages := {package.stage for row in releases for package in row.waves}:
            self.julia.relay.run()
            if stages.isdisjoint({"waiting", "asked"}):
                self.julia.work()

    def _sweep_in_a_lull(self):
        """When everyone waits and nothing is due, skip the time until the next sweep."""
        if time.monotonic() - self._progressed_at < LULL_SECONDS:
            return
        is_due = (JobRow.state.in_(UNFINISHED_JOB_STATES), JobRow.due_at <= datetime.now(UTC))
        if not self.rows(JobRow, *is_due, JobRow.repository_id.is_not(None)):
            self.note("a lull")
            self._progressed_at = time.monotonic()
            with suppress(OperationalError), self.database.write() as session:
                self._queue.enqueue(session, sweep())

    def _describe(self, story, what):
        said = [comment.body for thread in story.repo.issues for comment in thread.app_comments]
        failed = [f"{job.kind}: {job.error}" for job in self.rows(JobRow, state="failed")]
        headline = f"{story.name} waited in vain for {what}."
        return "\n\n".join([headline, *repeats(self, story), *said, *failed])

    def _notice_starts(self):
        for name in list(self._starting):
            if found := re.search(r"is at (http\S+)\s|is running", self.processes[name].said):
                self._starting.remove(name)
                if found[1]:
                    self.github.webhooks.send_to(f"{found[1]}/webhook")

    def _retry_what_was_reported(self):
        """Faults can exhaust a job's attempts. Whoever is told so does what the comment says."""
        for job in self.rows(JobRow, JobRow.comment_id.is_not(None), state="failed"):
            [command] = self.rows(CommandRow, comment_id=job.comment_id)
            [story] = [each for each in self.stories if each.repo.id == job.repository_id]
            [thread] = [each for each in story.repo.issues if each.number == command.number]
            is_told = any("has stopped trying" in each.body for each in thread.app_comments)
            if is_told and job.id not in self._retried:
                self._retried.add(job.id)
                story.ask(thread, "/backline retry")

    def _calm_down(self):
        self.trouble.is_on, deadline = False, time.monotonic() + PATIENCE_SECONDS
        while True:
            self._step(None)
            if not any(self.has_work(story.repo.id) for story in self.stories):
                return self.julia.work()
            assert time.monotonic() < deadline, "jobs were left unfinished"
