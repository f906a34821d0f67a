"""`/compat`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from backline.errors import InputError
from backline.features.compat.apply import describe, load_and_plan
from backline.features.compat.forecast import Forecast
from backline.features.compat.load import RepositoryPlan
from backline.features.compat.pending import read_pending
from backline.features.compat.proposals import FEATURE, requests_line
from backline.features.compat.pull_request import Reconciler
from backline.features.compat.restore import restore_unmet
from backline.julia.target import Target
from backline.julia.version import dotted
from backline.planning.compat import wording
from backline.planning.compat.findings import Finding, LinePlan, command_for
from backline.planning.compat.planner import refusals
from backline.planning.compat.proposal import CompatRequest
from backline.service.commands.request import OVERTAKEN, Request
from backline.service.core.registry_poll import snapshot
from backline.service.feature import Command, CommandResult, Permission
from backline.service.lines import create_branch
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.compat import ProposalRow, ProposalState
from backline.store.tables.core import CommandStatus

_FILLERS = frozenset({"to", "on", "onto", "for", "with", "and"})


class CompatCommand(NamedTuple):
    branch: str
    """As it was typed."""
    requests: list[CompatRequest]
    """One for each upstream that is named, or else one with none."""
    bounds_only: bool


def _compat(request: Request) -> CommandResult:
    repo, command = request.repo, parse_command(request.words, request.author)
    line = request.find_line(command.branch)
    branch = line.branch
    if branch == repo.default_branch:
        raise InputError(
            branch, "is the default branch, which is left to Dependabot or CompatHelper"
        )
    if command.bounds_only or any(each.upstream for each in command.requests):
        # People ask the minute that a version is up, which may be before the next poll.
        snapshot(repo.context, fresh=True)
        read_pending(repo.context)
    plans, proposals = load_and_plan(repo)
    plan = plans.plan_of(branch)
    if plan.error:
        raise InputError(branch, plan.error)
    asked = [(each, _answers(plans, plan, each)) for each in _requests(command, plans, branch)]
    answers = [finding for _, findings in asked for finding in findings]
    wanted = [_pinned(each, found) for each, found in asked if any(f.edits for f in found)]
    if not wanted:
        request.reply(_nothing_to_do(plans.forecast, plan, command, asked))
        why = " ".join(finding.summary for finding in answers) or f"{branch} needs no such change."
        status = CommandStatus.REFUSED if refusals(answers) else CommandStatus.NOTHING
        return CommandResult(status, f"Nothing: {why}")
    if any(_undoes_later_command(request, each, proposals.live(branch)) for each in wanted):
        raise InputError(branch, OVERTAKEN)
    tag = request.as_at_first_attempt(line.tag or "")
    create_branch(repo, line, FEATURE, f"/compat {command.branch}")
    outcome = Reconciler(repo, plans, proposals, branch).run(wanted, request.reply_key)
    needless = [each.upstream for each, findings in asked if not findings]
    about = {"branch": branch, "tag": tag, "findings": answers, "needless": needless}
    answer = render("compat/answer.md", outcome=outcome, **about)
    if (row := proposals.live(branch)).state == ProposalState.WANTED:
        # Until there is a pull request, only this answer can keep a copy of what was asked for.
        answer = Markdown(f"{answer}\n\n{requests_line(row.asks)}")
    request.reply(answer)
    status = CommandStatus.FAILED if outcome.problem else CommandStatus.DONE
    return CommandResult(status, describe(branch, outcome))


def _restore(request: Request) -> None:
    branch = request.find_branch(parse_command(request.words, request.author).branch)
    restore_unmet(request, branch)


def _requests(command: CompatCommand, plans: RepositoryPlan, branch: str) -> list[CompatRequest]:
    """`--bounds-only` stands for the versions that qualify now. A named version wins over it."""
    if not command.bounds_only:
        return command.requests
    named = [each for each in command.requests if not each.is_bare]
    found = (
        replace(command.requests[0], upstream=str(target), julia=None)
        for target in plans.planner.bounds_only_targets(branch)
    )
    return named + [each for each in found if not any(other.replaces(each) for other in named)]


def _answers(plans: RepositoryPlan, plan: LinePlan, wanted: CompatRequest) -> list[Finding]:
    if wanted.is_bare:
        return wanted.query.answers(plan)
    return [answer.finding for answer in plans.forecast.answers(plan, wanted.query)]


def _pinned(wanted: CompatRequest, findings: list[Finding]) -> CompatRequest:
    """Fix what "the needed ones" and "the newest" mean, so that the request cannot grow later."""
    findings = [finding for finding in findings if finding.edits]
    if wanted.is_bare:
        return replace(wanted, needed=[finding.upstream for finding in findings])
    target, newest = wanted.query.upstream, findings[0].version
    if target and target.version is None and newest:
        return replace(wanted, upstream=f"{target.name}@{dotted(newest.series)}")
    return wanted


def _undoes_later_command(request: Request, wanted: CompatRequest, proposal: ProposalRow) -> bool:
    undone = [each for each in proposal.asks if wanted.replaces(each) and each != wanted]
    if not undone:
        return False
    for call in request.overtaken_by("compat", anywhere=True):
        with suppress(InputError):
            later = parse_command(call.words, request.author)
            if request.find_branch(later.branch) == proposal.line and any(
                new.could_have_become(old) for new in later.requests for old in undone
            ):
                return True
    return False


def _nothing_to_do(
    forecast: Forecast,
    plan: LinePlan,
    command: CompatCommand,
    asked: Sequence[tuple[CompatRequest, list[Finding]]],
) -> Markdown:
    parts = [_why_nothing(forecast, plan, wanted, answers) for wanted, answers in asked]
    if command.bounds_only and not parts:
        offers = [(finding, finding.command(plan.branch)) for finding in plan.findings]
        return render("compat/no_bounds_only.md", plan=plan, offers=offers)
    return Markdown("\n\n".join(parts))


def _why_nothing(
    forecast: Forecast, plan: LinePlan, wanted: CompatRequest, answers: list[Finding]
) -> Markdown:
    listed = plan.findings if wanted.is_bare else answers
    upcoming = forecast.upcoming_findings(plan) if wanted.is_bare else []
    plan, pending = (plan, []) if wanted.is_bare else forecast.asked_about(plan, wanted.query)
    works = wanted.query.satisfied(plan)
    return render(
        "compat/nothing.md",
        plan=plan,
        ask=wanted,
        already=wording.already_works(works, plan.branch) if works else None,
        pending=pending,
        offers=[(finding, command_for(plan.branch, finding.as_json())) for finding in listed],
        foreseen=[(each, command_for(plan.branch, each.finding.as_json())) for each in upcoming],
    )


COMPAT_COMMAND = Command(
    "compat",
    "BRANCH [NAME@VERSION]... [--bounds-only] [--julia V] [--move]",
    "Open a pull request that lets the line install those versions, or all that the default "
    "branch took with bounds only, or install on that Julia. "
    "With only a branch, do what the line needs.",
    Permission.WRITE,
    _compat,
    _restore,
)


def parse_command(words: Sequence[str], by: str) -> CompatCommand:
    plain, julia, flags = list[str](), None, set[str]()
    rest = iter(words)
    for word in rest:
        option, has_value, value = word.lower().partition("=")
        if option == "--julia":
            if not (julia := value if has_value else next(rest, "")):
                raise InputError("--julia", "needs a version, such as 1.12")
        elif option in ("--move", "--bounds-only") and not has_value:
            flags.add(option)
        elif word.startswith("-"):
            raise InputError(word, "is not an option of this command")
        elif word.lower() not in _FILLERS:
            plain += filter(None, word.split(","))
    if not plain:
        raise InputError("/compat", "needs a branch")
    upstreams: list[str | None] = [str(target) for target in Target.parse_each(plain[1:])]
    requests = [CompatRequest(by, each, julia, "--move" in flags) for each in upstreams or [None]]
    return CompatCommand(plain[0], requests, "--bounds-only" in flags)
