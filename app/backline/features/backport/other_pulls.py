"""Finding a change in other pull requests: so as not to repeat it, and to reuse their work."""

import re
from itertools import islice
from posixpath import basename

from backline.features.backport.sources import Sources
from backline.git.commits import changed_paths, read_commit
from backline.github import pulls
from backline.github.pull_details import DetailedPull, recently_updated
from backline.github.pulls import Pull
from backline.planning.backport import messages
from backline.planning.backport.results import Neighbour
from backline.service.managed_pull import is_own
from backline.service.repo import Repo
from backline.store.tables.backport import SourceRow

MAX_LISTED = 100
MAX_COMPARED = 30
_CLAIM = r"(?:manual\w* )?(?:back-?port|cherry[ -]pick)\w*(?: of| for| from)?"


class OtherPulls:
    def __init__(self, repo: Repo, sources: Sources) -> None:
        self._repo, self._sources = repo, sources
        self._open: dict[str, list[DetailedPull]] = {}

    def holder(self, source: SourceRow, target: str, own: int | None) -> int | None:
        """An open pull request against `target`, other than `own`, that has the source's change."""
        if target not in self._open:
            listed = recently_updated(self._repo.api, "open", base=target)
            self._open[target] = list(islice(listed, MAX_LISTED))
        others = [pull for pull in self._open[target] if pull.number != own]
        others = sorted(others, key=lambda pull: not _is_likely(pull, source))[:MAX_COMPARED]
        self._repo.fetch_heads([(pull.number, pull.head.sha) for pull in others])
        return next((pull.number for pull in others if self._holds(pull, source)), None)

    def delivered(self, source: SourceRow, target: str, number: int) -> str | None:
        """That pull request's merge, if it gave the line the change and the line still has it."""
        repo, git = self._repo, self._repo.git
        pull = pulls.get_pull(repo.api, number)
        if not pull.merged_at or not pull.merge_commit_sha or pull.base.ref != target:
            return None
        merge = pull.merge_commit_sha

        def is_on_line() -> bool:
            return bool(git.commit_of(merge)) and git.is_ancestor(merge, self._tip(target))

        if not is_on_line():
            # It may have been merged since this job fetched.
            repo.fetch([f"+refs/heads/{target}:refs/heads/{target}"])
            repo.branches = git.branches()
        repo.fetch_heads([(pull.number, pull.head.sha)])
        if not is_on_line():
            return None
        claimed = self._landed_by(pull, merge) if self._claims(pull, source) else frozenset()
        commits = {merge, self._tip(target)}
        return merge if all(self._sources.find_on(source, c, claimed) for c in commits) else None

    def as_neighbour(self, source: SourceRow, number: int, *, is_ours: bool) -> Neighbour | None:
        """What a merged pull request brought, if it backports this source and no other."""
        git, pull = self._repo.git, pulls.find_pull(self._repo.api, number)
        if pull is None or not (is_ours or _backports_only(pull, source)):
            return None
        last, line = git.commit_of(str(pull.merge_commit_sha)), pull.base.ref
        self._repo.fetch_heads([(pull.number, pull.head.sha)])
        if not last or not git.commit_of(pull.head.sha) or line not in self._repo.branches:
            return None
        if last == pull.head.sha:
            # A fast-forward.
            base = git.merge_base(pull.base.sha, last) if git.commit_of(pull.base.sha) else None
        elif len(read_commit(git, last).parents) > 1:
            base = git.commit_of(f"{last}^")
        else:
            base = git.commit_of(f"{last}~{len(self._landed_by(pull, last))}")
        since = git.run("log", "--format=%B", f"{last}..{self._tip(line)}").text
        is_reverted = any(map(last.startswith, messages.reverted_commits(since)))
        return Neighbour(line, last, base) if base and not is_reverted else None

    def _tip(self, target: str) -> str:
        return self._repo.branches[target].commit

    def _claims(self, pull: Pull, source: SourceRow) -> bool:
        """Our own descriptions quote other people's text, so only our commits are believed."""
        return not is_own(self._repo, pull) and says_it_backports(pull, source)

    def _holds(self, pull: Pull, source: SourceRow) -> bool:
        git = self._repo.git
        head = git.commit_of(pull.head.sha)
        fork = head and git.merge_base(head, self._tip(pull.base.ref))
        if not head or not fork:
            return False
        # This only saves picks: a shared file name proves nothing.
        theirs = changed_paths(git, read_commit(git, fork).tree, read_commit(git, head).tree)
        names = set(map(basename, self._sources.paths(source)))
        is_related = not names.isdisjoint(map(basename, theirs))
        is_claimed = self._claims(pull, source)
        # One that was opened against the wrong base holds everything, and will not be merged.
        if not (is_related or is_claimed) or git.is_ancestor(str(source.merge_commit), head):
            return False
        claimed = git.run("rev-list", f"{fork}..{head}").text.split() if is_claimed else ()
        return self._sources.find_on(source, head, frozenset(claimed)) is not None

    def _landed_by(self, pull: Pull, last: str) -> frozenset[str]:
        """Its merge or squash, and the copies of its commits that a rebase made."""
        git = self._repo.git
        fork = git.merge_base(pull.head.sha, f"{last}^")
        if not fork:
            return frozenset([last])

        def commits(tip: str) -> dict[str, str]:
            rows = git.run("log", "--format=%H %ae %at %s", f"{fork}..{tip}").text.split("\n")
            return dict(row.split(" ", 1) for row in rows if row)

        own = set(commits(pull.head.sha).values())
        return frozenset([last, *(sha for sha, made in commits(last).items() if made in own)])


def says_it_backports(pull: Pull, source: SourceRow) -> bool:
    """It must name the source by number or address, as two pull requests may share a title."""
    named = rf"(?:#{source.number}|{re.escape(source.url)})\b"
    claim = rf"(?im)^[^\w\n]*{_CLAIM} {named}"
    title = messages.title(pull.title)
    is_titled = title == messages.title(source.title) and f"(#{source.number})" in pull.title
    return is_titled or bool(re.search(claim, f"{title}\n{pull.body or ''}"))


def _backports_only(pull: Pull, source: SourceRow) -> bool:
    lines = [pull.title, *(pull.body or "").splitlines()]
    claims = [line for line in lines if re.match(rf"(?i)\W*+{_CLAIM} ", line)]
    named = set(re.findall(r"(?:#|/pull/)(\d+)", " ".join([pull.title, *claims])))
    return says_it_backports(pull, source) and named <= {str(source.number)}


def _is_likely(pull: Pull, source: SourceRow) -> bool:
    """Worth comparing first."""
    has_title = messages.title(pull.title) == messages.title(source.title)
    return has_title or f"#{source.number}" in pull.title or says_it_backports(pull, source)
