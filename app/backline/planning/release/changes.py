"""What went onto a line between two commits, with the pull requests and authors it came from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from backline.caching import cached_property
from backline.errors import InputError
from backline.git.commits import Commit, changed_paths, read_commit
from backline.git.repository import Repository
from backline.julia.manifest import is_manifest_file
from backline.julia.project import is_project_file
from backline.julia.registrator import tag_names
from backline.julia.workspace import Workspace
from backline.phrases import listed
from backline.planning.backport import messages
from backline.planning.backport.headings import is_changelog
from backline.planning.lines.history import History
from backline.planning.lines.release_state import LastRelease, PackageStatus
from backline.planning.lines.survey import Survey
from backline.planning.release.notes import Change, Notes, compat_changes, joined

_BACKPORT_OF = r"\bbackport(?:s|ed)?(?: of| from)?:? (?:PR )?#(\d{1,9})\b"
_STATED_SOURCE = re.compile(rf"(?im)(?:\A.{{0,300}}?|^(?:this is an? (?:\w+ )?)?){_BACKPORT_OF}")
_BACKPORT_SUFFIX = re.compile(rf"(?i)(?<=\w)[ ,]+\(?{_BACKPORT_OF}\)?$")
_MERGE_SUBJECT = "Merge pull request #"
_NO_REPLY = re.compile(r"(?:\d+\+)?([\w\[\]-]+)@users\.noreply\.github\.com")
_MAX_AUTHORS = 5

Classified = dict[Change, Change | None]
"""Classifying is slow, and the spans of a monorepo's packages mostly overlap."""


class Attribution:
    """Finds the pull request that a commit came from, and who wrote it.

    Git's author is often someone else: whoever merged, or whoever opened a squashed backport.
    """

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
        # A squashed batch of several pull requests is attributed to the batch.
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


def read_notes(survey: Survey, history: History, releasing: Sequence[PackageStatus]) -> Notes:
    """Each package's notes start at its own last release, which need not be its siblings'."""
    by_base: dict[str, Notes] = {}
    by_folder: dict[str, Notes] = {}
    known: Classified = {}
    for status in releasing:
        if (last := status.last_release(history)) is None:
            continue
        folder, base = status.project.folder, last.unchanged_until
        # Any commit with the same tree will do, so packages in lockstep share one reading.
        tree = history.tree(folder, base)
        base = next((each for each in by_base if history.tree(folder, each) == tree), base)
        if base not in by_base:
            by_base[base] = _notes_between(survey, base, history.head, known)
        notes, shipped = by_base[base].about(folder), _shipped_elsewhere(survey, status, last)
        unreleased = tuple(change for change in notes.changes if change.commit not in shipped)
        by_folder[folder] = replace(notes, since=str(last.version), changes=unreleased)
    parts = list(by_folder.values())
    changes = list({change.commit: change for part in parts for change in part.changes}.values())
    if parts and len(changes) > len(parts[0].changes):
        changes.sort(key=lambda change: -history.age(change.commit))
    compat = joined(change for part in parts for change in part.compat)
    since = parts[0].since if parts else None
    return Notes(since, tuple(changes), compat, by_folder)


def _shipped_elsewhere(survey: Survey, status: PackageStatus, last: LastRelease) -> set[str]:
    """The commits in the line's later releases, which were made from another branch."""
    folder, repository = status.project.folder, survey.repository
    tagged = [
        tag.commit
        for version in status.earlier
        if version > last.version and version.line == status.version.line
        for name in tag_names(status.name, folder, str(version))
        if (tag := survey.tags.get(name))
        and History(repository, tag.commit).tree(folder) == status.registered[version].tree
    ]
    if not tagged:
        return set()
    return set(repository.run("rev-list", *tagged, "--not", last.commit, "--").text.split())


def _notes_between(survey: Survey, base: str, head: str, known: Classified) -> Notes:
    try:
        before = survey.reader.at(base)
    except InputError:
        before = None
    after = survey.reader.at(head)
    compat = compat_changes(before, after) if after else ()
    return Notes(None, read_changes(survey, base, head, known), compat)


def read_changes(
    survey: Survey, base: str, head: str, known: Classified | None = None
) -> tuple[Change, ...]:
    """Oldest first. Version bumps are left out, and so is a change together with its revert."""
    known = {} if known is None else known
    changes: dict[str, Change] = {}
    for commit, change in _walk(survey, Attribution(survey), head, (base,), None):
        reverted = messages.reverted_commits(commit.message)
        undone = [sha for sha in changes if sha.startswith(reverted)]
        if undone and not _undoes(survey.repository, commit, undone):
            undone = []
        for sha in undone:
            del changes[sha]
        if not undone and change not in known:
            known[change] = _classified(survey, commit, change)
        if not undone and (classified := known[change]):
            changes[commit.sha] = classified
    return tuple(changes.values())


def _walk(
    survey: Survey, attribution: Attribution, head: str, seen: tuple[str, ...], via: int | None
) -> Iterator[tuple[Commit, Change]]:
    arguments = ("rev-list", "--first-parent", "--reverse", head, "--not", *seen, "--")
    for sha in survey.repository.run(*arguments).text.split():
        commit = read_commit(survey.repository, sha)
        if len(commit.parents) < 2:
            yield commit, attribution.describe(commit, via)
            continue
        number = messages.pull_number(commit.subject)
        inner = [
            each
            for parent in commit.parents[1:]
            for each in _walk(
                survey, attribution, parent, (*seen, commit.parents[0]), number or via
            )
        ]
        is_batch = any(change.origins or change.via for _, change in inner)
        if is_batch or number is None or len(inner) < 2:
            yield from inner
        else:
            # One pull request's own commits: its title says it better than they do.
            yield commit, attribution.describe(commit, via)


def _undoes(repository: Repository, revert: Commit, originals: Sequence[str]) -> bool:
    """Whether it puts back exactly what they changed. Its message alone does not show that."""
    earliest: dict[str, str] = {}
    for sha in originals:
        original = read_commit(repository, sha)
        if not original.parents:
            return False
        for path in _changed(repository, original):
            earliest.setdefault(path, original.parents[0])
    if set(_changed(repository, revert)) != earliest.keys():
        return False

    def blob(commit: str, path: str) -> str | None:
        found = repository.objects.read(f"{commit}:{path}", 0)
        return found.sha if found else None

    return all(blob(revert.sha, path) == blob(commit, path) for path, commit in earliest.items())


def _changed(repository: Repository, commit: Commit) -> tuple[str, ...]:
    before = read_commit(repository, commit.parents[0]).tree if commit.parents else None
    return tuple(changed_paths(repository, before, commit.tree))


def _classified(survey: Survey, commit: Commit, change: Change) -> Change | None:
    """None for a commit that changes only versions, sibling pins, manifests or the changelog."""
    change = replace(change, paths=_changed(survey.repository, commit))
    if not commit.parents or not all(map(_is_bookkeeping, change.paths)):
        return change
    try:
        before, after = survey.reader.at(commit.parents[0]), survey.reader.at(commit.sha)
    except InputError:
        return change
    if after and compat_changes(before, after):
        return replace(change, is_compat=True)
    if after and any(each.file in change.paths for each in after.unreadable):
        return change
    return change if _dependencies(before) != _dependencies(after) else None


def _dependencies(workspace: Workspace | None) -> list[tuple[set[str], set[str]]]:
    return [(set(p.deps), set(p.weakdeps)) for p in workspace.packages] if workspace else []


def _is_bookkeeping(path: str) -> bool:
    return is_project_file(path) or is_changelog(path) or is_manifest_file(path)
