"""What went onto a line between two commits, with the pull requests and authors it came from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from backline.backport import messages
from backline.backport.headings import is_changelog
from backline.compat.survey import Survey
from backline.errors import InputError
from backline.julia.manifest import is_manifest_file
from backline.julia.project import is_project_file
from backline.release.history import History
from backline.release.notes import Change, Notes, compat_changes, joined
from backline.release.standing import Standing
from backline.vcs.commits import Commit, changed_paths, read_commit

_BACKPORT_OF = re.compile(r"(?i)\bbackport(?:s|ed)?(?: of| from)?:? (?:PR )?#(\d{1,9})\b")
_BACKPORT_SUFFIX = re.compile(rf"(?i)(?<=\w)[ ,]+\(?{_BACKPORT_OF.pattern[4:]}\)?$")
_NO_REPLY = re.compile(r"(?:\d+\+)?([\w\[\]-]+)@users\.noreply\.github\.com")

Classified = dict[Change, Change | None]
"""Classifying is slow, and the spans of a monorepo's packages mostly overlap."""


def read_notes(survey: Survey, history: History, releasing: Sequence[Standing]) -> Notes:
    """Each package's notes start at its own last release, which need not be its siblings'."""
    by_base: dict[str, Notes] = {}
    by_folder: dict[str, Notes] = {}
    known: Classified = {}
    for standing in releasing:
        if (last := standing.last_release(history)) is None:
            continue
        folder, base = standing.project.folder, last.unchanged_until
        # Any commit with the same tree will do, so packages in lockstep share one reading.
        tree = history.tree(folder, base)
        base = next((each for each in by_base if history.tree(folder, each) == tree), base)
        if base not in by_base:
            by_base[base] = _notes_between(survey, base, history.head, known)
        by_folder[folder] = replace(by_base[base].about(folder), since=str(last.version))
    parts = list(by_folder.values())
    changes = list({change.commit: change for part in parts for change in part.changes}.values())
    if parts and len(changes) > len(parts[0].changes):
        changes.sort(key=lambda change: -history.age(change.commit))
    compat = joined(change for part in parts for change in part.compat)
    since = parts[0].since if parts else None
    return Notes(since, tuple(changes), compat, by_folder)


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
    for commit, change in _walk(survey, head, (base,), None):
        reverted = messages.reverted_commits(commit.message)
        undone = [sha for sha in changes if sha.startswith(reverted)]
        for sha in undone:
            del changes[sha]
        if not undone and change not in known:
            known[change] = _classified(survey, commit, change)
        if not undone and (classified := known[change]):
            changes[commit.sha] = classified
    return tuple(changes.values())


def _walk(
    survey: Survey, head: str, seen: tuple[str, ...], via: int | None
) -> Iterator[tuple[Commit, Change]]:
    arguments = ("rev-list", "--first-parent", "--reverse", head, "--not", *seen, "--")
    for sha in survey.repository.run(*arguments).text.split():
        commit = read_commit(survey.repository, sha)
        if len(commit.parents) < 2:
            yield commit, _describe(survey, commit, via)
            continue
        number = messages.pull_number(commit.subject)
        inner = [
            each
            for parent in commit.parents[1:]
            for each in _walk(survey, parent, (*seen, commit.parents[0]), number or via)
        ]
        is_batch = any(change.origins or change.via for _, change in inner)
        if is_batch or number is None or len(inner) < 2:
            yield from inner
        else:
            # One pull request's own commits: its title says it better than they do.
            yield commit, _describe(survey, replace(commit, author=inner[0][0].author), via)


def _subject(commit: Commit) -> str:
    """A merge, or a pick of one, has its pull request's title in the body."""
    title = commit.message.strip().partition("\n\n")[2].partition("\n")[0]
    if title and commit.subject.startswith("Merge pull request #") and not messages.origins(title):
        return f"{title[:1000]} (#{messages.pull_number(commit.subject)})"
    return commit.subject


def _describe(survey: Survey, commit: Commit, via: int | None) -> Change:
    named = messages.origins(commit.message)
    found = filter(None, map(survey.repository.commit_of, named))
    sources = [read_commit(survey.repository, sha) for sha in found]
    subject = _subject(commit)
    numbers = [int(number) for number in re.findall(r"\(#(\d{1,9})\)", subject)]
    stated = _BACKPORT_OF.search(commit.message)
    original = _pull_of(survey, sources[0]) if sources else None
    pull = original or (int(stated[1]) if stated else None) or next(iter(numbers), via)
    via = via or next(reversed(numbers), None)
    # A squash merge makes whoever opened the backport the author.
    author = (sources[0] if sources and len(sources[0].parents) < 2 else commit).author
    login = _NO_REPLY.fullmatch(author.email)
    return Change(
        commit.sha,
        _BACKPORT_SUFFIX.sub("", messages.title(subject[:1000])) or "Untitled",
        login[1] if login else author.name,
        pull,
        via if via != pull else None,
        tuple(source.sha for source in sources) or named,
    )


def _pull_of(survey: Survey, source: Commit) -> int | None:
    """From its subject, else from the merge that brought it into the default branch."""
    if (number := messages.pull_number(source.subject)) or survey.default is None:
        return number
    run, span = survey.repository.run, f"{source.sha}..{survey.default.commit}"
    descendants = set(run("rev-list", "--ancestry-path", span, "--").text.split())
    mainline = run("rev-list", "--first-parent", "--reverse", span, "--").text.split()
    if first := next((sha for sha in mainline if sha in descendants), None):
        merge = read_commit(survey.repository, first)
        if len(merge.parents) > 1 and merge.parents[0] != source.sha:
            return messages.pull_number(merge.subject)
    return None


def _classified(survey: Survey, commit: Commit, change: Change) -> Change | None:
    """None for a commit that only keeps the books: versions, pins, manifests, the changelog."""
    parent = read_commit(survey.repository, commit.parents[0]) if commit.parents else None
    paths = tuple(changed_paths(survey.repository, parent.tree if parent else None, commit.tree))
    change = replace(change, paths=paths)
    if parent is None or not all(map(_is_bookkeeping, paths)):
        return change
    try:
        before, after = survey.reader.at(parent.sha), survey.reader.at(commit.sha)
    except InputError:
        return change
    return replace(change, is_compat=True) if after and compat_changes(before, after) else None


def _is_bookkeeping(path: str) -> bool:
    return is_project_file(path) or is_changelog(path) or is_manifest_file(path)
