"""Registering a release wave by wave: `decide(facts)` says what to do now.

Carry the actions out, store `Decision.attempt`, and call again whenever anything may have
changed. An action comes again until its effect shows in the facts, and each is safe to repeat.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import StrEnum

from backline.julia.registrator import RELAY_EVENT, PullLink, Registration, linked_pull, tag_names
from backline.planning.release.facts import Attempt, Comment, Facts, RegistrationMethod, Stop
from backline.planning.release.progress import Progress, Stage, Tracker, read_exchanges
from backline.planning.release.quoting import copyable

TAG_WAIT = timedelta(hours=2)


class Phase(StrEnum):
    REGISTERING = "registering"
    STOPPED = "stopped"
    CANCELLED = "cancelled"
    AWAITING_TAGS = "awaiting-tags"
    """Released, as every tree is confirmed in the registry."""
    DONE = "done"


class TagState(StrEnum):
    PRESENT = "present"
    AWAITED = "awaited"
    MISSING = "missing"
    ELSEWHERE = "elsewhere"


@dataclass(frozen=True)
class PostComment:
    """On the commit, as the machine user. Never send it again without reading the comments."""

    package: str
    commit: str
    body: str


@dataclass(frozen=True)
class Dispatch:
    """A `repository_dispatch` for the relay workflow, which ignores a repeat."""

    package: str
    payload: Mapping[str, str | int]
    event_type: str = RELAY_EVENT


@dataclass(frozen=True)
class HandOver:
    """Show the maintainer what to post on the commit, one comment for each package."""

    wave: int
    commit: str
    packages: tuple[Registration, ...]

    @property
    def blocks(self) -> dict[str, str]:
        """By package, Markdown to show. Showing the comment itself would trigger Registrator."""
        return {each.name: copyable(each.comment) for each in self.packages}


@dataclass(frozen=True)
class ReportStop:
    stop: Stop


@dataclass(frozen=True)
class Announce:
    """Everything is registered: tell the source pull requests."""


Action = PostComment | Dispatch | HandOver | ReportStop | Announce


@dataclass(frozen=True)
class Decision:
    phase: Phase
    attempt: Attempt
    """To store once the actions are carried out."""
    waves: tuple[tuple[Progress, ...], ...]
    wave: int | None
    """The first that is not wholly registered, counted from 1."""
    actions: tuple[Action, ...] = ()
    tags: tuple[tuple[str, TagState], ...] = ()


def decide(facts: Facts) -> Decision:
    exchanges, attempt = read_exchanges(facts), facts.attempt
    waves = tuple(
        tuple(Tracker(facts, each, exchanges.get(each.folder)).progress() for each in wave)
        for wave in facts.release.waves
    )
    unfinished = (
        n for n, wave in enumerate(waves, 1) if {p.stage for p in wave} != {Stage.REGISTERED}
    )
    decision = Decision(Phase.REGISTERING, attempt, waves, next(unfinished, None))
    if attempt.cancelled:
        return replace(decision, phase=Phase.CANCELLED)
    if decision.wave is None or attempt.registered_at:
        return _finish(facts, decision)
    if attempt.stop:
        return replace(decision, phase=Phase.STOPPED)
    # A later wave's number that is already used up stops the earlier waves too.
    stops = (
        each.stop
        for number, wave in enumerate(waves, 1)
        for each in wave
        if number <= decision.wave or each.name in facts.registered
    )
    if stop := next(filter(None, stops), None):
        stopped = replace(attempt, stop=stop)
        return replace(decision, phase=Phase.STOPPED, attempt=stopped, actions=(ReportStop(stop),))
    return _advance(facts, decision, decision.wave)


def linked_pulls(comments: Iterable[Comment]) -> list[PullLink]:
    """The registry pull requests to read for `Facts.pulls`."""
    links = (linked_pull(comment.body) for comment in comments if comment.is_reply)
    return list(dict.fromkeys(filter(None, links)))


def _advance(facts: Facts, decision: Decision, number: int) -> Decision:
    commit, progress = facts.release.commit, decision.waves[number - 1]
    waiting = {each.name for each in progress if each.stage is Stage.WAITING}
    due = tuple(each for each in facts.release.waves[number - 1] if each.name in waiting)
    actions: tuple[Action, ...]
    if facts.method is RegistrationMethod.MACHINE_USER:
        actions = tuple(PostComment(each.name, commit, each.comment) for each in due)
    elif facts.method is RegistrationMethod.RELAY:
        actions = tuple(Dispatch(each.name, _payload(facts, each)) for each in due)
    else:
        actions = (HandOver(number, commit, due),) if due else ()
    asked = {**facts.attempt.asked, **{each.name: facts.now for each in due}}
    return replace(decision, attempt=replace(facts.attempt, asked=asked), actions=actions)


def _payload(facts: Facts, package: Registration) -> dict[str, str | int]:
    return {
        "commit": facts.release.commit,
        "subdir": "" if package.folder == "." else package.folder,
        "notes": package.safe_notes,
        "after": facts.attempt.last_comment,
    }


def _finish(facts: Facts, decision: Decision) -> Decision:
    registered_at = facts.attempt.registered_at or facts.now
    absent = TagState.AWAITED if facts.now < registered_at + TAG_WAIT else TagState.MISSING
    tags = []
    for each in facts.release.registrations:
        names = tag_names(each.name, each.folder, each.version)
        if name := next((name for name in names if name in facts.tags), None):
            # TagBot finds a commit by its tree, which other commits may share.
            is_right = facts.tags[name] == facts.release.commit or (
                facts.tagged_trees.get(name) == each.tree
            )
            tags.append((name, TagState.PRESENT if is_right else TagState.ELSEWHERE))
        elif each.expects_tag:
            tags.append((names[0], absent))
    is_waiting = any(state is TagState.AWAITED for _, state in tags)
    return replace(
        decision,
        phase=Phase.AWAITING_TAGS if is_waiting else Phase.DONE,
        attempt=replace(facts.attempt, registered_at=registered_at, stop=None),
        actions=() if facts.attempt.registered_at else (Announce(),),
        tags=tuple(tags),
    )
