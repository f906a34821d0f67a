"""From what a person wrote to the branch that is meant."""

import re

from backline.errors import InputError
from backline.features.backport.records import FEATURE
from backline.features.backport.tags import releases
from backline.features.backport.work import Work
from backline.planning.lines.branch_lookup import NoSuchBranchError, find_branch, release_branches
from backline.planning.lines.branches import LineRules, number_in
from backline.service.lines_config import LinesConfig
from backline.service.pushing import PushRefusedError
from backline.store.tables.backport import BranchRow, SourceRow

_LINE = re.compile(r"(?i)([a-z]+[-/])?v?(\d{1,9}\.\d{1,9})(?:\.x)?")


class NoBranchYetError(InputError):
    """The line has been released, so `--create` can make its branch."""


def resolve(work: Work, source: SourceRow, word: str, *, create: bool = False) -> str:
    try:
        target = find_branch(word, _choices(work), _rules(work))
    except NoSuchBranchError as error:
        target = _without_branch(work, word, error, create)
    if target == source.base:
        raise InputError(word, "is this pull request's own base")
    return target


def lines(work: Work) -> list[str]:
    """The branches that are named like release lines, newest first."""
    return release_branches(_choices(work), _rules(work))


def _rules(work: Work) -> LineRules:
    return work.repo.config(LinesConfig).rules


def _choices(work: Work) -> set[str]:
    return work.tips.keys() - {branch.name for branch in work.ledger.find(BranchRow)}


def _without_branch(work: Work, word: str, error: InputError, create: bool) -> str:
    if len(by_case := [name for name in _choices(work) if name.lower() == word.lower()]) == 1:
        return by_case[0]
    named, known = _LINE.fullmatch(word), lines(work)
    is_new_line = named and number_in(word) not in map(number_in, known)
    tags = work.repo.git.tags()
    released = releases(tags, number_in(word)) if is_new_line else []
    if named is None or not released:
        raise error
    tag = tags[released[-1]]
    # Named as its siblings are.
    like = next((name for name in known if len(number_in(name)) == 2), "release-0.0")
    name = word if named[1] else re.sub(r"\d+\.\d+", named[2], like, count=1)
    if name in work.tips:
        raise error
    if not create:
        raise NoBranchYetError(word, f"has no branch yet; {name} can start from {tag.name}")
    try:
        work.move(name, tag.commit)
    except PushRefusedError as refusal:
        raise InputError(word, str(refusal)) from None
    with work.repo.context.transaction() as tx:
        tx.record(work.repo.id, FEATURE, f"{word} --create", f"Created {name} at {tag.name}.")
    return name
