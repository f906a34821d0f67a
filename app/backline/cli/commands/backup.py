"""`backline backup`."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from backline.cli.output import say
from backline.errors import InputError
from backline.paths import user_path

# Matches a scheme, a password, or libpq's `key=value` form. A path that starts with `./` never
# does.
_MEANT_AS_URL = re.compile(
    r"(?![.~]{0,2}/)\s*(?:(?:postgres(?:ql)?|sqlite)(?:\+\w+)?(?::|//.*@)|[^@]*:.*@|.*\bpassword\s*=)",
    re.IGNORECASE,
)
# With a third slash, the password would become part of the database's name, which is shown.
_PASSWORD_AS_PATH = re.compile(r"postgres[\w+]*:///[^?]*:[^?]*@")


def command(
    target: Annotated[
        str, typer.Argument(metavar="TARGET", help="A new file, or an empty database's URL.")
    ],
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="SOURCE",
            help="A backup or a URL, if not the service's database.",
        ),
    ] = None,
) -> None:
    """Copy the database while the service runs: to back it up, restore it, or move it."""
    from backline.settings import Settings
    from backline.store.copying import copy_database
    from backline.store.database import Database

    def given(location: str, name: str) -> Database:
        if _is_mistyped(location):
            hint = "write postgresql://USER@HOST/NAME, or ./NAME for a file"
            raise InputError(name, f"looks like a mistyped URL; {hint}")
        return Database(_url(location), name)

    old = given(source, "--from") if source else Database(Settings.load().database)
    with closing(old), closing(given(target, "TARGET")) as new:
        if not new.is_sqlite:
            counts, name = copy_database(old, new), new.name
        else:
            name = str(new.url.database)
            with _new_file(Path(name)) as draft, closing(Database(_url(str(draft)))) as copy:
                counts = copy_database(old, copy)
    say(f"Copied {sum(counts.values())} rows of {len(counts)} tables to {name}")


def _is_mistyped(location: str) -> bool:
    return bool((_PASSWORD_AS_PATH if "://" in location else _MEANT_AS_URL).match(location))


def _url(location: str) -> str:
    return location if "://" in location else f"sqlite:///{user_path(location).absolute()}"


@contextmanager
def _new_file(path: Path) -> Iterator[Path]:
    """Yield a temporary file, renamed on success, so that an interrupted backup leaves no file."""
    if path.exists():
        raise InputError(str(path), "already exists; name a new file")
    for log in (Path(f"{path}-wal"), Path(f"{path}-journal")):
        if log.exists():
            cause = "is left of another database, and SQLite would apply it to the copy"
            raise InputError(str(log), f"{cause}; move it away")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=path.parent) as folder:
        # The database holds data from private repositories.
        (draft := Path(folder, "draft.db")).touch(0o600)
        yield draft
        draft.rename(path)
