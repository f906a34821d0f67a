"""Why Registrator would refuse a version: its own checks, and those of RegistryTools.jl."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from backline.git.repository import Repository
from backline.julia.project import Project
from backline.julia.registrator import can_name
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.registry import Release
from backline.julia.stdlibs import stdlib_names
from backline.julia.version import Version
from backline.phrases import listed

_ADDRESS = re.compile(
    r"(?:(?:https?|ssh|git)://(?:[^/]*@)?|[^/@:]+@)(?P<host>[^/:@]+)(?::\d+(?=/))?[/:]"
    r"/?(?P<path>[^?#]+?)(?:\.git)?/*"
)
_MEND = "Registrator refuses that until a pull request to the registry has changed Package.toml."
_OLDEST_JULIA = (0, 7, 0)


@dataclass(frozen=True)
class Caveat:
    """What could not be checked, or is allowed but worth knowing. It fails nothing."""

    text: str


@dataclass(frozen=True)
class NewVersion:
    """A version that is about to be registered, with all that the registry's rules look at."""

    project: Project
    version: Version
    tree: str
    registered: Mapping[Version, Release]
    """The package's registered versions, yanked ones too."""
    earlier: Sequence[Version]
    """The installable ones on its line and below, newest first."""
    repository: Repository
    catalog: Catalog

    @property
    def name(self) -> str:
        return str(self.project.name)


class Location(Protocol):
    """Where a repository is, to compare with the URL that the registry has for its packages."""

    @property
    def is_private(self) -> bool: ...

    def address_faults(self, name: str, registered: str) -> Iterator[str | Caveat]: ...


@dataclass(frozen=True)
class OnGitHub:
    """What the App knows. Registrator compares the clone URL letter for letter."""

    github_url: str
    full_name: str
    is_private: bool

    def address_faults(self, name: str, registered: str) -> Iterator[str | Caveat]:
        # `github_url` may be a proxy, while registries name github.com itself.
        urls = [f"{host}/{self.full_name}.git" for host in (self.github_url, "https://github.com")]
        if registered not in urls:
            yield f"{name} is registered at {registered}, not at {urls[0]}. {_MEND}"


@dataclass(frozen=True)
class Remotes:
    """What a clone knows: addresses that people typed, in any protocol and case."""

    urls: tuple[str, ...] = ()
    is_private: bool = False

    def address_faults(self, name: str, registered: str) -> Iterator[str | Caveat]:
        addresses = list(dict.fromkeys(filter(None, map(_host_and_path, self.urls))))
        expected = _host_and_path(registered)
        if not addresses or expected is None:
            yield Caveat(f"No remote shows whether the repository is still at {registered}.")
        elif not any(_is_same(each, expected) for each in addresses):
            remotes = " or ".join("/".join(each) for each in addresses)
            yield (
                f"{name} is registered at {registered}, not at {remotes}. {_MEND} "
                "If this is a clone of a fork, add the original as a remote."
            )


def _host_and_path(url: str) -> tuple[str, str] | None:
    """Without credentials. None for a local path."""
    found = _ADDRESS.fullmatch(url)
    return (found["host"], found["path"]) if found else None


def _is_same(remote: tuple[str, str], registered: tuple[str, str]) -> bool:
    host, path = (part.lower() for part in remote)
    # A host without a dot is an alias from the user's SSH configuration.
    is_same_host = "." not in host or registered[0].lower() in host
    return is_same_host and path == registered[1].lower()


def refusal_faults(
    package: NewVersion, location: Location, earlier: Mapping[str, str]
) -> Iterator[str | Caveat]:
    """Why Registrator would refuse it. `earlier` names, by UUID, what is registered before it."""
    yield from _project_faults(package)
    yield from _identity_faults(package, package.catalog)
    yield from _listing_faults(package, package.catalog, location)
    yield from _dependency_faults(package.project, package.catalog, earlier)


def _project_faults(package: NewVersion) -> Iterator[str]:
    project = package.project
    if not can_name(project.folder):
        yield f"{package.name} is in {project.folder!r}, which a Registrator command cannot name."
    if package.version == Version(0):
        yield f"{package.name} has the version 0.0.0, which cannot be registered."
    if package.name in project.deps or package.name in project.weakdeps:
        yield f"{project.file} lists {package.name} as a dependency of itself."
    if "julia" in project.compat and project.julia.floor < _OLDEST_JULIA:
        yield f'{project.file} has julia = "{project.compat["julia"]}", which starts below 0.7.'


def _identity_faults(package: NewVersion, catalog: Catalog) -> Iterator[str | Caveat]:
    if registered := catalog.package(str(package.project.uuid)):
        if registered.name != package.name:
            yield f"The UUID of {package.name} is registered under the name {registered.name}."
    elif uuids := [u for r in catalog.registries for u in r.uuids_by_name.get(package.name, ())]:
        yield f"The name {package.name} is registered with another UUID, {uuids[0]}."
    else:
        yield Caveat(
            f"{package.name} is a new package. "
            "AutoMerge's further rules for its name, UUID and address were not checked."
        )


def _listing_faults(
    package: NewVersion, catalog: Catalog, location: Location
) -> Iterator[str | Caveat]:
    """Registrator rewrites Package.toml, and AutoMerge refuses a new version that changes it."""
    uuid, name = str(package.project.uuid), package.name
    registry = next((each for each in catalog.registries if uuid in each.entries), None)
    if registry is None or (listing := registry.listing(uuid)) is None:
        return
    if location.is_private and registry.is_general:
        yield "The repository is private. General's Registrator ignores private repositories."
    table = listing.table("Package.toml")
    if not isinstance(address := table.get("repo"), str):
        yield Caveat("The registry has no address to compare the repository's with.")
        return
    yield from location.address_faults(name, address)
    old, new = table.get("subdir", "."), package.project.folder
    if old != new:
        yield (
            f"{name} is registered in the folder {old!r}, and is in {new!r} here. "
            "AutoMerge refuses that until a pull request to the registry has changed Package.toml."
        )
    if dropped := sorted(table.keys() - {"name", "uuid", "repo", "subdir"}):
        yield (
            f"Registrator would drop {listed(dropped)} from the registry's Package.toml for "
            f"{name}, and AutoMerge refuses a change to that file."
        )


def _dependency_faults(
    project: Project, catalog: Catalog, earlier: Mapping[str, str]
) -> Iterator[str]:
    """`earlier` has the names, by UUID, of the packages that earlier waves register."""
    bounded_extras = {name: uuid for name, uuid in project.extras.items() if name in project.compat}
    stdlibs = {name: uuid for uuid, name in stdlib_names().items()}
    for name, uuid in {**bounded_extras, **project.weakdeps, **project.deps}.items():
        known = next((each.name for each in catalog.listings(uuid)), earlier.get(uuid))
        if uuid == project.uuid and name == project.name:
            continue
        if known and known != name:
            yield f"{project.file} calls {uuid} {name}, but it is registered as {known}."
        elif not known and name not in stdlibs:
            yield f"{project.file} names {name} ({uuid}), which is not in {catalog.description}."
        elif not known and stdlibs[name] != uuid:
            yield f"{project.file} has the wrong UUID for {name}: it is {stdlibs[name]}."
