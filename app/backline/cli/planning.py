"""What the commands that plan have in common: setting up the planner, and showing findings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from backline.cli.output import progress, say
from backline.cli.registries import open_catalog
from backline.cli.repo_config import RepoConfig, read_config
from backline.cli.repositories import open_repository
from backline.phrases import counted, listed
from backline.planning.compat.findings import Edit, Finding, State
from backline.planning.compat.planner import Planner
from backline.planning.compat.port import Port
from backline.planning.lines.survey import survey

_COLOURS = {State.NEEDED: "red", State.BLOCKED: "yellow", State.OPTIONAL: None}


class Planning(NamedTuple):
    planner: Planner
    config: RepoConfig
    report_progress: Callable[[str], None]
    """Updates the spinner's text."""


@contextmanager
def planning(repo: str, registries: Sequence[str] | None) -> Iterator[Planning]:
    with progress("Reading the repository") as report_progress, open_repository(repo) as repository:
        config = read_config(repository)
        found = survey(repository, rules=config.lines)
        report_progress("Reading the registry")
        with Planner(found, open_catalog(registries), ignore=config.ignore) as planner:
            yield Planning(planner, config, report_progress)


def show_finding(finding: Finding, *, in_full: bool, label: str = "") -> None:
    headline = f"{label}{finding.state}, {finding.kind}: {finding.summary}"
    say(f"  {headline}", colour=_COLOURS[finding.state])
    if in_full:
        for sentence in (*finding.impact, *finding.explanation):
            say(f"      {sentence}")
        show_edits(finding.edits)
        if finding.port:
            show_port(finding.port)
        if finding.waiting:
            say(f"      Its users cannot install {listed(finding.waiting)}.")
    elif finding.blockers:
        say(f"      Held back by {listed(finding.blockers)}.")
    elif not finding.edits:
        say("      Widening its bounds cannot help.")


def show_port(port: Port) -> None:
    say(f"      {port.summary}")
    for commit in port.commits:
        pull = f" (#{commit.pull_request})" if commit.pull_request else ""
        size = counted(commit.code_lines, "line") if commit.changes_code else "bounds only"
        say(f"        {commit.commit[:9]} {commit.subject}{pull}: {listed(commit.bounds)}; {size}")


def show_edits(edits: Sequence[Edit]) -> None:
    for edit in edits:
        say(f'      {edit.file}: {edit.name} = "{edit.old}" -> "{edit.new}"')
