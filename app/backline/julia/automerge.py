"""The guidelines of AutoMerge, which merges registrations into General (RegistryCI.jl).

Each `*_faults` function yields a sentence for whatever AutoMerge would object to. `CHECKS` in
`planning/release/checks.py` lists those that a release must pass.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from backline import tomlfile
from backline.git.commits import read_folder
from backline.git.repository import Repository, TreeEntry
from backline.julia.bounds import INFINITY, VersionSet, parse_compat, parse_ranges
from backline.julia.project import PROJECT_FILE_NAMES
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.ranges import Range, read_ranges, registered_ranges
from backline.julia.registry_tools import Caveat, NewVersion
from backline.julia.stdlibs import Julia, find_julia, known_julias, newest_release, stdlib_names
from backline.julia.version import MAX_COMPONENT, Version
from backline.phrases import listed

_LAST_BEFORE_ONE = Version(0, MAX_COMPONENT, MAX_COMPONENT)
_JULIA_ONE = VersionSet.prefixed((1,))
_JLL_DEPENDENCIES = frozenset(
    {"Pkg", "Libdl", "Artifacts", "JLLWrappers", "LazyArtifacts", "TOML", "MPIPreferences"}
)
_FORBIDDEN_CHARACTER = re.compile(r'[<>:"\\|?*\x00-\x1f]')
_RESERVED_NAME = re.compile(r"(?i)(CON|PRN|AUX|NUL|COM[1-9]|LPT[1-9])(\.[^.]*)?")

# LicenseCheck.jl reads every file below this size, unless the folder has this many files.
_MAX_BYTES = 459_580
_MANY_FILES = 100

_LICENCE_FILE = re.compile(r"(?i)(.*[-_.])?((un)?licen[cs]e|copying)([-_.].*)?")
_USUAL_NAME = re.compile(
    r"(?i)((un)?licen[cs]e|copying|notice|copyright|mit|isc|zlib|(a?gpl|lgpl|mpl|bsd|apache)-.+)"
    r"(\.(md|txt|rst))?"
)
# Phrases are matched in lower case, with single spaces in place of all punctuation.
_APPROVED_TEXTS = (
    "permission is hereby granted free of charge to any person",  # MIT, NCSA, Boost
    "redistribution and use in source and binary forms",  # BSD
    "distribute this software for any purpose with or without fee",  # ISC, 0BSD
    "you may not use this file except in compliance with the license",  # Apache
    "general public license as published by the free software foundation",
    "subject to the terms of the mozilla public license",
    "free and unencumbered software released into the public domain",  # Unlicense
    "altered source versions must be plainly marked as such",  # zlib
)
# These count only in a licence file: elsewhere they may be mere mentions.
_APPROVED_TITLES = (
    "apache license version 2 0",
    "general public license version 2",
    "general public license version 3",
    "mozilla public license version 2 0",
    "mozilla public license v 2 0",
    "eclipse public license v",
    "european union public licence v",
)
_NOT_APPROVED = {
    "creative commons": "a Creative Commons licence",
    "business source license": "the Business Source License",
    "polyform": "a PolyForm licence",
    "server side public license": "the Server Side Public License",
}


def sequence_faults(package: NewVersion) -> Iterator[str]:
    """Yanked versions count."""
    name, version, registered = package.name, package.version, package.registered
    if below := max((each for each in registered if each < version), default=None):
        steps = below.next_patch(), Version(below.major, below.minor + 1), Version(below.major + 1)
        if version not in steps:
            yield f"{name} {version} is more than one step above {below}."
    elif registered:
        yield f"{name} {version} is below {min(registered)}, its first registered version."


def bound_faults(package: NewVersion) -> Iterator[str]:
    project = package.project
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


def jll_faults(package: NewVersion) -> Iterator[str]:
    project = package.project
    others = [n for n in project.deps if n not in _JLL_DEPENDENCIES and not n.endswith("_jll")]
    if others and str(project.name).endswith("_jll"):
        yield f"{project.name} is a JLL, so it may not depend on {listed(others)}."


def narrowing_faults(package: NewVersion) -> Iterator[str | Caveat]:
    """AutoMerge objects only to a patch of the newest line, from 1.0 on."""
    project, latest = package.project, max(package.registered, default=None)
    if latest is None or latest.line != package.version.line or latest.major == 0:
        return
    if "julia" not in project.compat:
        return
    old = _registered_julias(package.catalog, str(project.uuid), latest)
    new = registered_ranges(project.compat["julia"])
    if narrows(old, new):
        fault = (
            f"{package.name} {latest} is registered for Julia {_spelled(old)}, and "
            f"{package.version} would be for {_spelled(new)}. AutoMerge takes that for narrower."
        )
        is_only_spelling = lost_julias(package, latest).is_empty
        yield if_in_general(fault, package) if is_only_spelling else fault


def lost_julias(package: NewVersion, previous: Version) -> VersionSet:
    """The Julia 1.x versions that `previous` is registered for and the planned version is not."""
    old = _registered_julias(package.catalog, str(package.project.uuid), previous)
    supported = parse_ranges(list(map(str, old))).intersection(_JULIA_ONE)
    return supported.intersection(_complement(package.project.julia))


def narrows(old: Sequence[Range], new: Sequence[Range]) -> bool:
    """Unless nothing changes, AutoMerge wants every new range to contain every old one."""
    old, new = (ranges or read_ranges("*") for ranges in (old, new))
    holds_all = all(each.contains(other) for each in new for other in old)
    return set(old) != set(new) and not holds_all


def file_faults(package: NewVersion) -> Iterator[str | Caveat]:
    top = read_folder(package.repository, package.tree)
    if all(name in top for name in PROJECT_FILE_NAMES):
        yield f"{package.name} has both a Project.toml and a JuliaProject.toml."
    if "src" in top and top["src"].is_folder:
        paths = (entry.path for entry in package.repository.list_files(top["src"].sha))
        yield from name_faults(posixpath.normpath(f"{package.project.folder}/src"), paths)
    yield from _missing_source(package)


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


def _missing_source(package: NewVersion) -> Iterator[str | Caveat]:
    """AutoMerge wants a `src` folder, and imports the package."""
    project = package.project
    keys = tomlfile.parse_limited(project.content, project.file)
    needed = "src" if "entryfile" in keys or "path" in keys else f"src/{package.name}.jl"
    if package.repository.objects.read(f"{package.tree}:{needed}", 0):
        return
    fault = f"{package.name} has no {needed}, which AutoMerge requires."
    trees = (release.tree for release in package.registered.values())
    is_new_fault = not package.registered or any(
        package.repository.objects.read(f"{tree}:{needed}", 0) for tree in trees
    )
    yield fault if is_new_fault else if_in_general(fault, package)


def if_in_general(fault: str, package: NewVersion) -> str | Caveat:
    """For a fault that the release did not cause. Only General is known to run AutoMerge."""
    registries = package.catalog.registries
    if any(each.is_general and package.project.uuid in each.entries for each in registries):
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


def licence_faults(package: NewVersion) -> Iterator[str | Caveat]:
    """AutoMerge matches whole licence texts. This recognises the common ones by a phrase."""
    texts = _candidate_texts(package.repository, package.tree)
    if any(_is_approved(name, text) for name, text in texts.items()):
        return
    named = {name: text for name, text in texts.items() if text and _LICENCE_FILE.fullmatch(name)}
    if not named:
        yield f"{package.name} has none in its folder."
    last_tree = package.registered[package.earlier[0]].tree if package.earlier else None
    is_as_registered = (
        last_tree and named.items() <= _candidate_texts(package.repository, last_tree).items()
    )
    refused = {name: _refused_licence(text) for name, text in named.items()}
    for name, licence in refused.items():
        path = posixpath.normpath(f"{package.project.folder}/{name}")
        if all(refused.values()):
            fault = f"{path} is {licence}, which is not OSI-approved."
            yield if_in_general(fault, package) if is_as_registered else fault
        elif licence is None and not is_as_registered:
            yield Caveat(f"{path} was not recognised. AutoMerge needs an OSI-approved text.")


def _is_approved(name: str, text: str) -> bool:
    is_licence_file = _LICENCE_FILE.fullmatch(name) or _USUAL_NAME.fullmatch(name)
    phrases = (*_APPROVED_TEXTS, *(_APPROVED_TITLES if is_licence_file else ()))
    return any(phrase in text for phrase in phrases)


def _refused_licence(text: str) -> str | None:
    """By its title, as another licence may mention these further down."""
    return next((name for phrase, name in _NOT_APPROVED.items() if phrase in text[:200]), None)


def _candidate_texts(repository: Repository, tree: str) -> dict[str, str]:
    entries = read_folder(repository, tree).values()
    files = [each for each in entries if not (each.is_folder or each.is_submodule)]
    if len(files) >= _MANY_FILES:
        files = [each for each in files if _USUAL_NAME.fullmatch(each.path)]
    return {each.path: _words(_content(repository, tree, each)) for each in files}


def _content(repository: Repository, tree: str, entry: TreeEntry) -> bytes:
    """AutoMerge unpacks the package's folder alone, so a link out of it leads nowhere."""
    content = repository.read_file(tree, entry.path, _MAX_BYTES) or b""
    if entry.is_file:
        return content
    target = posixpath.normpath(content.decode("utf-8", "replace"))
    is_inside = target.isprintable() and not target.startswith(("/", ".."))
    return (repository.read_file(tree, target, _MAX_BYTES) or b"") if is_inside else b""


def _words(content: bytes) -> str:
    if len(content) >= _MAX_BYTES or b"\0" in content:
        return ""
    return " ".join(re.findall(r"\w+", content.decode("utf-8", "replace").lower()))


# The last patches of the Julias that AutoMerge tries and `stdlibs.toml` does not cover.
_EARLY_JULIAS = (
    Version(1, 1, 1),
    Version(1, 2, 0),
    Version(1, 3, 1),
    Version(1, 4, 2),
    Version(1, 5, 4),
)


class EarlyJulia(Julia):
    """Has every standard library of 1.6, at any version. What fails here fails on the real one."""

    def ignores_bounds_on(self, uuid: str) -> bool:
        return uuid in self.stdlibs


def tested_julias(claim: VersionSet) -> list[Julia]:
    """The lowest and the highest. A prerelease is the highest only if no release is claimed."""
    claimed = claimed_julias(claim)
    released = [each for each in claimed if each.version.line <= newest_release().line]
    return list(dict.fromkeys([*claimed[:1], *(released or claimed)[-1:]]))


def claimed_julias(claim: VersionSet) -> list[Julia]:
    """The highest claimed patch of each minor version, oldest first."""
    oldest, found = known_julias()[0], []
    for last in (*_EARLY_JULIAS, *(julia.version for julia in known_julias())):
        patches = claim.intersection(VersionSet.prefixed(last.line))
        if not patches.is_empty:
            known = (Version(*last.line, patch) for patch in range(last.patch, -1, -1))
            version = next(filter(claim.admits, known), Version(*patches.floor))
            early = EarlyJulia(version, oldest.table_version, oldest.stdlibs)
            found.append(early if last in _EARLY_JULIAS else find_julia(str(version)))
    return found
