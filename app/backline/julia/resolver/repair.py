"""What would make a failing question resolve: the fewest edits of ours."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from backline.julia.bounds import INFINITY, VersionSet
from backline.julia.project import Bound
from backline.julia.resolver.formula import Formula
from backline.julia.resolver.resolver import Leeway, Question, Solution
from backline.julia.resolver.search import best_in_turn, fewest_to_drop


class Repair(NamedTuple):
    question: Question
    widened: tuple[Bound, ...]
    solution: Solution
    """Of the pinned and the widened packages; the latter in the nearest series that works."""


class _Correction(NamedTuple):
    question: Question
    widened: tuple[Bound, ...]
    assumptions: list[int]


def find_repair(questions: Sequence[Question], leeway: Leeway) -> Repair | None:
    """Widen as few `[compat]` entries as make one of the questions resolve; on a tie, the first."""
    best = None
    for question in questions:
        found = _fewest_edits(question, leeway)
        if found and (best is None or len(found.widened) < len(best.widened)):
            best = found
        if best and len(best.widened) <= _unavoidable(question):
            break
    return best and Repair(best.question, best.widened, _nearest_solution(best))


def fewest_to_widen(
    question: Question, leeway: Leeway, hard: Sequence[int]
) -> tuple[Bound, ...] | None:
    """The fewest of our bounds that cannot hold beside `hard`. None if `hard` itself fails."""
    editable = question.editable(leeway)
    weights = Counter(question.limits[bound] for bound in editable)
    dropped = fewest_to_drop(question.formula, hard, weights)
    if dropped is None:
        return None
    return tuple(bound for bound in editable if question.limits[bound] in dropped)


def _fewest_edits(question: Question, leeway: Leeway) -> _Correction | None:
    if question.fault:
        return None
    hard = question.loosened(leeway).assumptions()
    widened = fewest_to_widen(question, leeway, hard)
    if widened is None:
        return None
    kept = (question.limits[bound] for bound in question.editable(leeway) if bound not in widened)
    return _Correction(question, widened, [*hard, *dict.fromkeys(kept)])


def _unavoidable(question: Question) -> int:
    """No repair on any Julia edits fewer entries than those that exclude the pins outright."""
    excluding = sum(
        bound.uuid == pin.uuid and bound.allowed.intersection(pin.allowed).is_empty
        for bound in question.problem.bounds
        for pin in question.pins
    )
    return max(excluding, 1)


def _nearest_solution(correction: _Correction) -> Solution:
    question, widened, assumptions = correction
    formula = question.formula
    edited = dict.fromkeys(bound.uuid for bound in widened)
    ends = {uuid: _series_ends(formula, uuid, widened) for uuid in edited}
    limits = [[-formula.at_least(uuid, end) for end in ends[uuid].values()] for uuid in ends]
    places = best_in_turn(formula, assumptions, limits)
    nearest = [options[place] for options, place in zip(limits, places, strict=True)]
    within = {pin.uuid: pin.allowed for pin in question.pins if pin.uuid in question.presence}
    for uuid, place in zip(ends, places, strict=True):
        within.setdefault(uuid, VersionSet.prefixed(list(ends[uuid])[place]))
    return question.newest_of(within, [*assumptions, *nearest])


def _series_ends(
    formula: Formula, uuid: str, widened: Sequence[Bound]
) -> dict[tuple[int, ...], int]:
    """Each series that the package may move to, with the place after its last candidate.

    The repair is a smallest one, so it moves above the floor, and out, of each widened bound.
    """
    versions = formula.universe.node(uuid).versions
    own = [bound.allowed for bound in widened if bound.uuid == uuid]
    above = VersionSet.of([(max(each.floor for each in own), INFINITY)]).mask(versions)
    for each in own:
        above &= ~each.mask(versions)
    ends = []
    while end := above.bit_length():
        series = versions[end - 1].series
        ends.append((series, end))
        above &= ~VersionSet.prefixed(series).mask(versions)
    return dict(reversed(ends))
