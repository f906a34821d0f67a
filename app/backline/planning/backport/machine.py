"""The life cycle of one backport. Every change of state is made here, or in `batch`.

`decide(facts)` says what to do now. It returns either a `Need`, for which the caller loads that
fact and asks again, or a `Decision`: carry out its effect, and then store its status.
The `on_...` functions give the status after something that happened outside.

    queued ─┬→ waiting ──→ abandoned        the source is not merged yet, or never
            ├→ open ─────→ merged, closed
            ├→ elsewhere → merged
            ├→ conflict, failed             tried again when the line moves
            └→ already
    any unfinished state → cancelling → cancelled
"""

from dataclasses import dataclass, replace
from datetime import datetime

from backline.planning.backport.facts import (
    LANDED,
    UNFINISHED,
    WATCHED,
    BackportOptions,
    Facts,
    Need,
    OwnPull,
    Picked,
    PullStage,
    SeenPull,
    Status,
)
from backline.planning.backport.facts import BackportState as State
from backline.planning.backport.report import Report
from backline.planning.backport.results import Outcome

SHARED = "Somebody has pushed to its branch, so Backline leaves that as it is."
NOT_CANCELLED = f"Not cancelled. {SHARED}"


@dataclass(frozen=True)
class Publish:
    """Push `commit`, and open a pull request unless there is one.

    Store `on_push_begun` of the decision's status first, and `on_published` afterwards.
    """

    commit: str


@dataclass(frozen=True)
class Withdraw:
    """Close our pull request, and delete its branch."""


@dataclass(frozen=True)
class Decision:
    status: Status
    effect: Publish | Withdraw | None = None


def decide(facts: Facts) -> Decision | Need:
    """For a backport that has, or will have, a pull request of its own."""
    status = facts.status
    if status.state not in WATCHED:
        return Decision(status)
    if status.state is State.CANCELLING:
        return _cancel(facts)
    if facts.is_own_base:
        return Decision(on_refusal(status, f"{facts.target}: is this pull request's own base"))
    if not facts.has_target:
        return _without_target(facts)
    if not facts.is_source_merged:
        return _preview(facts)
    if status.is_current(facts.inputs) and status.state in (State.OPEN, State.CLOSED):
        return Decision(status)
    if status.is_current(facts.inputs) and status.state is State.CONFLICT:
        return held_elsewhere(facts) or Decision(status)
    if isinstance(facts.pull, Need):
        return facts.pull
    if status.state in (State.OPEN, State.CLOSED):
        return _follow_line(facts, facts.pull)
    return merged_elsewhere(facts) or _pick(facts, facts.pull)


def _preview(facts: Facts) -> Decision | Need:
    """Say whether a source that is not merged yet would apply."""
    if facts.status.is_current(facts.inputs):
        return Decision(moved(facts, State.WAITING))
    if isinstance(facts.pick, Need):
        return facts.pick
    return Decision(replace(moved(facts, State.WAITING), report=facts.pick.report))


def _without_target(facts: Facts) -> Decision | Need:
    # GitHub closes a pull request whose base is deleted, so read ours first.
    if isinstance(facts.pull, Need):
        return facts.pull
    if facts.status.state is State.CLOSED:
        return Decision(_seen(facts))
    return Decision(on_refusal(facts.status, f"{facts.target}: this branch no longer exists"))


def _cancel(facts: Facts) -> Decision | Need:
    if isinstance(pull := facts.pull, Need):
        return pull
    if pull and pull.number and pull.is_shared:
        return Decision(_left_open(facts, pull, NOT_CANCELLED))
    return Decision(detached(facts, State.CANCELLED), Withdraw() if pull else None)


def _follow_line(facts: Facts, pull: OwnPull | None) -> Decision | Need:
    """A line has moved: ours may have the change or refuse our branch, another may fix a draft."""
    if isinstance(facts.on_line, Need):
        return facts.on_line
    if facts.on_line:
        return _stand_down(facts, pull, facts.on_line)
    if pull is None or pull.is_shared:
        return Decision(_seen(facts))
    if facts.status.is_publishing or facts.fits_line is False:
        return _pick(facts, pull)
    if isinstance(facts.fits_line, Need):
        return facts.fits_line
    if pull.has_markers and facts.status.has_new_neighbours(facts.inputs):
        if isinstance(facts.pick, Need):
            return facts.pick
        if not facts.pick.report.conflicts:
            return _pick(facts, pull)
    return Decision(moved(facts, State.OPEN) if facts.status.has_new_conflict else _seen(facts))


def _pick(facts: Facts, pull: OwnPull | None) -> Decision | Need:
    open_pull = pull if pull and pull.number else None
    if open_pull and open_pull.is_shared:
        return Decision(_left_open(facts, open_pull, SHARED))
    if isinstance(pick := facts.pick, Need):
        return pick
    if pick.report.outcome is Outcome.ALREADY:
        return _stand_down(facts, pull, pick.report)
    if open_pull:
        return _update(facts, open_pull, pick)
    if elsewhere := held_elsewhere(facts):
        return elsewhere
    if pick.commit:
        return _publish(facts, pick.report, pick.commit)
    return Decision(replace(moved(facts, State.CONFLICT), report=pick.report, pull_number=None))


def _update(facts: Facts, pull: OwnPull, pick: Picked) -> Decision:
    """Conflict markers never replace a pull request that had none."""
    if pick.commit and (pull.has_markers or not pick.report.conflicts):
        return _publish(facts, pick.report, pick.commit)
    if facts.status.state is State.OPEN:
        stuck = _left_open(facts, pull, f"It now conflicts with {facts.target}.")
        return Decision(replace(stuck, has_new_conflict=True))
    problem = "What was last asked for conflicts, so the pull request is unchanged."
    return Decision(_left_open(facts, pull, problem))


def _publish(facts: Facts, report: Report, commit: str) -> Decision:
    return Decision(replace(facts.status.with_inputs(facts.inputs), report=report), Publish(commit))


def _stand_down(facts: Facts, pull: OwnPull | None, found: Report) -> Decision:
    if pull and pull.number and pull.is_shared:
        problem = f"{facts.target} has the change by now. {SHARED}"
        return Decision(replace(_seen(facts), problem=problem, has_new_conflict=False))
    return Decision(already(facts, found), Withdraw() if pull else None)


def _left_open(facts: Facts, pull: OwnPull, problem: str) -> Status:
    return replace(on_published(_seen(facts), pull), problem=problem)


def _seen(facts: Facts) -> Status:
    return replace(facts.status.with_inputs(facts.inputs), is_publishing=False)


# The steps that `batch` shares.


def held_elsewhere(facts: Facts) -> Decision | Need | None:
    if not isinstance(facts.holder, int):
        return facts.holder
    return Decision(replace(detached(facts, State.ELSEWHERE), pull_number=facts.holder))


def merged_elsewhere(facts: Facts) -> Decision | Need | None:
    if facts.status.state is not State.ELSEWHERE:
        return None
    if not isinstance(facts.delivered, str):
        return facts.delivered
    return Decision(replace(moved(facts, State.MERGED), landed=facts.delivered, released_in=None))


def already(facts: Facts, found: Report) -> Status:
    landed = next((pick.earlier for pick in reversed(found.picks) if pick.earlier), None)
    return replace(
        detached(facts, State.ALREADY),
        report=Report(Outcome.ALREADY, is_moot=not landed and bool(found.places)),
        landed=landed,
        released_in=facts.status.released_in if landed == facts.status.landed else None,
    )


def moved(facts: Facts, state: State) -> Status:
    return replace(_seen(facts), state=state, problem=None, has_new_conflict=False)


def detached(facts: Facts, state: State) -> Status:
    """In `state`, and in no pull request."""
    return replace(moved(facts, state), branch_id=None, pull_number=None)


# What people do.


@dataclass(frozen=True)
class Ask:
    """A request, by comment or by label."""

    by: str
    options: BackportOptions
    comment_id: int | None = None
    label: str | None = None
    is_listed: bool = False
    """The comment names several pull requests, which go into one batch."""


def new(now: datetime) -> Status:
    return Status(State.QUEUED, now)


def starts_over(status: Status, last: Ask, ask: Ask) -> bool:
    """Whether `ask` calls for a new pick, given the `last` request for the same backport."""
    if ask.label:
        return status.state not in (*UNFINISHED, *LANDED)
    if status.state in (State.OPEN, State.WAITING):
        return ask.options not in (last.options, BackportOptions())
    # A command's job may run twice.
    return (ask.comment_id, ask.options) != (last.comment_id, last.options)


def on_retry(status: Status, now: datetime, *, has_live_pull: bool = False) -> Status:
    """Pick it again. The old report stays until there is a new one."""
    queued = Status(State.QUEUED, now, status.report)
    queued = replace(queued, landed=status.landed, released_in=status.released_in)
    if has_live_pull:
        return replace(queued, branch_id=status.branch_id, pull_number=status.pull_number)
    return queued


def on_cancel(status: Status) -> Status:
    if status.state not in (*UNFINISHED, State.ABANDONED):
        return status
    return replace(status, state=State.CANCELLING, problem=None)


def on_source(status: Status, source: PullStage, now: datetime) -> Status:
    if source is PullStage.CLOSED and status.state in UNFINISHED:
        return replace(status, state=State.ABANDONED, problem=None)
    if source is PullStage.MERGED and status.state in (State.WAITING, State.ABANDONED):
        return new(now)
    if source is PullStage.OPEN and status.state is State.ABANDONED:
        return on_retry(status, now)
    return status


def follows(status: Status, *, was_live: bool) -> bool:
    """Whether our pull request still decides this backport. A closed one may be reopened."""
    return was_live or status.state is State.CLOSED


def on_pull(status: Status, pull: SeenPull, now: datetime) -> Status:
    if not follows(status, was_live=pull.was_live):
        return status
    status = replace(status, pull_number=pull.number)
    if pull.state is PullStage.OPEN:
        return status if pull.was_live else replace(status, state=State.OPEN, problem=None)
    ended = replace(status, problem=None, is_publishing=False, has_new_conflict=False)
    if pull.delivered:
        return replace(ended, state=State.MERGED, landed=pull.delivered)
    if pull.state is PullStage.MERGED and pull.is_batch:
        # The batch was merged just before our push that added this change.
        return on_retry(status, now) if status.state in (State.OPEN, State.QUEUED) else status
    # A request that was made anew after the close is not ended by it.
    was_proposed = status.state is State.OPEN or status.is_publishing
    is_ended = was_proposed or pull.state is PullStage.MERGED
    is_wanted = status.state is not State.CANCELLING
    return replace(ended, state=State.CLOSED) if is_ended and is_wanted else status


def on_release(status: Status, version: str) -> Status:
    return replace(status, released_in=version)


# What comes of an effect.


def on_push_begun(status: Status, branch_id: int) -> Status:
    """A failed one stays failed until the push works, so that each retry is not news."""
    begun = replace(status, branch_id=branch_id, is_publishing=True)
    if status.state in (State.CONFLICT, State.ELSEWHERE):
        return replace(begun, state=State.QUEUED, pull_number=None)
    return begun


def on_published(status: Status, pull: OwnPull) -> Status:
    return replace(
        Status(State.OPEN, status.due_at, status.report),
        tried=status.tried,
        neighbours_tried=status.neighbours_tried,
        branch_id=pull.branch_id,
        pull_number=pull.number,
    )


def on_refusal(status: Status, reason: str) -> Status:
    """GitHub or the request itself is in the way. An open pull request stays open."""
    if status.state not in WATCHED:
        return status
    has_failed = status.state in UNFINISHED and status.state is not State.OPEN
    return replace(status, state=State.FAILED if has_failed else status.state, problem=reason)


def on_error(status: Status, reason: str) -> Status:
    """The job will be retried."""
    return replace(status, problem=reason) if status.state is State.QUEUED else status
