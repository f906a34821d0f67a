"""`/backline impact`."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from backline.errors import InputError
from backline.features.compat.pending import read_pending
from backline.features.impact.apply import start
from backline.features.impact.load import load_version, stored_projects
from backline.github.pulls import get_pull
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Package
from backline.julia.target import Target
from backline.julia.version import dotted
from backline.planning.compat.impact import Impact, Release, Stage, dependents_of, find_impact
from backline.planning.lines.survey import WorkspaceReader
from backline.service.commands.request import Request
from backline.service.core.registry_poll import snapshot
from backline.service.feature import Command, CommandResult, Permission
from backline.service.templates import render
from backline.store.tables.core import CommandStatus
from backline.store.tables.impact import RolloutOriginRow

MAX_UPSTREAMS = 3
"""For one comment. Each can take as long as several of Pkg's resolves."""


@dataclass(frozen=True)
class _Report:
    impact: Impact
    stage: Stage
    has_project: bool
    rollout_url: str | None


def _impact(request: Request) -> str | CommandResult:
    if len(request.words) > 1:
        raise InputError(request.words[1], "is one word too many; give one NAME@VERSION")
    asked = [Target.parse(word) for word in request.words]
    if not asked and not request.on_pull_request:
        raise InputError("/backline impact", "needs NAME@VERSION outside a pull request")
    projects = _proposed_projects(request) if request.on_pull_request else []
    # People ask the minute that a version is up, which may be before the next poll.
    catalog = snapshot(request.repo.context, fresh=True).catalog
    targets = asked or _breaking_bumps(catalog, projects)
    if not targets:
        request.reply(render("impact/nothing.md"))
        return CommandResult(CommandStatus.NOTHING, "Nothing: it makes no breaking version bump.")
    read_pending(request.repo.context)
    reports = [_report(request, catalog, each, projects) for each in targets[:MAX_UPSTREAMS]]
    request.reply(render("impact/answer.md", reports=reports, left_out=targets[MAX_UPSTREAMS:]))
    return " ".join(f"{each.impact.upstream.name}: {each.impact.summary}" for each in reports)


def _proposed_projects(request: Request) -> Sequence[Project]:
    """The packages as the pull request would leave them."""
    repo = request.repo
    head = get_pull(repo.api, request.number).head.sha
    repo.fetch_heads([(request.number, head)])
    if repo.git.commit_of(head) is None:
        raise InputError(f"#{request.number}", "was pushed to just now; please ask again")
    workspace = WorkspaceReader(repo.git).at(head)
    return workspace.packages if workspace else ()


def _breaking_bumps(catalog: Catalog, projects: Sequence[Project]) -> list[Target]:
    """The packages whose version opens a series above all that are registered."""
    return [
        Target(package.name, dotted(project.version.series))
        for project in projects
        if project.version
        and (package := catalog.package(project.uuid or ""))
        and all(
            v < project.version and v.series != project.version.series for v in package.releases
        )
    ]


def _report(
    request: Request, catalog: Catalog, target: Target, projects: Sequence[Project]
) -> _Report:
    context = request.repo.context
    package = catalog.package(target.uuid(catalog, projects))
    if package is None:
        raise InputError(target.name, "is not in a registry")
    ours = {each.uuid for each in projects}
    planned_by = projects if package.uuid in ours else ()
    upcoming = load_version(context, catalog, package, target, planned_by)
    releases = [
        release
        for release in dependents_of(catalog, package.uuid)
        if not (planned_by and release.uuid in ours)
        and (request.repo.row.private or _shares_a_registry(catalog, package, release))
    ]
    impact = find_impact(upcoming.catalog, upcoming.want, releases)
    followed = Target(package.name, target.version or dotted(upcoming.want.version.series))
    stored = stored_projects(planned_by) if upcoming.stage is not Stage.REGISTERED else []
    origin = RolloutOriginRow(repository_id=request.repo.id, number=request.number, projects=stored)
    with context.transaction() as tx:
        start(tx, package.uuid, followed, origin)
    home = context.settings.public_url
    url = f"{home}/rollouts/{quote(str(followed), safe='@')}" if home else None
    return _Report(impact, upcoming.stage, bool(planned_by), url)


def _shares_a_registry(catalog: Catalog, upstream: Package, dependent: Release) -> bool:
    """A public comment must not name the packages of a private registry."""
    return any(
        {upstream.uuid, dependent.uuid} <= each.entries.keys() for each in catalog.registries
    )


IMPACT_COMMAND = Command(
    "backline impact",
    "[NAME@VERSION]",
    "Say who can install this pull request's breaking version, or that one, and in what order "
    "the others must release.",
    Permission.WRITE,
    _impact,
)
