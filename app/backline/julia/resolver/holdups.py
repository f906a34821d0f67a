"""What would make a failing question resolve when no edit of ours can: others' releases."""

from collections.abc import Sequence
from typing import NamedTuple

from backline.julia.bounds import VersionSet
from backline.julia.registry.package import JULIA
from backline.julia.resolver.formula import TRUE
from backline.julia.resolver.resolver import Leeway, Question, Solution
from backline.julia.resolver.search import best_in_turn, fewest_to_drop
from backline.julia.version import Version


class Holdup(NamedTuple):
    """A third party's version admits only `allowed` of a dependency, and `needed` is wanted."""

    name: str
    version: Version
    dependency: str
    allowed: VersionSet
    needed: Version


class _Blockade(NamedTuple):
    question: Question
    blockers: list[str]
    assumptions: list[int]


def find_holdups(
    questions: Sequence[Question], leeway: Leeway
) -> tuple[Question, tuple[Holdup, ...]]:
    """The fewest third parties that, by raising their ceilings, let some edit mend a question.

    None of them if no such releases would help, as when a version that is needed does not exist.
    """
    best = None
    for question in questions:
        found = _fewest_blockers(question, leeway)
        if found and found.blockers and (best is None or len(found.blockers) < len(best.blockers)):
            best = found
        if best and len(best.blockers) == 1:
            break
    if best is None:
        return questions[0], ()
    return best.question, _holdups(best, _sparing(best))


def _fewest_blockers(question: Question, leeway: Leeway) -> _Blockade | None:
    if question.fault:
        return None
    formula = question.formula
    hard = question.loosened(leeway).assumptions(caps=False)
    caps = {uuid: formula.cap(uuid) for uuid in _suspects(question)}
    pinned = [caps[pin.uuid] for pin in question.pins if pin.uuid in caps]
    # A release is likeliest on top of a package's newest series, and the pinned version is given.
    for kept in ([*pinned, formula.old_series_capped], pinned, []):
        soft = {literal: 1 for literal in caps.values() if literal not in kept}
        dropped = fewest_to_drop(formula, [*hard, *kept], soft)
        if dropped is not None:
            held = [literal for literal in soft if literal not in dropped]
            blockers = [uuid for uuid, literal in caps.items() if literal in dropped]
            return _Blockade(question, blockers, [*hard, *kept, *held])
    return None


def _suspects(question: Question) -> list[str]:
    """Every third party. Where either of two will do, one that bounds a pin itself is named."""
    pins, universe = {pin.uuid for pin in question.pins}, question.formula.universe
    nodes = map(universe.node, question.reach().uuids - question.problem.siblings.keys())
    ranked = ((pins.isdisjoint(n.needs), n.name, n.uuid) for n in nodes if n.package)
    return [uuid for *_, uuid in sorted(ranked)]


def _sparing(blockade: _Blockade) -> Solution:
    """The newest solution that breaks none of the blockers' bounds without need."""
    question, blockers, assumptions = blockade
    formula, newest = question.formula, question.newest(assumptions)
    fixed, bounds = list(assumptions), []
    for node in map(formula.universe.node, blockers):
        index = node.versions.index(newest[node.uuid].version)
        fixed += [formula.at_least(node.uuid, index), -formula.at_least(node.uuid, index + 1)]
        bounds += [
            (formula.within(uuid, need.allowed), TRUE)
            for uuid, needs in node.needs.items()
            for need in needs
            if need.versions >> index & 1 and uuid != JULIA
        ]
    places = best_in_turn(formula, fixed, bounds)
    return question.newest([*fixed, *(b[place] for b, place in zip(bounds, places, strict=True))])


def _holdups(blockade: _Blockade, solution: Solution) -> tuple[Holdup, ...]:
    question = blockade.question
    julia = question.problem.julia
    chosen = {**question.problem.siblings, **solution}
    found = []
    for uuid in blockade.blockers:
        node = question.formula.universe.node(uuid)
        bit = 1 << node.versions.index(solution[uuid].version)
        for dependency in node.needs:
            other = ("Julia", julia.version) if dependency == JULIA else chosen.get(dependency)
            if other:
                found += [
                    Holdup(*solution[uuid], other[0], need.allowed, other[1])
                    for need in node.binding(dependency)
                    if need.versions & bit and not need.allowed.admits(other[1])
                ]
    return tuple(sorted(found))
