"""Which webhooks, signals and delays call for planning a repository again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from sqlalchemy import BigInteger, bindparam, exists, or_, select, update

from backline.features.compat import bounds_check
from backline.features.compat.apply import REGISTRATION, review
from backline.features.compat.load import LIVE
from backline.features.compat.proposals import FEATURE
from backline.github.webhooks import Event
from backline.julia.registry.changes import Change
from backline.service.context import Transaction
from backline.service.core.registry_poll import REGISTRY_HAS_MOVED
from backline.service.jobs.model import Job
from backline.service.lines import is_line
from backline.service.repo import Repo
from backline.service.signals import PendingChanged, PullChanged, RegistryMoved
from backline.store.tables.compat import ClosureRow, LineRow, PlanRow, ProposalRow, ProposalState
from backline.store.tables.core import PullRow, RepositoryRow

_ID = bindparam("id", type_=BigInteger)
_NEEDS_REVIEW = select(
    or_(
        # What held it up, such as a branch's rules, can change with no event.
        exists().where(
            ProposalRow.repository_id == _ID,
            ProposalRow.state.in_(LIVE),
            (ProposalRow.state == ProposalState.WANTED) | ProposalRow.problem.is_not(None),
        ),
        # With an error there is no closure to say which registrations matter.
        REGISTRY_HAS_MOVED
        & or_(
            exists().where(LineRow.repository_id == _ID, LineRow.error.is_not(None)),
            exists().where(PlanRow.repository_id == _ID, PlanRow.error.is_not(None)),
        ),
    )
)
NAMED_CHANGES = 8
_BATCH = 500


def on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    ref = event.text("ref")
    branch = ref.removeprefix("refs/heads/")
    proposed = select(ProposalRow.id).filter_by(repository_id=repository.id, line=branch)
    if (
        ref.startswith("refs/tags/")
        or branch == repository.default_branch
        or is_line(tx.session, repository, branch)
        or tx.session.scalar(proposed.where(ProposalRow.state.in_(LIVE)))
    ):
        tx.enqueue(review(repository.id))


def on_registry_moved(tx: Transaction, moved: RegistryMoved | PendingChanged) -> None:
    concerned = _mark_stale(tx, moved.changes)
    for repository_id, cause in concerned.items():
        tx.record(repository_id, REGISTRATION, cause, None)
        tx.enqueue(review(repository_id))
    if concerned:
        bounds_check.recheck_stale_lines(tx)


def on_pull_changed(tx: Transaction, change: PullChanged) -> None:
    if change.feature == FEATURE:
        is_due = not change.by_its_feature
    else:
        # Ours may have been waiting for this one.
        base = tx.session.get_one(PullRow, (change.repository_id, change.number)).base
        waiting = select(ProposalRow.id).filter_by(
            repository_id=change.repository_id, line=base, state=ProposalState.WANTED
        )
        is_due = tx.session.scalar(waiting) is not None
    if is_due:
        tx.enqueue(review(change.repository_id))
    bounds_check.check_if_on_a_line(tx, change)


def due(repo: Repo, since: datetime) -> Iterator[Job]:
    """The jobs that a repository needs although nothing in it has changed."""
    if repo.context.database.scalar(_NEEDS_REVIEW, id=repo.id, since=since):
        yield review(repo.id)
    yield from bounds_check.due(repo, since)


def _mark_stale(tx: Transaction, changes: Sequence[Change] | None) -> dict[int, str]:
    """Mark the lines that depend on a changed package. Returns the cause for each repository."""
    served = tx.context.served().with_only_columns(RepositoryRow.id)
    if changes is None:
        tx.session.execute(update(LineRow).values(stale=True))
        planned = select(LineRow.repository_id).where(LineRow.repository_id.in_(served)).distinct()
        cause = "A registry moved, and its earlier state is not at hand"
        return dict.fromkeys(tx.session.scalars(planned), cause)
    uuids = sorted({change.uuid for change in changes})
    concerned: dict[int, set[str]] = defaultdict(set)
    for start in range(0, len(uuids), _BATCH):
        is_changed = ClosureRow.uuid.in_(uuids[start : start + _BATCH])
        pairs = select(LineRow.repository_id, ClosureRow.uuid, LineRow.repository_id.in_(served))
        found = tx.session.execute(pairs.join(ClosureRow).where(is_changed)).all()
        if found:
            lines = select(ClosureRow.line_id).where(is_changed)
            tx.session.execute(update(LineRow).where(LineRow.id.in_(lines)).values(stale=True))
        for repository_id, uuid, is_served in found:
            if is_served:
                concerned[repository_id].add(uuid)
    return {
        repository_id: _describe([change for change in changes if change.uuid in own])
        for repository_id, own in concerned.items()
    }


def _describe(changes: Sequence[Change]) -> str:
    named = [
        " ".join(str(part) for part in (change.name, change.version, change.kind) if part)
        for change in changes[:NAMED_CHANGES]
    ]
    rest = len(changes) - len(named)
    return ", ".join(named) + (f", and {rest} more" if rest else "")
