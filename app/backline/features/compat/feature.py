from sqlalchemy import select

from backline.features.compat import commands
from backline.features.compat.config import CompatConfig
from backline.features.compat.due import due
from backline.features.compat.index import REGISTRATION, mark_stale
from backline.features.compat.planning import LIVE
from backline.features.compat.proposals import FEATURE
from backline.features.compat.review import review
from backline.github.webhooks import Event
from backline.service.context import Transaction
from backline.service.feature import Feature
from backline.service.lines_config import LinesConfig
from backline.service.signals import PendingChanged, PullChanged, RegistryMoved
from backline.store.tables.compat import ProposalRow, ProposalState
from backline.store.tables.core import PullRow, RepositoryRow


def _on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    ref = event.text("ref")
    branch = ref.removeprefix("refs/heads/")
    lines = LinesConfig.stored_in(repository)
    proposed = select(ProposalRow.id).filter_by(repository_id=repository.id, line=branch)
    if (
        ref.startswith("refs/tags/")
        or branch == repository.default_branch
        or lines.rules.precedence(branch) is not None
        or tx.session.scalar(proposed.where(ProposalRow.state.in_(LIVE)))
    ):
        tx.enqueue(review(repository.id))


def _on_registry_moved(tx: Transaction, moved: RegistryMoved | PendingChanged) -> None:
    for repository_id, cause in mark_stale(tx, moved.changes).items():
        tx.record(repository_id, REGISTRATION, cause, None)
        tx.enqueue(review(repository_id))


def _on_pull_changed(tx: Transaction, change: PullChanged) -> None:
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


COMPAT = Feature(
    FEATURE,
    jobs=(review,),
    reactions={"push": _on_push},
    listeners={
        RegistryMoved: _on_registry_moved,
        PendingChanged: _on_registry_moved,
        PullChanged: _on_pull_changed,
    },
    commands=(commands.COMPAT_COMMAND,),
    sweep=(review,),
    due=due,
    config=(LinesConfig, CompatConfig),
    status=commands.status,
)
