"""A backport's life cycle, with no service, no git and no database."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from backline.planning.backport import batch, machine
from backline.planning.backport.facts import (
    WATCHED,
    BackportOptions,
    Facts,
    Inputs,
    Need,
    OwnPull,
    Picked,
    PullStage,
    SeenPull,
    Status,
)
from backline.planning.backport.facts import BackportState as State
from backline.planning.backport.machine import Ask, Publish, Withdraw
from backline.planning.backport.report import PickedCommit, Report
from backline.planning.backport.results import Outcome

THEN = datetime(2026, 1, 1, tzinfo=UTC)
NOW = THEN + timedelta(days=1)
CLEAN = Picked(Report(Outcome.CLEAN), "picked")
CONFLICT = Picked(Report(Outcome.CONFLICT, conflicts=("a.txt",)))
DRAFT = replace(CONFLICT, commit="with markers")
THERE = Report(Outcome.ALREADY, picks=(PickedCommit("fix", "Fix", Outcome.ALREADY, "theirs"),))
RESERVED, OURS = OwnPull(1), OwnPull(1, 7)
SHARED, MARKED = replace(OURS, is_shared=True), replace(OURS, has_markers=True)
INPUTS = Inputs("the line", "the other lines")
WORLD = {
    "pull": None,
    "on_line": None,
    "on_branch": False,
    "fits_line": True,
    "pick": CLEAN,
    "holder": None,
    "delivered": None,
}


def status(state, **values):
    own = {"branch_id": 1, "pull_number": 7} if state in (State.OPEN, State.CLOSED) else {}
    return Status(state, THEN, **own | values)


def run(decide, start, **world):
    """Returns the result, and the facts that were asked for."""
    known = {name: world.pop(name) for name in list(world) if name not in WORLD}
    start = status(start) if isinstance(start, State) else start
    facts, asked = Facts(start, "release-1.0", INPUTS, **known), []
    while isinstance(result := decide(facts), Need):
        name = result.name.lower()
        assert name not in asked
        asked.append(name)
        facts = replace(facts, **{name: (WORLD | world)[name]})
    return result, asked


def decide(start, **world):
    return run(machine.decide, start, **world)[0]


def place(start, pull=None, **world):
    return run(lambda facts: batch.place(facts, pull), start, **world)[0]


@pytest.mark.parametrize(
    ("start", "world", "state", "effect"),
    [
        (State.QUEUED, {"is_source_merged": False}, State.WAITING, None),
        (State.QUEUED, {"is_own_base": True}, State.FAILED, None),
        (State.QUEUED, {"has_target": False}, State.FAILED, None),
        (State.QUEUED, {}, State.QUEUED, Publish("picked")),
        (State.QUEUED, {"pick": CONFLICT}, State.CONFLICT, None),
        (State.QUEUED, {"pick": DRAFT}, State.QUEUED, Publish("with markers")),
        (State.QUEUED, {"pick": Picked(THERE)}, State.ALREADY, None),
        (State.QUEUED, {"pick": Picked(THERE), "pull": RESERVED}, State.ALREADY, Withdraw()),
        (State.QUEUED, {"holder": 9}, State.ELSEWHERE, None),
        (State.QUEUED, {"pull": SHARED}, State.OPEN, None),
        (State.QUEUED, {"pull": OURS, "pick": DRAFT}, State.OPEN, None),
        (State.QUEUED, {"pull": MARKED, "pick": DRAFT}, State.QUEUED, Publish("with markers")),
        (State.CONFLICT, {}, State.CONFLICT, Publish("picked")),
        (State.FAILED, {}, State.FAILED, Publish("picked")),
        (State.ELSEWHERE, {"holder": 9}, State.ELSEWHERE, None),
        (State.ELSEWHERE, {"delivered": "merge"}, State.MERGED, None),
        (State.ELSEWHERE, {}, State.ELSEWHERE, Publish("picked")),
        (State.OPEN, {"pull": OURS}, State.OPEN, None),
        (State.OPEN, {"pull": OURS, "fits_line": False}, State.OPEN, Publish("picked")),
        (State.OPEN, {"pull": SHARED, "fits_line": False}, State.OPEN, None),
        (State.OPEN, {"pull": OURS, "on_line": THERE}, State.ALREADY, Withdraw()),
        (State.OPEN, {"pull": SHARED, "on_line": THERE}, State.OPEN, None),
        (State.CLOSED, {}, State.CLOSED, None),
        (State.CLOSED, {"has_target": False}, State.CLOSED, None),
        (State.CLOSED, {"on_line": THERE}, State.ALREADY, None),
        (State.CANCELLING, {}, State.CANCELLED, None),
        (State.CANCELLING, {"pull": OURS}, State.CANCELLED, Withdraw()),
        (State.CANCELLING, {"pull": SHARED}, State.OPEN, None),
    ],
)
def test_each_transition(start, world, state, effect):
    decision = decide(start, **world)
    assert (decision.status.state, decision.effect) == (state, effect)


def every_world():
    choices = {
        "pull": (None, RESERVED, OURS, SHARED, MARKED),
        "on_line": (None, THERE),
        "fits_line": (True, False),
        "pick": (CLEAN, CONFLICT, DRAFT, Picked(THERE)),
        "holder": (None, 9),
    }
    for state, is_publishing, *values in product(State, (False, True), *choices.values()):
        yield status(state, is_publishing=is_publishing), dict(zip(choices, values, strict=True))


def test_in_no_state_is_a_persons_branch_pushed_to_or_closed():
    effects = {decide(start, **w).effect for start, w in every_world() if w["pull"] is SHARED}
    assert effects == {None}


def test_a_finished_backport_costs_nothing_and_never_changes():
    for start, world in every_world():
        if start.state not in WATCHED:
            assert run(machine.decide, start, **world) == (machine.Decision(start), [])


@pytest.mark.parametrize(
    ("state", "asked"), [(State.OPEN, []), (State.CLOSED, []), (State.CONFLICT, ["holder"])]
)
def test_nothing_is_picked_again_while_its_inputs_are_the_same(state, asked):
    start = status(state).with_inputs(INPUTS)
    assert run(machine.decide, start) == (machine.Decision(start), asked)


def test_a_conflict_or_an_untouched_draft_is_picked_again_when_another_line_moves():
    def earlier(state):
        return status(state, report=CONFLICT.report).with_inputs(replace(INPUTS, neighbours="old"))

    assert decide(earlier(State.CONFLICT)).effect == Publish("picked")
    assert decide(earlier(State.OPEN), pull=MARKED).effect == Publish("picked")
    for world in ({"pull": MARKED, "pick": DRAFT}, {"pull": SHARED}):
        left = decide(earlier(State.OPEN), **world)
        assert left.effect is None and left.status.is_current(INPUTS)
    assert replace(earlier(State.OPEN), report=CLEAN.report).is_current(INPUTS)


def test_a_rebuild_that_was_cut_short_is_repeated_until_it_is_published():
    begun = machine.on_push_begun(decide(State.OPEN, pull=OURS, fits_line=False).status, 1)
    assert decide(begun, pull=OURS).effect == Publish("picked")
    assert decide(machine.on_refusal(begun, "No"), pull=OURS).effect == Publish("picked")
    assert decide(machine.on_published(begun, OURS), pull=OURS).effect is None


def test_a_new_conflict_is_noted_until_the_line_takes_the_branch_again():
    stuck = decide(State.OPEN, pull=OURS, fits_line=False, pick=CONFLICT).status
    assert (stuck.has_new_conflict, stuck.problem) == (True, "It now conflicts with release-1.0.")
    freed = decide(replace(stuck, tried="older inputs"), pull=OURS).status
    assert (freed.state, freed.has_new_conflict, freed.problem) == (State.OPEN, False, None)


@pytest.mark.parametrize(
    ("start", "pull", "state"),
    [
        (status(State.OPEN), SeenPull(PullStage.CLOSED, 7), State.CLOSED),
        (status(State.OPEN), SeenPull(PullStage.MERGED, 7, delivered="merge"), State.MERGED),
        (status(State.OPEN), SeenPull(PullStage.MERGED, 7), State.CLOSED),
        (status(State.OPEN), SeenPull(PullStage.MERGED, 7, is_batch=True), State.QUEUED),
        (status(State.CLOSED), SeenPull(PullStage.OPEN, 7, was_live=False), State.OPEN),
        (status(State.CLOSED), SeenPull(PullStage.OPEN, 7, is_batch=True), State.CLOSED),
        (status(State.QUEUED), SeenPull(PullStage.CLOSED, 7), State.QUEUED),
        (status(State.QUEUED, is_publishing=True), SeenPull(PullStage.CLOSED, 7), State.CLOSED),
        (status(State.CANCELLING), SeenPull(PullStage.MERGED, 7, delivered="x"), State.MERGED),
        (status(State.ALREADY), SeenPull(PullStage.MERGED, 7, False, False, "x"), State.ALREADY),
    ],
)
def test_what_people_do_to_our_pull_request(start, pull, state):
    assert machine.on_pull(start, pull, NOW).state is state


def test_a_request_follows_its_source():
    abandoned = machine.on_source(status(State.WAITING), PullStage.CLOSED, NOW)
    assert abandoned.state is State.ABANDONED
    assert machine.on_source(abandoned, PullStage.OPEN, NOW).state is State.QUEUED
    previewed = status(State.WAITING, report=CONFLICT.report)
    assert machine.on_source(previewed, PullStage.MERGED, NOW) == machine.new(NOW)


@pytest.mark.parametrize(
    ("state", "ask", "is_new"),
    [
        (State.OPEN, Ask("bob", BackportOptions(), 2), False),
        (State.OPEN, Ask("bob", BackportOptions(draft=True), 2), True),
        (State.CONFLICT, Ask("ann", BackportOptions(("#5",)), 1), False),
        (State.CONFLICT, Ask("ann", BackportOptions(("#5",)), 2), True),
        (State.CONFLICT, Ask("bob", BackportOptions(), label="backport 1.0"), False),
        (State.CANCELLED, Ask("bob", BackportOptions(), label="backport 1.0"), True),
    ],
)
def test_only_a_request_that_asks_for_something_new_starts_over(state, ask, is_new):
    last = Ask("ann", BackportOptions(("#5",)), 1)
    assert machine.starts_over(status(state), last, ask) is is_new


@pytest.mark.parametrize(
    ("start", "pull", "world", "state", "is_held"),
    [
        (State.QUEUED, None, {}, State.OPEN, True),
        (State.QUEUED, OURS, {"pick": CONFLICT}, State.CONFLICT, False),
        (State.QUEUED, OURS, {"holder": 9}, State.ELSEWHERE, False),
        (State.OPEN, OURS, {"holder": 9}, State.OPEN, True),
        (State.OPEN, OURS, {"on_line": THERE}, State.ALREADY, False),
        (State.CANCELLING, OURS, {}, State.CANCELLED, False),
        (State.CANCELLING, SHARED, {"on_branch": True}, State.OPEN, True),
        (State.CONFLICT, SHARED, {"on_branch": True, "pick": CONFLICT}, State.OPEN, True),
        (State.OPEN, SHARED, {}, State.CLOSED, False),
    ],
)
def test_each_transition_in_a_batch(start, pull, world, state, is_held):
    placement = place(start, pull, **world)
    assert (placement.settled(OURS, INPUTS).state, placement.is_held) == (state, is_held)


def test_a_batch_is_pushed_only_when_its_contents_change_or_no_longer_fit():
    def effect(*placements, pull=OURS, fits_line=True):
        return batch.decide(placements, pull, "tip", fits_line=fits_line)

    kept, added = place(State.OPEN, OURS), place(State.QUEUED, OURS)
    stuck, gone = place(State.QUEUED, OURS, pick=CONFLICT), place(State.OPEN, OURS, on_line=THERE)
    assert effect(kept, stuck) is None
    assert effect(kept, added) == effect(kept, gone) == Publish("tip")
    assert effect(kept, fits_line=False) == Publish("tip")
    assert (effect(gone, stuck), effect(gone, pull=SHARED)) == (Withdraw(), None)
