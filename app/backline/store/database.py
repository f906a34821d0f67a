"""Connections and transactions."""

import fcntl
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from select import POLLIN, poll
from typing import Any

from sqlalchemy import URL, Executable, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, DisconnectionError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm import Session, sessionmaker

from backline import fencing
from backline.errors import InputError

OLDEST_SQLITE = (3, 35)  # RETURNING
_SCHEMA_LOCK = int.from_bytes(b"backline", "big")
_BEFORE_COMMIT = "before commit"
_SQLITE_OUTAGES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
)
# By default libpq waits for hours on a server that has vanished.
_CONNECTION: dict[str, Any] = {
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}


class Database:
    def __init__(self, url: str, given_as: str = "BACKLINE_DATABASE_URL") -> None:
        self.url = _parse(url, given_as)
        self.name = self.url.set(query={}).render_as_string()
        """Safe to show: the query may hold a password too."""
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            self.url,
            pool_size=10,
            max_overflow=30,
            # The connection that was used last has its statements prepared and its caches warm.
            pool_use_lifo=True,
            hide_parameters=True,
        )
        self.reader = self.engine
        """For queries outside a transaction."""
        if self.is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            event.listen(self.engine, "connect", _prepare_postgresql)
            event.listen(self.engine, "checkout", _refuse_if_hung_up)
            # A rollback would cost two more round trips, and psycopg's prepared statements.
            self.reader = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        self._reads = sessionmaker(self.reader, autoflush=False)
        self._writes = sessionmaker(self.engine, expire_on_commit=False)

    def read(self) -> Session:
        """Use with `with`. Rows stay readable afterwards, and changes to them are not stored."""
        return self._reads()

    def scalar(self, query: Executable, **parameters: object) -> Any:
        """One value, without the cost of a session."""
        with self.reader.connect() as connection:
            return connection.scalar(query, parameters)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. On SQLite it excludes other writers: never nest it or wait in it."""
        with self._writes.begin() as session:
            yield session
            for callback in session.info.get(_BEFORE_COMMIT, ()):
                callback()
            fencing.confirm()

    @contextmanager
    def schema_lock(self) -> Iterator[None]:
        """Exclude every other process that is starting up on this database."""
        lock = self.file_lock("schema") if self.is_sqlite else self._advisory_lock()
        with self.explaining("opened"), lock:
            yield

    @contextmanager
    def explaining(self, done: str) -> Iterator[None]:
        """Turn the database's errors into one line for whoever runs a command."""
        try:
            yield
        except DBAPIError as error:
            raise InputError(self.name, f"cannot be {done}: {_cause(error)}") from None

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def file_lock(self, name: str) -> Iterator[None]:
        """For SQLite, whose users are all on one machine."""
        path = Path(f"{self.url.database}.{name}.lock")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    @contextmanager
    def _advisory_lock(self) -> Iterator[None]:
        with self.reader.connect() as connection:
            # Not a blocking wait: the holder's CREATE INDEX CONCURRENTLY would wait for us in turn.
            while not connection.scalar(select(func.pg_try_advisory_lock(_SCHEMA_LOCK))):
                time.sleep(0.1)
            try:
                yield
            finally:
                connection.execute(select(func.pg_advisory_unlock(_SCHEMA_LOCK)))


def before_commit(session: Session, callback: Callable[[], None]) -> None:
    session.info.setdefault(_BEFORE_COMMIT, []).append(callback)


def outage(error: BaseException) -> str | None:
    """The cause, if it is one that passes: the database is away, full, locked or deadlocked."""
    if isinstance(error, PoolTimeoutError):
        return "no connection to the database is free"
    if not isinstance(error, DBAPIError):
        return None
    if isinstance(error.orig, sqlite3.Error):
        # SQLite calls a mistake in a statement "operational" too.
        is_passing = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in _SQLITE_OUTAGES
    else:
        is_passing = error.connection_invalidated or isinstance(error, OperationalError)
    return _cause(error) if is_passing else None


def _cause(error: DBAPIError) -> str:
    return str(error.orig).strip().partition("\n")[0]


def _parse(text: str, given_as: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise InputError(given_as, "is not a database URL") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg", query=_CONNECTION | dict(url.query))
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(given_as, "must be sqlite:///FILE or postgresql://USER@HOST/NAME")
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise InputError(f"SQLite {sqlite3.sqlite_version}", "is too old; 3.35 or newer is needed")
    return url


def _prepare_postgresql(connection: Any, _record: object) -> None:
    # A process that froze in a transaction must not keep its locks from whoever takes over.
    connection.execute("SET idle_in_transaction_session_timeout = '30s'")
    connection.commit()


def _refuse_if_hung_up(connection: Any, _record: object, _proxy: object) -> None:
    """An idle connection hears nothing until it ends, so this needs no round trip as a ping does.

    The pool then makes a new one. Keepalives end those whose server has vanished.
    """
    listener = poll()
    listener.register(connection.fileno(), POLLIN)
    if listener.poll(0):
        raise DisconnectionError


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = "IMMEDIATE"
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
    if sqlite3.sqlite_version_info < (3, 42):
        # On Python 3.12 and later DBOS calls unixepoch('subsec'), which older SQLite lacks.
        connection.create_function("unixepoch", 1, lambda _modifier: time.time())
