"""`backline pick`: one commit onto a line, as `/backport` would do it."""

from dataclasses import asdict
from typing import Annotated

import typer

from backline.cli.output import ANSWER_IS_NO, JsonFlag, print_json, progress, say
from backline.cli.repositories import RepoArgument, commit_named, open_repository
from backline.planning.backport import by_hand
from backline.planning.backport.picker import Options, Picker
from backline.planning.backport.results import Backport, Evidence, Outcome, Sign

_COLOURS = {Outcome.CONFLICT: "red", Outcome.RECONCILED: "yellow"}
_SIGNS = {
    Sign.ANCESTOR: "is this very commit",
    Sign.TRAILER: "records the same origin",
    Sign.AUTHORSHIP: "has the same author, date and subject",
    Sign.PULL_NUMBER: "names the same pull request",
    Sign.PATCH: "has the same patch",
}


def command(
    repo: RepoArgument,
    commit: Annotated[str, typer.Argument(help="The commit to pick, against its first parent.")],
    onto: Annotated[
        str, typer.Option(metavar="REF", help="The branch, tag or commit to build on.")
    ],
    into: Annotated[
        str | None, typer.Option(metavar="NEW_BRANCH", help="Create this branch at the result.")
    ] = None,
    including: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="COMMIT", help="Pick this one first. May repeat."),
    ] = None,
    markers: Annotated[
        bool, typer.Option("--markers", help="Commit a conflict with its markers, as a draft.")
    ] = False,
    search_seconds: Annotated[
        float, typer.Option(min=0, max=3600, help="How long to look for prerequisites.")
    ] = Options.search_seconds,
    as_json: JsonFlag = False,
) -> None:
    """Backport a commit, without touching the work tree, the index or any existing branch."""
    with open_repository(repo) as repository, Picker(repository, repository.user()) as picker:
        if into is not None:
            repository.check_new_branch(into)
        names = (commit, onto, *(including or ()))
        source, target, *earlier = (commit_named(repository, name) for name in names)
        options = Options((picker.commits(*earlier),), markers, search_seconds)
        with progress(f"Picking {commit} onto {onto}"):
            backport = picker.pick(picker.commits(source), target, options)
        result = backport.commit or backport.draft
        if into is not None and result:
            repository.create_branch(into, result)
    if as_json:
        print_json(_as_json(backport))
    else:
        _report(backport)
        _conclude(backport, into)
    if backport.outcome is Outcome.CONFLICT:
        raise typer.Exit(ANSWER_IS_NO)


def _as_json(backport: Backport) -> dict[str, object]:
    """The four fields that are always present, plus any optional field that is not empty."""
    evidence = backport.picks[-1].evidence
    extras = {
        "review": [asdict(place) for place in backport.places],
        "warnings": [asdict(warning) for warning in backport.warnings],
        "stale_manifests": [asdict(manifest) for manifest in backport.stale_manifests],
        "version_changes": [asdict(change) for change in backport.version_changes],
        "evidence": evidence and asdict(evidence),
        "draft": backport.draft,
    }
    return {
        "outcome": backport.outcome,
        "commit": backport.commit,
        "conflicts": backport.conflicts,
        "prerequisites": [prerequisite.commit for prerequisite in backport.prerequisites],
        **{name: value for name, value in extras.items() if value},
    }


def _report(backport: Backport) -> None:
    for pick in backport.picks:
        colour = _COLOURS.get(pick.outcome, "green")
        say(f"{pick.outcome}: {pick.source[:9]} {pick.subject}", colour=colour, bold=True)
        if pick.evidence:
            say(f"  {_explain(pick.evidence)}")
        if pick.evidence and pick.outcome is not Outcome.ALREADY:
            say("  but the target does not have all of it now: check why")
        for path in pick.conflicts:
            say(f"  conflict in {path}")
        for place in pick.places:
            say(f"  review {place.path}{f':{place.line}' if place.line else ''}: {place.detail}")
        for warning in pick.warnings:
            say(f"  check {warning.file}: {warning.reason}", colour="yellow")
    for change in backport.version_changes:
        say(f"This changes the version in {change.path} from {change.old} to {change.new}.")
    for manifest in backport.stale_manifests:
        julia = f" with Julia {manifest.julia}" if manifest.julia else ""
        say(f"{manifest.path} is stale: {manifest.reason}. Refresh it{julia}:")
        say(f"  {manifest.command}")


def _explain(evidence: Evidence) -> str:
    if evidence.commit is None:
        return "picking it would change nothing"
    return f"{evidence.commit[:9]} on the target {_SIGNS[evidence.sign]}"


def _conclude(backport: Backport, into: str | None) -> None:
    if result := backport.commit or backport.draft:
        say(f"Branch {into} is at {result}." if into else f"The result is {result}.")
        return
    if backport.prerequisites:
        say("It applies after these, which the target lacks:")
        for prerequisite in backport.prerequisites:
            say(f"  {prerequisite.commit[:9]} {prerequisite.subject} ({prerequisite.size})")
        flags = " ".join(f"--with {one.commit[:12]}" for one in backport.prerequisites)
        say(f"To include them, add: {flags}")
    if backport.outcome is Outcome.CONFLICT:
        say("To finish by hand:")
        branch = into or f"backport-{backport.picks[-1].source[:9]}"
        for line in by_hand.commands(backport, start=backport.onto, branch=branch):
            say(f"  {line}")
