"""`backline floors`."""

from contextlib import ExitStack
from typing import Annotated

import typer

from backline.cli.output import JsonFlag, complain, print_json, progress, say
from backline.cli.registries import RegistryOption, open_catalog
from backline.cli.repositories import RepoArgument, commit_named, open_repository
from backline.cli.settings import allows_private_upstreams, configured_registries, git_timeout
from backline.errors import InputError
from backline.git.command import GitError
from backline.git.mirror import is_url
from backline.git.repository import Repository
from backline.julia.registry.catalog import Catalog
from backline.julia.source.sources import CloneCache, Sources
from backline.paths import UPSTREAM_CLONES, data_dir
from backline.planning.compat.floors import FloorReport, floors_between, floors_of_commit


def command(
    repo: RepoArgument,
    commit: Annotated[
        str, typer.Argument(metavar="COMMIT", help="A commit, or a range written BASE..HEAD.")
    ],
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=CLONE", help="Read this upstream from a clone; may repeat."),
    ] = None,
    registry: RegistryOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say which lower bounds a change makes false."""
    with ExitStack() as stack:
        repository = stack.enter_context(open_repository(repo))
        base, head = _range(repository, commit)
        clones = {
            name: stack.enter_context(open_repository(location))
            for name, location in map(_split, source or ())
        }
        stack.enter_context(progress("Reading the upstreams' sources"))
        cache = CloneCache(
            data_dir() / UPSTREAM_CLONES, allows_private_upstreams(), timeout=git_timeout()
        )
        sources = stack.enter_context(Sources(_catalog(registry, bool(clones)), clones, cache))
        if base is None:
            report = floors_of_commit(repository, head, sources)
        else:
            report = floors_between(repository, base, head, sources)
    if as_json:
        print_json(report.as_json())
    else:
        _show(report)


def _range(repository: Repository, text: str) -> tuple[str | None, str]:
    """As in `git log`, a range is what HEAD has and BASE has not."""
    base, dots, head = text.replace("...", "..").rpartition("..")
    tip = commit_named(repository, head or ("HEAD" if dots else head))
    if not dots:
        return None, tip
    fork = repository.merge_base(commit_named(repository, base or "HEAD"), tip)
    if fork is None:
        raise InputError(text, "these commits have no history in common")
    return fork, tip


def _split(source: str) -> tuple[str, str]:
    name, _, location = source.partition("=")
    if not name or not location:
        raise InputError(f"--source {source}", "must be written NAME=CLONE")
    return name.removesuffix(".jl"), location


def _catalog(locations: list[str] | None, has_clones: bool) -> Catalog | None:
    """With `--source` clones a registry is optional, so open one only if the user named it."""
    if not has_clones:
        return open_catalog(locations)
    configured = configured_registries()
    if not (locations or configured):
        return None
    try:
        return open_catalog(locations)
    except (InputError, GitError) as error:
        if not any(map(is_url, locations or configured)):
            raise
        complain(f"{error}\nThe clones' version tags are used instead.")
        return None


def _show(report: FloorReport) -> None:
    for floor in report.floors:
        say(f"This change {floor.summary}.", bold=True)
        for use in floor.uses:
            say(f"  {use.path}:{use.line}: {use.name}, since {use.since}")
        edit = floor.edit
        say(f'  {edit.file}: {edit.name} = "{edit.old}" -> "{edit.new}"', colour="green")
        if not floor.admitted:
            say(f"  No version of {floor.name} that the bound admits has all of these.")
    if not report.floors:
        say("No lower bound was found to be false.")
    for each in report.unchecked:
        say(f"Not checked: {each.name}, as {each.reason}.", colour="yellow")
