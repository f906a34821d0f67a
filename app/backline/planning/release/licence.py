"""AutoMerge's licence guideline. It matches whole texts; this knows common ones by a phrase."""

import posixpath
import re
from collections.abc import Iterator

from backline.git.commits import read_folder
from backline.git.repository import Repository, TreeEntry
from backline.julia.registry.catalog import Catalog
from backline.planning.release.automerge import if_in_general
from backline.planning.release.gate import Caveat
from backline.planning.release.plan import PlannedPackage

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


def licence_faults(
    package: PlannedPackage, repository: Repository, catalog: Catalog
) -> Iterator[str | Caveat]:
    standing = package.standing
    texts = _candidate_texts(repository, standing.tree)
    if any(_is_approved(name, text) for name, text in texts.items()):
        return
    named = {name: text for name, text in texts.items() if text and _LICENCE_FILE.fullmatch(name)}
    if not named:
        yield f"{package.name} has none in its folder."
    last_tree = standing.registered[standing.earlier[0]].tree if standing.earlier else None
    is_as_registered = (
        last_tree and named.items() <= _candidate_texts(repository, last_tree).items()
    )
    refused = {name: _refused_licence(text) for name, text in named.items()}
    for name, licence in refused.items():
        path = posixpath.normpath(f"{package.project.folder}/{name}")
        if all(refused.values()):
            fault = f"{path} is {licence}, which is not OSI-approved."
            yield if_in_general(fault, package, catalog) if is_as_registered else fault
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
