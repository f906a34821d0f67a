"""Which pull request a commit on a line came from, and who wrote it.

Git's author is often someone else: whoever merged, or whoever opened a squashed backport.
"""

import re
from functools import cached_property

from backline.git.commits import Commit, read_commit
from backline.phrases import listed
from backline.planning.backport import messages
from backline.planning.lines.survey import Survey
from backline.planning.release.notes import Change

_BACKPORT_OF = r"\bbackport(?:s|ed)?(?: of| from)?:? (?:PR )?#(\d{1,9})\b"
_STATED_SOURCE = re.compile(rf"(?im)(?:\A.{{0,300}}?|^(?:this is an? (?:\w+ )?)?){_BACKPORT_OF}")
_BACKPORT_SUFFIX = re.compile(rf"(?i)(?<=\w)[ ,]+\(?{_BACKPORT_OF}\)?$")
_MERGE_SUBJECT = "Merge pull request #"
_NO_REPLY = re.compile(r"(?:\d+\+)?([\w\[\]-]+)@users\.noreply\.github\.com")
_MAX_AUTHORS = 5


class Attribution:
    def __init__(self, survey: Survey) -> None:
        self._repository = survey.repository
        self._default = survey.default

    def describe(self, commit: Commit, via: int | None) -> Change:
        """`via` is the pull request whose merge brought the commit onto the line."""
        subject, named = _subject(commit), messages.origins(commit.message)
        numbers = [int(number) for number in re.findall(r"\(#(\d{1,9})\)", subject)]
        via = via or next(reversed(numbers), None)
        stated = _stated_source(commit, numbers)
        sources = self._sources(named, stated)
        pulls = {self._pull_of(source) for source in sources} - {None}
        # A squashed batch of several pull requests is none of them.
        pull = via if len(pulls) > 1 else next(iter(pulls), stated or next(iter(numbers), via))
        if sources:
            authors = list(dict.fromkeys(filter(None, map(self._author_of, sources))))
            author = listed(authors) if len(authors) <= _MAX_AUTHORS else ""
        else:
            author = self._author_of(commit)
            is_squashed_backport = len(numbers) > 1 or (stated and numbers)
            if is_squashed_backport or ((named or stated) and author.endswith("[bot]")):
                author = ""
        return Change(
            commit.sha,
            _BACKPORT_SUFFIX.sub("", messages.title(subject[:1000])) or "Untitled",
            author,
            pull,
            via if via != pull else None,
            tuple(source.sha for source in sources) or named,
        )

    def _sources(self, named: tuple[str, ...], pull: int | None) -> list[Commit]:
        found = list(filter(None, map(self._repository.commit_of, named)))
        if not found and pull and pull in self._merged_pulls:
            found = [self._merged_pulls[pull]]
        sources = [read_commit(self._repository, sha) for sha in found]
        # A backport of a backport names both. Only the first is the original.
        originals = [
            source
            for source in sources
            if not any(sha.startswith(messages.origins(source.message)) for sha in found)
        ]
        return originals or sources

    def _author_of(self, commit: Commit) -> str:
        """Empty if git does not say."""
        if len(commit.parents) > 1:
            span = (*commit.parents[1:], "--not", commit.parents[0], "--")
            own = self._repository.run(
                "rev-list", "--no-merges", "--topo-order", *span
            ).text.split()
            return self._author_of(read_commit(self._repository, own[-1])) if own else ""
        if commit.subject.startswith(_MERGE_SUBJECT):
            return ""
        login = _NO_REPLY.fullmatch(commit.author.email)
        return login[1] if login else commit.author.name

    def _pull_of(self, source: Commit) -> int | None:
        """From its subject, else from the merge that brought it into the default branch."""
        if (number := messages.pull_number(source.subject)) or self._default is None:
            return number
        run, span = self._repository.run, f"{source.sha}..{self._default.commit}"
        descendants = set(run("rev-list", "--ancestry-path", span, "--").text.split())
        mainline = run("rev-list", "--first-parent", "--reverse", span, "--").text.split()
        if first := next((sha for sha in mainline if sha in descendants), None):
            merge = read_commit(self._repository, first)
            if len(merge.parents) > 1 and merge.parents[0] != source.sha:
                return messages.pull_number(merge.subject)
        return None

    @cached_property
    def _merged_pulls(self) -> dict[int, str]:
        """The default branch's commit for each pull request that its subjects name."""
        if self._default is None:
            return {}
        listing = ("rev-list", "--first-parent", "--format=%H %s", self._default.commit, "--")
        rows = (row.partition(" ") for row in self._repository.run(*listing).text.split("\n"))
        return {n: sha for sha, _, subject in rows if (n := messages.pull_number(subject))}


def _subject(commit: Commit) -> str:
    """A merge, or a pick of one, has its pull request's title in the body."""
    title = commit.message.strip().partition("\n\n")[2].partition("\n")[0]
    if title and commit.subject.startswith(_MERGE_SUBJECT) and not messages.origins(title):
        return f"{title[:1000]} (#{messages.pull_number(commit.subject)})"
    return commit.subject


def _stated_source(commit: Commit, numbers: list[int]) -> int | None:
    """The pull request that a message says it is a copy of."""
    if stated := _STATED_SOURCE.search(commit.message):
        return int(stated[1])
    if len(commit.parents) < 2 and commit.subject.startswith(_MERGE_SUBJECT):
        return messages.pull_number(commit.subject)
    return numbers[0] if len(numbers) > 1 else None
