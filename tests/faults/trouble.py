"""The faults. Each is counted only when it strikes."""

import os
import re
import signal
import sqlite3
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from datetime import timedelta
from fnmatch import fnmatchcase

from backline.github import transport
from backline.service import mirrors, webhooks
from tests.service.processes import backline
from tests.standin.errors import Refused
from tests.standin.faults import SECONDARY_LIMIT, Disconnect, primary_limit

AGENT = "git/under-test-"
_NO_ROOM = "No space left|disk is full|disk I/O error"
WRITES = {
    "a push": "*/git-receive-pack",
    "opening a pull request": "*/pulls",
    "a comment": "*/issues/*/comments",
    "a command to Registrator": "*/commits/*/comments",
    "starting the relay": "*/dispatches",
}


def marked(name, timeout_seconds, *arguments):
    """The real command. Its requests say who sent them, and its waits and its disk are small."""
    os.environ["GIT_HTTP_USER_AGENT"] = transport.USER_AGENT = AGENT + name
    tempfile.tempdir = os.environ["BACKLINE_DATA_DIR"]
    transport.TIMEOUT_SECONDS = timeout_seconds
    webhooks.OVERLAP = timedelta(seconds=3)
    mirrors.RESERVE_BYTES = mirrors.FULL_BYTES
    backline(*arguments)


def _write_in(request):
    if request.method == "GET" or request.path.endswith(("-upload-pack", "_tokens")):
        return None
    known = (name for name, pattern in WRITES.items() if fnmatchcase(request.path, pattern))
    return next(known, "another write")


class Trouble:
    """The seed fixes the stream of choices. Which request meets which depends on timing too."""

    timeout_seconds = 2
    time_out_weight = 0.5
    share_of_reads_spoilt = 0.02
    requests_per_fault = 10

    def __init__(self, run, random):
        self.run, self.github, self.random = run, run.github, random
        self.counts = Counter()
        self.is_on = False
        self._lock = threading.RLock()
        self._endings = []
        self._down_until = {}
        self._next = self._requests = 0
        for moment in ("before", "after"):
            add = getattr(self.github.faults, moment)
            add("*", "*", lambda request, moment=moment: self._on(moment, request), times=None)

    @property
    def kills(self):
        with self._lock:
            return sum(count for kind, count in self.counts.items() if kind.startswith("kill"))

    def count(self, kind, where=""):
        with self._lock:
            self.counts[kind] += 1
        self.run.note(f"{kind} {where}")

    def tick(self):
        """End the faults that have lasted long enough, and now and then begin another."""
        now = time.monotonic()
        for ending in [each for each in self._endings if each[0] <= now or not self.is_on]:
            self._endings.remove(ending)
            ending[1]()
        with self._lock:
            for name, process in self.run.processes.items():
                if not process.is_alive and now >= self._down_until.get(name, 0):
                    self._start_again(name, process)
        if self.is_on and now >= self._next and self._requests >= self.requests_per_fault:
            # Paced by the service's own progress too, or a slow machine would make none.
            self._requests = 0
            self._strike()

    def _start_again(self, name, process):
        could_not_start = self.run.is_starting(name) and re.search(_NO_ROOM, process.said)
        was_killed = self._down_until.pop(name, None)
        assert was_killed or could_not_start, f"{name} died by itself: see {process.log}"
        self.run.start(name)

    def _strike(self):
        faults, weights = zip(*self._ambient().items(), strict=True)
        if kind := self.random.choices(faults, weights)[0]():
            self.count(kind)
        self._next = time.monotonic() + self.random.uniform(0.3, 1.5)

    def _missed(self, fault):
        """It found nothing to strike. Here, chance brings it round again."""

    def _is_fatal(self, moment, _write):
        return self.random.random() < (0.2 if moment == "after" else 0.04)

    def _on(self, moment, request):
        name = request.headers.get("user-agent", "").partition(AGENT)[2]
        if not (self.is_on and name):
            return
        self._requests += moment == "before"
        write = _write_in(request)
        if write and self._is_fatal(moment, write):
            self._kill(name)
            self.count(f"kill {moment} {write}", f"{name} {request.path}")
            if moment == "after" or self.random.random() < 0.5:
                raise Disconnect
        elif self.random.random() < (0.15 if write else self.share_of_reads_spoilt):
            self._spoil(moment, request)

    def _spoil(self, moment, request):
        kinds = {"5xx": 6, "broken connection": 3, "time-out": self.time_out_weight}
        if moment == "before" and request.kind == "api":
            kinds |= {"primary rate limit": 1, "secondary rate limit": 1}
        [kind] = self.random.choices(list(kinds), list(kinds.values()))
        self.count(kind if "limit" in kind else f"{kind} {moment} taking effect", request.path)
        status = self.random.choice([403, 429])
        if kind == "5xx":
            raise Refused(self.random.choice([500, 502, 503, 504]), "Server Error")
        if kind == "primary rate limit":
            raise primary_limit(status, self.github.now())
        if kind == "secondary rate limit":
            raise Refused(status, SECONDARY_LIMIT, None, {"retry-after": "1"})
        if kind == "time-out":
            self.github.faults.closing.wait(self.timeout_seconds + 0.2)
        raise Disconnect

    def _ambient(self):
        return {
            self._kill_any: 1.5,
            self._go_down: 0.3,
            self._drop_webhook: 3,
            self._repeat_webhook: 3,
            self._reorder_webhooks: 3,
            self._expire_tokens: 2,
            self._suspend: 0.7,
            self._corrupt_mirror: 2,
            self._leave_lock: 2,
            self._fill_disk: 1,
            self._restart_database: 0.4,
        }

    def _later(self, seconds, ending):
        self._endings.append((time.monotonic() + seconds, ending))

    def _kill(self, name, for_seconds=0):
        with self._lock, suppress(ProcessLookupError):
            until = time.monotonic() + for_seconds
            self._down_until[name] = max(self._down_until.get(name, 0), until)
            if name == "serve":
                self.github.webhooks.send_to(lambda *_: 503)
            self.run.processes[name].send(signal.SIGKILL)

    def _living(self):
        running = self.run.processes.items()
        return [name for name, process in running if process.is_alive]

    def _kill_any(self, for_seconds=0):
        if names := self._living():
            self._kill(self.random.choice(names), for_seconds)
            return "kill and stay down" if for_seconds else "kill at any moment"
        return None

    def _go_down(self):
        """Long enough for the other process to take its jobs over."""
        return self._kill_any(6 * self.run.heartbeat_seconds)

    def _drop_webhook(self):
        drop = self.github.webhooks.drop(times=2)

        def end():
            drop.cancel()
            for _ in range(drop.hits):
                self.count("dropped webhook")
            if not drop.hits:
                self._missed(self._drop_webhook)

        self._later(2, end)

    def _repeat_webhook(self):
        if recent := self.github.webhooks.deliveries[-40:]:
            is_new = self.random.random() < 0.5
            self.github.webhooks.repeat(self.random.choice(recent), new_id=is_new)
            return "repeated webhook"
        return None

    def _reorder_webhooks(self):
        """Sometimes one vanishes without a trace, so that only the sweep can make up for it."""
        webhooks = self.github.webhooks
        webhooks.hold()

        def end():
            with self.github.lock:
                webhooks.hold()
                held = webhooks.pending
                if len(held) > 1:
                    self.count("reordered webhooks")
                else:
                    self._missed(self._reorder_webhooks)
                if held and self.random.random() < 0.3:
                    held.remove(self.random.choice(held))
                    self.count("vanished webhook")
                webhooks.release(held, seed=self.random.random())

        self._later(0.7, end)

    def _expire_tokens(self):
        self.github.faults.expire_tokens()
        return "expired tokens"

    def _suspend(self):
        installation = self.random.choice(self.github.installations)
        if installation.suspended_at:
            return None
        installation.suspend()
        self._later(1, installation.unsuspend)
        return "suspension"

    def _mirror(self):
        names = [f"mirrors/repository+{repo.id}.git" for repo in self.run.active_repositories]
        found = [m for n in (*names, "registries/*.git") for m in self.run.folder.glob(f"*/{n}")]
        return self.random.choice(found) if found else None

    def _corrupt_mirror(self):
        pattern = self.random.choice(["objects/??/*", "objects/??/*", "refs/*/*", "HEAD"])
        with suppress(OSError):
            if (mirror := self._mirror()) and (files := sorted(mirror.glob(pattern))):
                (file := self.random.choice(files)).unlink()
                if self.random.random() < 0.7:
                    file.write_bytes(self.random.randbytes(self.random.choice([0, 60])))
                self.run.note(f"damaging {file}")
                return "corrupt mirror"
        return None

    def _leave_lock(self):
        locks = ["refs/heads/main", "refs/heads/release-1.0", "packed-refs", "shallow", "config"]
        with suppress(OSError):
            if mirror := self._mirror():
                (mirror / f"{self.random.choice(locks)}.lock").touch()
                return "stale git lock"
        return None

    def _fill_disk(self):
        names = [name for name in self._living() if not self.run.is_starting(name)]
        if not names:
            return None
        process = self.run.processes[self.random.choice(names)]
        self.run.disk.fill(process, self.random.choice([0, 0, 4096, 16384, 65536]))
        self._later(self.random.uniform(0.7, 2), lambda: self.run.disk.empty(process))
        return "full disk"

    def _restart_database(self):
        if any(map(self.run.is_starting, self._living())):
            return None
        if self.run.postgres:
            with self.run.postgres.stopped():
                return "database restart"
        # SQLite has no server. The nearest thing is another program that holds its lock.
        file = self.run.database.url.database
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(file)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            time.sleep(0.5)
            return "database locked"
        return None


class EachOnce(Trouble):
    """For the short run, which must cost little and end alike on a machine of any speed.

    The first write of each kind is followed by a kill, and the other faults take turns.
    """

    # A write that took this long by itself might land after its retry has looked for it.
    timeout_seconds = 10
    time_out_weight = 0
    share_of_reads_spoilt = 0.01
    requests_per_fault = 25

    def __init__(self, run, random):
        super().__init__(run, random)
        self._writes = set(WRITES)
        kills = (self._kill_any, self._go_down)
        self._left = [fault for fault in self._ambient() if fault not in kills]
        random.shuffle(self._left)
        self.github.faults.before("GET", "/app/hook/deliveries", self._time_out)

    def _strike(self):
        if self._left:
            fault = self._left.pop()
            if kind := fault():
                self.count(kind)
            elif fault not in (self._drop_webhook, self._reorder_webhooks):
                self._missed(fault)

    def _missed(self, fault):
        self._left.insert(0, fault)

    def _is_fatal(self, moment, write):
        with self._lock:
            if is_first := moment == "after" and write in self._writes:
                self._writes.remove(write)
            return is_first

    def _time_out(self, request):
        self.count("time-out before taking effect", request.path)
        self.github.faults.closing.wait(self.timeout_seconds + 0.2)
