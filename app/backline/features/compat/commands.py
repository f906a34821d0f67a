"""`/compat`, and this feature's part of `/backline status`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select

from backline.errors import InputError
from backline.features.compat.apply import Reconciler, describe, load_and_plan
from backline.features.compat.forecast import CompatRequest, Forecast
from backline.features.compat.load import LIVE
from backline.features.compat.pending import read_pending
from backline.julia.target import Target
from backline.julia.version import dotted
from backline.planning.compat import wording
from backline.planning.compat.findings import Finding, Kind, LinePlan, State, command_for
from backline.planning.compat.planner import refusals
from backline.service.commands.request import OVERTAKEN, Request
from backline.service.core.registry_poll import snapshot
from backline.service.feature import Command, CommandResult, Permission
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.compat import FindingRow, LineRow, PlanRow, ProposalRow
from backline.store.tables.core import CommandStatus

_FILLERS = frozenset({"to", "on", "onto", "for", "with"})


def _compat(request: Request) -> CommandResult:
    repo = request.repo
    typed, wanted = parse_request(request.words, request.author)
    branch = request.find_branch(typed)
    if branch == repo.default_branch:
        raise InputError(
            branch, "is the default branch, which is left to Dependabot or CompatHelper"
        )
    if wanted.upstream:
        # People ask the minute that a version is up, which may be before the next poll.
        snapshot(repo.context, fresh=True)
        read_pending(repo.context)
    plans, proposals = load_and_plan(repo)
    plan = plans.plan_of(branch)
    if plan.error:
        raise InputError(branch, plan.error)
    if wanted.is_bare:
        answers = wanted.query.answers(plan)
    else:
        answers = [answer.finding for answer in plans.forecast.answers(plan, wanted.query)]
    if not (findings := [finding for finding in answers if finding.edits]):
        request.reply(_nothing_to_do(plans.forecast, plan, wanted, answers))
        why = " ".join(finding.summary for finding in answers) or f"{branch} needs no such change."
        status = CommandStatus.REFUSED if refusals(answers) else CommandStatus.NOTHING
        return CommandResult(status, f"Nothing: {why}")
    wanted = _pinned(wanted, findings)
    if _undoes_later_command(request, wanted, proposals.live(branch)):
        raise InputError(branch, OVERTAKEN)
    outcome = Reconciler(repo, plans, proposals, branch).run(wanted, request.reply_key)
    request.reply(render("compat/answer.md", outcome=outcome, branch=branch, findings=answers))
    status = CommandStatus.FAILED if outcome.problem else CommandStatus.DONE
    return CommandResult(status, describe(branch, outcome))


def _pinned(wanted: CompatRequest, findings: list[Finding]) -> CompatRequest:
    """Fix what "the needed ones" and "the newest" mean, so that the request cannot grow later."""
    if wanted.is_bare:
        return replace(wanted, needed=[finding.upstream for finding in findings])
    target, newest = wanted.query.upstream, findings[0].version
    if target and target.version is None and newest:
        return replace(wanted, upstream=f"{target.name}@{dotted(newest.series)}")
    return wanted


def _undoes_later_command(request: Request, wanted: CompatRequest, proposal: ProposalRow) -> bool:
    current = [CompatRequest(**stored) for stored in proposal.asks]
    undone = [each for each in current if wanted.replaces(each) and each != wanted]
    if not undone:
        return False
    for call in request.overtaken_by("compat", anywhere=True):
        with suppress(InputError):
            typed, later = parse_request(call.words, request.author)
            if request.find_branch(typed) == proposal.line and any(
                later.could_have_become(each) for each in undone
            ):
                return True
    return False


def _nothing_to_do(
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


def status(request: Request) -> str:
    own = {"repository_id": request.repo.id}
    kinds = (Kind.STRANDED, Kind.INCONSISTENT)
    is_urgent = (FindingRow.state == State.NEEDED) | FindingRow.kind.in_(kinds)
    with request.repo.context.database.read() as session:
        plan = session.get(PlanRow, request.repo.id)
        lines = session.scalars(select(LineRow).filter_by(**own).order_by(LineRow.position)).all()
        live = select(ProposalRow).filter_by(**own).where(ProposalRow.state.in_(LIVE))
        proposals = session.scalars(live).all()
        stored = select(FindingRow).where(FindingRow.line_id.in_([line.id for line in lines]))
        findings = session.scalars(stored.where(is_urgent).order_by(FindingRow.key)).all()
    return render(
        "compat/status.md", plan=plan, lines=lines, proposals=proposals, findings=findings
    )


COMPAT_COMMAND = Command(
    "compat",
    "BRANCH [NAME@VERSION] [--julia V] [--move]",
    "Open a pull request that lets the line install that version, or install on that Julia. "
    "With only a branch, do what the line needs.",
    Permission.WRITE,
    _compat,
)


def parse_request(words: Sequence[str], by: str) -> tuple[str, CompatRequest]:
    """The branch as it was typed, and what is asked of it."""
    plain, julia, move = [], None, False
    rest = iter(words)
    for word in rest:
        option, has_value, value = word.lower().partition("=")
        if option == "--julia":
            if not (julia := value if has_value else next(rest, "")):
                raise InputError("--julia", "needs a version, such as 1.12")
        elif option == "--move" and not has_value:
            move = True
        elif word.startswith("-"):
            raise InputError(word, "is not an option of this command")
        elif word.lower() not in _FILLERS:
            plain.append(word)
    if not plain:
        raise InputError("/compat", "needs a branch")
    if len(plain) > 2:
        raise InputError(plain[2], "is one word too many; give one branch and one upstream")
    upstream = str(Target.parse(plain[1])) if len(plain) == 2 else None
    return plain[0], CompatRequest(by, upstream, julia, move)
