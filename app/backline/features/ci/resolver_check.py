"""Our own resolver's word on a commit whose CI could not resolve, or kept an old version."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import select

from backline.ci_logs.summary import LogSummary, ResolverError
from backline.errors import InputError
from backline.features.ci.facts import workspace_at
from backline.features.ci.heads import Subject, forget
from backline.features.compat.pending import Pending, load_pending, with_pending
from backline.julia.bounds import INFINITY, VersionSet
from backline.julia.registry.catalog import Catalog
from backline.julia.resolver.problem import Pin
from backline.julia.resolver.resolver import Resolver
from backline.julia.stdlibs import Julia
from backline.julia.version import Version, parse_version
from backline.julia.workspace import Workspace
from backline.planning.ci.causes import tested_version
from backline.planning.ci.checks import Attempt
from backline.planning.ci.situation import Bump, Registration, Resolution
from backline.planning.ci.unresolved import SERVER_LAG, is_the_only_fit
from backline.planning.compat.prover import Prover
from backline.service.core.registry_poll import snapshot
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo
from backline.store.base import Json
from backline.store.tables.ci import RegisteredRow
from backline.store.tables.pending import PendingRow

MEMO = "resolution"
_RESOLVES = (
    "{} itself resolves today, so look at what the job adds to it: "
    "other packages, test dependencies, pins or a Manifest."
)


@dataclass(frozen=True)
class Resolved:
    resolution: Resolution
    registrations: tuple[Registration, ...] = ()


def resolve(repo: Repo, subject: Subject, failed: Sequence[Attempt]) -> Resolved:
    """`failed` are the newest attempts of the checks that fail."""
    unresolved = [one for one in failed if one.log and one.log.resolver]
    logs = [one.log for one in unresolved if one.log]
    if not logs:
        forget(subject.head, MEMO)
        return Resolved(Resolution())
    candidates = _candidates(repo, min(one.started_at for one in unresolved) - SERVER_LAG)
    try:
        registries = snapshot(repo.context)
        inputs = (registries.states, list(map(repr, candidates)), sorted(map(repr, logs)))
        found = subject.remembered(
            MEMO, inputs, lambda: _ask(repo, subject, registries.catalog, logs, candidates)
        )
    except (RegistryUnavailableError, InputError) as error:
        return Resolved(Resolution((f"Backline could not resolve it for itself. {error}",)))
    needed = (replace(one, is_proved=True) for one in candidates if str(one) in found["needed"])
    resolution = Resolution(tuple(found["explanation"]), tuple(found["blockers"]))
    return Resolved(resolution, tuple(needed))


def _candidates(repo: Repo, since: datetime) -> list[Registration]:
    """What is pending, and what was registered too late for the jobs to have seen it."""
    with repo.context.database.read() as session:
        pending = session.scalars(select(PendingRow)).all()
        recent = session.scalars(select(RegisteredRow).where(RegisteredRow.at > since)).all()
    merged = {
        Registration(row.name, parse_version(row.version), merged_at=row.at) for row in recent
    }
    waiting = {Registration(row.name, parse_version(row.version), row.url) for row in pending}
    # A registry can show a version before its pull request is seen to be closed.
    return sorted(merged | (waiting - merged))


def _ask(
    repo: Repo,
    subject: Subject,
    catalog: Catalog,
    logs: Sequence[LogSummary],
    candidates: Sequence[Registration],
) -> Json:
    errors = [log.resolver for log in logs if log.resolver]
    by_log = [one for one in candidates if _log_asks_for(one, errors, catalog)]
    names = {name for error in errors for name, _ in error.requirements}
    found: Json = {"explanation": [], "blockers": [], "concerns": sorted(names)}
    workspace = workspace_at(repo, subject)
    if workspace is None:
        return found | {"needed": list(map(str, by_log))}
    with Resolver(catalog) as resolver:
        provers = Prover.for_each(resolver, workspace)
        closure = {uuid for each in provers for uuid in each.closure()}
        prover = _failing_package(provers, logs, {*names, *(error.package for error in errors)})
        package, julias = prover.package, _julias(prover, logs)
    found["concerns"] += sorted(closure)
    pending = load_pending(repo.context, catalog, closure)
    with Resolver(with_pending(catalog, pending)) as resolver:
        prover = Prover(resolver, workspace, package=package)
        working = prover.resolving(julias)
        if julias and not working:
            # A version that we have tried, and that does not help, is not worth waiting for.
            tried = {_label(each) for each in pending}
            needed = [one for one in by_log if not one.merged_at and str(one) not in tried]
            return found | _obstacles(prover, julias) | {"needed": list(map(str, needed))}
        needed = [*by_log, *(one for julia in working for one in _used(prover, julia, candidates))]
        if broken := [julia for julia in julias if julia not in working]:
            found |= _obstacles(prover, broken)
        elif julias:
            found["explanation"] = [_RESOLVES.format(prover.name)]
    return found | {"needed": list(map(str, needed))}


def _failing_package(
    provers: Sequence[Prover], logs: Sequence[LogSummary], named: set[str]
) -> Prover:
    """The root package, unless it resolves and the errors name a side package that does not."""
    root = provers[0]
    for prover in provers:
        own = {prover.name, *prover.package.deps.keys() - root.workspace.dependencies.values()}
        if (prover is root or own & named) and set(_julias(prover, logs)) - set(prover.working):
            return prover
    return root


def _label(pending: Pending) -> str:
    return str(Registration(pending.name, parse_version(pending.version)))


def _julias(prover: Prover, logs: Sequence[LogSummary]) -> list[Julia]:
    """Those that the failing jobs ran on; if no log says, all that are claimed."""
    lines = {parse_version(log.julia).line for log in logs if log.julia}
    return [j for j in prover.problems if j.version.line in lines] or list(prover.problems)


def _log_asks_for(one: Registration, errors: Sequence[ResolverError], catalog: Catalog) -> bool:
    """This covers what our resolver is not asked about, such as a test's dependencies."""
    named = [error for error in errors if one.name in dict(error.requirements)]
    try:
        registered = catalog.find(one.name).versions if named else ()
    except InputError:
        registered = ()
    return any(is_the_only_fit(one, error, registered) for error in named)


def _used(
    prover: Prover, julia: Julia, candidates: Sequence[Registration]
) -> Iterator[Registration]:
    """Those without which nothing resolves. Of several that would each do, the last is kept."""
    solution = prover.ask(julia).solution() or {}
    installed = {each.name: (uuid, each.version) for uuid, each in solution.items()}
    without: list[Pin] = []
    for one in sorted(candidates, key=lambda each: (bool(each.merged_at), each.name)):
        if one.name in installed and installed[one.name][1] >= one.version:
            older = VersionSet.of([((0, 0, 0), one.version.triple)])
            pin = Pin(one.name, installed[one.name][0], older)
            if prover.ask(julia, *without, pin).resolves():
                without.append(pin)
            else:
                yield one


def _obstacles(prover: Prover, julias: Sequence[Julia]) -> Json:
    remedy = prover.remedy(julias)
    edits = [f'{edit.name} = "{edit.new}" in {edit.file}' for edit in remedy.edits]
    advice = [f"It would resolve with {', '.join(edits)}."] if edits else remedy.obstacles()
    where = f"For {prover.name} on Julia {', '.join(julia.label for julia in julias)}:"
    return {"explanation": [where, *remedy.proof.sentences, *advice], "blockers": remedy.blockers}


def with_julias(
    repo: Repo, subject: Subject, bumps: Sequence[Bump], attempts: Sequence[Attempt]
) -> tuple[Bump, ...]:
    """A job may keep the old version on a Julia where the new one cannot be installed."""
    behind = [
        bump
        for bump in bumps
        if any((seen := tested_version(one, bump)) and seen < bump.version for one in attempts)
    ]

    def find(catalog: Catalog) -> Json:
        workspace = workspace_at(repo, subject)
        return {b.name: _installable_on(catalog, workspace, b) for b in behind if workspace}

    julias: Json = {}
    try:
        if behind:
            registries = snapshot(repo.context)
            inputs = (repo.context.clock().date(), list(map(repr, behind)))
            julias = subject.remembered("julias", inputs, lambda: find(registries.catalog))
    except (RegistryUnavailableError, InputError):
        julias = {}
    return tuple(replace(bump, julias=tuple(julias.get(bump.name, ()))) for bump in bumps)


def _installable_on(catalog: Catalog, workspace: Workspace, bump: Bump) -> list[str]:
    known = (uuid for uuid, name in workspace.dependencies.items() if name == bump.name)
    uuid = next(known, None) or catalog.find(bump.name).uuid
    pin = Pin(bump.name, uuid, _from(bump.version))
    with Resolver(catalog) as resolver:
        provers = Prover.for_each(resolver, workspace)
        prover = next((p for p in provers if uuid in p.workspace.dependencies), provers[0])
        return [julia.label for julia in prover.resolving(prover.problems, pin)]


def _from(version: Version) -> VersionSet:
    return VersionSet.of([(version.triple, INFINITY)])
