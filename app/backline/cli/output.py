"""Results go to standard output; progress and complaints go to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

ANSWER_IS_NO = 1
BAD_INPUT = 2

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def say(text: str = "", *, colour: str | None = None, bold: bool = False) -> None:
    """Print a line, without control characters: the text may come from a repository."""
    typer.secho(_plain(text), fg=colour, bold=bold or None)


def complain(text: str) -> None:
    print(f"backline: {_plain(text)}", file=sys.stderr)


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner if stderr is a terminal. Yields a function that updates its text."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(_plain(first))) as status:
        yield lambda doing: status.update(Text(_plain(doing)))


def _plain(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("\ufffd", text)
