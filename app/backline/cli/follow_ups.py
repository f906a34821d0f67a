"""Version gates and checklist items that come with a plan's edits."""

from typing import Any

from backline.cli.output import say
from backline.cli.policy import Policy
from backline.planning.compat.findings import Plan, State
from backline.planning.compat.planner import Planner

Found = dict[tuple[str, str], list[dict[str, Any]]]
"""By branch and finding's key."""


def find_follow_ups(planner: Planner, plan: Plan, policy: Policy, *, of_all: bool) -> Found:
    """They cost a parse of the line's sources, so unasked they are for needed findings only."""
    wanted = [
        (line.branch, finding)
        for line in plan.lines
        for finding in line.findings
        if finding.edits and (of_all or finding.state is State.NEEDED)
    ]
    if not wanted:
        return {}
    # Late, because most plans need no Julia parser.
    from backline.planning.compat.after_bump import follow_ups_of

    rules = policy.upstreams
    return {
        (branch, finding.key): [e.as_json() for e in follow_ups_of(planner, branch, finding, rules)]
        for branch, finding in wanted
    }


def show_follow_ups(follow_ups: list[dict[str, Any]]) -> None:
    for each in follow_ups:
        say(f"      Follow-ups for {each['upstream']}:")
        for item in each["checklist"]:
            say(f"        [ ] {item}")
        for gate in each["gates"]:
            flips = "  (changes its answer)" if gate["flips"] else ""
            say(f"        {gate['path']}:{gate['line']}: {gate['text']}{flips}")
