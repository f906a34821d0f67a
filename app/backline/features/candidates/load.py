"""Ranking a line again, as far as anything is new, and storing the result."""

from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.metadata import version
from itertools import islice, takewhile

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.github.pull_details import DetailedPull, recently_updated
from backline.planning.candidates.ranking import (
    Candidate,
    KnownPull,
    Memory,
    Question,
    Ranking,
    rank,
)
from backline.service import cursors
from backline.service.context import Transaction
from backline.service.digests import digest
from backline.service.lines_config import LinesConfig
from backline.service.repo import Repo
from backline.store.base import Json
from backline.store.tables.candidates import CandidateRow, MergedPullRow, RankingRow

RULES = 2
"""Increase it when `Memory` or what goes into it changes, so that every line is examined again."""
_MAX_PULLS_READ = 300
# GitHub's clock is not ours, and its lists lag.
_OVERLAP = timedelta(minutes=10)
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
_MEMORY = TypeAdapter(Memory)


def question_for(repo: Repo, branch: str) -> Question:
    tips = {name: ref.commit for name, ref in repo.branches.items()}
    return Question(branch, repo.default_branch or "", tips, repo.config(LinesConfig).rules)


def state_of(question: Question) -> str:
    """A digest of the branches that a ranking depends on."""
    source = question.tips.get(question.default_branch)
    return digest(source, sorted(question.nearby_tips.items()), _rules())


def refresh(repo: Repo, branch: str, *, is_asked: bool = False) -> RankingRow:
    """Make the line's rows current. Call it from the repository's main lane."""
    question, database = question_for(repo, branch), repo.context.database
    key, source = (repo.id, branch), question.tips[question.default_branch]
    with database.read() as session:
        row = session.get(RankingRow, key)
    if not repo.is_watched and (row is None or row.source != source):
        read_merged_pulls(repo)
    with database.read() as session:
        question = replace(question, pulls=_known_pulls(session, repo.id))
    inputs, now = digest(state_of(question), sorted(question.pulls.items())), repo.context.clock()
    # A release asks on every poll, which need not cost a write.
    is_noted = not is_asked or (row and row.asked_at and row.asked_at.date() == now.date())
    if row and row.inputs == inputs and is_noted:
        return row
    ranking, error = Ranking((), (), Memory()), None
    try:
        ranking = rank(repo.git, question, _recall(repo, branch))
    except InputError as problem:
        error = str(problem)
    with repo.context.transaction() as tx:
        row = tx.session.get(RankingRow, key) or RankingRow(repository_id=repo.id, branch=branch)
        row.inputs, row.source, row.error = inputs, source, error
        row.asked_at = now if is_asked else row.asked_at
        _store(tx, row, ranking)
    return row


def read_merged_pulls(repo: Repo) -> None:
    """Those that have changed since the last time."""
    name, now = f"merged pulls {repo.id}", repo.context.clock()
    since = cursors.read(repo.context, name, first=_LONG_AGO) - _OVERLAP
    listed = islice(recently_updated(repo.api, "all"), _MAX_PULLS_READ)
    changed = list(takewhile(lambda pull: pull.updated_at >= since, listed))
    with repo.context.transaction() as tx:
        for pull in changed:
            if pull.base.ref == repo.default_branch:
                note_pull(tx, repo.id, pull)
        cursors.move(tx, name, now)


def note_pull(tx: Transaction, repository_id: int, pull: DetailedPull) -> None:
    if pull.merged_at and pull.merge_commit_sha:
        row = MergedPullRow(repository_id=repository_id, number=pull.number)
        row.merge_commit = pull.merge_commit_sha
        row.labels = sorted(label.name for label in pull.labels)
        tx.session.merge(row)


def _known_pulls(session: Session, repository_id: int) -> dict[str, KnownPull]:
    rows = session.scalars(select(MergedPullRow).filter_by(repository_id=repository_id))
    return {row.merge_commit: KnownPull(row.number, tuple(row.labels)) for row in rows}


def _recall(repo: Repo, branch: str) -> Memory | None:
    own = select(RankingRow.memory).filter_by(repository_id=repo.id, branch=branch)
    with repo.context.database.read() as session:
        stored = session.scalar(own) or {}
    return _MEMORY.validate_python(stored) if stored.get("rules") == _rules() else None


def _store(tx: Transaction, row: RankingRow, ranking: Ranking) -> None:
    """Only the candidates that have changed are written."""
    memory = ranking.memory
    row.backported = sum(bool(each.backport) for each in memory.examinations.values())
    row.unranked, row.learnt_from = ranking.unranked, memory.habits.backported
    row.memory = asdict(memory) | {"rules": _rules()}
    tx.session.add(row)
    line = {"repository_id": row.repository_id, "branch": row.branch}
    old = {each.commit: each for each in tx.session.scalars(select(CandidateRow).filter_by(**line))}
    sequence = {sha: place for place, sha in enumerate(reversed(ranking.changes))}
    for candidate in ranking.candidates:
        stored = old.pop(candidate.commit, None) or CandidateRow(**line, since=tx.now)
        if candidate.follows and not stored.follows:
            stored.since = tx.now
        stored.sequence = sequence[candidate.commit]
        for column, value in _columns(candidate).items():
            setattr(stored, column, value)
        tx.session.add(stored)
    for stored in old.values():
        tx.session.delete(stored)


def _columns(candidate: Candidate) -> Json:
    plain = ("commit", "title", "pull", "outcome", "tier", "score")
    name = f"#{candidate.pull}" if candidate.pull else candidate.commit[:9]
    mends = " and ".join(each.reason for each in candidate.follows)
    return {
        **{column: getattr(candidate, column) for column in plain},
        **asdict(candidate.size),
        "name": name,
        "finding": f"{name} {mends}." if mends else None,
        "reasons": list(candidate.reasons),
        "follows": [asdict(each) for each in candidate.follows],
        "follow_up": candidate.follows[0].relation if candidate.follows else None,
        "likely": candidate.is_likely,
    }


@cache
def _rules() -> str:
    return f"{version('backline')} {RULES}"
