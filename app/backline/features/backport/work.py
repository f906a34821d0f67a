"""What the parts of one backport job share."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec

from backline.errors import InputError
from backline.features.backport.config import BackportConfig
from backline.features.backport.records import Ledger
from backline.features.backport.sources import Sources
from backline.github.pull_details import DetailedPull
from backline.service.jobs.model import MISCONFIGURED, HeldError, JobKind, repository_job
from backline.service.pushing import push
from backline.service.repo import Repo

P = ParamSpec("P")


class Work:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.config = repo.config(BackportConfig)
        self.ledger = Ledger(repo)
        self.sources = Sources(repo, self.ledger)
        self.open_pulls: dict[str, list[DetailedPull]] = {}
        """By base, once listed."""

    @cached_property
    def tips(self) -> dict[str, str]:
        """Every branch, with what this job has pushed."""
        return {name: ref.commit for name, ref in self.repo.git.branches().items()}

    def tip_of(self, target: str) -> str:
        if target not in self.tips:
            raise InputError(target, "this branch no longer exists")
        return self.tips[target]

    def move(self, branch: str, commit: str) -> None:
        """Push, unless the branch has moved since this job saw it."""
        if self.tips.get(branch) == commit:
            return
        push(self.repo, commit, branch, expected=self.tips.get(branch))
        # The next command of the same comment reads the mirror without fetching again.
        with self.repo.mirror.locked():
            self.repo.mirror.run("update-ref", f"refs/heads/{branch}", commit)
        self.tips[branch] = commit


def backport_job(
    name: str, *, may_skip: bool = False
) -> Callable[[Callable[Concatenate[Work, P], None]], JobKind]:
    """Declare `run(work, **payload)`. A broken configuration holds it, or skips it if it may."""

    def declare(run: Callable[Concatenate[Work, P], None]) -> JobKind:
        @wraps(run)
        def with_work(repo: Repo, /, *none: P.args, **payload: P.kwargs) -> None:
            if repo.is_watched:
                return
            try:
                work = Work(repo)
            except InputError:
                if may_skip:
                    return
                raise HeldError(MISCONFIGURED) from None
            run(work, *none, **payload)

        return repository_job(f"backport.{name}")(with_work)

    return declare
