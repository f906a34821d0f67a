"""What would make a failing question resolve when no edit of ours can: others' releases."""

from collections.abc import Sequence
from typing import NamedTuple

from backline.julia.bounds import ANY, VersionSet
from backline.julia.registry.package import JULIA
from backline.julia.resolver.ladder import TRUE
from backline.julia.resolver.resolver import Leeway, Question
from backline.julia.resolver.search import best_in_turn, fewest_to_drop
from backline.julia.version import Version


class BlockingBound(NamedTuple):
    """A third party's version admits only `allowed` of a dependency, and `needed` is wanted."""

    name: str
    version: Version
    dependency: str
    allowed: VersionSet
    needed: Version


class BlockerSet(NamedTuple):
    """With these third parties' ceilings lifted, as in `assumptions`, some edit mends it."""

    question: Question
    blockers: list[str]
    assumptions: list[int]

    @property
    def cost(self) -> tuple[bool, int]:
        """A pinned version can never change its bounds, so blaming it is the last resort."""
        return any(pin.uuid in self.blockers for pin in self.question.pins), len(self.blockers)


def find_blocking_bounds(
    questions: Sequence[Question], leeway: Leeway
) -> tuple[Question, tuple[BlockingBound, ...]]:
    """The fewest third parties that, by raising their ceilings, let some edit mend a question.

    None of them if no such releases would help, as when a version that is needed does not exist.
    """
    best = None
    for question in questions:
        found = fewest_blockers(question, leeway)
        if found and found.blockers and (best is None or found.cost < best.cost):
            best = found
        if best and best.cost == (False, 1):
            break
    if best is None:
        return questions[0], ()
    return best.question, _blocking_bounds(best)


def fewest_blockers(question: Question, leeway: Leeway) -> BlockerSet | None:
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
            return BlockerSet(question, blockers, [*hard, *kept, *held])
    return None


def _suspects(question: Question) -> list[str]:
    """Every third party. Where either of two will do, one that bounds a pin itself is named."""
    pins, universe = {pin.uuid for pin in question.pins}, question.formula.universe
    nodes = map(universe.node, question.reach.uuids - question.problem.siblings.keys())
    ranked = ((pins.isdisjoint(n.needs), n.name, n.uuid) for n in nodes if n.package)
    return [uuid for *_, uuid in sorted(ranked)]


def _blocking_bounds(blocker_set: BlockerSet) -> tuple[BlockingBound, ...]:
    """With each blocker at its newest, breaking none of their bounds without need."""
    question, blockers, assumptions = blocker_set
    formula, fixed = question.formula, list(assumptions)
    chosen, bounds = question.newest_of(dict.fromkeys(blockers, ANY), assumptions), []
    for node in map(formula.universe.node, blockers):
        index = node.versions.index(chosen[node.uuid].version)
        fixed.append(formula.at_least(node.uuid, index))
        bounds += [
            (chosen[node.uuid], uuid, need.allowed)
            for uuid in node.needs
            for need in node.binding(uuid)
            if need.versions >> index & 1
        ]
    choices = [(formula.within(uuid, allowed), TRUE) for _, uuid, allowed in bounds]
    places = best_in_turn(formula, fixed, choices)
    fixed += [options[place] for options, place in zip(choices, places, strict=True)]
    beyond = {
        uuid: ANY for (_, uuid, _), is_broken in zip(bounds, places, strict=True) if is_broken
    }
    needed = {
        JULIA: ("Julia", question.problem.julia.version),
        **question.problem.siblings,
        **question.newest_of(beyond, fixed),
    }
    found = (
        BlockingBound(*blocker, needed[uuid][0], allowed, needed[uuid][1])
        for blocker, uuid, allowed in bounds
        if uuid in needed and not allowed.admits(needed[uuid][1])
    )
    return tuple(sorted(found))
