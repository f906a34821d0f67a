"""Real processes of the service, forked from one that has done the slow imports already."""

import multiprocessing
import os
import re
import resource
import signal
import sys
import threading

from backline.settings import PREFIX
from tests.service.harness import wait_until
from tests.support.cores import use_every_core

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [__name__, "pytest", "backline.cli.main", "backline.web.setup", "tests.service.probes"]
)


def backline(*arguments):
    from backline.cli.main import main

    main(arguments)


def _enter(target, arguments, environment, log):
    os.environ.clear()
    os.environ.update(environment)
    use_every_core()
    with open(log, "ab") as file:  # noqa: PTH123
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    sys.stdout.reconfigure(line_buffering=True)
    target(*arguments)


class Process:
    """`target(*arguments)`, with `Settings`' fields as its environment. It can be started again."""

    def __init__(self, log, settings, target, *arguments):
        self.log, self.settings = log, settings
        self._call = (target, arguments)
        self._child = None
        self._lock = threading.RLock()

    def start(self):
        named = {f"{PREFIX}{name.upper()}": str(value) for name, value in self.settings.items()}
        self.log.touch()
        self._offset = self.log.stat().st_size
        environment = dict(os.environ) | named
        with self._lock:
            self._child = _forks.Process(target=_enter, args=(*self._call, environment, self.log))
            self._child.start()
        return self

    @property
    def said(self):
        """Since it was last started."""
        with self.log.open(errors="replace") as log:
            log.seek(self._offset)
            return log.read()

    def wait_for(self, pattern):
        def has_said():
            was_alive = self.is_alive
            found = re.search(pattern, self.said)
            assert found or was_alive, self.said
            return found

        return wait_until(has_said)

    @property
    def pid(self):
        return self._child.pid

    @property
    def is_alive(self):
        with self._lock:
            return self._child is not None and self._child.is_alive()

    def send(self, number):
        with self._lock:
            if self.is_alive:
                os.kill(self.pid, number)

    def end(self, number=signal.SIGKILL):
        """Returns its exit status."""
        self.send(number)
        wait_until(lambda: not self.is_alive)
        return self._child.exitcode

    def set_disk_full(self, is_full):
        """Every write to a file fails, by the kernel's limit on their size. Linux only."""
        if self.is_alive:
            hard = resource.prlimit(self.pid, resource.RLIMIT_FSIZE)[1]
            resource.prlimit(self.pid, resource.RLIMIT_FSIZE, (0 if is_full else hard, hard))
