"""Loads the `Situation` that a commit's verdict depends on.

That includes our own resolver's answer, if a job failed to resolve or kept an old version.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.ci_logs.summary import LogSummary, ResolverError
from backline.errors import InputError
from backline.features.ci import last_release, stored_attempts
from backline.features.ci.config import CiConfig
from backline.features.ci.heads import CommitFacts, FollowedCommit, cache_drop, workspace_at
from backline.features.compat.pending import Pending, load_pending, with_pending
from backline.github.checks import required_checks
from backline.julia.bounds import INFINITY, VersionSet
from backline.julia.ci_config.jobs import matches
from backline.julia.registry.catalog import Catalog
from backline.julia.resolver.problem import Pin
from backline.julia.resolver.resolver import Resolver
from backline.julia.stdlibs import Julia
from backline.julia.version import Version, parse_version
from backline.julia.workspace import Workspace
from backline.planning.ci.baseline import turned_red
from backline.planning.ci.causes import effective_history, tested_version
from backline.planning.ci.checks import Attempt, Outcome, histories
from backline.planning.ci.failures import SERVER_LAG, is_the_only_fit
from backline.planning.ci.situation import Bump, Registration, Resolution, Situation
from backline.planning.compat.prover import Prover
from backline.service.core.registry_poll import snapshot
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo
from backline.store.base import Json
from backline.store.tables.ci import AttemptKind, AttemptRow, RegisteredRow
from backline.store.tables.compat import ClosureRow, LineRow, PendingRow

REQUIRED = "required"

RESOLUTION_KEY = "resolution"
_RESOLVES = (
    "{} itself resolves today, so look at what the job adds to it: "
    "other packages, test dependencies, pins or a Manifest."
)


def load_situation(
    repo: Repo,
    subject: FollowedCommit,
    rows: Sequence[AttemptRow],
    facts: CommitFacts,
    logged: Sequence[AttemptRow],
    release: last_release.Released | None,
) -> Situation:
    """Load all but the reruns. Only the logs of `logged` are used, even if others are stored."""
    head, pull, policy = subject.head, subject.pull, CiConfig.stored_in(repo.row).policy
    shown = {row.key for row in logged}
    own = tuple(
        one if row.key in shown else replace(one, log=None)
        for row in stored_attempts.counted(rows)
        for one in [stored_attempts.as_attempt(row)]
    )
    newest = [effective_history(history)[-1] for history in histories(own).values()]
    failed = [one for one in newest if one.has_failed]
    required = _required(repo, subject, rows)
    with repo.context.database.read() as session:
        base = last_release.results(session, repo.id, release) if release else None
        if pull:
            base = _base(session, subject) if failed else ()
        else:
            required -= _only_for_pull_requests(session, subject) - {one.name for one in own}
    resolved = _resolve(repo, subject, failed)
    # What is said of a whole Buildkite build holds for its jobs.
    builds = {row.name for row in rows if row.kind == AttemptKind.STATUS and row.run}
    advisory = [f"{name}/*" for name in sorted(builds) if matches(name, policy.advisory)]
    situation = Situation(
        branch=head.branch,
        pushed_at=head.seen_at,
        now=repo.context.clock(),
        attempts=own,
        base=base,
        release=release.name if release else None,
        required=tuple(sorted(required)),
        draft=bool(pull and pull.draft),
        draft_skips_jobs=facts.draft_skips_jobs,
        markers=facts.markers,
        registrations=resolved.registrations,
        resolution=resolved.resolution,
        bumps=_with_julias(repo, subject, facts.bumps, newest),
        policy=replace(policy, advisory=(*policy.advisory, *advisory)),
    )
    return replace(situation, registered=_registered_since_green(repo, situation))


def _required(repo: Repo, subject: FollowedCommit, rows: Sequence[AttemptRow]) -> set[str]:
    if subject.control:
        return set()
    branch = subject.head.branch
    names = set(subject.cached(REQUIRED, branch, lambda: required_checks(repo.api, branch)))
    redundant = stored_attempts.redundant_build_statuses(rows)
    builds = {row.run for row in redundant if row.name in names}
    jobs = {row.name for row in rows if row.run in builds and row.outcome == Outcome.FAILED}
    return (names | jobs) - {row.name for row in stored_attempts.latest(rows) if row in redundant}


def _base(session: Session, subject: FollowedCommit) -> tuple[Attempt, ...]:
    head = subject.head
    history = stored_attempts.line_history(session, head.repository_id, head.branch)
    others = (other for other in history if other.sha != head.sha)
    return tuple(one for other in others for one in stored_attempts.attempts_on(session, other))


def _only_for_pull_requests(session: Session, subject: FollowedCommit) -> set[str]:
    """Checks that reported on merged pull requests, and never on a commit of the line."""
    head = subject.head
    history = stored_attempts.line_history(session, head.repository_id, head.branch)
    names = select(AttemptRow.name).filter_by(repository_id=head.repository_id).distinct()

    def on(shas: list[str]) -> set[str]:
        return set(session.scalars(names.where(AttemptRow.sha.in_(shas))))

    commits = [other.sha for other in history if other.on_line_at]
    return on([other.sha for other in history if not other.on_line_at]) - on(commits)


def _registered_since_green(repo: Repo, situation: Situation) -> tuple[Registration, ...]:
    """Versions of the line's dependencies that were registered since a failing check last
    passed.
    """
    turned = list(turned_red(situation))
    if not turned:
        return ()
    since = min(passed.started_at for passed, _ in turned)
    line = select(LineRow.id).filter_by(repository_id=repo.id, branch=situation.branch)
    with repo.context.database.read() as session:
        rows = session.scalars(select(RegisteredRow).where(RegisteredRow.at > since)).all()
        closure = set(session.scalars(select(ClosureRow.uuid).where(ClosureRow.line_id.in_(line))))
    names = {name for pair in turned for one in pair if one.log for name, _ in one.log.installed}
    if rows and closure:
        # The page shows a broken registry by itself.
        with suppress(RegistryUnavailableError, InputError):
            catalog = snapshot(repo.context).catalog
            names |= {listing.name for uuid in closure for listing in catalog.listings(uuid)}
    return tuple(
        Registration(row.name, parse_version(row.version), merged_at=row.at)
        for row in rows
        if row.name in names
    )


@dataclass(frozen=True)
class Resolved:
    resolution: Resolution
    registrations: tuple[Registration, ...] = ()


def _resolve(repo: Repo, subject: FollowedCommit, failed: Sequence[Attempt]) -> Resolved:
    """`failed` are the newest attempts of the checks that fail."""
    unresolved = [one for one in failed if one.log and one.log.resolver]
    logs = [one.log for one in unresolved if one.log]
    if not logs:
        cache_drop(subject.head, RESOLUTION_KEY)
        return Resolved(Resolution())
    candidates = _candidates(repo, min(one.started_at for one in unresolved) - SERVER_LAG)
    try:
        registries = snapshot(repo.context)
        inputs = (registries.states, list(map(repr, candidates)), sorted(map(repr, logs)))
        found = subject.cached(
            RESOLUTION_KEY,
            inputs,
            lambda: _ask(repo, subject, registries.catalog, logs, candidates),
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
    subject: FollowedCommit,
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
    """The candidates that resolution needs. If any one of several would do, the last is kept."""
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


def _with_julias(
    repo: Repo, subject: FollowedCommit, bumps: Sequence[Bump], attempts: Sequence[Attempt]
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
            julias = subject.cached("julias", inputs, lambda: find(registries.catalog))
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
