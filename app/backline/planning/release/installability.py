"""Whether each planned version resolves, as AutoMerge's `Pkg.add` will need it to."""

from collections.abc import Iterator, Sequence

from backline.julia.automerge import (
    EarlyJulia,
    claimed_julias,
    lost_julias,
    tested_julias,
)
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.overlay import with_registered
from backline.julia.registry_tools import Caveat, NewVersion
from backline.julia.resolver.explain import explain
from backline.julia.resolver.problem import Pin, Problem
from backline.julia.resolver.resolver import Question, Resolver
from backline.julia.stdlibs import Julia, known_julias
from backline.phrases import listed
from backline.planning.release.gate import Item, ItemState, judged
from backline.planning.release.plan import PlannedPackage, ReleasePlan

RESOLVES = "resolves"


def install_items(plan: ReleasePlan, catalog: Catalog) -> list[Item]:
    """One for each wave, and once every wave resolves somewhere, one for AutoMerge's two Julias."""
    items, faults, tried = list[Item](), list[str | Caveat](), list[str]()
    for number, wave in enumerate(plan.waves, 1):
        registered = (package.project for each in plan.waves[:number] for package in each)
        with Resolver(with_registered(catalog, registered)) as resolver:
            trials = [_Trial(package, wave, resolver) for package in wave]
            items.append(_wave_item(number, trials))
            if all(item.state is ItemState.PASSED for item in items):
                faults += [fault for trial in trials for fault in trial.faults_at_ends()]
                tried += [trial.resolves_on(trial.ends) for trial in trials]
    if all(item.state is ItemState.PASSED for item in items):
        title = "Each package resolves on the lowest and the highest Julia that it claims"
        items.append(judged("installs", title, faults, *tried))
    return items


def dropped_julia_faults(package: NewVersion) -> Iterator[str | Caveat]:
    """A patch that drops a Julia strands its users there, also where AutoMerge allows it.

    A Julia on which the last release does not install has no users, and `installs` may demand
    that it be dropped.
    """
    # A bound that admits no Julia at all is reported by `bounded`.
    previous = next((v for v in package.earlier if v.line == package.version.line), None)
    if previous is None or package.project.julia.is_empty:
        return
    if (lost := lost_julias(package, previous)).is_empty:
        return
    loss = f"{package.name} {previous} supports Julia {lost}; {package.version} would not."
    pin = Pin.exactly(package.name, str(package.project.uuid), previous)
    julias = claimed_julias(lost)
    with Resolver(package.catalog) as resolver:
        may_have_users = not julias or any(
            pin.uuid in julia.stdlibs or resolver.ask(Problem(julia, {}, (), ()), pin).resolves()
            for julia in julias
        )
    if may_have_users:
        yield loss
    else:
        labels = listed([julia.label for julia in julias])
        yield Caveat(f"{loss} But {previous} does not install on Julia {labels} anyway.")


class _Trial:
    """One package, added by itself: the others of its wave may be merged after it."""

    def __init__(
        self, package: PlannedPackage, wave: Sequence[PlannedPackage], resolver: Resolver
    ) -> None:
        self._label = f"{package.name} {package.version}"
        self._pin = Pin.exactly(package.name, str(package.project.uuid), package.version)
        self._peers = [each for each in wave if each is not package]
        self._resolver = resolver
        self._claimed = claimed_julias(package.project.julia)
        self.ends = tested_julias(package.project.julia)

    def on_any_julia(self) -> tuple[bool, str]:
        """Whether it resolves on one, and the sentence that says so."""
        known = [julia for julia in self._claimed if not isinstance(julia, EarlyJulia)]
        if not known:
            return False, f"{self._label} claims no Julia from {known_julias()[0].label} on."
        julia = next((each for each in reversed(known) if self._ask(each).resolves()), None)
        if julia is None:
            return False, self._failure(known)
        if self._needs_a_peer(julia):
            return (
                False,
                f"{self._label} and another package of its wave each need the other first.",
            )
        return True, self.resolves_on([julia])

    def faults_at_ends(self) -> Iterator[str | Caveat]:
        for julia in self.ends:
            if self._pin.uuid in julia.stdlibs:
                yield Caveat(f"Julia {julia.label} was not tried: it may ship {self._pin.name}.")
            elif not self._ask(julia).resolves():
                end = "lowest" if julia is self.ends[0] else "highest"
                yield self._failure([julia], f", the {end} that it claims")
            elif self._needs_a_peer(julia):
                yield f"On Julia {julia.label}, {self._label} needs another package of its wave."
            elif isinstance(julia, EarlyJulia):
                yield Caveat(f"Standard libraries were not checked for Julia {julia.label}.")
        newest = self._claimed[-1]
        is_upcoming = newest not in self.ends and self._ask(self.ends[-1]).resolves()
        if is_upcoming and not self._ask(newest).resolves():
            when = "which AutoMerge tries once that is released"
            yield Caveat(f"{self._label} does not install on Julia {newest.label}, {when}.")

    def resolves_on(self, julias: Sequence[Julia]) -> str:
        return f"{self._label} resolves on Julia {listed([each.label for each in julias])}."

    def _failure(self, julias: Sequence[Julia], aside: str = "") -> str:
        labels, proof = listed([each.label for each in julias]), explain(self._ask(julias[-1]))
        headline = f"{self._label} does not install on Julia {labels}{aside}."
        return " ".join((headline, *proof.sentences))

    def _ask(self, julia: Julia) -> Question:
        return self._resolver.ask(Problem(julia, {}, (), ()), self._pin)

    def _needs_a_peer(self, julia: Julia) -> bool:
        question = self._ask(julia)
        formula = question.formula
        pending = [
            -formula.at_least(uuid, formula.universe.node(uuid).versions.index(peer.version))
            for peer in self._peers
            if (uuid := str(peer.project.uuid)) in question.reach.uuids
        ]
        return bool(pending) and not formula.solve([*question.assumptions(), *pending])


def _wave_item(number: int, trials: Sequence[_Trial]) -> Item:
    results = [trial.on_any_julia() for trial in trials]
    title = f"Wave {number} resolves against the registry as it will then be"
    faults = (sentence for resolves, sentence in results if not resolves)
    return judged(f"{RESOLVES}:{number}", title, faults, *(sentence for _, sentence in results))
