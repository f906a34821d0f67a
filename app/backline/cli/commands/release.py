"""`backline release`."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any

import typer

from backline.cli.output import ANSWER_IS_NO, JsonFlag, complain, print_json, progress, say
from backline.cli.registries import RegistryOption, open_catalog
from backline.cli.repo_config import NeverReleased, never_released
from backline.cli.repositories import RepoArgument, branch_named, open_repository
from backline.errors import InputError
from backline.git.repository import Repository
from backline.julia.registry.catalog import Catalog
from backline.julia.registry_tools import Remotes
from backline.julia.version import Version
from backline.paths import CONFIG_FILE
from backline.phrases import counted, did_you_mean
from backline.planning.lines.survey import survey
from backline.planning.release.candidate import Candidate, plan_candidate
from backline.planning.release.checks import READABLE, SEQUENTIAL
from backline.planning.release.gate import Item, ItemState
from backline.planning.release.installability import RESOLVES
from backline.planning.release.plan import ReleasePlan, commit_release, with_changelogs
from backline.planning.release.quoting import for_text_file
from backline.planning.release.requested_version import parse_requested


def command(
    repo: RepoArgument,
    branch: Annotated[str, typer.Option(help="The line's branch.")],
    into: Annotated[
        str | None, typer.Option(metavar="NEW_BRANCH", help="Commit the plan to a new branch.")
    ] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A package not to release; may repeat.")
    ] = None,
    version: Annotated[
        str | None, typer.Option(help="Release this version, such as a minor one on an old series.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if any check fails.")] = False,
    registry: RegistryOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Plan a line's next release: its versions, waves, notes and checks."""
    commit, requested = None, parse_requested(version) if version is not None else None
    with progress("Planning the release"), open_repository(repo) as repository:
        if into is not None:
            repository.check_new_branch(into)
        candidate = _plan(repository, branch, registry, leave_out or [], requested)
        checks = candidate.check(_remotes(repo, repository))
        failed = [item.key for item in checks if item.state is ItemState.FAILED]
        is_refused = bool(
            candidate.refusal or READABLE in failed or (requested and SEQUENTIAL in failed)
        )
        if into is not None and candidate.version and not is_refused:
            commit = commit_release(repository, candidate.plan, repository.user())
            repository.create_branch(into, commit)
    if as_json:
        print_json(
            _describe(candidate, checks) | {"branch": into if commit else None, "commit": commit}
        )
    elif candidate.refusal:
        say(candidate.refusal)
    else:
        _show(candidate, checks)
        if commit:
            say(f"\nCreated {into} at {commit} in {repository.git_dir}.", colour="green")
    if is_refused or any(strict or key.startswith(RESOLVES) for key in failed):
        raise typer.Exit(ANSWER_IS_NO)


def _plan(
    repository: Repository,
    branch: str,
    registries: list[str] | None,
    leave_out: list[str],
    version: Version | None,
) -> Candidate:
    found = survey(repository)
    line = found.line(branch_named(repository, branch))
    names = [str(package.name) for package in line.workspace.packages] if line.workspace else []
    names += [each.name for each in line.workspace.unreadable] if line.workspace else []
    for name in leave_out:
        if line.workspace and name not in names:
            raise InputError(name, f"is not a package on this branch{did_you_mean(name, names)}")
    catalog = open_catalog(registries) if line.workspace else Catalog([])
    configured = never_released(repository)
    candidate = plan_candidate(found, catalog, line, [*leave_out, *configured.names], version)
    _warn_or_refuse(configured, candidate.plan)
    plan = with_changelogs(repository, candidate.plan, datetime.now(UTC).date())
    return replace(candidate, plan=plan)


def _remotes(repo: str, repository: Repository) -> Remotes:
    listing = repository.run("config", "--get-regexp", r"^remote\..*\.url$", accept=(0, 1)).text
    return Remotes((repo, *(row.partition(" ")[2] for row in listing.splitlines())))


def _warn_or_refuse(configured: NeverReleased, plan: ReleasePlan) -> None:
    """Warn of a broken configuration, or refuse if it may exclude a package that would be released.

    A registration cannot be undone.
    """
    if (problem := configured.problem) is None:
        return
    if doubtful := [each.name for each in plan.packages if each.name in configured.in_doubt]:
        options = " ".join(f"--leave-out {name}" for name in doubtful)
        raise InputError(CONFIG_FILE, f"{problem.cause}; mend it, or pass {options}")
    complain(f"warning: {problem}")


def _describe(candidate: Candidate, checks: list[Item]) -> dict[str, Any]:
    plan = candidate.plan
    return {
        "versions": plan.versions,
        "waves": [[package.name for package in wave] for wave in plan.waves],
        "tag": candidate.tag,
        "files": sorted(plan.files),
        "edits": [edit.as_json() for edit in plan.pins],
        "notes": plan.notes.markdown(),
        "remarks": list(plan.remarks),
        "gate": [item.as_json() for item in checks],
    }


def _show(candidate: Candidate, checks: list[Item]) -> None:
    plan, tagging = candidate.plan, candidate.tagging
    if candidate.version is None:
        last = tagging.previous if tagging else "what is registered"
        why = f"adds nothing to {last}"
        if plan.remarks and not tagging:
            why = "has no change in a package that can be released"
        say(f"Nothing to release: {plan.branch} {why}.")
    elif tagging:
        say(f"The next release of {plan.branch} is {tagging.tag}.", bold=True)
    else:
        _show_waves(plan)
    for remark in plan.remarks:
        say(remark, colour="yellow")
    if candidate.version and plan.notes.since is None:
        say("What has changed is not known: no earlier release is in this branch's history.")
    since = "the last releases" if len(plan.packages) > 1 else plan.notes.since
    for heading, entries in plan.notes.sections(for_text_file).items():
        say(f"\n{heading} since {since}", bold=True)
        for entry in entries:
            say(f"  {entry}")
    if checks:
        say("\nChecks", bold=True)
    for item in checks:
        passed = item.state is ItemState.PASSED
        say(f"  {item.state}: {item.title}", colour=None if passed else "red")
        for sentence in () if passed else item.evidence:
            say(f"      {sentence}")
        for sentence in item.caveats:
            say(f"      Note: {sentence}", colour="yellow")


def _show_waves(plan: ReleasePlan) -> None:
    size = f"{counted(len(plan.packages), 'package')} in {counted(len(plan.waves), 'wave')}"
    say(f"{plan.branch}: {size}", bold=True)
    for number, wave in enumerate(plan.waves, 1):
        say(f"  Wave {number}")
        for package in wave:
            say(f"      {package.name} {package.version} ({package.reason})")
    if plan.files:
        say(f"  {counted(len(plan.files), 'file')} must change first.")
    else:
        say(f"  The versions are set, so {plan.commit[:9]} can be registered as it is.")
