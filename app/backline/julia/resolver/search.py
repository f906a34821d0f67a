"""Optimisation on top of the SAT solver: best options, minimal cores and correction sets.

Each result is unique, with ties broken by the order of the arguments. So it does not depend on what
the solver was asked before, and planning one line gives the same as planning all.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from backline.julia.resolver.formula import Formula
from backline.julia.resolver.ladder import TRUE

Options = Sequence[int]
"""Literals from the most wanted to the least. Each implies the next, and the last always holds."""


def best_in_turn(formula: Formula, hard: Sequence[int], choices: Sequence[Options]) -> list[int]:
    """For each choice, the place of its first option that can hold with the choices before it."""
    fixed, places = list(hard), list[int]()
    while rest := choices[len(places) :]:
        # First options mostly hold together, so ask for all, and let a failure say where to stop.
        preferred = [options[0] if len(options) > 1 else TRUE for options in rest]
        while not formula.solve([*fixed, *preferred]):
            preferred = _through_last_of(formula.core, preferred)[:-1]
        fixed += preferred
        places += [0] * len(preferred)
        if len(preferred) < len(rest):
            others = rest[len(preferred)][1:]
            place, _ = first_possible(formula, fixed, others, formula.model())
            fixed.append(others[place])
            places.append(place + 1)
    return places


def first_possible(
    formula: Formula, hard: Sequence[int], options: Options, model: Sequence[int]
) -> tuple[int, Sequence[int]]:
    """Given a model of `hard`: the place of the first option that can hold, and a model of that."""
    low, high = 0, _first_true(options, model)
    # The first usually works; failing that, the model's is usually the best.
    guesses = [low, high - 1]
    while low < high:
        guess = guesses.pop(0) if guesses else (low + high) // 2
        if formula.solve([*hard, options[guess]]):
            model = formula.model()
            high = _first_true(options, model)
        else:
            low = guess + 1
    return high, model


def minimal_clash(formula: Formula, hard: Sequence[int], soft: Sequence[int]) -> list[int]:
    """Call straight after these failed together. A minimal core, preferring earlier `soft` ones."""
    needed: list[int] = []
    core, untried = formula.core, list(soft)
    while untried := _through_last_of(core, untried):
        last = untried.pop()
        if formula.solve([*hard, *needed, *untried]):
            needed.insert(0, last)
        else:
            core = formula.core
    return needed


def fewest_to_drop(
    formula: Formula, hard: Sequence[int], weights: Mapping[int, int]
) -> set[int] | None:
    """A correction set of least weight: the cheapest hitting set of the cores found so far."""
    cores: list[list[int]] = []
    dropped: set[int] = set()
    while found := _disjoint_cores(
        formula, hard, [each for each in weights if each not in dropped]
    ):
        if not found[-1]:
            return None
        cores += found
        dropped = _cheapest_hitting_set(cores, weights)
    return dropped


def _disjoint_cores(formula: Formula, hard: Sequence[int], soft: list[int]) -> list[list[int]]:
    """The last is empty if `hard` fails by itself."""
    cores: list[list[int]] = []
    while all(cores) and not formula.solve([*hard, *soft]):
        core = [literal for literal in soft if literal in formula.core]
        cores.append(minimal_clash(formula, hard, core) if len(core) > 1 else core)
        soft = [literal for literal in soft if literal not in cores[-1]]
    return cores


def _cheapest_hitting_set(cores: list[list[int]], weights: Mapping[int, int]) -> set[int]:
    """Of two that weigh the same, the one that spares the later literals."""
    forced = {core[0] for core in cores if len(core) == 1}
    open_cores = [core for core in cores if forced.isdisjoint(core)]
    if not open_cores:
        return forced
    from pysat.examples.hitman import Hitman

    members = [literal for literal in weights if any(literal in core for core in open_cores)]
    costs = {each: (weights[each] << len(members)) + (1 << n) for n, each in enumerate(members)}
    with Hitman(bootstrap_with=open_cores, weights=costs, htype="sorted") as hitman:
        return forced | set(hitman.get())


def _through_last_of(core: frozenset[int], literals: list[int]) -> list[int]:
    """The shortest prefix of `literals` that includes every one of them that is in the core."""
    return literals[: max(map(literals.index, core.intersection(literals)), default=-1) + 1]


def _first_true(options: Options, model: Sequence[int]) -> int:
    """Options that are newer than the model count as false, so an earlier one may hold too."""

    def holds(literal: int) -> bool:
        return abs(literal) <= len(model) and model[abs(literal) - 1] == literal

    return bisect_left(options, True, key=holds)
