"""Empty databases of either kind, copied from one that has been migrated once."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psycopg
from dbos import DBOSClient, DBOSPortableJSONSerializer

from backline.runtime import open_context
from backline.service.jobs.worker import running_jobs
from backline.settings import Settings
from tests.support.shared import require


def prepare(url, folder):
    """Our tables and DBOS's."""
    settings = Settings(data_dir=folder, database_url=url, registries=[str(folder / "registry")])
    with open_context(settings) as context, running_jobs(context):
        pass


def dbos_client(database):
    serializer = DBOSPortableJSONSerializer()
    return DBOSClient(system_database_engine=database.engine, serializer=serializer)


class SqliteFiles:
    def __init__(self, folder):
        self._folder = folder
        self._numbers = itertools.count()
        self._template = None

    def blank(self):
        return f"sqlite:///{self._folder}/{next(self._numbers)}.db"

    def prepared(self):
        if self._template is None:
            self._template = self.blank()
            prepare(self._template, self._folder)
        url = self.blank()
        shutil.copyfile(*(each.removeprefix("sqlite:///") for each in (self._template, url)))
        return url


class PostgresServer:
    def __init__(self, port, folder, stopped):
        self.stopped = stopped
        """A context manager: the server crashes as it begins, and is started as it ends."""
        self._address = f"postgresql://postgres@127.0.0.1:{port}"
        self._folder = folder
        self._numbers = itertools.count()
        self._template = None

    def blank(self, template="template1"):
        name = f"test{next(self._numbers)}"
        with psycopg.connect(f"{self._address}/postgres", autocommit=True) as connection:
            strategy = " STRATEGY file_copy" if connection.info.server_version >= 150000 else ""
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}{strategy}")
        return f"{self._address}/{name}"

    def prepared(self):
        if self._template is None:
            self._template = self.blank()
            prepare(self._template, self._folder)
        return self.blank(self._template.rpartition("/")[2])


def _find_pg_ctl():
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    return shutil.which("pg_ctl") or (installed[-1] if installed else None)


def _memory_folder():
    """Each test's database is 400 files, which take a disk longer to make than the test takes."""
    folder = Path("/dev/shm")
    return folder if folder.is_dir() and shutil.disk_usage(folder).free > 4 * 2**30 else None


@contextmanager
def postgres_server(folder, *, durable=False):
    """A real PostgreSQL of our own, on a free loopback port."""
    pg_ctl = require(_find_pg_ctl(), "PostgreSQL")
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with (
        tempfile.TemporaryDirectory(dir=None if durable else _memory_folder()) as home,
        socket.create_server(("127.0.0.1", 0)) as probe,
    ):
        port = probe.getsockname()[1]
        probe.close()
        if user:
            shutil.chown(home, user)

        def control(*arguments):
            command = [pg_ctl, *arguments, "-s", "-D", f"{home}/data"]
            subprocess.run(command, check=True, user=user, cwd=home)

        control("init", "-o", "-U postgres -A trust -E UTF8 --no-locale --no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {home}" + ("" if durable else " -F -c autovacuum=off")
        start = partial(control, "start", "-w", "-l", f"{home}/log", "-o", options)
        stop = partial(control, "stop", "-m", "immediate")

        @contextmanager
        def stopped():
            stop()
            try:
                yield
            finally:
                start()

        start()
        try:
            yield PostgresServer(port, folder, stopped)
        finally:
            stop()
