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
from backline.planning.compat.planner import Query, refusals


def command(
    repo: RepoArgument,
    branch: Annotated[str, typer.Option(help="The line's branch, or its number.")],
    into: Annotated[str, typer.Option(metavar="NEW_BRANCH", help="The branch to create.")],
    upstream: Annotated[
        str | None, typer.Option(metavar="NAME@VERSION", help="The version to let in.")
    ] = None,
    julia: Annotated[str | None, typer.Option(help="The Julia to make it install on.")] = None,
    move: Annotated[bool, typer.Option("--move", help="Replace bounds; don't widen.")] = False,
    port: Annotated[
        bool, typer.Option("--port", help="Pick the default branch's port first, if it applies.")
    ] = False,
    registry: RegistryOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Commit the compat edits and the patch version that let a line take an upstream's version."""
    if upstream is None and julia is None:
        raise InputError("bump", "give --upstream NAME@VERSION, --julia VERSION, or both")
    query = Query(Target.parse(upstream) if upstream is not None else None, julia)
    bump, commit = None, None
    with planning(repo, registry) as (planner, _, _):
        repository = planner.survey.repository
        repository.check_new_branch(into)
        branch = branch_named(repository, branch)
        plan = planner.plan_line(branch, query)
        findings = query.answers(plan)
        if plan.error or not (plan.asked or findings):
            raise InputError(branch, plan.error or " ".join(plan.notes))
        if mendable := [finding for finding in findings if finding.edits]:
            user = repository.user()
            porter = user if port else None
            bump = plan_bump(
                planner, branch, mendable, move=move, port_as=porter, may_be_draft=False
            )
            commit = commit_bump(repository, bump, user)
            if plan.tag and into != branch:
                repository.create_branch(branch, plan.commit)
            repository.create_branch(into, commit)
    outcome = "bumped" if bump else "blocked" if refusals(findings) else "unchanged"
    if as_json:
        made = {"branch": into if bump else None, "commit": commit}
        made["created"] = branch if bump and plan.tag else None
        details = {"findings": [finding.as_json() for finding in findings]}
        described = _describe(bump)
        described["notes"] += plan.notes
        print_json({"outcome": outcome, **made, **described, **details})
    else:
        _show_left_as_is(plan, findings)
        if bump:
            _show(bump, plan, f"{into} at {commit} in {repository.git_dir}")
        else:
            _show_nothing(plan, query)
    if outcome == "blocked":
        raise typer.Exit(ANSWER_IS_NO)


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


def _show(bump: Bump, plan: LinePlan, where: str) -> None:
    say(f"{bump.title}:", bold=True)
    show_edits(bump.edits)
    for change in bump.versions:
        say(f"      {change.file}: {change.name} {change.old} -> {change.new}")
    show_port(bump.port)
    for note in _notes(bump):
        say(f"  {note}")
    if plan.tag:
        say(f"The line had no branch, so {plan.branch} starts from {plan.tag}.", colour="green")
    say(f"Created {where}.", colour="green")


def _show_left_as_is(plan: LinePlan, findings: list[Finding]) -> None:
    for note in plan.notes:
        say(note)
    for finding in findings:
        if not finding.edits:
            show_finding(finding, in_full=True)


def _show_nothing(plan: LinePlan, query: Query) -> None:
    if satisfied := query.satisfied(plan):
        say(wording.already_works(satisfied, plan.branch))
    say("No branch was created.")
