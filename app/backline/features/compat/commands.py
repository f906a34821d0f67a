"""`/compat`, and this feature's share of `/backline status`."""

from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select

from backline.errors import InputError
from backline.features.compat.forecast import Outlook
from backline.features.compat.planning import LIVE
from backline.features.compat.reconcile import Reconciler
from backline.features.compat.requests import Ask, command_for, parse_ask
from backline.features.compat.review import describe, look
from backline.features.pending.poll import read_pending
from backline.julia.version import dotted
from backline.planning.compat import wording
from backline.planning.compat.findings import Finding, Kind, LinePlan, State
from backline.planning.compat.planner import refusals
from backline.service.commands.request import OVERTAKEN, Request
from backline.service.core.registry_poll import snapshot
from backline.service.feature import Command, CommandResult, Permission
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.compat import FindingRow, LineRow, PlanRow, ProposalRow
from backline.store.tables.core import CommandStatus


def _compat(request: Request) -> CommandResult:
    repo = request.repo
    typed, ask = parse_ask(request.words, request.author)
    branch = request.find_branch(typed)
    if branch == repo.default_branch:
        raise InputError(
            branch, "is the default branch, which is left to Dependabot or CompatHelper"
        )
    if ask.upstream:
        # People ask the minute that a version is up, which may be before the next poll.
        snapshot(repo.context, fresh=True)
        read_pending(repo.context)
    planning, proposals = look(repo)
    plan = planning.plan_of(branch)
    if plan.error:
        raise InputError(branch, plan.error)
    if ask.is_bare:
        answers = ask.query.answers(plan)
    else:
        answers = [answer.finding for answer in planning.outlook.answers(plan, ask.query)]
    if not (findings := [finding for finding in answers if finding.edits]):
        request.reply(_nothing_to_do(planning.outlook, plan, ask, answers))
        why = " ".join(finding.summary for finding in answers) or f"{branch} needs no such change."
        status = CommandStatus.REFUSED if refusals(answers) else CommandStatus.NOTHING
        return CommandResult(status, f"Nothing: {why}")
    ask = _settled(ask, findings)
    if _would_undo_a_later_one(request, ask, proposals.live(branch)):
        raise InputError(branch, OVERTAKEN)
    outcome = Reconciler(repo, planning, proposals, branch).run(ask)
    request.reply(render("compat/answer.md", outcome=outcome, branch=branch, findings=answers))
    status = CommandStatus.FAILED if outcome.problem else CommandStatus.DONE
    return CommandResult(status, describe(branch, outcome))


def _settled(ask: Ask, findings: list[Finding]) -> Ask:
    """Fix what "the needed ones" and "the newest" mean, so that the request cannot grow later."""
    if ask.is_bare:
        return replace(ask, needed=[finding.upstream for finding in findings])
    target, newest = ask.query.upstream, findings[0].version
    if target and target.version is None and newest:
        return replace(ask, upstream=f"{target.name}@{dotted(newest.series)}")
    return ask


def _would_undo_a_later_one(request: Request, ask: Ask, proposal: ProposalRow) -> bool:
    standing = [Ask(**stored) for stored in proposal.asks]
    undone = [each for each in standing if ask.replaces(each) and each != ask]
    if not undone:
        return False
    for call in request.overtaken_by("compat", anywhere=True):
        with suppress(InputError):
            typed, later = parse_ask(call.words, request.author)
            if request.find_branch(typed) == proposal.line and any(
                later.could_have_become(each) for each in undone
            ):
                return True
    return False


def _nothing_to_do(outlook: Outlook, plan: LinePlan, ask: Ask, answers: list[Finding]) -> Markdown:
    listed = plan.findings if ask.is_bare else answers
    early = outlook.early_findings(plan) if ask.is_bare else []
    plan, pending = (plan, []) if ask.is_bare else outlook.asked_about(plan, ask.query)
    works = ask.query.satisfied(plan)
    return render(
        "compat/nothing.md",
        plan=plan,
        ask=ask,
        already=wording.already_works(works, plan.branch) if works else None,
        pending=pending,
        offers=[(finding, command_for(plan.branch, finding.as_json())) for finding in listed],
        foreseen=[(each, command_for(plan.branch, each.finding.as_json())) for each in early],
    )


def status(request: Request) -> str:
    own = {"repository_id": request.repo.id}
    kinds = (Kind.STRANDED, Kind.INCONSISTENT)
    is_pressing = (FindingRow.state == State.NEEDED) | FindingRow.kind.in_(kinds)
    with request.repo.context.database.read() as session:
        plan = session.get(PlanRow, request.repo.id)
        lines = session.scalars(select(LineRow).filter_by(**own).order_by(LineRow.position)).all()
        live = select(ProposalRow).filter_by(**own).where(ProposalRow.state.in_(LIVE))
        proposals = session.scalars(live).all()
        pressing = select(FindingRow).where(FindingRow.line_id.in_([line.id for line in lines]))
        findings = session.scalars(pressing.where(is_pressing).order_by(FindingRow.key)).all()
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
