"""Finding a port in the default branch's history, and trying it on a line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from backline.errors import InputError
from backline.git.commits import changed_paths, read_commit
from backline.git.repository import BACKLINE, Identity
from backline.julia.bounds import VersionSet
from backline.julia.project import is_project_file
from backline.julia.workspace import Workspace
from backline.planning.backport.messages import headline, pull_number
from backline.planning.compat.findings import Want
from backline.planning.compat.port import Port, PortCommit, PortKind
from backline.planning.lines.survey import Line, Survey

if TYPE_CHECKING:
    from backline.planning.backport.results import Backport

_NOT_CODE = re.compile(
    r"(^|/)(Julia)?(Project|Manifest(-v[0-9.]+)?)\.toml$|\.md$|^docs?/|^\.|(^|/)(LICENSE|CITATION)"
)


class _Transition(NamedTuple):
    commit: str
    before: Workspace | None
    after: Workspace


class _Change(NamedTuple):
    hashes: list[str]
    """The commit's, then its parents'."""
    files: str
    """Git's raw diff of the project files."""


class ProjectLog:
    """The default branch's first-parent commits. Lines differ only in how far back they fork."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._changes: list[_Change] = []
        """Oldest first, as far back as any line has needed."""

    def since(self, fork: str) -> list[_Change]:
        """Those that this commit does not have, oldest first."""
        assert self._survey.default is not None
        repository, tip = self._survey.repository, self._survey.default.commit
        oldest = self._changes[0].hashes[0] if self._changes else tip
        log = repository.run(
            *("log", "--first-parent", "--diff-merges=first-parent", "--reverse", "--root", "-z"),
            *("--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--format=%x01%H %P"),
            # Without --sparse, git leaves out a merge that comes straight after the fork.
            *("--sparse", oldest, f"^{fork}", "--", "*Project.toml"),
            environment={"GIT_LITERAL_PATHSPECS": "0"},
        )
        if rows := re.findall(r"\x01([0-9a-f ]+)\0([^\x01]*)", log.text):
            self._changes[:1] = [_Change(hashes.split(), files) for hashes, files in rows]
            return list(self._changes)
        later = set(repository.run("rev-list", "--first-parent", tip, f"^{fork}").text.split())
        return [change for change in self._changes if change.hashes[0] in later]


class PortFinder:
    """For one line. The history is read once, and only as far as any question needs."""

    def __init__(self, survey: Survey, line: Line, log: ProjectLog) -> None:
        self._survey = survey
        self._line = line
        self._log = log
        self._known: list[_Transition] = []
        self._unread = self._read_history()
        self._commits: dict[str, PortCommit] = {}
        self._touch_code: dict[str, bool] = {}

    def find(self, wants: Sequence[Want]) -> Port:
        commits = (replace(self._describe(sha), bounds=names) for sha, names in self._moves(wants))
        return Port(tuple(commits), self._missing(wants))

    def kind(self, wants: Sequence[Want]) -> PortKind:
        """The kind of port that `find` gives. It reads no further than the first change to code."""
        if any(self._changes_code(sha) for sha, _ in self._moves(wants)):
            return PortKind.NEEDS_PORT
        return PortKind.NOT_YET if self._missing(wants) else PortKind.BOUNDS_ONLY

    def find_and_try(self, wants: Sequence[Want]) -> Port:
        port = self.find(wants)
        if not port.changes_code:
            return port
        picked = self.pick(port, BACKLINE)
        return replace(port, applying=len(picked.applied), conflicts=picked.conflicts)

    def pick(self, port: Port, committer: Identity) -> "Backport":
        # Most plans pick nothing, and this takes a tenth of a small one's time to import.
        from backline.planning.backport.picker import Options, Picker

        with Picker(self._survey.repository, committer) as picker:
            series = picker.commits(*(commit.commit for commit in port.commits))
            return picker.pick(series, self._line.commit, Options(search_seconds=0))

    def _missing(self, wants: Sequence[Want]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(want.name for want in wants if not self._is_on_default(want)))

    def _is_on_default(self, want: Want) -> bool:
        default = self._survey.default.workspace if self._survey.default else None
        return default is not None and _has_reached(default, want)

    def _moves(self, wants: Sequence[Want]) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each commit that moved bounds towards the wanted versions, with their names."""
        pending = list(filter(self._is_on_default, wants))
        for commit, before, after in self._history() if pending else ():
            pending = [want for want in pending if not (before and _has_reached(before, want))]
            if not pending:
                break
            if moved := {want.name for want in pending if _moved(before, after, want.uuid)}:
                yield commit, tuple(sorted(moved))

    def _changes_code(self, sha: str) -> bool:
        if sha not in self._touch_code:
            repository = self._survey.repository
            commit = read_commit(repository, sha)
            before = read_commit(repository, commit.parents[0]).tree if commit.parents else None
            paths = changed_paths(repository, before, commit.tree)
            self._touch_code[sha] = not all(map(_NOT_CODE.search, paths))
        return self._touch_code[sha]

    def _history(self) -> Iterator[_Transition]:
        yield from list(self._known)
        for transition in self._unread:
            self._known.append(transition)
            yield transition

    def _read_history(self) -> Iterator[_Transition]:
        """Each first-parent commit since the fork that changed a project file, oldest first."""
        blobs: dict[str, str] | None = None
        before = None
        for (commit, *parents), changes in self._log.since(self._line.commit):
            if not changes.strip():
                continue
            if blobs is None:
                blobs = self._survey.reader.blobs(parents[0]) if parents else {}
                before = self._readable(blobs)
            for mode, blob, path in re.findall(r":\d+ (\d+) \w+ (\w+) \w\0([^\0]*)\0", changes):
                if not (mode.startswith("100") and is_project_file(path)):
                    blobs.pop(path, None)
                # A file that is broken has not dropped its bounds.
                elif path not in blobs or self._survey.reader.is_readable(path, blob):
                    blobs[path] = blob
            if after := self._readable(blobs):
                yield _Transition(commit, before, after)
                before = after

    def _readable(self, blobs: Mapping[str, str]) -> Workspace | None:
        """History holds the odd broken project file; the commit that mends it takes its change."""
        try:
            return self._survey.reader.of(blobs)
        except InputError:
            return None

    def _describe(self, sha: str) -> PortCommit:
        if sha not in self._commits:
            commit = read_commit(self._survey.repository, sha)
            stats = self._survey.repository.run(
                *("diff-tree", "-r", "-z", "--root", "--no-commit-id", "--numstat", "--no-renames"),
                *("--no-textconv", *commit.parents[:1], sha),
            )
            rows = (row.split("\t", 2) for row in stats.text.split("\0") if row)
            code = [(added, removed) for added, removed, path in rows if not _NOT_CODE.search(path)]
            lines = sum(int(count) for counts in code for count in counts if count != "-")
            number = pull_number(commit.subject)
            self._commits[sha] = PortCommit(
                sha, _title(commit.message), number, (), bool(code), lines
            )
        return self._commits[sha]


def _has_reached(workspace: Workspace, want: Want) -> bool:
    """Admitting the series, or a later one, or having dropped the dependency."""
    return workspace.admitted(want.uuid).ceiling > VersionSet.prefixed(want.version.series).floor


def _moved(before: Workspace | None, after: Workspace, uuid: str) -> bool:
    """Compared by what is admitted, so a project file that only moved does not count."""
    if before is None or before.admitted(uuid) != after.admitted(uuid):
        return True
    old = {bound.file: bound.allowed for bound in before.bounds.get(uuid, ())}
    return any(old.get(b.file, b.allowed) != b.allowed for b in after.bounds.get(uuid, ()))


def _title(message: str) -> str:
    return re.sub(r" \(#\d+\)$", "", headline(message))
