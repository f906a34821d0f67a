"""When a repository in which nothing has changed needs another review."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import BigInteger, bindparam, exists, or_, select

from backline.features.compat.planning import LIVE
from backline.features.compat.review import review
from backline.service.core.registry_poll import REGISTRY_HAS_MOVED
from backline.service.jobs.model import Job
from backline.service.repo import Repo
from backline.store.tables.compat import LineRow, PlanRow, ProposalRow, ProposalState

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


def due(repo: Repo, since: datetime) -> Iterator[Job]:
    if repo.context.database.scalar(_NEEDS_REVIEW, id=repo.id, since=since):
        yield review(repo.id)
