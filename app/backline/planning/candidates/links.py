"""Which earlier changes a change reverts or fixes.

A link needs evidence: the message names the earlier change as what it mends, or the patch rewrites
the very lines that the earlier one added. A bare mention, or a file in common, is none.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from backline.planning.backport import messages
from backline.planning.candidates.examination import Examination
from backline.planning.candidates.mainline import Entry, Index
from backline.planning.candidates.traits import looks_like_a_fix


class Relation(StrEnum):
    """Gravest first."""

    REVERTS = "reverts"
    #: Its message says so.
    FIXES = "fixes"
    FOLLOWS = "follows"
    #: It is a fix, and most of the lines that it rewrites are the earlier change's.
    REWRITES = "rewrites"


@dataclass(frozen=True)
class Link:
    later: Entry
    relation: Relation
    earlier: Entry


#: A larger change that names nothing is new work, which happens to pass through those lines.
_MAX_FIX_LINES = 200
_REFERENCE = (
    r"[\s(:]{0,5}(?:(?:pr|pull request|commit) )?"
    r"(?:(?:#|https://\S{1,200}/pull/)(?P<pull>\d{1,9})|(?P<hash>[0-9a-f]{7,64}))\b"
)
_BLAME = (
    r"(?:introduced|caused|broke|broken|regress(?:ion|ed)s?|bugs?|typos?|oversight|mistake|missed"
    r"|overlooked|forgotten|fallout|breakage|fix\w{0,3}(?: [\w'`-]{1,30}){0,4})"
    r" (?:in|by|from|since|after)"
)
_STATEMENTS = {
    relation: re.compile(rf"\b(?:{words}){_REFERENCE}")
    for relation, words in {
        Relation.REVERTS: r"reverts?(?: [\w.-]{1,100}/[\w.-]{1,100})?",
        Relation.FIXES: rf"{_BLAME}|fix(?:es|ed|[ -]?up)?(?: for| to| of)?|amends?",
        Relation.FOLLOWS: r"follow(?:s|ing)?[ -]?up(?: (?:to|of|for|on|from|after))?",
    }.items()
}


def find_links(entries: Sequence[Entry], found: Mapping[str, Examination]) -> list[Link]:
    """`entries` are oldest first. What was itself reverted, and stays so, links to nothing."""
    index, order = Index(entries), {entry.sha: place for place, entry in enumerate(entries)}
    links, reverted = list[Link](), set[str]()
    for later in reversed(entries):
        if later.sha in reverted:
            continue
        gravest: dict[str, Link] = {}
        for relation, earlier in _relations(later, index, found):
            if order[earlier.sha] < order[later.sha]:
                gravest.setdefault(earlier.sha, Link(later, relation, earlier))
        links += gravest.values()
        reverted |= {sha for sha, link in gravest.items() if link.relation is Relation.REVERTS}
    return links


def _relations(
    later: Entry, index: Index, found: Mapping[str, Examination]
) -> Iterator[tuple[Relation, Entry]]:
    """Gravest first."""
    own, text = found[later.sha], later.text.lower()
    if own.reverses:
        yield from ((Relation.REVERTS, earlier) for earlier in index.with_hash(own.reverses))
    for earlier in index.with_title(messages.reverted_title(later.title) or ""):
        if earlier.sha in own.rewrites:
            yield Relation.REVERTS, earlier
    for relation, statement in _STATEMENTS.items():
        for said in statement.finditer(text):
            pull, sha = said["pull"], said["hash"]
            for earlier in index.with_pull(int(pull)) if pull else index.with_hash(sha):
                # A squash keeps the message of a revert that was taken out again.
                is_elsewhere = own.paths.keys().isdisjoint(found[earlier.sha].paths)
                if not (relation is Relation.REVERTS and is_elsewhere):
                    yield relation, earlier
    for sha, count in own.rewrites.items():
        is_about_it = count * 2 >= own.code.total and own.size.lines <= _MAX_FIX_LINES
        if is_about_it and looks_like_a_fix(later, own.paths):
            yield from ((Relation.REWRITES, earlier) for earlier in index.with_hash(sha))
