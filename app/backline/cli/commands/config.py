"""`backline config check` and `backline config schema`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from backline.cli.output import BAD_INPUT, JsonFlag, complain, print_json, say
from backline.errors import InputError
from backline.paths import CONFIG_FILE
from backline.tomlfile import MAX_FILE_BYTES

command = typer.Typer(no_args_is_help=True, help="Work with .github/backline.toml.")


@command.command()
def check(
    path: Annotated[Path, typer.Argument(help="The file, or a clone that holds it.")] = Path(),
    as_json: JsonFlag = False,
) -> None:
    """Validate a configuration file, and show what it sets."""
    from backline.features.catalog import FEATURES
    from backline.service.config import examine

    if path.is_dir():
        is_at_top = (path / "backline.toml").exists() and not (path / CONFIG_FILE).exists()
        path /= "backline.toml" if is_at_top else CONFIG_FILE
    try:
        with path.open("rb") as file:
            found = examine(file.read(MAX_FILE_BYTES + 1), FEATURES.config)
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}") from None
    for problem in found.problems:
        complain(f"{path}: {problem}")
    if as_json:
        print_json({"ok": not found.problems, "problems": found.problems, "config": found.tables})
    if found.problems:
        raise typer.Exit(BAD_INPUT)
    if not as_json:
        say(f"{path} is valid.")
        for table, values in sorted(found.tables.items()):
            for key, value in sorted(values.items()):
                say(f"  {table}.{key} = {json.dumps(value, ensure_ascii=False)}")


@command.command()
def schema() -> None:
    """Print the file's JSON Schema, for editors."""
    from backline.features.catalog import FEATURES
    from backline.features.setup.config_check import json_schema

    print(json.dumps(json_schema(FEATURES.config), indent=2))
