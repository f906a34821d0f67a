"""The `REPO` argument: a clone, or an address that is mirrored first."""

from typing import Annotated

import typer

from backline.cli.settings import git_timeout
from backline.errors import InputError
from backline.paths import data_dir, user_path
from backline.vcs.command import GitError, Remote
from backline.vcs.commits import read_commit
from backline.vcs.mirror import Mirror, cache_name, is_url
from backline.vcs.repository import Repository

RepoArgument = Annotated[
    str, typer.Argument(metavar="REPO", help="A clone, bare or not, or a git URL.")
]


def open_repository(location: str) -> Repository:
    timeout = git_timeout()
    if not is_url(location):
        return Repository.open(user_path(location), timeout=timeout)
    remote = Remote.parse(location)
    mirror = Mirror.at(data_dir() / "clones" / cache_name(remote.url), timeout=timeout)
    try:
        head = mirror.remote_head(remote)
        # Into origin's namespace, so that branches made with --into outlive the next fetch.
        mirror.fetch(remote, ("+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"))
    except GitError as error:
        raise InputError(remote.url, f"cannot be fetched: {error.detail}") from None
    if head and head.branch:
        mirror.set_default_branch(head.branch)
    return mirror


def commit_named(repository: Repository, name: str) -> str:
    """Of a tag and a branch with one name, such as `2.16`, git would take the tag."""
    # Only a branch has an `@{upstream}`, and git dies if it is asked for a tag's.
    if "@{" not in name and (tagged := repository.commit_of(f"refs/tags/{name}")):
        branch = next(filter(repository.commit_of, (f"heads/{name}", f"origin/{name}")), None)
        if branch and repository.commit_of(branch) != tagged:
            raise InputError(name, f"is a tag and a branch; write tags/{name} or {branch}")
    return read_commit(repository, name).sha
