"""Turns a minimal unsatisfiable core into a few plain sentences."""

from collections.abc import Iterator, Sequence
from functools import reduce

from backline.julia.bounds import ANY, VersionSet, parse_compat
from backline.julia.project import Bound
from backline.julia.registry.package import JULIA, Need
from backline.julia.resolver.formula import Edge
from backline.julia.resolver.ladder import TRUE
from backline.julia.resolver.problem import Pin, Requirement
from backline.julia.resolver.proof import Proof, Step
from backline.julia.resolver.resolver import Question
from backline.julia.resolver.search import minimal_clash
from backline.julia.resolver.universe import runs
from backline.julia.version import Version
from backline.phrases import listed

Fact = Pin | Bound | Requirement | Edge


def explain(question: Question, *, caps: bool = True) -> Proof:
    """Why a question does not resolve. Without `caps`, third parties' upper bounds are ignored."""
    if question.fault:
        return Proof((), question.fault)
    for limit, literal in question.limits.items():
        if literal == -TRUE:
            return _sibling_clash(question, limit)
    return _ProofBuilder(question).build(_minimal_core(question, caps))


def describe_versions(versions: Sequence[Version], mask: int) -> str:
    stretches = [
        f"{versions[start]} to {versions[end - 1]}" if end - start > 1 else str(versions[start])
        for start, end in runs(mask)
    ]
    if len(stretches) > 3:
        stretches[2:-1] = ["others"]
    return listed(stretches)


def _sibling_clash(question: Question, limit: Bound | Pin) -> Proof:
    name, version = question.problem.siblings[limit.uuid]
    if isinstance(limit, Pin):
        return Proof((_pinned(limit),), f"{name} is at {version} here, not {limit.allowed}.", name)
    return Proof((_entry(limit, ""),), f"But {name} is at {version} here.", name)


def _minimal_core(question: Question, caps: bool) -> list[Fact]:
    formula = question.formula
    facts: dict[int, Fact] = {}
    # Where two files say the same, the first is quoted.
    for requirement in question.problem.requirements:
        facts.setdefault(question.presence.get(requirement.uuid, TRUE), requirement)
    for limit, literal in question.limits.items():
        facts.setdefault(literal, limit)
    facts.pop(TRUE, None)
    hard = [formula.all_caps if caps else TRUE, *question.context]
    hard += [each for pin in question.pins for each in _pin_literals(question, pin)]
    for edges in _edges_by_distance(question):
        facts |= {formula.edge(*edge): edge for edge in edges}
        soft = [literal for literal in facts if literal not in hard]
        if not formula.solve([*hard, *soft]):
            break
    # The nearest facts come first, so that the proof prefers our own bounds and direct
    # dependencies.
    return [*question.pins, *(facts[literal] for literal in minimal_clash(formula, hard, soft))]


def _pin_literals(question: Question, pin: Pin) -> tuple[int, int]:
    return question.presence.get(pin.uuid, TRUE), question.limits[pin]


def _edges_by_distance(question: Question) -> Iterator[list[Edge]]:
    """No edges, then the pinned packages', then those of packages ever farther from us."""
    formula, seen = question.formula, set(question.problem.siblings)
    yield []
    frontier, beyond = [pin.uuid for pin in question.pins], list(question.roots)
    while frontier or beyond:
        nodes = [
            formula.universe.node(uuid) for uuid in dict.fromkeys(frontier) if uuid not in seen
        ]
        seen.update(frontier)
        yield [Edge(node.uuid, dependency) for node in nodes for dependency in node.needs]
        frontier, beyond = [*beyond, *(uuid for node in nodes for uuid in node.strong)], []


def _pinned(pin: Pin) -> Step:
    """It has no sentence: whoever shows the proof has said which version it is about."""
    return Step("", "", pin.name, str(pin.allowed), True, "")


def _entry(bound: Bound, consequence: str) -> Step:
    sentence = f'{bound.file} has {bound.name} = "{bound.text}"{consequence}.'
    return Step(bound.file, "", bound.name, str(bound.allowed), True, sentence)


class _ProofBuilder:
    """Applies the core's facts one at a time, saying what each rules out, until one clashes."""

    def __init__(self, question: Question) -> None:
        self._universe = question.formula.universe
        self._problem = question.problem
        self._pins = {pin.uuid: pin for pin in question.pins}
        self._required = set(question.presence)
        self._left: dict[str, int] = {}
        self._steps: list[Step] = []

    def build(self, facts: Sequence[Fact]) -> Proof:
        limited = {fact.uuid for fact in facts if isinstance(fact, Pin | Bound)}
        edges = [fact for fact in facts if isinstance(fact, Edge)]
        for fact in facts:
            if isinstance(fact, Pin | Bound) and fact.uuid not in self._problem.siblings:
                self._apply_limit(fact)
            elif isinstance(fact, Requirement) and fact.uuid not in limited:
                sentence = f"{fact.file} depends on {fact.name}."
                self._steps.append(Step(fact.file, "", fact.name, str(ANY), True, sentence))
        mentioned = [fact.uuid for fact in facts if not isinstance(fact, Edge)]
        mentioned += [uuid for edge in edges for uuid in edge if self._constant(uuid) is None]
        # What Julia rules out is the least surprising, so it comes first.
        edges.sort(key=lambda edge: edge.dependency != JULIA)
        unused = list(edges)
        while (clash := self._clash(mentioned)) is None:
            edge = next((edge for edge in (*unused, *edges) if self._apply_edge(edge)), None)
            if edge is None:
                return self._give_up(unused)
            unused = [other for other in unused if other != edge]
        return Proof(tuple(self._steps), self._conclusion(clash), self._universe.node(clash).name)

    def _remaining(self, uuid: str) -> int:
        return self._left.get(uuid, self._universe.node(uuid).everything)

    def _clash(self, mentioned: Sequence[str]) -> str | None:
        return next((u for u in mentioned if u in self._required and not self._remaining(u)), None)

    def _constant(self, uuid: str) -> tuple[str, Version] | None:
        if uuid == JULIA:
            return "Julia", self._problem.julia.version
        return self._problem.siblings.get(uuid)

    def _apply_limit(self, limit: Pin | Bound) -> None:
        node = self._universe.node(limit.uuid)
        admitted = limit.allowed.mask(node.versions)
        self._left[limit.uuid] = self._remaining(limit.uuid) & admitted
        if isinstance(limit, Pin):
            self._steps.append(_pinned(limit))
        elif limit.allowed != parse_compat(limit.text):
            self._steps.append(_entry(limit, ", and no edit lowers a bound"))
        elif node.package is None:
            self._steps.append(_entry(limit, ""))
        elif admitted:
            consequence = f", which admits {describe_versions(node.versions, admitted)}"
            self._steps.append(_entry(limit, consequence))
        else:
            yanked = any(map(limit.allowed.admits, node.package.releases))
            what = "only yanked versions" if yanked else "no registered version"
            self._steps.append(_entry(limit, f", which admits {what}"))

    def _apply_edge(self, edge: Edge) -> bool:
        """Narrow one end of the edge by the other. False if nothing follows from it yet."""
        package, dependency = edge
        left, needs = self._remaining(package), self._needs(edge)
        if constant := self._constant(dependency):
            return self._rule_out(edge, [n for n in needs if not n.allowed.admits(constant[1])])
        binding = [need for need in needs if not need.weak or dependency in self._required]
        target, before = self._universe.node(dependency), self._remaining(dependency)
        if package in self._required and sum(need.versions for need in binding) == left:
            after = before & _union(binding).mask(target.versions)
            if after != before or dependency not in self._required:
                self._left[dependency] = after
                self._required.add(dependency)
                self._say(edge, binding)
                return True
        return self._rule_out(
            edge, [need for need in binding if not need.allowed.mask(target.versions) & before]
        )

    def _needs(self, edge: Edge) -> list[Need]:
        left = self._remaining(edge.package)
        return [
            need._replace(versions=need.versions & left)
            for need in self._universe.node(edge.package).binding(edge.dependency)
            if need.versions & left
        ]

    def _rule_out(self, edge: Edge, needs: Sequence[Need]) -> bool:
        if needs:
            self._left[edge.package] = self._remaining(edge.package) & ~sum(
                n.versions for n in needs
            )
            self._say(edge, needs)
        return bool(needs)

    def _say(self, edge: Edge, needs: Sequence[Need]) -> None:
        node, constant = self._universe.node(edge.package), self._constant(edge.dependency)
        mask, allowed = sum(need.versions for need in needs), _union(needs)
        name = constant[0] if constant else self._universe.node(edge.dependency).name
        versions = describe_versions(node.versions, mask)
        ending = "s" if mask.bit_count() == 1 else ""
        if edge.dependency == JULIA:
            claim = f"support{ending} only Julia {allowed}"
        elif any(need.weak for need in needs):
            claim = f"work{ending} only with {name} {allowed}"
        else:
            claim = f"need{ending} {name}" + (f" {allowed}" if allowed != ANY else "")
        if constant:
            claim += f", not {constant[1]}"
        sentence = f"{node.name} {versions} {claim}."
        self._steps.append(Step(node.name, versions, name, str(allowed), False, sentence))

    def _conclusion(self, uuid: str) -> str:
        node, julia = self._universe.node(uuid), self._problem.julia
        if uuid in julia.stdlibs:
            but = "But " if any(step.sentence for step in self._steps) else ""
            return f"{but}Julia {julia.version} comes with {node.name} {node.versions[0]}."
        if not node.versions and node.package and node.package.releases:
            return f"Every version of {node.name} is yanked."
        if node.package is None and uuid in self._pins:
            return f"{self._pins[uuid].name} is not registered."
        if not node.versions:
            return f"{node.name} has no version that can be installed."
        if pin := self._pins.get(uuid):
            if not pin.allowed.mask(node.versions):
                return f"{node.name} {pin.allowed} is not registered, or is yanked."
            return f"That rules out {node.name} {pin.allowed}."
        return f"That leaves no version of {node.name}."

    def _give_up(self, unused: Sequence[Edge]) -> Proof:
        """Propagation alone found no clash, so list the rest of the core, case by case."""
        for edge in unused:
            for need in self._needs(edge):
                self._say(edge, [need])
        return Proof(tuple(self._steps), "No choice of versions meets all of these.")


def _union(needs: Sequence[Need]) -> VersionSet:
    return reduce(VersionSet.union, (need.allowed for need in needs))
