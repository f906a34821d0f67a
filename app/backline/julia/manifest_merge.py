"""Merging a checked-in Manifest. It is generated, so a package's entry is taken whole or not."""

import re
from typing import Any

from backline import tomlfile
from backline.errors import InputError
from backline.git.text_merge import Merged, Note, Versions
from backline.julia.manifest import entries_of
from backline.julia.version import parse_version

_ENTRY = re.compile(rb"(?m)^\[\[(?:deps\.)?([^\]\n]+)\]\]")


def merge_manifest(versions: Versions) -> Merged:
    """Take the entries that the source updated, if they fit. Otherwise keep the line's file."""
    kept = Merged(versions.line, (Note("the target's own file is kept"),))
    base, line, source = map(_blocks, versions)
    changed = [name for name in {**base, **source} if base.get(name) != source.get(name)]
    if not all(name in line and name in source for name in changed):
        return kept
    taken = [name for name in changed if line[name].rstrip() != source[name].rstrip()]
    content = versions.line
    for name in taken:
        content = content.replace(line[name].rstrip(), source[name].rstrip(), 1)
    try:
        old, new = (
            entries_of(tomlfile.parse_limited(text, "Manifest"))
            for text in (versions.line, content)
        )
        fits = all(_fits(old[name], new[name], new) for name in taken)
    except (InputError, KeyError, ValueError, TypeError):
        return kept
    notes = tuple(Note(f"took the source's entry for {name}") for name in taken)
    return Merged(content, notes) if fits and notes else kept


def _blocks(content: bytes) -> dict[str, bytes]:
    headers = list(_ENTRY.finditer(content))
    ends = [header.start() for header in headers[1:]] + [len(content)]
    return {
        header[1].decode("utf-8", "replace"): content[header.start() : end]
        for header, end in zip(headers, ends, strict=False)
    }


def _fits(old: dict[str, Any], new: dict[str, Any], entries: dict[str, dict[str, Any]]) -> bool:
    """It is no downgrade, not one of our own packages, and has all that it depends on."""
    before, after = (parse_version(str(entry.get("version", "0"))) for entry in (old, new))
    has_all = all(name in entries for name in new.get("deps", ()))
    return after >= before and "path" not in new and has_all
