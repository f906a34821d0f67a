"""`backline doctor`."""

import shutil
from collections.abc import Iterable
from dataclasses import asdict

import typer

from backline.cli.output import ANSWER_IS_NO, JsonFlag, print_json, say

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


def command(as_json: JsonFlag = False) -> None:
    """Check this machine, the App and the registries, and say how to mend what is wrong."""
    from backline.features.setup.doctor.results import Health, Result, failed

    results: Iterable[Result]
    # GitPython cannot even be imported without git.
    if shutil.which("git") is None:
        results = [failed("git", "is not on the PATH", "Install git, and run this again.")]
    else:
        from backline.features.setup.doctor.checks import run_checks

        results = run_checks()
    seen = []
    for result in results:
        seen.append(result)
        if not as_json:
            say(f"{result.health:8}{result.check}: {result.found}", colour=_COLOURS[result.health])
            if result.remedy:
                say(f"{'':8}{result.remedy}")
    is_well = all(result.health is not Health.FAILED for result in seen)
    if as_json:
        print_json({"ok": is_well, "checks": [asdict(result) for result in seen]})
    if not is_well:
        raise typer.Exit(ANSWER_IS_NO)
