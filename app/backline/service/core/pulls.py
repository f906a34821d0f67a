"""Following pull requests. A feature calls `follow`; from then on the row is kept current."""

from collections.abc import Collection
from contextlib import suppress

from sqlalchemy import select

from backline.github import pulls
from backline.github.errors import RefusedError
from backline.github.pull_details import last_closer
from backline.github.pulls import Pull
from backline.github.webhooks import Event
from backline.service.context import Transaction
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.service.signals import PullChanged
from backline.store.tables.core import PullRow, RepositoryRow


def builds_on(repo: Repo, pull: Pull, commits: Collection[str]) -> bool:
    """Whether its head is one of these commits, or has a person's on top of one."""
    if pull.head.sha in commits:
        return True
    repo.fetch_heads([(pull.number, pull.head.sha)])
    head, known = repo.git.commit_of(pull.head.sha), filter(repo.git.commit_of, commits)
    return head is not None and any(repo.git.is_ancestor(commit, head) for commit in known)


def follow(tx: Transaction, repository_id: int, pull: Pull, feature: str | None = None) -> None:
    """Store what GitHub has just shown. `feature` is the caller, if the pull request is its own."""
    row = tx.session.get(PullRow, (repository_id, pull.number))
    before = row and (row.head_sha, row.base, row.state, row.draft)
    if row is None:
        row = PullRow(repository_id=repository_id, number=pull.number)
        tx.session.add(row)
    row.feature = feature or row.feature
    row.title, row.url, row.author = pull.title, pull.html_url, pull.author
    row.base, row.head, row.head_sha = pull.base.ref, pull.head.ref, pull.head.sha
    if (row.state, row.closed_at) != (pull.outcome, pull.closed_at):
        row.closed_by = pull.merged_by.login if pull.merged_by else None
        if pull.state == "closed" and row.closed_by is None:
            tx.enqueue(read_closer(repository_id, number=pull.number))
    row.state, row.draft = pull.outcome, pull.draft
    row.merge_commit = pull.merge_commit_sha if pull.merged_at else None
    row.opened_at, row.closed_at = pull.created_at, pull.closed_at
    if before != (row.head_sha, row.base, row.state, row.draft):
        tx.announce(
            PullChanged(repository_id, row.number, row.feature, row.head_sha, bool(feature))
        )


def on_pull_request(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    number = event.number("pull_request", "number")
    # A row is stored after its pull request was opened, so "opened" tells us nothing new.
    is_news = event.action not in ("opened", "labeled", "unlabeled", "review_requested", "assigned")
    if number and is_news and tx.session.get(PullRow, (repository.id, number)):
        tx.enqueue(read_pull(repository.id, number=number))


@repository_job("pulls.read")
def read_pull(repo: Repo, number: int) -> None:
    pull = pulls.find_pull(repo.api, number)
    with repo.context.transaction() as tx:
        if pull:
            follow(tx, repo.id, pull)
        elif (row := tx.session.get(PullRow, (repo.id, number))) and row.state == "open":
            # If GitHub shows it again, the sweep finds it among the open ones.
            row.state = "closed"


@repository_job("pulls.read_closer")
def read_closer(repo: Repo, number: int) -> None:
    closer = None
    with suppress(RefusedError):
        closer = last_closer(repo.api, number)
    with repo.context.database.write() as session:
        if (row := session.get(PullRow, (repo.id, number))) and row.state != "open":
            row.closed_by = row.closed_by or closer


@repository_job("pulls.sweep")
def sweep_pulls(repo: Repo) -> None:
    with repo.context.database.read() as session:
        own = select(PullRow.number, PullRow.state).where(PullRow.repository_id == repo.id)
        states = {number: state for number, state in session.execute(own) if state != "merged"}
    if not states:
        return
    still_open = {pull.number: pull for pull in pulls.list_pulls(repo.api)}
    with repo.context.transaction() as tx:
        for number, state in states.items():
            if number in still_open:
                follow(tx, repo.id, still_open[number])
            elif state == "open":
                tx.enqueue(read_pull(repo.id, number=number))
