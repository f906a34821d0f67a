"""Finds the subcommand, runs it, and turns bad input into a message and exit status 2."""

import atexit
import gc
import importlib
import io
import os
import shutil
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from backline.cli import commands
from backline.cli.output import BAD_INPUT, complain
from backline.errors import InputError

# In a git hook or alias these point at the caller's repository, and GitPython would pass them on.
_CALLERS_REPOSITORY = (
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_GRAFT_FILE",
    "GIT_NAMESPACE",
)
# Modules of `cli/commands`. Only the one that is asked for is imported, which keeps start-up quick.
COMMANDS = (
    "backup",
    "bump",
    "candidates",
    "config",
    "doctor",
    "floors",
    "impact",
    "init",
    "pick",
    "plan",
    "release",
    "resolve",
    "run",
    "serve",
    "triage",
    "worker",
)


def build_app(names: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in names:
        command = importlib.import_module(f"{commands.__name__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def collect_garbage_rarely() -> None:
    """A registry is many small, long-lived objects, which the collector would keep scanning."""
    gc.set_threshold(50_000)
    # Freeing them one by one at exit would take a tenth of a plan's time.
    atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> None:
    collect_garbage_rarely()
    for variable in _CALLERS_REPOSITORY:
        os.environ.pop(variable, None)
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A commit's subject may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Import only the command that was asked for: start-up is most of a resolve's time.
        app = build_app([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
        app(args=list(arguments), prog_name="backline")
    except Exception as error:
        if (complaint := _complaint(error)) is None:
            raise
        complain(complaint)
        sys.exit(BAD_INPUT)


def _complaint(error: Exception) -> str | None:
    """The message for an error that the user can fix. None for a bug, which keeps its traceback."""
    if isinstance(error, InputError | OSError):
        return str(error)
    # GitPython cannot even be imported without git.
    if isinstance(error, ImportError) and shutil.which("git") is None:
        return "git is not on the PATH; install git 2.39 or newer"
    from backline.git.command import GitError

    return str(error) if isinstance(error, GitError) else None


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"backline {version('backline')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Keep older release lines alive."""
