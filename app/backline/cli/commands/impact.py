"""`backline impact`."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from backline.cli.output import JsonFlag, complain, print_json, progress, say
from backline.cli.registries import RegistryOption, open_catalog, pull_request_files
from backline.errors import InputError
from backline.julia.environment import read_environment
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Package
from backline.julia.stdlibs import find_julia, known_julias
from backline.julia.target import Target
from backline.phrases import counted
from backline.planning.compat.findings import Want
from backline.planning.compat.impact import (
    Impact,
    Readiness,
    Stage,
    Upcoming,
    Verdict,
    dependents_of,
    find_impact,
    find_version,
)

_SHORT_LIST = 12


def command(
    upstream: Annotated[
        str, typer.Argument(metavar="NAME@VERSION", help="Registered or not, such as LLVM@10.")
    ],
    project: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The unregistered version's project folder."),
    ] = None,
    pending: Annotated[
        int | None,
        typer.Option(metavar="NUMBER", min=1, help="The registry pull request that holds it."),
    ] = None,
    julia: Annotated[
        str | None, typer.Option(help="Such as 1.10. Default: the newest that each supports.")
    ] = None,
    show_all: Annotated[bool, typer.Option("--all", help="Cut no list short.")] = False,
    registry: RegistryOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say which packages can install a version, and in what order the others must release."""
    target, only = Target.parse(upstream), find_julia(julia) if julia is not None else None
    if project and pending:
        raise InputError("--pending", "cannot be given with --project")
    projects = _read_projects(project, target.name) if project else []
    with progress("Reading the registry") as doing:
        catalog = open_catalog(registry)
        package = _registered_package(catalog, target, projects)
        if pending:
            upcoming = _pending_version(catalog, package, target, pending)
        else:
            upcoming = find_version(catalog, package, target, projects)
        releases = dependents_of(catalog, package.uuid)
        impact = find_impact(upcoming.catalog, upcoming.want, releases, julia=only, progress=doing)
    if project and upcoming.stage is Stage.REGISTERED:
        complain(f"{target.name} {upcoming.want.version} is registered, so {project} is not used")
    if as_json:
        print_json({**impact.as_json(), "stage": upcoming.stage.value})
    else:
        _show(impact, _describe(upcoming, project), limit=None if show_all else _SHORT_LIST)


def _read_projects(folder: Path, name: str) -> list[Project]:
    """The package's project file, and those of the siblings that it installs."""
    environment = read_environment(folder)
    own = next((each for each in environment.by_folder.values() if each.name == name), None)
    if own is None or own.uuid is None:
        raise InputError(environment.project.file, f"is not the project file of {name}")
    return replace(environment, project=own, is_alone=True).projects_on(known_julias()[-1])


def _registered_package(catalog: Catalog, target: Target, projects: Sequence[Project]) -> Package:
    package = catalog.package(target.uuid(catalog, projects))
    if package is None:
        raise InputError(target.name, f"is not in {catalog.description}")
    return package


def _pending_version(catalog: Catalog, package: Package, target: Target, number: int) -> Upcoming:
    registry = next(each for each in catalog.registries if package.uuid in each.entries)
    listing = registry.listing(package.uuid)
    assert listing is not None
    listing = listing._replace(files=pull_request_files(registry.files.label, number))
    new = [v for v in listing.releases() if v not in package.releases and target.allowed.admits(v)]
    if not new:
        raise InputError(str(target), f"is not a new version in registry pull request {number}")
    extended = catalog.extended([(package.uuid, listing._replace(only=max(new)))])
    return Upcoming(extended, Want(package.uuid, package.name, max(new)), Stage.PENDING)


def _describe(upcoming: Upcoming, project: Path | None) -> str:
    if upcoming.stage is not Stage.PLANNED:
        return upcoming.stage
    return f"not registered; with the dependencies of {project or 'its newest version'}"


def _show(impact: Impact, stage: str, *, limit: int | None) -> None:
    say(f"{impact.upstream.name} {impact.upstream.version} ({stage})", bold=True)
    if impact.problem:
        say(f"It cannot be installed even by itself. {impact.problem}", colour="red")
    say(impact.summary)
    groups = impact.groups
    for title, verdicts in groups.items():
        _show_group(title, verdicts, limit, impact.waiting_counts)
    if limit is None and (ready := impact.having(Readiness.READY)):
        say("\nReady", bold=True)
        say(textwrap.indent(textwrap.fill(", ".join(v.release.name for v in ready), 98), "  "))
    if limit and any(len(verdicts) > limit for verdicts in groups.values()):
        say("\nAdd --all to see every package.")


def _show_group(
    title: str, verdicts: Sequence[Verdict], limit: int | None, waiting: Mapping[str, int]
) -> None:
    say(f"\n{title} ({counted(len({v.release.name for v in verdicts}), 'package')})", bold=True)
    shown = verdicts[:limit]
    labels = [f"{each.release.name} {each.release.version}" for each in shown]
    for label, each in zip(labels, shown, strict=True):
        count = waiting.get(each.release.name)
        holds_up = f"; holds up {count:,}" if count else ""
        say(f"  {label:{max(map(len, labels))}}  {each.needs}{holds_up}")
    if len(shown) < len(verdicts):
        say(f"  and {len(verdicts) - len(shown):,} more")
