"""Who ticked what, worked out from the issue's edit history. No I/O here.

Webhooks can be lost, and GitHub cannot make our edit conditional, so it may overwrite a tick.
The history keeps every tick with its author either way.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from backline.features.dashboard.body import Body
from backline.github.issues import Revision

# A page that was open during our last edit may still be saved, so one earlier edition is read.
_EDITIONS_BEFORE_THE_CURSOR = 2


class Obstacle(StrEnum):
    UNKNOWN = "unknown"
    """The history does not show which person ticked it."""
    ALTERED = "altered"
    """The text around the box was not as we wrote it."""
    OLD = "old"


@dataclass(frozen=True)
class Tick:
    command: str
    edition: int
    revision: Revision
    obstacle: Obstacle | None = None


def is_ours(revision: Revision, logins: Collection[str]) -> bool:
    is_by_us = revision.editor is not None and revision.editor.login in logins
    return is_by_us and Body.read(revision.body).is_as_composed


def relevant(
    newest_first: Iterable[Revision], logins: Collection[str], cursor: str | None
) -> list[Revision]:
    """Oldest first, from as far back as is needed to judge what follows `cursor`."""
    found, editions, has_passed = [], set(), False
    for revision in newest_first:
        found.append(revision)
        has_passed |= revision.id == cursor
        if has_passed and is_ours(revision, logins):
            editions.add(Body.read(revision.body).edition)
            if len(editions) == _EDITIONS_BEFORE_THE_CURSOR:
                break
    return found[::-1]


def new_ticks(
    history: Sequence[Revision], logins: Collection[str], cursor: str | None, oldest: datetime
) -> list[Tick]:
    """Those after `cursor`, in order. `history` ends with the present text."""
    ids = [revision.id for revision in history]
    taken = set(ids[: ids.index(cursor) + 1]) if cursor in ids else set()
    shown = Body.read(history[-1].body)
    ticks = []
    for tick in _standing(history, logins):
        if tick.revision.id in taken:
            continue
        if tick.revision.at >= oldest:
            ticks.append(tick)
        elif tick.edition == shown.edition and tick.command in shown.ticked:
            ticks.append(Tick(tick.command, tick.edition, tick.revision, Obstacle.OLD))
    return ticks


def _standing(history: Sequence[Revision], logins: Collection[str]) -> list[Tick]:
    """The ticks that no person has cleared again."""
    written: dict[int, Body] = {}
    latest: dict[int, Body] = {}
    ticks: list[Tick] = []
    overwritten: list[Tick] = []
    previous: Body | None = None
    for revision in history:
        if revision.body is None:
            previous = None
            continue
        body = Body.read(revision.body)
        edition = body.edition or max(written, default=0)
        is_bot = revision.editor is not None and revision.editor.is_bot
        # If we act as a person, that person clearing a box also gives our text back.
        if is_ours(revision, logins) and (is_bot or edition not in written):
            written[edition] = body
            overwritten += [tick for tick in ticks if tick.edition == edition]
            ticks = [tick for tick in ticks if tick.edition != edition]
        else:
            before = latest.get(edition, Body(""))
            if revision.editor is None or is_bot or previous is None or edition not in written:
                obstacle = Obstacle.UNKNOWN
            elif not written[edition] == before.cleared == body.cleared:
                obstacle = Obstacle.ALTERED
            else:
                obstacle = None
            now, earlier = dict.fromkeys(body.ticked), set(before.ticked)
            ticks = [tick for tick in ticks if tick.edition != edition or tick.command in now]
            ticks += [
                Tick(each, edition, revision, obstacle) for each in now if each not in earlier
            ]
        previous = latest[edition] = body
    return sorted([*overwritten, *ticks], key=lambda tick: tick.revision.at)
