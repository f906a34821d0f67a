"""`backline plan`."""

import gc
from typing import Annotated, Any

import typer

from backline.cli.output import BAD_INPUT, JsonFlag, complain, print_json, say
from backline.cli.plan_output import FollowUps, show_in_full, show_summary
from backline.cli.planning import planning
from backline.cli.registries import RegistryOption
from backline.cli.repo_config import RepoConfig
from backline.cli.repositories import RepoArgument, branch_named
from backline.errors import InputError
from backline.git.clones import find_gaps
from backline.julia.stdlibs import find_julia
from backline.julia.target import Target
from backline.paths import CONFIG_FILE
from backline.planning.compat.findings import Plan, State
from backline.planning.compat.planner import Planner, Query

NO_LINES = (
    "No branch is named like a release line, such as release-1.2, and no tag shows an older one. "
    f"Plan any branch with --branch, or list yours under [lines] add in {CONFIG_FILE}."
)


def command(
    repo: RepoArgument,
    branch: Annotated[str | None, typer.Option(help="Only this branch, in full detail.")] = None,
    upstream: Annotated[
        str | None, typer.Option(metavar="NAME@VERSION", help="Only this version of an upstream.")
    ] = None,
    julia: Annotated[str | None, typer.Option(help="Only this Julia, such as 1.12.")] = None,
    registry: RegistryOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say which release lines need a compat edit, and why."""
    # The process is short, and keeps nearly all that it makes until it ends.
    gc.set_threshold(1_000_000)
    query = Query(Target.parse(upstream) if upstream is not None else None, julia)
    if julia is not None and (caveat := find_julia(julia).caveat):
        complain(caveat)
    with planning(repo, registry) as (planner, config, report_progress):
        if branch is None:
            if not planner.survey.lines and find_gaps(planner.survey.repository).is_single_branch:
                raise InputError(repo, "holds no release line, as only one branch was cloned")
            if query.upstream and not planner.lines and planner.survey.default:
                planner.target(query.upstream, planner.survey.default)  # Refuses an unknown one.
            plan = planner.plan(query, progress=report_progress)
        else:
            branch = branch_named(planner.survey.repository, branch)
            plan = Plan((planner.plan_line(branch, query),))
        in_full = branch is not None or upstream is not None
        follow_ups = _find_follow_ups(planner, plan, config, of_all=in_full)
    for line in plan.lines:
        if line.error:
            complain(f"{line.branch}: {line.error}")
        # The summary folds notes away, and these must be seen.
        for note in line.warnings if not (in_full or as_json or line.dormant or line.tag) else ():
            complain(f"{line.branch}: {note}")
    if as_json:
        print_json(_as_json(plan, follow_ups))
    elif not plan.lines:
        say(NO_LINES)
    elif in_full:
        show_in_full(plan, query, follow_ups)
    else:
        show_summary(plan, query, follow_ups, repo)
    if plan.lines and all(line.error for line in plan.lines):
        raise typer.Exit(BAD_INPUT)


def _as_json(plan: Plan, follow_ups: FollowUps) -> dict[str, Any]:
    shown = plan.as_json()
    for line, shown_line in zip(plan.lines, shown["lines"], strict=True):
        for finding, shown_finding in zip(line.findings, shown_line["findings"], strict=True):
            shown_finding["follow_ups"] = follow_ups.get((line.branch, finding.key), [])
    return shown


def _find_follow_ups(
    planner: Planner, plan: Plan, config: RepoConfig, *, of_all: bool
) -> FollowUps:
    """Finding them parses the line's sources, so by default only needed findings get them."""
    wanted = [
        (line.branch, finding)
        for line in plan.lines
        for finding in line.findings
        if finding.edits and (of_all or finding.state is State.NEEDED)
    ]
    if not wanted:
        return {}
    # Imported here, because most plans do not need the Julia parser.
    from backline.planning.compat.after_bump import follow_ups_of

    rules = config.upstreams
    return {
        (branch, finding.key): [e.as_json() for e in follow_ups_of(planner, branch, finding, rules)]
        for branch, finding in wanted
    }
