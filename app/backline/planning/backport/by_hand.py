"""The commands with which a person finishes a backport that conflicts."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby

from backline.planning.backport.changes import Change
from backline.planning.backport.results import Backport


def commands(
    backport: Backport, *, start: str, branch: str, fetch: Sequence[str] = ()
) -> list[str]:
    """Shell lines that make `branch` from `start`. `fetch` is what to get from `origin` first.

    They redo the whole series, as the commits made so far may exist nowhere else.
    """
    steps = [("fetch", "origin", *fetch)] if fetch else []
    steps.append(("switch", "--no-track", "--create", branch, start))
    return [
        *(shlex.join(("git", *step)) for step in steps),
        *backport.recipe,
        "# At each conflict, edit the files, then: git add --update && git cherry-pick --continue",
        "# If git finds a commit empty: git cherry-pick --skip",
    ]


def recipe(changes: Sequence[Change]) -> Iterator[str]:
    """The shell lines that pick `changes`, as few as will do."""
    for is_commit, group in groupby(changes, lambda change: change.is_one_commit):
        run = list(group)
        if is_commit:
            has_merge = any(len(change.commit.parents) > 1 for change in run)
            hashes = " ".join(change.commit.sha for change in run)
            yield f"git cherry-pick -x {'-m 1 ' if has_merge else ''}{hashes}"
            continue
        for change in run:
            assert change.base is not None
            # No commit holds this change, so make one that does.
            tree, base, name = change.commit.tree, change.base.sha, f"Backport #{change.pull}"
            made = shlex.join(("git", "commit-tree", tree, "-p", base, "-m", name))
            yield f'git cherry-pick "$({made})"'
