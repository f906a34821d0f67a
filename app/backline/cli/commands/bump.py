"""`backline bump`."""

from typing import Annotated, Any

import typer

from backline.cli.output import ANSWER_IS_NO, JsonFlag, print_json, say
from backline.cli.planning import planning, show_edits, show_finding, show_port
from backline.cli.registries import RegistryOption
from backline.cli.repositories import RepoArgument, branch_named
from backline.errors import InputError
from backline.julia.target import Target
from backline.planning.compat import wording
from backline.planning.compat.bump import Bump, commit_bump, plan_bump
from backline.planning.compat.findings import Finding, LinePlan
from backline.planning.compat.planner import Planner, Query, refusals
from backline.planning.lines.line import Line

_NO_BOUNDS_ONLY = "lacks no bump that the default branch took with bounds only."


def command(
    repo: RepoArgument,
    branch: Annotated[str, typer.Option(help="The line's branch, or its number.")],
    into: Annotated[str, typer.Option(metavar="NEW_BRANCH", help="The branch to create.")],
    upstream: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME@VERSION", help="A version to let in; may repeat."),
    ] = None,
    bounds_only: Annotated[
        bool,
        typer.Option("--bounds-only", help="All that the default branch took with bounds only."),
    ] = False,
    julia: Annotated[str | None, typer.Option(help="The Julia to make it install on.")] = None,
    move: Annotated[bool, typer.Option("--move", help="Replace bounds; don't widen.")] = False,
    port: Annotated[
        bool, typer.Option("--port", help="Pick the default branch's port first, if it applies.")
    ] = False,
    registry: RegistryOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Commit the compat edits and the patch version that let a line take upstreams' versions."""
    if not upstream and julia is None and not bounds_only:
        raise InputError("bump", "give --upstream NAME@VERSION, --julia VERSION, or --bounds-only")
    targets, bump, commit = Target.parse_each(upstream or ()), None, None
    with planning(repo, registry) as (planner, _, _):
        repository = planner.survey.repository
        repository.check_new_branch(into)
        line = planner.survey.line(branch_named(repository, branch))
        if not (line.workspace or line.error):
            raise InputError(line.branch, "No Project.toml on it names a Julia package.")
        queries = [Query(target, julia) for target in targets]
        if julia is not None and not targets:
            queries.append(Query(None, julia))
        if bounds_only:
            named = {target.name for target in targets}
            found = planner.bounds_only_targets(line.branch)
            queries += [Query(target) for target in found if target.name not in named]
        plans = _plan_each(planner, line, queries)
        findings = list({f.key: f for query, plan in plans for f in query.answers(plan)}.values())
        if mendable := [finding for finding in findings if finding.edits]:
            user = repository.user()
            porter = user if port else None
            bump = plan_bump(
                planner, line.branch, mendable, move=move, port_as=porter, may_be_draft=False
            )
            commit = commit_bump(repository, bump, user)
            if line.tag and into != line.branch:
                repository.create_branch(line.branch, line.commit)
            repository.create_branch(into, commit)
    outcome = "bumped" if bump else "blocked" if refusals(findings) else "unchanged"
    notes = list(dict.fromkeys(note for _, plan in plans for note in plan.notes))
    if as_json:
        made = {"branch": into if bump else None, "commit": commit}
        made["created"] = line.branch if bump and line.tag else None
        details = {"findings": [finding.as_json() for finding in findings]}
        described = _describe(bump)
        described["notes"] += notes
        print_json({"outcome": outcome, **made, **described, **details})
    else:
        _show_left_as_is(notes, findings, plans)
        if bump:
            _show(bump, line, f"{into} at {commit} in {repository.git_dir}")
        else:
            say("No branch was created." if plans else f"{line.branch} {_NO_BOUNDS_ONLY}")
    if outcome == "blocked":
        raise typer.Exit(ANSWER_IS_NO)


def _plan_each(planner: Planner, line: Line, queries: list[Query]) -> list[tuple[Query, LinePlan]]:
    if line.error:
        raise InputError(line.branch, line.error)
    plans = [(query, planner.plan_line(line.branch, query)) for query in queries]
    for query, plan in plans:
        if plan.error or not (plan.asked or query.answers(plan)):
            raise InputError(line.branch, plan.error or " ".join(plan.notes))
    return plans


def _describe(bump: Bump | None) -> dict[str, Any]:
    return {
        "edits": [edit.as_json() for edit in bump.edits] if bump else [],
        "versions": {name: str(v) for name, v in bump.versioning.releasing} if bump else {},
        "notes": _notes(bump) if bump else [],
        "port": bump.port.as_json() | {"included": bump.ported is not None} if bump else None,
    }


def _notes(bump: Bump) -> list[str]:
    notes = list(bump.notes)
    if bump.lacks_port and not notes:
        hint = "add --port to include it" if bump.port.applies else "it is left to do by hand"
        notes.append(f"The port is not included: {hint}.")
    for place in bump.ported.places if bump.ported else ():
        notes.append(f"Review {place.path}: {place.detail}")
    for manifest in bump.stale_manifests:
        notes.append(f"{manifest.path} is stale: {manifest.reason}. Run {manifest.command}")
    return notes


def _show(bump: Bump, line: Line, where: str) -> None:
    say(f"{bump.title}:", bold=True)
    show_edits(bump.edits)
    for change in bump.versions:
        say(f"      {change.file}: {change.name} {change.old} -> {change.new}")
    show_port(bump.port)
    for note in _notes(bump):
        say(f"  {note}")
    if line.tag:
        say(f"The line had no branch, so {line.branch} starts from {line.tag}.", colour="green")
    say(f"Created {where}.", colour="green")


def _show_left_as_is(
    notes: list[str], findings: list[Finding], plans: list[tuple[Query, LinePlan]]
) -> None:
    for note in notes:
        say(note)
    for finding in findings:
        if not finding.edits:
            show_finding(finding, in_full=True)
    for query, plan in plans:
        if satisfied := query.satisfied(plan):
            say(wording.already_works(satisfied, plan.branch))
