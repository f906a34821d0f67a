"""What `backline plan` prints: a summary that fits on a screen, or lines in full."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from backline.cli.output import say
from backline.cli.planning import show_finding
from backline.phrases import counted, listed, some_of
from backline.planning.compat import wording
from backline.planning.compat.findings import Finding, Kind, LinePlan, NextStep, Plan, State
from backline.planning.compat.planner import Query

FollowUps = dict[tuple[str, str], list[dict[str, Any]]]
"""Version gates and checklist items, by branch and finding key."""

_STEPS_SHOWN = 3
_LINES_SHOWN = 6
_FINDINGS_SHOWN = 6
_NOTES_SHOWN = 2


def show_in_full(plan: Plan, query: Query, follow_ups: FollowUps) -> None:
    for line in plan.lines:
        say(_heading(line), bold=True)
        for note in (*line.notes, *([f"Stopped: {line.error}"] if line.error else ())):
            say(f"  {note}")
        if satisfied := query.satisfied(line):
            say(f"  {wording.already_works(satisfied, line.branch)}")
        for finding in line.findings:
            show_finding(finding, in_full=True)
            if finding.priority:
                say(f"      {finding.priority.reason}")
            _show_follow_ups(follow_ups.get((line.branch, finding.key), []))
        say()
    say(_tally(plan), bold=True)


def show_summary(plan: Plan, query: Query, follow_ups: FollowUps, repo: str) -> None:
    steps = _steps(plan)
    if steps:
        _show_steps(steps, follow_ups, repo)
    elif not any(line.error for line in plan.lines):
        _show_no_steps(plan, repo)
    rows = _lines_with_a_row(plan.lines, steps)
    told = [step.finding for step in steps]
    untold = [[f for f in line.findings if not any(f is each for each in told)] for line in rows]
    has_room = sum(map(len, untold)) <= _FINDINGS_SHOWN
    for line, findings in zip(rows, untold, strict=True):
        counts = "" if has_room or not line.findings else f"  {_count(line.findings)}"
        say(_heading(line) + counts)
        if line.error:
            say(f"  Stopped: {line.error}", colour="red")
        if satisfied := query.satisfied(line):
            say(f"  {wording.already_works(satisfied, line.branch)}")
        for finding in findings if has_room else ():
            show_finding(finding, in_full=finding.kind is Kind.INCONSISTENT)
    _show_folded([line for line in plan.lines if line not in rows])
    _show_notes([line for line in rows if line.package])
    if any(line.package or line.error for line in plan.lines):
        say(f"{_tally(plan)} Add --branch BRANCH to see a line in full.", bold=True)


def _show_no_steps(plan: Plan, repo: str) -> None:
    if any(line.package for line in plan.lines):
        say("No compat edit is worth making now.\n", bold=True)
        return
    say("No line holds a Julia package, so there are no bounds to check.", bold=True)
    if branch := next((line.branch for line in plan.lines if line.active and not line.tag), None):
        command = shlex.join(["backline", "candidates", repo, "--branch", branch])
        say(f"To see what a line lacks, run: {command}")
    say()


def _steps(plan: Plan) -> list[NextStep]:
    """The best few, and all that are needed."""
    return [
        step
        for rank, step in enumerate(plan.ranked)
        if rank < _STEPS_SHOWN or step.finding.state is State.NEEDED
    ]


def _show_steps(steps: Sequence[NextStep], follow_ups: FollowUps, repo: str) -> None:
    say("Worth doing", bold=True)
    last_reason = None
    for number, (line, finding, priority) in enumerate(steps, 1):
        in_full = finding.state is not State.OPTIONAL
        show_finding(finding, in_full=in_full, label=f"{number}. {line.branch}, ")
        _show_follow_ups(follow_ups.get((line.branch, finding.key), []))
        is_repeat = last_reason == (line.branch, priority.reason)
        say(f"      {'For the same reason.' if is_repeat else priority.reason}")
        last_reason = (line.branch, priority.reason)
        if priority.command:
            say(f"      {priority.command}", colour="cyan")
    if first := next((step for step in steps if step.priority.command), None):
        say(f"Comment that on GitHub, or run: {_bump_command(first, repo)}")
    say()


def _bump_command(step: NextStep, repo: str) -> str:
    finding = step.finding
    what = ["--upstream", f"{finding.upstream}@{finding.version}"]
    what = what if finding.target else ["--julia", finding.julias[-1]]
    into = f"compat-{step.line.branch}"
    return shlex.join(
        ["backline", "bump", repo, "--branch", step.line.branch, *what, "--into", into]
    )


def _lines_with_a_row(lines: Sequence[LinePlan], steps: Sequence[NextStep]) -> list[LinePlan]:
    """Those that are stopped or have a step. Then active ones: branches, and the most used tags."""
    urgent = {step.line.branch for step in steps} | {line.branch for line in lines if line.error}
    awake = [line for line in lines if not line.dormant or line.branch in urgent]
    if len(awake) <= _LINES_SHOWN:
        return awake
    active = [line for line in awake if line.active and line.branch not in urgent]
    active.sort(key=lambda line: (True, -line.dependents) if line.tag else (False, 0))
    chosen = urgent | {line.branch for line in active[: max(_LINES_SHOWN - len(urgent), 0)]}
    return [line for line in awake if line.branch in chosen]


def _show_folded(lines: Sequence[LinePlan]) -> None:
    for status in ("active", "retired", "dormant"):
        if names := [line.tag or line.branch for line in lines if line.status == status]:
            more = "more " if status == "active" else ""
            say(f"{counted(len(names), f'{more}{status} line')}: {some_of(names)}.")


def _show_notes(lines: Sequence[LinePlan]) -> None:
    """Each note once, however many lines have it."""
    branches: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        for note in line.notes:
            branches[note].append(line.branch)
    for note in list(branches)[:_NOTES_SHOWN]:
        say(f"On {some_of(branches[note])}: {note}")
    if rest := list(branches.values())[_NOTES_SHOWN:]:
        where = list(dict.fromkeys(branch for each in rest for branch in each))
        say(f"{counted(len(rest), 'more note')} on {some_of(where)}.")


def _heading(line: LinePlan) -> str:
    name = " ".join(str(part) for part in (line.package, line.version) if part)
    where = f"{line.branch} (only the tag {line.tag})" if line.tag else line.branch
    return "  ".join(filter(None, (where, name, f"({line.status}: {line.activity})")))


def _count(findings: Sequence[Finding]) -> str:
    states = Counter(finding.state for finding in findings)
    return listed([f"{states[state]} {state}" for state in State if states[state]])


def _tally(plan: Plan) -> str:
    states = Counter(finding.state for line in plan.lines for finding in line.findings)
    tally = ", ".join(f"{states[state]} {state}" for state in State)
    return f"{counted(len(plan.lines), 'line')}: {tally}."


def _show_follow_ups(follow_ups: list[dict[str, Any]]) -> None:
    for each in follow_ups:
        say(f"      Follow-ups for {each['upstream']}:")
        for item in each["checklist"]:
            say(f"        [ ] {item}")
        for gate in each["gates"]:
            flips = "  (changes its answer)" if gate["flips"] else ""
            say(f"        {gate['path']}:{gate['line']}: {gate['text']}{flips}")
