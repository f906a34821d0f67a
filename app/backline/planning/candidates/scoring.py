"""Weighing what is known of a change, and saying in words what weighed most."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from backline.phrases import listed
from backline.planning.backport.results import Outcome
from backline.planning.candidates.examination import Examination
from backline.planning.candidates.habits import Habits, line_order
from backline.planning.candidates.links import Link, Relation
from backline.planning.candidates.mainline import Entry
from backline.planning.candidates.traits import describe, is_about_the_author, is_cue

#: What a small change to the line's own code scores if nothing else speaks for it.
ORDINARY = 1.0
_SMALL_LINES, _LARGE_LINES = 30, 200
_WORTH_SAYING = 0.15
#: Times the usual rate of backporting.
_UNUSUAL = 1.5
_MOST_FOR, _MOST_AGAINST = 4, 2
_LABELS = (
    (re.compile(r"\b(?:no|not|don'?t|skip)\b.*backport|\bbreaking\b"), -2.0),
    (re.compile(r"\b(?:regression|security)\b"), 2.0),
    (re.compile(r"\b(?:bug|bug ?fix|fix|crash|correctness)\b"), 1.5),
    (re.compile(r"\b(?:enhancement|feature|refactor\w*|clean-?up|dependencies)\b"), -1.0),
)


@dataclass(frozen=True)
class Factor:
    """`weight` is in log odds. One with no `reason` counts, but would tell a reader nothing."""

    weight: float
    reason: str = ""


def total(factors: Iterable[Factor]) -> float:
    return round(math.fsum(factor.weight for factor in factors), 3)


def explain(factors: Sequence[Factor]) -> list[str]:
    """The weightiest reasons for it, then those against."""
    telling = [each for each in factors if each.reason and abs(each.weight) >= _WORTH_SAYING]
    telling.sort(key=lambda each: (-abs(each.weight), each.reason))
    in_favour = [each.reason for each in telling if each.weight > 0][:_MOST_FOR]
    against = [each.reason for each in telling if each.weight < 0][:_MOST_AGAINST]
    openings = ("but" if in_favour else "against it:", "and")
    against = [f"{opening} {reason}" for opening, reason in zip(openings, against, strict=False)]
    return in_favour + against or ["nothing speaks for or against it"]


def of_traits(traits: Iterable[str], habits: Habits, entry: Entry) -> Iterator[Factor]:
    for trait in traits:
        weight, learnt = habits.weight(trait), habits.weights.get(trait)
        if is_cue(trait):
            yield Factor(weight, describe(trait, entry))
        elif learnt:
            # A weight may only offset another, and then its own count does not bear it out.
            ratio = (learnt.backported / learnt.seen) / (habits.backported / habits.seen)
            is_borne_out = ratio >= _UNUSUAL if weight > 0 else ratio <= 1 / _UNUSUAL
            record = f"{learnt.backported} of {learnt.seen} such changes were backported"
            # A comment must not hold somebody's name against their change.
            is_tactful = weight > 0 or not is_about_the_author(trait)
            reason = f"{describe(trait, entry)} ({record})"
            yield Factor(weight, reason if is_borne_out and is_tactful else "")


def of_likeness(commit: str | None) -> Iterator[Factor]:
    """A commit of the line resembles the change, which is no proof that the line has it."""
    if commit:
        yield Factor(-2.0, f"{commit[:9]} on the line may be an earlier backport of it")


def of_examination(found: Examination) -> Iterator[Factor]:
    code = found.code
    if code.absent and code.absent == code.total:
        yield Factor(-1.5, "the code that it changes was not found on the line")
    elif code.absent * 2 > code.total:
        yield Factor(-0.8, "most of the code that it changes was not found on the line")
    elif code.backported > code.old:
        yield Factor(0.3, "it changes code that the line gained after the fork")
    elif code.old:
        yield Factor(0.3, "the code that it changes is on the line, from before the fork")
    yield Factor(weight_of(found.outcome))
    if found.size.lines <= _SMALL_LINES:
        yield Factor(0.3)
    elif found.size.lines > _LARGE_LINES:
        yield Factor(-0.6, "it is large")


def weight_of(outcome: Outcome) -> float:
    return -0.7 if outcome is Outcome.CONFLICT else 0.0


def of_other_lines(branch: str, taken_by: Sequence[str]) -> Iterator[Factor]:
    """Whoever upgrades from an older line that has it would lose it."""
    if others := [name for name in taken_by if name != branch]:
        is_older = line_order(others[0]) < line_order(branch)
        yield Factor(3.0 if is_older else 1.5, f"it was backported to {listed(others)}")


def of_labels(branch: str, labels: Iterable[str]) -> Iterator[Factor]:
    for label in labels:
        weight = next((weight for words, weight in _LABELS if words.search(label.lower())), 0.0)
        if not weight and "backport" in label.lower():
            weight = 3.0 if line_order(label) in ([], line_order(branch)) else 1.0
        yield Factor(weight, f"it is labelled “{label}”")


def of_later_changes(links: Iterable[Link]) -> Iterator[Factor]:
    """Those that revert or fix this one."""
    for link in links:
        if link.relation is Relation.REVERTS:
            yield Factor(-3.0, f"{link.later.name} reverts it")
        elif link.relation is Relation.FIXES:
            yield Factor(-_WORTH_SAYING, f"it needs {link.later.name}, which fixes it")


def of_earlier_changes(links: Iterable[Link]) -> Iterator[Factor]:
    """Those that this one mends, and that the line lacks."""
    if names := [link.earlier.name for link in links]:
        yield Factor(-0.5, f"it follows up on {listed(names)}, which the line lacks")
