"""`backline triage`: which failures in a CI log are new."""

from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from backline.ci_logs.compare import Origin, Triaged, compare
from backline.ci_logs.summary import LogSummary
from backline.ci_logs.text import BLOCK_BYTES
from backline.cli.output import JsonFlag, complain, print_json, say
from backline.errors import InputError
from backline.planning.ci.dependency_changes import version_changes
from backline.planning.ci.log_formats import read_log
from backline.planning.ci.wording import never_ran, set_name

_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ")
_COLOURS = {Origin.NEW: "red", Origin.RESOLVER: "red", Origin.PREEXISTING: None}


def command(
    log: Annotated[Path, typer.Argument(help="The log of the run to explain.", readable=False)],
    base: Annotated[
        Path | None, typer.Option(help="The same job's log without the change.", readable=False)
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Say which failures in a CI log are new, and which the base has too."""
    head, old = _read(log), _read(base) if base else None
    failures = compare(head, old)
    changes, unrun = version_changes(old, head), never_ran(head)
    if as_json:
        extra = {
            "changes": list(map(asdict, changes)),
            "never_ran": unrun,
            "unreadable": not head.is_understood,
        }
        found = {"failures": [failure.as_json() for failure in failures]}
        print_json(found | {key: value for key, value in extra.items() if value})
        return
    _show(failures, head)
    for sentence in unrun:
        say(sentence, colour="yellow")
    if changes:
        say("Installed versions differ from the base's:", bold=True)
        for change in changes:
            say(f"    {change}")
    if base is None and head.failures and any(one.cause is Origin.UNKNOWN for one in failures):
        say("Add --base LOG, from a run without the change, to tell new failures from old.")


def _read(path: Path) -> LogSummary:
    try:
        with path.open("rb") as file:
            if file.peek().startswith(_ARCHIVES):
                raise InputError(str(path), "is compressed; unpack it first")
            summary = read_log(iter(partial(file.read, BLOCK_BYTES), b""))
    except OSError as error:
        raise InputError(str(path), error.strerror or "cannot be read") from None
    if summary.cut:
        complain(f"{path}: is past the limit on size or on failures; only its start counts")
    elif not summary.is_understood:
        complain(f"{path}: could not be read: it shows no result in a format that is known")
    return summary


def _show(failures: tuple[Triaged, ...], log: LogSummary) -> None:
    totals: Counter[Origin] = Counter()
    for failure in failures:
        totals[failure.cause] += failure.count
    tally = "; ".join(f"{totals[cause]} {cause}" for cause in Origin if totals[cause])
    if not log.is_understood:
        say("The log could not be read.", bold=True)
    if tally or log.is_understood:
        say(tally or "No failures found.", bold=True)
    for failure in sorted(failures, key=lambda failure: list(Origin).index(failure.cause)):
        heading = f"{failure.cause}: {set_name(failure.test)} ({failure.count})"
        say(heading, colour=_COLOURS.get(failure.cause, "yellow"))
        if failure.cause is not Origin.PREEXISTING:
            for line in (*failure.excerpt.splitlines(), *failure.doubt.splitlines()):
                say(f"    {line}")
