"""Deleting a branch of ours, which must never take somebody's commits or pull request with it."""

from contextlib import suppress

from backline.github import pulls
from backline.service.jobs.model import repository_job
from backline.service.pushing import PushRefusedError, push
from backline.service.repo import Repo


def delete_if_unused(repo: Repo, name: str, commit: str) -> bool:
    """Only while it is at `commit`. GitHub would close every pull request from it or into it."""
    ref = repo.git.branches().get(name)
    if ref is None or ref.commit != commit or pulls.is_in_use(repo.api, name):
        return False
    with suppress(PushRefusedError):
        push(repo, None, name, expected=commit)
        return True
    return False


def delete_afterwards(repo: Repo, name: str, commit: str) -> None:
    """Call before closing its pull request: afterwards, our close looks like anybody's."""
    with repo.context.transaction() as tx:
        tx.enqueue(delete_branch(repo.id, name=name, commit=commit))


@repository_job("branches.delete")
def delete_branch(repo: Repo, name: str, commit: str) -> None:
    delete_if_unused(repo, name, commit)
