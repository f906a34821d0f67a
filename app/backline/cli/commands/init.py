"""`backline init`."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from backline.cli.output import JsonFlag, print_json, say
from backline.errors import InputError
from backline.git.repository import Repository
from backline.paths import CONFIG_FILE, WORKFLOW_FILE, user_path

_ACTION = re.compile(r"[\w.-]+/[\w./-]+@[\w./-]+", re.ASCII)
_OWNER = re.compile(r"(?:://[^/]+/|@[^/:]+:)([\w-]+)/[^/]+/?$")


def command(
    clone: Annotated[Path, typer.Argument(metavar="CLONE", help="Its top folder.")] = Path(),
    action: Annotated[
        str | None,
        typer.Option(metavar="OWNER/REPO@REF", help="The copy of Backline that the workflow runs."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the workflow and a configuration file into a clone. Nothing is overwritten."""
    from backline.features.setup.init import texts
    from backline.features.setup.init.workflows import read_workflows
    from backline.workflow import EXAMPLE

    if action is not None and not _ACTION.fullmatch(action):
        raise InputError("--action", f"{action!r} is not OWNER/REPO@REF, such as acme/backline@v1")
    clone = user_path(clone)
    with Repository.open(clone) as repository:
        if not (clone / ".git").exists():
            raise InputError(str(clone), "is a bare repository, which has no place for files")
        origin = repository.run("config", "remote.origin.url", accept=(0, 1)).text
        default = repository.default_branch(repository.branches())
    owner = found[1] if (found := _OWNER.search(origin)) else None
    existing = read_workflows(_workflow_files(clone), owner, default)
    imported, uses = existing.imported, action or texts.UNPUBLISHED_ACTION
    workflow = existing.backline or WORKFLOW_FILE
    contents = {
        workflow: texts.workflow(
            EXAMPLE.read_text("utf-8"), uses, existing.ci, imported.registries
        ),
        CONFIG_FILE: texts.configuration(imported),
    }
    written = [path for path, text in contents.items() if _create(clone / path, text)]
    kept = [path for path in contents if path not in written]
    if workflow in written and action is None:
        imported.note(f"In {workflow}, replace {uses} with your copy of Backline on GitHub.")
    if workflow in written:
        imported.note("Under Settings, Actions, General, let Actions create pull requests.")
    if workflow in written and not existing.ci:
        imported.note("No workflow here tests a line, so CI's results wait for the hourly run.")
    if workflow in written and imported.registries:
        imported.note(f"If a registry is private, give {workflow} a `token` that can read it.")
    if as_json:
        taken = {"config": imported.tables, "registries": imported.registries}
        print_json({"written": written, "kept": kept, **taken, "notes": imported.notes})
        return
    for path in contents:
        say(f"Wrote {path}" if path in written else f"Kept {path}, which was there already")
        is_config = path == CONFIG_FILE
        settings = [
            f"{table}.{key} = {json.dumps(value, ensure_ascii=False)}"
            for table, values in imported.tables.items()
            for key, value in values.items()
        ]
        for line in settings if is_config else [f"registry {url}" for url in imported.registries]:
            say(f"  {line}" if path in written else f"  not added: {line}")
    if imported.notes:
        say("\nBefore you commit", bold=True)
    for note in imported.notes:
        say(f"- {note}")


def _workflow_files(clone: Path) -> dict[str, bytes]:
    from backline.julia.ci_config.yamlfile import MAX_BYTES

    files = {}
    for path in (clone / WORKFLOW_FILE).parent.glob("*.y*ml"):
        if path.suffix in (".yml", ".yaml") and path.is_file():
            try:
                with path.open("rb") as file:
                    files[path.relative_to(clone).as_posix()] = file.read(MAX_BYTES + 1)
            except OSError as error:
                raise InputError(str(path), f"cannot be read: {error.strerror}") from None
    return files


def _create(path: Path, text: str) -> bool:
    """False if anything has that name already."""
    if path.is_symlink() or path.exists():
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise InputError(
            str(error.filename or path), f"cannot be written: {error.strerror}"
        ) from None
    return True
