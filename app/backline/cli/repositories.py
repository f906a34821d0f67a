"""The `REPO` argument: a clone, or an address that is mirrored first."""

from contextlib import suppress
from typing import Annotated

import typer

from backline.cli.output import complain
from backline.cli.repo_config import read_config
from backline.cli.settings import git_timeout
from backline.errors import InputError
from backline.git.clones import Clone, find_gaps
from backline.git.command import GitError, Remote
from backline.git.commits import read_commit
from backline.git.mirror import Mirror, cache_name, is_url
from backline.git.ref_names import escape_ref_name
from backline.git.repository import Repository
from backline.paths import data_dir, user_path
from backline.planning.lines.branch_lookup import NoSuchBranchError, find_branch
from backline.planning.lines.survey import survey

RepoArgument = Annotated[
    str, typer.Argument(metavar="REPO", help="A clone, bare or not, or a git URL.")
]


def open_repository(location: str) -> Repository:
    timeout = git_timeout()
    if not is_url(location):
        clone = Clone.open(user_path(location), timeout=timeout)
        if warning := find_gaps(clone).warning:
            complain(f"{location}: {warning}")
        return clone
    remote = Remote.parse(location)
    mirror = Mirror.at(data_dir() / "clones" / cache_name(remote.url), timeout=timeout)
    try:
        # Into origin's namespace, so that branches made with --into outlive the next fetch.
        mirror.fetch(remote, ("+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"))
        mirror.follow_default_branch(remote, "refs/remotes/origin/")
    except GitError as error:
        raise InputError(remote.url, f"cannot be fetched: {error.detail}") from None
    if mirror.shallow_commits():
        complain(f"{remote.url}: is a shallow repository, so older commits are missing")
    return mirror


def branch_named(repository: Repository, word: str) -> str:
    """The branch that `--branch` means: a whole name, or a release line's number or newest tag.

    For a line that has only a tag, it is the branch that would be created.
    """
    word, branches = escape_ref_name(word), repository.branches()
    # An exact branch name needs no configuration, so an invalid file must not get in the way.
    if word in branches and not word.isdecimal():
        return word
    rules = read_config(repository).lines
    try:
        return find_branch(word, branches, rules)
    except NoSuchBranchError:
        return survey(repository, rules=rules).find(word).branch


def commit_named(repository: Repository, name: str) -> str:
    """A revision as git names it, or else a release line's number."""
    if repository.commit_of(name) is None:
        with suppress(NoSuchBranchError):
            return survey(repository, rules=read_config(repository).lines).find(name).commit
    # Of a tag and a branch with one name, such as `2.16`, git would take the tag.
    # Only a branch has an `@{upstream}`, and git dies if it is asked for a tag's.
    if "@{" not in name and (tagged := repository.commit_of(f"refs/tags/{name}")):
        branch = next(filter(repository.commit_of, (f"heads/{name}", f"origin/{name}")), None)
        if branch and repository.commit_of(branch) != tagged:
            raise InputError(name, f"is a tag and a branch; write tags/{name} or {branch}")
    return read_commit(repository, name).sha
