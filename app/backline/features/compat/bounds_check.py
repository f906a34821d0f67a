"""A check on any pull request that changes a line's `[compat]`: what it will really install."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from sqlalchemy import Select, and_, bindparam, select

from backline.errors import InputError
from backline.features.compat.pending import Pending, load_pending, with_pending
from backline.julia.resolver.resolver import Resolver
from backline.julia.workspace import Workspace
from backline.phrases import counted, listed
from backline.planning.compat.edits import still_excluding
from backline.planning.compat.findings import Edit, Want
from backline.planning.compat.prover import Prover
from backline.planning.compat.review import Review, changes_bounds, review_change
from backline.planning.lines.survey import WorkspaceReader
from backline.service import check_runs
from backline.service.check_runs import Report
from backline.service.context import Transaction
from backline.service.core.registry_poll import REGISTRY_HAS_MOVED, snapshot
from backline.service.jobs.model import Job, repository_job
from backline.service.repo import Repo
from backline.service.signals import PullChanged
from backline.service.templates import render
from backline.store.tables.compat import BumpCheckRow, LineRow
from backline.store.tables.core import PullRow

NAME = "backline/compat"
_MAY_BE_OUTDATED = (
    select(BumpCheckRow.number)
    .filter_by(repository_id=bindparam("id"), changes_bounds=True)
    .where(REGISTRY_HAS_MOVED)
    .limit(1)
)


def check_if_on_a_line(tx: Transaction, change: PullChanged) -> None:
    pull = tx.session.get_one(PullRow, (change.repository_id, change.number))
    line = select(LineRow.package).filter_by(repository_id=pull.repository_id, branch=pull.base)
    if pull.state == "open" and tx.session.scalar(line):
        tx.enqueue(check(change.repository_id, number=change.number))


def recheck_stale_lines(tx: Transaction) -> None:
    """Call it after the affected lines have been marked as stale."""
    is_base = and_(LineRow.repository_id == PullRow.repository_id, LineRow.branch == PullRow.base)
    for pull in tx.session.scalars(
        _pulls_changing_bounds().join(LineRow, is_base).where(LineRow.stale)
    ).all():
        tx.enqueue(check(pull.repository_id, number=pull.number))


@repository_job("bumps.sweep")
def sweep(repo: Repo) -> None:
    """Check new heads, and those whose result a registration may have changed."""
    lines = (
        select(LineRow.branch).filter_by(repository_id=repo.id).where(LineRow.package.is_not(None))
    )
    own = {"repository_id": repo.id}
    with repo.context.transaction() as tx:
        rows = {
            row.number: row for row in tx.session.scalars(select(BumpCheckRow).filter_by(**own))
        }
        pulls = select(PullRow).filter_by(**own, state="open").where(PullRow.base.in_(lines))
        for pull in tx.session.scalars(pulls).all():
            row = rows.pop(pull.number, None)
            if row is None or row.head_sha != pull.head_sha or row.changes_bounds:
                tx.enqueue(check(repo.id, number=pull.number))
        for closed in rows.values():
            tx.session.delete(closed)


def due(repo: Repo, since: datetime) -> Iterator[Job]:
    """A pull request may name packages that are outside its line's closure."""
    if repo.context.database.scalar(_MAY_BE_OUTDATED, id=repo.id, since=since):
        yield sweep(repo.id)


@repository_job("bumps.check")
def check(repo: Repo, number: int) -> None:
    with repo.context.database.read() as session:
        pull = session.get(PullRow, (repo.id, number))
    if pull is None or pull.state != "open" or pull.base not in repo.branches:
        return
    if not _fetch_head(repo, pull):
        return
    if report := _report(repo, repo.branches[pull.base].commit, pull.head_sha):
        check_runs.publish(repo, pull.head_sha, report)
    row = BumpCheckRow(repository_id=repo.id, number=number, head_sha=pull.head_sha)
    row.changes_bounds = report is not None
    with repo.context.database.write() as session:
        session.merge(row)


def pull_admitting(
    repo: Repo, branch: str, wants: Sequence[Want], edits: Sequence[Edit]
) -> int | None:
    """The oldest open pull request to `branch` that makes these edits needless."""
    bumps = _pulls_changing_bounds().where(PullRow.repository_id == repo.id, PullRow.base == branch)
    with repo.context.database.read() as session:
        pulls = session.scalars(bumps.order_by(PullRow.number)).all()
    for pull in pulls:
        with suppress(InputError):
            after = WorkspaceReader(repo.git).at(pull.head_sha) if _fetch_head(repo, pull) else None
            if after and not still_excluding(after, wants, edits):
                return pull.number
    return None


def _pulls_changing_bounds() -> Select[PullRow]:
    is_checked = and_(
        BumpCheckRow.repository_id == PullRow.repository_id, BumpCheckRow.number == PullRow.number
    )
    pulls = select(PullRow).filter_by(state="open")
    return pulls.join(BumpCheckRow, is_checked).where(BumpCheckRow.changes_bounds)


def _fetch_head(repo: Repo, pull: PullRow) -> bool:
    """False if it has been force-pushed since; the new head will be announced."""
    repo.fetch_heads([(pull.number, pull.head_sha)])
    return repo.git.commit_of(pull.head_sha) is not None


def _report(repo: Repo, base: str, head: str) -> Report | None:
    reader = WorkspaceReader(repo.git)
    try:
        before = reader.at(repo.git.merge_base(base, head) or base)
    except InputError:
        # The line's own fault, which its page shows.
        return None
    try:
        after = reader.at(head)
        if after and (broken := after.newly_broken(before)):
            raise broken
        if before is None or after is None or not changes_bounds(before, after):
            return None
        review, pending = _best_review(repo, before, after)
    except InputError as error:
        return Report(
            NAME, "failure", "Cannot be checked", render("compat/check_error.md", error=error)
        )
    summary = render("compat/check.md", review=review, pending=pending)
    if review.faults:
        return Report(NAME, "failure", counted(len(review.faults), "problem"), summary)
    if pending:
        awaited = listed([f"{each.name} {each.version}" for each in pending])
        return Report(NAME, "neutral", f"Waits for the registration of {awaited}", summary)
    if review.warnings:
        return Report(NAME, "neutral", review.warnings[0], summary)
    return Report(NAME, "success", "Everything newly admitted can be installed", summary)


def _best_review(repo: Repo, before: Workspace, after: Workspace) -> tuple[Review, list[Pending]]:
    """Today's review, or a better one together with the pending registrations that it needs."""
    catalog = snapshot(repo.context).catalog

    def review_with(pending: Sequence[Pending]) -> Review:
        with Resolver(with_pending(catalog, pending)) as resolver:
            return review_change(resolver, before, after)

    with Resolver(catalog) as resolver:
        today = review_change(resolver, before, after)
        provers = Prover.for_each(resolver, after) if any(_problem_counts(today)) else []
        closure = {uuid for prover in provers for uuid in prover.closure()}
    pending = load_pending(repo.context, catalog, closure)
    if not pending or _problem_counts(later := review_with(pending)) >= _problem_counts(today):
        return today, []
    for each in list(pending):
        others = [other for other in pending if other is not each]
        if others and _problem_counts(without := review_with(others)) <= _problem_counts(later):
            later, pending = without, others
    return later, pending


def _problem_counts(review: Review) -> tuple[int, int]:
    return len(review.faults), len(review.warnings)
