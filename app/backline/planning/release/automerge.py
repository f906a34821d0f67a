"""AutoMerge's guidelines for a new version, from `guidelines.jl` in RegistryCI.jl.

Each function yields what AutoMerge would object to. `installability` and `licence` have the rest.
"""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from backline import tomlfile
from backline.git.commits import read_folder
from backline.git.repository import Repository
from backline.julia.bounds import INFINITY, VersionSet, parse_compat, parse_ranges
from backline.julia.project import PROJECT_FILE_NAMES, Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.ranges import Range, read_ranges, registered_ranges
from backline.julia.stdlibs import stdlib_names
from backline.julia.version import MAX_COMPONENT, Version
from backline.phrases import listed
from backline.planning.release.gate import Caveat
from backline.planning.release.plan import PlannedPackage

_LAST_BEFORE_ONE = Version(0, MAX_COMPONENT, MAX_COMPONENT)
_JULIA_ONE = VersionSet.prefixed((1,))
_JLL_DEPENDENCIES = frozenset(
    {"Pkg", "Libdl", "Artifacts", "JLLWrappers", "LazyArtifacts", "TOML", "MPIPreferences"}
)
_FORBIDDEN_CHARACTER = re.compile(r'[<>:"\\|?*\x00-\x1f]')
_RESERVED_NAME = re.compile(r"(?i)(CON|PRN|AUX|NUL|COM[1-9]|LPT[1-9])(\.[^.]*)?")


def sequence_faults(name: str, version: Version, registered: Collection[Version]) -> Iterator[str]:
    """Yanked versions count."""
    if below := max((each for each in registered if each < version), default=None):
        steps = below.next_patch(), Version(below.major, below.minor + 1), Version(below.major + 1)
        if version not in steps:
            yield f"{name} {version} is more than one step above {below}."
    elif registered:
        yield f"{name} {version} is below {min(registered)}, its first registered version."


def bound_faults(project: Project) -> Iterator[str]:
    exempt = set(stdlib_names().values())
    needed = (name for name in project.deps if name not in exempt and not name.endswith("_jll"))
    for name in ("julia", *needed):
        if (entry := project.compat.get(name)) is None:
            yield f"{project.file} has no [compat] entry for {name}."
        elif fault := (julia_bound_fault if name == "julia" else dependency_bound_fault)(entry):
            yield f'{project.file} has {name} = "{entry}", which {fault}.'


def dependency_bound_fault(entry: str) -> str | None:
    allowed = parse_compat(entry)
    if allowed.is_empty:
        return "admits no version"
    if allowed.ceiling == INFINITY:
        return "has no upper bound"
    if allowed.admits(_LAST_BEFORE_ONE):
        return "has no upper bound among the 0.x versions, where each minor release is breaking"
    return None


def julia_bound_fault(entry: str) -> str | None:
    allowed = parse_compat(entry)
    if allowed.ceiling == INFINITY:
        return "has no upper bound"
    if allowed.ceiling > _JULIA_ONE.ceiling:
        return "admits Julia 2 or later"
    return "admits no Julia 1.x" if allowed.intersection(_JULIA_ONE).is_empty else None


def jll_faults(project: Project) -> Iterator[str]:
    others = [n for n in project.deps if n not in _JLL_DEPENDENCIES and not n.endswith("_jll")]
    if others and str(project.name).endswith("_jll"):
        yield f"{project.name} is a JLL, so it may not depend on {listed(others)}."


def narrowing_faults(package: PlannedPackage, catalog: Catalog) -> Iterator[str | Caveat]:
    """AutoMerge minds only a patch to the newest line, from 1.0 on."""
    project, latest = package.project, max(package.standing.registered, default=None)
    if latest is None or latest.line != package.version.line or latest.major == 0:
        return
    if "julia" not in project.compat:
        return
    old = _registered_julias(catalog, str(project.uuid), latest)
    new = registered_ranges(project.compat["julia"])
    if narrows(old, new):
        fault = (
            f"{package.name} {latest} is registered for Julia {_spelled(old)}, and "
            f"{package.version} would be for {_spelled(new)}. AutoMerge takes that for narrower."
        )
        is_only_spelling = lost_julias(package, latest, catalog).is_empty
        yield if_in_general(fault, package, catalog) if is_only_spelling else fault


def lost_julias(package: PlannedPackage, previous: Version, catalog: Catalog) -> VersionSet:
    """The Julia 1.x versions that `previous` is registered for and the planned version is not."""
    old = _registered_julias(catalog, str(package.project.uuid), previous)
    supported = parse_ranges(list(map(str, old))).intersection(_JULIA_ONE)
    return supported.intersection(_complement(package.project.julia))


def narrows(old: Sequence[Range], new: Sequence[Range]) -> bool:
    """Unless nothing changes, AutoMerge wants every new range to contain every old one."""
    old, new = (ranges or read_ranges("*") for ranges in (old, new))
    holds_all = all(each.contains(other) for each in new for other in old)
    return set(old) != set(new) and not holds_all


def file_faults(
    package: PlannedPackage, repository: Repository, catalog: Catalog
) -> Iterator[str | Caveat]:
    top = read_folder(repository, package.standing.tree)
    if all(name in top for name in PROJECT_FILE_NAMES):
        yield f"{package.name} has both a Project.toml and a JuliaProject.toml."
    if "src" in top and top["src"].is_folder:
        paths = (entry.path for entry in repository.list_files(top["src"].sha))
        yield from name_faults(posixpath.normpath(f"{package.project.folder}/src"), paths)
    yield from _missing_source(package, repository, catalog)


def name_faults(root: str, paths: Iterable[str]) -> Iterator[str]:
    """Names that Windows refuses, or that collide where case is ignored."""
    seen: dict[tuple[str, str], str] = {}
    for path in sorted({each for file in paths for each in _with_parents(file)}):
        folder, name = posixpath.split(path)
        if (twin := seen.setdefault((folder, name.lower()), path)) != path:
            yield f"{root}/{twin} and {root}/{path} differ only in case."
        is_reserved = _RESERVED_NAME.fullmatch(name) or _FORBIDDEN_CHARACTER.search(name)
        if is_reserved or name.endswith(".") or name[-1].isspace():
            yield f"{f'{root}/{path}'!r} is not a valid name on Windows."


def _missing_source(
    package: PlannedPackage, repository: Repository, catalog: Catalog
) -> Iterator[str | Caveat]:
    """AutoMerge wants a `src` folder, and imports the package."""
    project, standing = package.project, package.standing
    keys = tomlfile.parse_limited(project.content, project.file)
    needed = "src" if "entryfile" in keys or "path" in keys else f"src/{package.name}.jl"
    if repository.objects.read(f"{standing.tree}:{needed}", 0):
        return
    fault = f"{package.name} has no {needed}, which AutoMerge requires."
    trees = (release.tree for release in standing.registered.values())
    is_new_fault = not standing.registered or any(
        repository.objects.read(f"{tree}:{needed}", 0) for tree in trees
    )
    yield fault if is_new_fault else if_in_general(fault, package, catalog)


def if_in_general(fault: str, package: PlannedPackage, catalog: Catalog) -> str | Caveat:
    """For a fault that the release did not cause. Only General is known to run AutoMerge."""
    if any(each.is_general and package.project.uuid in each.entries for each in catalog.registries):
        return fault
    return Caveat(f"{fault} This matters only if the registry runs AutoMerge.")


def _with_parents(path: str) -> Iterator[str]:
    while path:
        yield path
        path = posixpath.dirname(path)


def _registered_julias(catalog: Catalog, uuid: str, version: Version) -> list[Range]:
    listing = next(each for each in catalog.listings(uuid) if version in each.releases())
    values = (
        entries["julia"]
        for versions, entries in listing.table("Compat.toml").items()
        if "julia" in entries and parse_ranges(versions).admits(version)
    )
    return read_ranges(next(values, "*"))


def _complement(versions: VersionSet) -> VersionSet:
    edges = [(0, 0, 0), *(edge for interval in versions.intervals for edge in interval), INFINITY]
    return VersionSet.of(zip(edges[::2], edges[1::2], strict=True))


def _spelled(ranges: Sequence[Range]) -> str:
    return listed([f'"{each}"' for each in ranges]) or "no version"
