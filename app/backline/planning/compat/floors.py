"""Lower bounds that a change makes false. It is advice, never proof that a bound is right."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from backline.errors import InputError
from backline.git.command import GitError
from backline.git.commits import read_commit
from backline.git.repository import Repository
from backline.julia.bounds import VersionSet
from backline.julia.project import Bound, Project
from backline.julia.source.files import JuliaFiles, UnreadableError
from backline.julia.source.references import PackageCode, Reference, Site, new_references
from backline.julia.source.sources import Sources
from backline.julia.source.upstream import Upstream, Wanted
from backline.julia.stdlibs import stdlib_names
from backline.julia.version import Version, dotted
from backline.julia.workspace import Workspace
from backline.phrases import listed
from backline.planning.compat.entries import raise_floor
from backline.planning.compat.findings import Edit
from backline.planning.lines.survey import WorkspaceReader


@dataclass(frozen=True)
class Symbol:
    name: str
    since: Version
    path: str
    line: int


@dataclass(frozen=True)
class Floor:
    """One `[compat]` entry that admits versions which lack a name that the change uses."""

    needs: Version
    uses: tuple[Symbol, ...]
    """The most demanding first."""
    edit: Edit
    admitted: bool
    """False if the entry does not admit `needs` at all: the edit then moves it to a new series."""

    @property
    def name(self) -> str:
        return self.edit.name

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(use.name for use in self.uses)

    @property
    def summary(self) -> str:
        deciding = [f"`{use.name}`" for use in self.uses if use.since == self.needs]
        shown = deciding if len(deciding) <= 5 else [*deciding[:4], f"{len(deciding) - 4} more"]
        return f"needs at least {self.name} {self.needs}, for {listed(shown)}"

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "bound": self.edit.old,
            "needs": str(self.needs),
            "symbols": list(self.symbols),
            "admitted": self.admitted,
            "edit": self.edit.as_json(),
            "uses": [asdict(use) | {"since": str(use.since)} for use in self.uses],
        }


@dataclass(frozen=True)
class Unchecked:
    name: str
    reason: str


@dataclass(frozen=True)
class FloorReport:
    floors: tuple[Floor, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    """Only those that the change may concern."""

    def as_json(self) -> dict[str, Any]:
        return {
            "floors": [floor.as_json() for floor in self.floors],
            "unchecked": [asdict(each) for each in self.unchecked],
        }


def floors_of_commit(repository: Repository, revision: str, sources: Sources) -> FloorReport:
    """A merge is compared with its first parent."""
    commit = read_commit(repository, revision)
    return floors_between(repository, next(iter(commit.parents), None), commit.sha, sources)


def floors_between(
    repository: Repository, base: str | None, head: str, sources: Sources
) -> FloorReport:
    """For all that changed from `base` to `head`, against the bounds that `head` has."""
    return FloorFinder(repository, sources).between(base, head)


class FloorFinder:
    """Keeps the files it has parsed, for asking about many changes of one repository."""

    def __init__(self, repository: Repository, sources: Sources) -> None:
        self._repository = repository
        self._sources = sources
        self._reader = WorkspaceReader(repository)
        self._files = JuliaFiles(repository)

    def between(self, base: str | None, head: str) -> FloorReport:
        commit = read_commit(self._repository, head)
        workspace = self._reader.at(commit.sha)
        if workspace is None:
            return FloorReport()
        floors: list[Floor] = []
        unchecked = [Unchecked(each.name, each.reason) for each in workspace.unreadable]
        for package in workspace.packages:
            try:
                before = self._before(base, package)
                after, *siblings = (
                    PackageCode(self._files, commit.tree, each)
                    for each in workspace.needed_by(package)
                )
                references = new_references(before, after, siblings)
            except UnreadableError as error:
                unchecked.append(Unchecked(package.name or package.file, str(error)))
                continue
            check = _Check(self._sources, workspace, package, references)
            floors += check.floors()
            unchecked += check.unchecked
        return FloorReport(tuple(floors), tuple(dict.fromkeys(unchecked)))

    def _before(self, base: str | None, package: Project) -> PackageCode | None:
        if base is None:
            return None
        commit = read_commit(self._repository, base)
        try:
            workspace = self._reader.at(commit.sha)
        except InputError:
            # The change may be what mends the project file.
            workspace = None
        earlier = workspace.siblings.get(package.uuid or "") if workspace else None
        return PackageCode(self._files, commit.tree, earlier or package)


@dataclass
class _Check:
    """One package's new references, against its upstreams."""

    sources: Sources
    workspace: Workspace
    package: Project
    references: Mapping[Reference, Site]

    def __post_init__(self) -> None:
        self.unchecked: list[Unchecked] = []

    def floors(self) -> Iterator[Floor]:
        for name in sorted({reference.dependency for reference in self.references}):
            uuid = self.package.uuid_of(name) or ""
            if uuid in self.workspace.siblings or uuid in stdlib_names():
                continue
            try:
                yield from self._floor(name)
            except (UnreadableError, GitError) as error:
                self.unchecked.append(Unchecked(name, str(error)))

    def _floor(self, name: str) -> Iterator[Floor]:
        bound, upstream, versions = self._open(name)
        readable = [version for version in versions if upstream.is_readable(version)]
        if lost := versions[: versions.index(readable[0])]:
            span = " to ".join(map(str, dict.fromkeys((lost[0], lost[-1]))))
            self.unchecked.append(Unchecked(name, f"its clone lacks the source of {span}"))
        found: dict[str, Symbol] = {}
        for reference, site in self.references.items():
            for wanted in _wanted(reference) if reference.dependency == name else ():
                first = upstream.first_with(readable, wanted)
                if first and not (reference.by_export and self._comes_from_another(reference)):
                    # An unreadable version just before it may have had the name already.
                    since = versions[versions.index(readable[readable.index(first) - 1]) + 1]
                    found.setdefault(wanted.name, Symbol(wanted.name, since, *site))
        if found:
            yield _advice(bound, sorted(found.values(), key=lambda symbol: symbol.name))

    def _open(self, name: str) -> tuple[Bound, Upstream, list[Version]]:
        """With the versions from the lowest admitted on; of those not admitted, only newer ones."""
        bound = self.package.bound(name)
        if bound is None:
            raise UnreadableError(f"it has no [compat] entry in {self.package.file}")
        upstream, allowed = self.sources.open(name, bound.uuid), self._allowed(bound)
        versions = [
            version
            for version in upstream.versions
            if allowed.admits(version) or version.triple >= allowed.ceiling
        ]
        if not any(allowed.admits(each) and upstream.is_readable(each) for each in versions):
            raise UnreadableError(f'its clone has no version that "{bound.text}" admits')
        return bound, upstream, versions

    def _allowed(self, bound: Bound) -> VersionSet:
        """The siblings that the package brings along bind it too."""
        allowed = bound.allowed
        for sibling in self.workspace.needed_by(self.package):
            if (theirs := sibling.bound(bound.name)) and bound.name in sibling.deps:
                allowed = allowed.intersection(theirs.allowed)
        return bound.allowed if allowed.is_empty else allowed

    def _comes_from_another(self, reference: Reference) -> bool:
        """Whether a bare name is exported all along by another upstream that is in use."""
        for other in self.references:
            if other != reference and other._replace(dependency=reference.dependency) == reference:
                try:
                    _, upstream, versions = self._open(other.dependency)
                    lowest = next(filter(upstream.is_readable, versions))
                    if upstream.exports(lowest, reference.path[0]):
                        return True
                except (UnreadableError, GitError):
                    continue
        return False


def _wanted(reference: Reference) -> Iterator[Wanted]:
    yield Wanted(reference.path[0], reference.by_export)
    for inside, name in zip(reference.path, reference.path[1:], strict=False):
        yield Wanted(name, False, inside)


def _advice(bound: Bound, symbols: list[Symbol]) -> Floor:
    uses = tuple(sorted(symbols, key=lambda symbol: symbol.since, reverse=True))
    needs = uses[0].since
    admitted = bound.allowed.admits(needs)
    new = raise_floor(bound.text, needs) if admitted else dotted(needs.triple)
    return Floor(needs, uses, Edit(bound.file, bound.name, bound.text, new), admitted)
