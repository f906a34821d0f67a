"""Where upstreams' sources come from: clones that were given, or cached ones."""

import hashlib
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from backline import tomlfile
from backline.errors import InputError
from backline.git.command import DEFAULT_TIMEOUT_SECONDS, GitError
from backline.git.mirror import Mirror, cache_name
from backline.git.repository import Repository
from backline.julia.project import PROJECT_FILE_NAMES, is_project_file
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Package
from backline.julia.source.addresses import Refusal, Resolver, check_address, system_resolver
from backline.julia.source.files import JuliaFiles, UnreadableError
from backline.julia.source.upstream import Upstream
from backline.julia.version import Version, parse_version

_TAG = re.compile(r"(?:(?P<package>.+)[-/])?v?(?P<version>\d{1,9}\.\d{1,9}\.\d{1,9}(?:\+\d+)?)")


@dataclass(frozen=True)
class CloneCache:
    folder: Path
    allow_private: bool = False
    resolve: Resolver = system_resolver
    timeout: float = DEFAULT_TIMEOUT_SECONDS


class Sources:
    """Keeps what it has read, so make one for each job. For one thread at a time.

    Without `cache`, nothing is fetched. Without `catalog`, a clone's tags name its versions.
    """

    def __init__(
        self,
        catalog: Catalog | None = None,
        clones: Mapping[str, Repository] | None = None,
        cache: CloneCache | None = None,
    ) -> None:
        self._catalog = catalog
        self._clones = clones or {}
        self._cache = cache
        self._opened: dict[str, Upstream | str] = {}
        self._mirrors = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._mirrors.close()

    def open(self, name: str, uuid: str) -> Upstream:
        """Raises `UnreadableError`."""
        if uuid not in self._opened:
            try:
                self._opened[uuid] = self._open(name, uuid)
            except (UnreadableError, InputError, GitError, OSError) as error:
                self._opened[uuid] = str(error)
        if isinstance(found := self._opened[uuid], str):
            raise UnreadableError(found)
        return found

    def _open(self, name: str, uuid: str) -> Upstream:
        package = self._catalog.package(uuid) if self._catalog else None
        if name in self._clones:
            files = JuliaFiles(self._clones[name])
        elif package and self._cache:
            files = JuliaFiles(self._cached(package, self._cache))
        elif self._catalog and not package:
            raise UnreadableError(f"it is not in {self._catalog.description}")
        else:
            raise UnreadableError("no clone of it was given")
        if package is None:
            if tagged := dict(_tagged_trees(files.repository, name, uuid)):
                return Upstream(files, tagged)
            raise UnreadableError("its clone has no version tags of this package")
        trees = _registered_trees(files, package)
        if None in trees.values():
            tagged = dict(_tagged_trees(files.repository, name, uuid))
            trees = {version: tree or tagged.get(version) for version, tree in trees.items()}
        return Upstream(files, trees)

    def _cached(self, package: Package, cache: CloneCache) -> Repository:
        url = package.about.get("repo", "")
        folder = cache.folder / cache_name(url)
        # Some registered trees no longer exist, so fetch again only when the registry's list
        # changes.
        listed = " ".join(sorted(str(release.tree) for release in package.releases.values()))
        digest = hashlib.sha256(listed.encode()).hexdigest()
        stamp = folder / f"fetched-{hashlib.sha256(package.uuid.encode()).hexdigest()[:16]}"
        self._mirrors.enter_context(Mirror(folder).in_use())
        if stamp.is_file() and stamp.read_text() == digest:
            problem = None
        elif (problem := _fetch(url, folder, cache)) is None:
            stamp.write_text(digest)
        # An earlier fetch still serves for the older versions.
        if problem and not stamp.is_file():
            raise UnreadableError(problem)
        return self._mirrors.enter_context(Mirror.at(folder, timeout=cache.timeout))


def _fetch(url: str, folder: Path, cache: CloneCache) -> str | None:
    """Returns what went wrong."""
    remote = check_address(url, cache.resolve, allow_private=cache.allow_private)
    if isinstance(remote, Refusal):
        return remote.reason
    try:
        with Mirror.at(folder, timeout=cache.timeout) as mirror:
            mirror.fetch(remote)
    except GitError as error:
        return f"{url} could not be cloned: {_last_line(error.detail)}"
    return None


def _last_line(detail: str) -> str:
    if re.search(r"returned error: 30\d", detail):
        return "it redirects, and redirects are not followed"
    return detail.rpartition("\n")[2][:200]


def _registered_trees(files: JuliaFiles, package: Package) -> dict[Version, str | None]:
    trees = {version: str(package.releases[version].tree) for version in package.versions}
    return {
        version: tree if re.fullmatch(r"[0-9a-fA-F]{40}", tree) and files.has_tree(tree) else None
        for version, tree in trees.items()
    }


def _tagged_trees(clone: Repository, name: str, uuid: str) -> Iterator[tuple[Version, str]]:
    """From `v1.2.3`, or a monorepo's `Name-v1.2.3`. The latter come last, and so win."""
    tags = [(match, ref) for tag, ref in clone.tags().items() if (match := _TAG.fullmatch(tag))]
    tags.sort(key=lambda tag: (tag[0]["package"] is not None, -tag[1].date.timestamp()))
    for match, ref in tags:
        if match["package"] not in (None, name):
            continue
        folder, project = _find_project(clone, ref.commit, name, uuid)
        tree = clone.objects.read(f"{ref.commit}:{folder}") if folder is not None else None
        # A tag for the whole monorepo does not say what version one package has.
        version = project.get("version") if folder and not match["package"] else match["version"]
        try:
            if tree and (parsed := parse_version(str(version))).is_release:
                yield parsed, tree.sha
        except ValueError:
            continue


def _find_project(
    clone: Repository, commit: str, name: str, uuid: str
) -> tuple[str | None, dict[str, Any]]:
    def candidates() -> Iterator[str]:
        yield from PROJECT_FILE_NAMES
        listed = clone.list_files(commit, PROJECT_FILE_NAMES)
        yield from (entry.path for entry in listed if is_project_file(entry.path))

    for path in candidates():
        content = clone.read_file(commit, path, tomlfile.MAX_FILE_BYTES + 1)
        try:
            project = tomlfile.parse_limited(content or b"", path)
        except InputError:
            continue
        if str(project.get("uuid")).lower() == uuid or project.get("name") == name:
            return posixpath.dirname(path), project
    # Packages had no project file before Julia 1.0.
    return ("" if clone.objects.read(f"{commit}:src/{name}.jl") else None), {}
