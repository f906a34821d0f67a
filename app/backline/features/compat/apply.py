"""The `review` job: plan a repository, reconcile each line, and say what came of it."""

from collections.abc import Mapping

from sqlalchemy import select, update

from backline.errors import InputError
from backline.features.compat.forecast import ConditionalFinding
from backline.features.compat.load import RepositoryPlan, plan_repository
from backline.features.compat.policy import (
    Action,
)
from backline.features.compat.proposals import (
    Proposals,
)
from backline.features.compat.pull_request import Outcome, Reconciler
from backline.phrases import listed
from backline.planning.compat.findings import Finding, Kind, State
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.store.tables.compat import PlanRow
from backline.store.tables.core import ActivityRow

REGISTRATION = "registration"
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
    """Plan the repository, reconcile its pull requests, and say so on the activity page."""
    unanswered = select(ActivityRow.id).filter_by(
        repository_id=repo.id, kind=REGISTRATION, outcome=None
    )
    with repo.context.database.read() as session:
        registrations = session.scalars(unanswered).all()
    try:
        plans, proposals = load_and_plan(repo)
    except InputError as error:
        with repo.context.database.write() as session:
            # The page shows a broken configuration by itself.
            shown = None if repo.row.config_error else str(error)
            session.execute(update(PlanRow).filter_by(repository_id=repo.id).values(error=shown))
            answer = update(ActivityRow).where(ActivityRow.id.in_(registrations))
            session.execute(answer.values(outcome=f"Nothing: {error}"))
        return
    outcomes = {} if repo.is_watched else _reconcile(repo, plans, proposals)
    changes = [
        describe(branch, outcome) for branch, outcome in outcomes.items() if outcome.is_noteworthy
    ]
    with repo.context.transaction() as tx:
        if registrations:
            answer = update(ActivityRow).where(ActivityRow.id.in_(registrations))
            tx.session.execute(answer.values(outcome=_summarise(repo, plans, outcomes)))
        elif changes:
            tx.record(repo.id, "review", "The repository was looked at again", " ".join(changes))


def load_and_plan(repo: Repo) -> tuple[RepositoryPlan, Proposals]:
    # This fetches. Fetched after the pull requests, a branch might hold a merge they do not show.
    repo.read_config()
    proposals = Proposals(repo)
    proposals.refresh()
    plans = plan_repository(repo)
    if plans.is_outdated:
        repo.context.enqueue(review(repo.id))
    return plans, proposals


def describe(branch: str, outcome: Outcome) -> str:
    if outcome.problem or outcome.number is None:
        return f"{branch}: {outcome.problem or 'nothing to propose.'}"
    return f"{_VERBS[outcome.action]} #{outcome.number} against {branch}. {outcome.remark}".strip()


def _reconcile(repo: Repo, plans: RepositoryPlan, proposals: Proposals) -> dict[str, Outcome]:
    needed = [
        branch
        for branch, plan in plans.planned.items()
        if any(finding.state is State.NEEDED for finding in plan.findings)
    ]
    # Open ones first, since closing one makes room under the cap.
    branches = dict.fromkeys([*proposals.open_lines, *needed, *proposals.wanted_lines])
    return {branch: Reconciler(repo, plans, proposals, branch).run() for branch in branches}


def _summarise(repo: Repo, plans: RepositoryPlan, outcomes: Mapping[str, Outcome]) -> str:
    """What came of a registration, or why nothing did."""
    reported = {b: outcome for b, outcome in outcomes.items() if outcome.number or outcome.problem}
    sentences = [describe(branch, outcome) for branch, outcome in reported.items()]
    for branch, plan in plans.planned.items():
        if branch not in reported:
            reasons = [plan.error, *(_why_nothing(repo, finding) for finding in plan.findings)]
            reasons += map(_upcoming_sentence, plans.upcoming.get(branch, ()))
            sentences += [f"{branch}: {reason}" for reason in reasons if reason]
    return " ".join(sentences) or "Nothing: no line needs a change."


def _upcoming_sentence(answer: ConditionalFinding) -> str:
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
