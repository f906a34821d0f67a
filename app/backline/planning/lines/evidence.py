"""Finding the branches on which releases were made, whatever they are called.

Any topic branch that starts from a line contains the line's tags, so containing one is not enough.
The less a branch's name suggests a line, the more its history has to show.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from backline.git.repository import Ref, Repository
from backline.planning.lines.branches import (
    has_only_line_words,
    is_named_for_julia,
    is_work_branch,
    version_in,
)
from backline.planning.lines.tags import ReleaseTag, ReleaseTags, starts_with

_MAX_MERGED_PULLS = 100
_MERGED_ON_GITHUB = re.compile(
    rb"\ncommitter GitHub <.*?\n\n(?:Merge pull request #\d|[^\n]*\(#\d+\)(?:\n|$))", re.DOTALL
)


class Strength(IntEnum):
    """Strongest first. As a precedence, each is weaker than any name's."""

    NAME_AND_RELEASE = 100
    BACKPORT_RELEASE = 101
    BACKPORT_RELEASE_ON_PERSONAL_BRANCH = 102


class Evidence(NamedTuple):
    branch: Ref
    releases: Sequence[ReleaseTag]
    """Made on this branch, and each the newest of its line. Not empty."""
    strength: Strength


class EvidenceFinder:
    def __init__(
        self, repository: Repository, default: Ref, tags: Mapping[str | None, ReleaseTags]
    ) -> None:
        self._repository = repository
        self._default = default
        self._tags = tags

    def find(self, branches: Collection[Ref], wanted: Collection[ReleaseTag]) -> Iterator[Evidence]:
        """`wanted`: the newest release of each line that has no branch so far."""
        by_commit: dict[str, list[ReleaseTag]] = defaultdict(list)
        for tag in wanted:
            by_commit[tag.ref.commit].append(tag)
        candidates = [ref for ref in branches if wanted and not is_work_branch(ref.name)]
        packages = set(filter(None, (*self._tags, *(tag.prefix for tag in wanted))))
        named = [ref for ref in candidates if has_only_line_words(ref.name, packages)]
        parents = self._history_off_default(named)
        for ref in candidates:
            if ref in named and (releases := self._named_releases(ref, parents, by_commit)):
                yield Evidence(ref, releases, Strength.NAME_AND_RELEASE)
            elif releases := self._backports_at_tip(ref, by_commit):
                is_personal = "/" in ref.name
                yield Evidence(ref, releases, Strength(Strength.BACKPORT_RELEASE + is_personal))

    def _history_off_default(self, branches: Collection[Ref]) -> dict[str, list[str]]:
        """Each commit's parents. A line that is merged into the default branch keeps its own."""
        if not branches:
            return {}
        tips = "".join(f"{ref.commit}\n" for ref in branches) + f"^{self._default.commit}\n"
        walk = ("rev-list", "--parents", "--exclude-first-parent-only", "--stdin")
        rows = map(str.split, self._repository.run(*walk, stdin=tips.encode()).text.splitlines())
        return {commit: parents for commit, *parents in rows}

    def _named_releases(
        self, ref: Ref, parents: Mapping[str, list[str]], tags: Mapping[str, list[ReleaseTag]]
    ) -> list[ReleaseTag]:
        """With a name such as `v6-backport`, any release that was made off the default branch."""
        named = version_in(ref.name)
        own = [tag for commit in _ancestors(ref.commit, parents) for tag in tags.get(commit, ())]
        if len(named) == 3:
            return self._release_named_in_full(ref, own, tags)
        # The number may be a Julia's, or the root package's when only subpackages were released.
        is_julia = is_named_for_julia(ref.name)
        return [tag for tag in own if is_julia or tag.package or starts_with(tag.number, named)]

    def _release_named_in_full(
        self, ref: Ref, own: Sequence[ReleaseTag], tags: Mapping[str, list[ReleaseTag]]
    ) -> list[ReleaseTag]:
        """`release/1.9.0` is a line, unless it only prepared a release of the default branch."""
        named = version_in(ref.name)
        fitting = [tag for tag in own if tag.line == named[:2]]
        if not fitting and named[2] == 0:
            every = (tag for each in tags.values() for tag in each)
            fitting = [tag for tag in every if tag.number == named and not tag.package]
        # A bare `v1.2.3` is too like a leftover of tagging to count without a backport.
        is_bare = re.fullmatch(r"v?[0-9.]+", ref.name)
        return [] if is_bare else [tag for tag in fitting if not self._is_on_default(tag)]

    def _backports_at_tip(self, ref: Ref, tags: Mapping[str, list[ReleaseTag]]) -> list[ReleaseTag]:
        """Under any other name, a backport release followed by nothing but merged pull requests.

        People commit to a topic branch directly, and merge pull requests into a line.
        """
        commit = ref.commit
        for _ in range(_MAX_MERGED_PULLS):
            if commit in tags:
                return [tag for tag in tags[commit] if self._is_backport(tag)]
            found = self._repository.objects.read(commit)
            parent = found and re.search(rb"^parent (\w+)$", found.content, re.MULTILINE)
            if not (found and parent and _MERGED_ON_GITHUB.search(found.content)):
                break
            commit = parent[1].decode()
        return []

    def _is_backport(self, tag: ReleaseTag) -> bool:
        superseded = self._tags[tag.package].superseded_at(tag.line)
        is_later = superseded is not None and tag.ref.date >= superseded
        return is_later and not self._is_on_default(tag)

    def _is_on_default(self, tag: ReleaseTag) -> bool:
        return self._repository.is_ancestor(tag.ref.commit, self._default.commit)


def _ancestors(tip: str, parents: Mapping[str, list[str]]) -> list[str]:
    """Those that `parents` knows, the tip included, nearest first."""
    found, seen = [tip] if tip in parents else [], {tip}
    for commit in found:
        found += [each for each in parents[commit] if each in parents and each not in seen]
        seen.update(parents[commit])
    return found
