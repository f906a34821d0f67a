"""The job that plans a repository and brings its compat pull requests in step."""

from collections.abc import Mapping

from sqlalchemy import select, update

from backline.errors import InputError
from backline.features.compat.forecast import Answer
from backline.features.compat.index import REGISTRATION
from backline.features.compat.planning import Planning, plan_repository
from backline.features.compat.policy import Action
from backline.features.compat.proposals import Proposals
from backline.features.compat.reconcile import Outcome, Reconciler
from backline.phrases import listed
from backline.planning.compat.findings import Finding, Kind, State
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.store.tables.compat import PlanRow
from backline.store.tables.core import ActivityRow

_VERBS = {
    Action.OPEN: "Opened",
    Action.UPDATE: "Updated",
    Action.REBUILD: "Rebuilt",
    Action.REWORD: "Updated the description of",
    Action.CLOSE: "Closed",
    Action.LEAVE: "Nothing to change in",
}


@repository_job("compat.review")
def review(repo: Repo) -> None:
    unanswered = select(ActivityRow.id).filter_by(
        repository_id=repo.id, kind=REGISTRATION, outcome=None
    )
    with repo.context.database.read() as session:
        registrations = session.scalars(unanswered).all()
    try:
        planning, proposals = look(repo)
    except InputError as error:
        with repo.context.database.write() as session:
            # The page shows a broken configuration by itself.
            shown = None if repo.row.config_error else str(error)
            session.execute(update(PlanRow).filter_by(repository_id=repo.id).values(error=shown))
            answer = update(ActivityRow).where(ActivityRow.id.in_(registrations))
            session.execute(answer.values(outcome=f"Nothing: {error}"))
        return
    outcomes = {} if repo.is_watched else _reconcile(repo, planning, proposals)
    news = [describe(branch, outcome) for branch, outcome in outcomes.items() if outcome.is_news]
    with repo.context.transaction() as tx:
        if registrations:
            answer = update(ActivityRow).where(ActivityRow.id.in_(registrations))
            tx.session.execute(answer.values(outcome=_account(repo, planning, outcomes)))
        elif news:
            tx.record(repo.id, "review", "The repository was looked at again", " ".join(news))


def look(repo: Repo) -> tuple[Planning, Proposals]:
    # Branches first: read later, they might hold a merge that the pull requests do not show.
    repo.read_config()
    proposals = Proposals(repo)
    proposals.catch_up()
    planning = plan_repository(repo)
    if planning.is_overtaken:
        repo.context.enqueue(review(repo.id))
    return planning, proposals


def describe(branch: str, outcome: Outcome) -> str:
    if outcome.problem or outcome.number is None:
        return f"{branch}: {outcome.problem or 'nothing to propose.'}"
    return f"{_VERBS[outcome.action]} #{outcome.number} against {branch}. {outcome.remark}".strip()


def _reconcile(repo: Repo, planning: Planning, proposals: Proposals) -> dict[str, Outcome]:
    needed = [
        branch
        for branch, plan in planning.planned.items()
        if any(finding.state is State.NEEDED for finding in plan.findings)
    ]
    # Open ones first, since closing one makes room under the cap.
    branches = dict.fromkeys([*proposals.open_lines, *needed, *proposals.wanted_lines])
    return {branch: Reconciler(repo, planning, proposals, branch).run() for branch in branches}


def _account(repo: Repo, planning: Planning, outcomes: Mapping[str, Outcome]) -> str:
    """What came of a registration, or why nothing did."""
    told = {b: outcome for b, outcome in outcomes.items() if outcome.number or outcome.problem}
    sentences = [describe(branch, outcome) for branch, outcome in told.items()]
    for branch, plan in planning.planned.items():
        if branch not in told:
            reasons = [plan.error, *(_why_nothing(repo, finding) for finding in plan.findings)]
            reasons += map(_early_warning, planning.early.get(branch, ()))
            sentences += [f"{branch}: {reason}" for reason in reasons if reason]
    return " ".join(sentences) or "Nothing: no line needs a change."


def _early_warning(answer: Answer) -> str:
    finding, pending = answer.finding, [f"{p.name} {p.version}" for p in answer.pending]
    return f"with {listed(pending)}, {finding.upstream} {finding.version} will be {finding.state}."


def _why_nothing(repo: Repo, finding: Finding) -> str | None:
    subject = f"{finding.upstream} {finding.version}"
    subject += f", for {finding.package}," if finding.is_secondary and finding.blockers else ""
    if finding.state is State.NEEDED and repo.is_watched:
        return f"would open a pull request for {subject}."
    if finding.state is State.NEEDED:
        return f"{subject} is needed, and waits for a command."
    if finding.kind is Kind.STRANDED and finding.blockers:
        return f"{subject} is blocked by {listed(finding.blockers)}."
    return None
