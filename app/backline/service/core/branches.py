"""Deleting a branch of ours, which must never take somebody's commits or pull request with it."""

from contextlib import suppress

from backline.github import pulls
from backline.service.jobs.model import repository_job
from backline.service.pushing import PushRefusedError, push
from backline.service.repo import Repo


def delete_if_unused(repo: Repo, name: str, commit: str) -> bool:
    """Delete it only if it is still at `commit` and no open pull request uses it.

    GitHub closes every pull request from or into a branch that is deleted.
    """
    ref = repo.git.branches().get(name)
    if ref is None or ref.commit != commit or pulls.is_in_use(repo.api, name):
        return False
    push(repo, None, name, expected=commit)
    return True


def delete_afterwards(repo: Repo, name: str, commit: str) -> None:
    """Delete it in a job that runs after this one."""
    with repo.context.transaction() as tx:
        tx.enqueue(delete_branch(repo.id, name=name, commit=commit))


@repository_job("branches.delete")
def delete_branch(repo: Repo, name: str, commit: str) -> None:
    with suppress(PushRefusedError):
        delete_if_unused(repo, name, commit)
