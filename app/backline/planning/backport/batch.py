"""A batch: one pull request that holds several backports to a line, in the order of their merges.

`place` decides for each member in turn, as `machine.decide` does for a backport on its own.
`decide` then says what to do with the batch's branch. A member that is left out holds up no other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from backline.planning.backport import machine
from backline.planning.backport.facts import BackportState as State
from backline.planning.backport.facts import Facts, Inputs, Need, OwnPull, Status
from backline.planning.backport.machine import Decision, Publish, Withdraw
from backline.planning.backport.report import Report


@dataclass(frozen=True)
class Placement:
    before: Status
    status: Status
    is_held: bool = False
    """It belongs on the batch's branch."""
    commit: str | None = None
    """The branch's tip with this member added. The next member is picked onto it."""

    def settled(self, pull: OwnPull | None, inputs: Inputs) -> Status:
        """The status to store after the batch's effect, which changes `pull` and `inputs`."""
        status = machine.on_published(self.status, pull) if pull and self.is_held else self.status
        return replace(status.with_inputs(inputs), problem=self.status.problem)


def place(facts: Facts, pull: OwnPull | None) -> Placement | Need:
    """`facts.pick` is onto the commit that the earlier members have reached."""
    status = facts.status
    if isinstance(facts.on_line, Need):
        return facts.on_line
    if facts.on_line:
        return Placement(status, machine.already(facts, facts.on_line))
    if pull and pull.is_shared and (placed := _place_on_shared(facts, pull)):
        return placed
    if status.state is State.CANCELLING:
        return Placement(status, machine.detached(facts, State.CANCELLED))
    if not _was_held(status, pull):
        other = machine.merged_elsewhere(facts) or machine.held_elsewhere(facts)
        if other:
            return Placement(status, other.status) if isinstance(other, Decision) else other
    if isinstance(pick := facts.pick, Need):
        return pick
    if pick.report.conflicts:
        conflict = machine.detached(facts, State.CONFLICT)
        return Placement(status, replace(conflict, report=pick.report))
    picked = replace(machine.moved(facts, status.state), report=pick.report)
    return Placement(status, picked, is_held=True, commit=pick.commit)


def _place_on_shared(facts: Facts, pull: OwnPull) -> Placement | Need | None:
    """Somebody has pushed to the branch, so it can only grow. None if the member is to be added."""
    status = facts.status
    if isinstance(facts.on_branch, Need):
        return facts.on_branch
    if facts.on_branch:
        # If a person put it there, our own pick says nothing about it.
        report = status.report if _was_held(status, pull) else Report()
        problem = machine.NOT_CANCELLED if status.state is State.CANCELLING else None
        kept = replace(machine.moved(facts, status.state), report=report, problem=problem)
        return Placement(status, kept, is_held=True)
    if status.state is State.OPEN:
        # Whoever pushed has taken it out.
        return Placement(status, machine.moved(facts, State.CLOSED))
    return None


def refused(facts: Facts, pull: OwnPull | None, reason: str) -> Placement:
    """For a member that cannot be picked or pushed."""
    status = facts.status
    if pull and pull.is_shared and status.state is State.OPEN:
        return Placement(status, replace(machine.moved(facts, State.OPEN), problem=reason), True)
    return Placement(status, replace(machine.detached(facts, State.FAILED), problem=reason))


def decide(
    placements: Sequence[Placement], pull: OwnPull | None, tip: str, *, fits_line: bool
) -> Publish | Withdraw | None:
    """`tip` is where the last member has reached."""
    if not any(each.is_held for each in placements):
        return Withdraw() if pull and not pull.is_shared else None
    has_changed = any(
        each.before.state is not State.OPEN if each.is_held else _was_held(each.before, pull)
        for each in placements
    )
    # A line that has merely moved is no reason to start CI again.
    return Publish(tip) if has_changed or not fits_line else None


def _was_held(status: Status, pull: OwnPull | None) -> bool:
    return pull is not None and status.branch_id == pull.branch_id
