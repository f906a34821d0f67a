"""The checklist that must be clear before anything is registered, and its items from outside.

To add a check, see `checks.py`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from backline.julia.registry_tools import Caveat

REQUEST_LASTS = timedelta(minutes=10)


class ItemState(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    PENDING = "pending"
    """It will be settled by waiting, or by someone's tick."""


@dataclass(frozen=True)
class Item:
    key: str
    title: str
    state: ItemState
    evidence: tuple[str, ...] = ()
    """Plain sentences, as is the title. Whoever shows them escapes them."""
    caveats: tuple[str, ...] = ()
    """Shown even when the item passes."""

    def as_json(self) -> dict[str, Any]:
        sentences = {"evidence": list(self.evidence), "caveats": list(self.caveats)}
        return {"key": self.key, "title": self.title, "state": self.state, **sentences}


@dataclass(frozen=True)
class Gate:
    items: tuple[Item, ...]

    @property
    def state(self) -> ItemState:
        states = {item.state for item in self.items}
        worst = (each for each in (ItemState.FAILED, ItemState.PENDING) if each in states)
        return next(worst, ItemState.PASSED)


@dataclass(frozen=True)
class PipelineRun:
    name: str
    commit: str
    state: ItemState
    url: str = ""


@dataclass(frozen=True)
class CheckedBox:
    item: str
    login: str
    commit: str
    can_write: bool


def judged(key: str, title: str, findings: Iterable[str | Caveat], *otherwise: str) -> Item:
    """Each plain sentence in `findings` is a fault. `otherwise` is the evidence for a pass."""
    found = dict.fromkeys(findings)
    faults = tuple(each for each in found if isinstance(each, str))
    caveats = tuple(each.text for each in found if isinstance(each, Caveat))
    state = ItemState.FAILED if faults else ItemState.PASSED
    return Item(key, title, state, faults or otherwise, caveats)


def pipeline_items(commit: str, names: Sequence[str], runs: Sequence[PipelineRun]) -> list[Item]:
    """`runs` is oldest first: the last on this commit counts."""
    latest = {run.name: run for run in runs if run.commit == commit}
    items = []
    for name in names:
        state, said = ItemState.PENDING, f"It has not run on {commit[:9]}."
        if run := latest.get(name):
            verb = "is running" if run.state is ItemState.PENDING else run.state
            state, said = run.state, f"It {verb} on {commit[:9]}. {run.url}".strip()
        items.append(Item(f"pipeline:{name}", f"The {name} pipeline has passed", state, (said,)))
    return items


def manual_items(commit: str, titles: Sequence[str], checked: Sequence[CheckedBox]) -> list[Item]:
    """A tick counts only from someone with write access, and only for the commit it was made at."""
    items = []
    for title in titles:
        valid = [box for box in checked if box.item == title and box.can_write]
        state, said = ItemState.PENDING, "Someone with write access must tick this."
        if box := next((each for each in valid if each.commit == commit), None):
            state, said = ItemState.PASSED, f"Ticked by {box.login} at {commit[:9]}."
        elif valid:
            said = f"A new commit cleared the tick of {valid[-1].login} at {valid[-1].commit[:9]}."
        items.append(Item(f"manual:{title}", title, state, (said,)))
    return items


def vouches_for(requested_at: datetime, committed_at: datetime, now: datetime) -> bool:
    """Whether a request to release can be taken to mean the branch's present tip.

    A commit can be pushed long after its date, so a request that has waited too long never can.
    """
    return committed_at <= requested_at and now <= requested_at + REQUEST_LASTS
