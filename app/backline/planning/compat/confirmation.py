"""Proving a finding's way out once more, on the project files as they were committed."""

from dataclasses import replace

from backline.julia.resolver.problem import Pin
from backline.julia.resolver.resolver import Resolver
from backline.julia.workspace import Workspace
from backline.planning.compat.findings import Finding
from backline.planning.compat.prover import Prover


def confirmed(resolver: Resolver, committed: Workspace, finding: Finding) -> Finding:
    """With the Julias on which it holds there, and the versions chosen on the newest of them.

    Moved bounds, a port and other findings' edits can each change both.
    """
    package = next((each for each in committed.packages if each.name == finding.package), None)
    prover = Prover(resolver, committed, package=package)
    target = finding.target
    pins = [Pin.exactly(target.name, target.uuid, target.version)] if target else []
    julias = prover.resolving([j for j in prover.problems if j.label in finding.julias], *pins)
    solution = (prover.ask(julias[-1], *pins).solution() if julias else None) or {}
    chosen = {each.name: str(each.version) for each in solution.values()}
    return replace(
        finding,
        julias=tuple(julia.label for julia in julias),
        installs=tuple((name, chosen[name]) for name, _ in finding.installs if name in chosen),
    )
