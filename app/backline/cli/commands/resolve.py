"""`backline resolve`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from backline.cli.output import (
    ANSWER_IS_NO,
    BAD_INPUT,
    JsonFlag,
    complain,
    print_json,
    progress,
    say,
)
from backline.cli.registries import RegistryOption, open_catalog
from backline.errors import InputError
from backline.julia.environment import Environment, read_environment
from backline.julia.project import Project
from backline.julia.resolver.problem import Pin
from backline.julia.resolver.resolver import Question, Resolver
from backline.julia.stdlibs import Julia, find_julia, known_julias
from backline.julia.target import Target
from backline.julia.unregistered import find_unregistered
from backline.phrases import listed


def command(
    folders: Annotated[list[str], typer.Argument(metavar="DIR...", help="Project folders.")],
    julia: Annotated[
        str | None, typer.Option(help="Such as 1.10 or 1.10.4. Default: the newest known.")
    ] = None,
    pin: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME@VERSION", help="Install this version too; may repeat."),
    ] = None,
    registry: RegistryOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say what Pkg would install for each project, or why it cannot."""
    chosen = find_julia(julia) if julia is not None else known_julias()[-1]
    targets = [Target.parse(text) for text in pin or ()]
    if chosen.caveat:
        complain(chosen.caveat)
    with progress("Reading the registry"):
        catalog = open_catalog(registry)
    status = 0
    with Resolver(catalog) as resolver:
        for folder in folders:
            try:
                answer = _resolve(resolver, read_environment(Path(folder)), chosen, targets)
            except InputError as error:
                complain(str(error))
                answer, status = {"ok": False, "versions": {}, "error": str(error)}, BAD_INPUT
            # Unrelated projects share little, and one large formula slows every answer.
            resolver.close()
            status = max(status, 0 if answer["ok"] else ANSWER_IS_NO)
            if as_json:
                print_json({"project": folder, **answer, "julia": str(chosen.version)})
            elif "error" not in answer:
                _show(folder, chosen, targets, answer)
    raise typer.Exit(status)


def _resolve(
    resolver: Resolver, environment: Environment, julia: Julia, targets: list[Target]
) -> dict[str, Any]:
    if environment.broken and environment.resolves_workspace(julia):
        error = environment.broken[0]
        if _resolve(resolver, replace(environment, is_alone=True), julia, targets)["ok"]:
            raise InputError(error.source, f"{error.cause}. {_resolves_alone(environment, julia)}")
        raise error
    projects = environment.projects_on(julia)
    pins = [Pin(each.name, each.uuid(resolver.catalog, projects), each.allowed) for each in targets]
    unregistered = find_unregistered(projects, resolver.catalog, {each.uuid for each in projects})
    # Pkg would clone these. Without a source it refuses the project, and so does the resolver.
    cloned = [each for each in unregistered if each.has_source]
    left_out = {each.uuid for each in cloned}
    warnings = [warning for project in projects for warning in project.warnings(left_out)]
    warnings += [each.note(resolver.catalog) for each in cloned]
    if not environment.is_alone:
        warnings += [
            f"{each}. Julia {julia.label} does not read it." for each in environment.broken
        ]
    for warning in (*warnings, *_registry_sibling_notes(projects)):
        complain(warning)

    def ask(about: Environment) -> Question:
        return resolver.ask(about.problem(julia, pins).without(left_out), *pins)

    question = ask(environment)
    solution = question.solution()
    if solution is None:
        from backline.julia.resolver.explain import explain

        explanation = list(explain(question).sentences)
        is_workspace_fault = (
            environment.resolves_workspace(julia)
            and ask(replace(environment, is_alone=True)).resolves()
        )
        if is_workspace_fault:
            explanation.append(_resolves_alone(environment, julia))
        answer = {"ok": False, "versions": {}, "explanation": explanation}
        return answer | ({"ok_alone": True} if is_workspace_fault else {})
    installed = {**solution, **question.problem.siblings}
    installed.pop(environment.project.uuid or "", None)
    return {"ok": True, "versions": {name: str(v) for name, v in sorted(installed.values())}}


def _resolves_alone(environment: Environment, julia: Julia) -> str:
    return (
        f"{environment.project.name or environment.project.file} resolves by itself, "
        f"but Julia {julia.label} resolves all projects of a [workspace] together."
    )


def _show(folder: str, julia: Julia, targets: list[Target], answer: dict[str, Any]) -> None:
    pinned = f" with {listed([str(target) for target in targets])}" if targets else ""
    if answer["ok"]:
        say(f"{folder} resolves{pinned} on Julia {julia.version}:", colour="green")
        width = max(map(len, answer["versions"]), default=0)
        for name, version in answer["versions"].items():
            say(f"  {name:{width}}  {version}")
    else:
        say(f"{folder} does not resolve{pinned} on Julia {julia.version}:", colour="red")
        for sentence in answer["explanation"]:
            say(f"  {sentence}")


def _registry_sibling_notes(projects: Sequence[Project]) -> list[str]:
    """Warn of each sibling that Pkg takes from a registry but `plan` takes from the repository."""
    local = {project.uuid for project in projects}
    siblings = _committed_packages(Path(projects[0].folder))
    taken = {
        sibling.file: sibling.name
        for project in projects
        for name, uuid in project.deps.items()
        if uuid not in local and name not in project.weakdeps and (sibling := siblings.get(uuid))
    }
    return [
        f"{name} is in this repository ({file}), but no [sources] or [workspace] leads to it, "
        "so Pkg looks for it in the registry. `plan` and `bump` use the repository's own, "
        "and may answer differently."
        for file, name in taken.items()
    ]


def _committed_packages(folder: Path) -> dict[str, Project]:
    """By UUID, the packages that `plan` finds in the checkout that holds this folder."""
    folder = folder.resolve()
    top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    if top is None:
        return {}
    # Imported late, since `resolve` needs no git outside a checkout.
    from backline.git.command import GitError
    from backline.git.repository import Repository
    from backline.planning.lines.survey import WorkspaceReader

    try:
        with Repository.open(top) as repository:
            commit = repository.objects.read("HEAD")
            workspace = WorkspaceReader(repository).at(commit.sha) if commit else None
    except (InputError, GitError):
        # `plan` would fail here too, so there is no difference to warn of.
        return {}
    return workspace.siblings if workspace else {}
