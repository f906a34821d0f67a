"""The default branch's changes: its first-parent commits, each with the branch that it merged."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from backline.caching import cached_property
from backline.git.commits import Commit, read_commit, read_log
from backline.git.repository import Identity
from backline.git.sandbox import Sandbox
from backline.planning.backport import messages
from backline.planning.backport.changes import Change

#: Anybody can write a message, so only this much of one is read.
_MESSAGE_LIMIT = 20_000
_TITLE_LIMIT = 500
_SHORT_HASH = 7
_NUMBER = re.compile(r"(?<![\w/])#(\d{1,9})\b")
_LIST_ITEM = re.compile(r"(?m)^[*-] (.{1,500})")
_BACKPORT_OF = re.compile(r"(?i)\bbackport(?:s|ed)?(?: of| from)?:? (?:PR )?#(\d{1,9})\b")


@dataclass(frozen=True)
class Entry:
    """`parts` are the commits of the branch that it merged, if it is a merge."""

    change: Change
    parts: tuple[Commit, ...] = ()

    @property
    def sha(self) -> str:
        return self.change.commit.sha

    @property
    def pull(self) -> int | None:
        return self.change.pull

    @property
    def commits(self) -> tuple[Commit, ...]:
        return (self.change.commit, *self.parts)

    @cached_property
    def title(self) -> str:
        """Without its pull request's number."""
        headline = messages.headline(self.change.commit.message[:_MESSAGE_LIMIT])[:_TITLE_LIMIT]
        return headline.removesuffix(f"(#{self.pull})").strip()

    @property
    def name(self) -> str:
        """What a sentence calls it."""
        return f"#{self.pull}" if self.pull else self.sha[:9]

    @property
    def author(self) -> Identity:
        """A merge's own author is whoever pressed the button."""
        return self.commits[-1].author

    @cached_property
    def text(self) -> str:
        return "\n".join(commit.message for commit in self.commits)[:_MESSAGE_LIMIT]

    def trees(self, sandbox: Sandbox) -> tuple[str, str]:
        trees = self.change.trees(sandbox, "")
        return trees.base, trees.theirs


def first_parents(sandbox: Sandbox, tip: str, excluded: str) -> list[str]:
    """Newest first, back to what `excluded` has."""
    return sandbox.run("rev-list", "--first-parent", tip, f"^{excluded}", "--").text.split()


def read_entries(sandbox: Sandbox, chain: Sequence[str]) -> list[Entry]:
    """Oldest first. `chain` is an unbroken stretch of `first_parents`."""
    if not chain:
        return []
    oldest = read_commit(sandbox.origin, chain[-1])
    base = read_commit(sandbox.origin, oldest.parents[0]) if oldest.parents else None
    span = [chain[0], f"^{base.sha}"] if base else [chain[0]]
    unassigned = {commit.sha: commit for commit in read_log(sandbox, *span)}
    entries = []
    for commit in [unassigned.pop(sha) for sha in reversed(chain)]:
        change = Change(commit, base, messages.pull_number(commit.subject))
        entries.append(Entry(change, tuple(_take_branch(commit, unassigned))))
        base = commit
    return entries


def _take_branch(merge: Commit, unassigned: dict[str, Commit]) -> Iterator[Commit]:
    pending = list(merge.parents[1:])
    while pending:
        if commit := unassigned.pop(pending.pop(), None):
            pending += commit.parents
            if len(commit.parents) < 2:
                yield commit


class Index:
    """Finds the entries that a message speaks of."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_hash: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
        self._by_pull: dict[int, list[Entry]] = defaultdict(list)
        self._by_title: dict[str, list[Entry]] = defaultdict(list)
        self._by_change_id: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            if change_id := messages.change_id(entry.text):
                self._by_change_id[change_id].append(entry)
            for commit in entry.commits:
                self._by_hash[commit.sha[:_SHORT_HASH]].append((commit.sha, entry))
            for title in {_title(commit) for commit in entry.commits}:
                self._by_title[title].append(entry)
            if entry.pull:
                self._by_pull[entry.pull].append(entry)

    def with_hash(self, prefix: str) -> list[Entry]:
        near = self._by_hash.get(prefix[:_SHORT_HASH], ())
        return [entry for sha, entry in near if sha.startswith(prefix)]

    def with_pull(self, number: int) -> list[Entry]:
        return self._by_pull.get(number, [])

    def with_title(self, title: str) -> list[Entry]:
        return self._by_title.get(title, [])

    def picked_by(self, commit: Commit) -> list[Entry]:
        """Each entry that a commit names as its origin: itself, or its only part."""
        named = [
            entry
            for sha in messages.origins(commit.message)
            for entry in self.with_hash(sha)
            if entry.sha.startswith(sha) or len(entry.parts) == 1
        ]
        same = self._by_change_id.get(messages.change_id(commit.message), ())
        return [*named, *(entry for entry in same if len(entry.parts) < 2)]

    def declared_sources(self, commit: Commit) -> list[Entry]:
        """The entries that a commit on a line says it backports, by hash or by number and title."""
        message = commit.message[:_MESSAGE_LIMIT]
        found = [entry for sha in messages.origins(message) for entry in self.with_hash(sha)]
        for number in filter(self.with_pull, _numbers(commit)):
            is_declared = messages.names_as_backport(message, number)
            named = self.with_pull(number)
            found += [entry for entry in named if is_declared or entry.title in message]
        return found

    def likely_sources(self, commit: Commit) -> list[Entry]:
        """Also those that it only resembles. A title that several have says nothing."""
        items = _LIST_ITEM.findall(commit.message[:_MESSAGE_LIMIT])
        titled = map(self.with_title, {_title(commit), *map(messages.title, items)})
        return [
            *self.declared_sources(commit),
            *(entry for number in _numbers(commit) for entry in self.with_pull(number)),
            *(entries[0] for entries in titled if len(entries) == 1),
        ]


def _title(commit: Commit) -> str:
    return messages.title(messages.headline(commit.message[:_MESSAGE_LIMIT])[:_TITLE_LIMIT])


def _numbers(commit: Commit) -> set[int]:
    """The pull requests in its subject, in a squashed batch's list, or after "backport of"."""
    message = commit.message[:_MESSAGE_LIMIT]
    headings = "\n".join([commit.subject[:_TITLE_LIMIT], *_LIST_ITEM.findall(message)])
    return set(map(int, _NUMBER.findall(headings) + _BACKPORT_OF.findall(message)))
