"""Merging a Project.toml by key, into the line's own text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tomlkit.exceptions import TOMLKitError

from backline import tomlfile
from backline.errors import InputError
from backline.git.text_merge import Merged, Note, Versions
from backline.julia.bounds import Item, parse_compat, split_items
from backline.julia.project import parse_project
from backline.toml_editing import Key, line_of, with_values

_Data = Mapping[str, Any]
_DEPENDENCY_TABLES = ("deps", "weakdeps", "extras")


class _ClashError(Exception):
    """Both sides gave one key different values, and no rule chooses between them."""


def merge_project(versions: Versions, siblings: Mapping[str, str]) -> Merged | None:
    """`siblings` has the line's version of each package in the repository. None on a clash."""
    try:
        base, line, source = (tomlfile.parse_limited(text, "project") for text in versions)
        changes = list(_decide(_flatten(base), _flatten(line), _flatten(source), siblings))
        changes = _without_orphans(changes, _flatten(line))
        values = {key: new for key, old, new, _ in changes if new != old}
        content = with_values(versions.line, values, "project", like=versions.source)
        wanted = {key: new for key, new in (_flatten(line) | values).items() if new is not None}
        is_as_decided = _flatten(tomlfile.parse_limited(content, "project")) == wanted
        if not is_as_decided or (is_valid_project(versions.line) and not is_valid_project(content)):
            return None
    except (_ClashError, InputError, TOMLKitError, ValueError):
        return None
    notes = [Note(f"{_name(key)}: {why}", line_of(content, key)) for key, _, _, why in changes]
    return Merged(content, tuple(notes))


def version_in(content: bytes | None) -> str | None:
    """A project's `major.minor.patch`, if it can be read."""
    try:
        version = parse_project(content or b"", "project").version
    except InputError:
        return None
    return ".".join(map(str, version.triple)) if version else None


def changes_only_layout(before: bytes, after: bytes) -> bool:
    """Whether the two differ in comments and spacing alone, which a merge by key cannot see."""
    try:
        old, new = (tomlfile.parse_limited(text, "project") for text in (before, after))
    except InputError:
        return False
    return old == new


def changes_own_keys(before: bytes, after: bytes, siblings: Mapping[str, str]) -> bool:
    """Whether `after` has another `version` or sibling pin than `before`."""
    try:
        old, new = (_flatten(tomlfile.parse_limited(text, "project")) for text in (before, after))
    except InputError:
        return False
    own = [("version",), *(("compat", name) for name in siblings)]
    return any(key in new and old.get(key) != new[key] for key in own)


def has_unapplied_keys(versions: Versions) -> bool:
    """Whether the source changed a key, other than `version`, that the line has as it was."""
    try:
        base, line, source = (_flatten(tomlfile.parse_limited(t, "project")) for t in versions)
    except InputError:
        return False
    keys = (base.keys() | source.keys()) - {("version",)}
    return any(line.get(key) == base.get(key) != source.get(key) for key in keys)


#: A key, its value on the line, its merged value (None if absent), and why.
_Decision = tuple[Key, Any, Any, str]


def _flatten(document: _Data) -> dict[Key, Any]:
    flat: dict[Key, Any] = {}
    for name, value in document.items():
        if isinstance(value, dict):
            flat |= {(name, key): inner for key, inner in value.items()}
        else:
            flat[name,] = value
    return flat


def _decide(
    base: Mapping[Key, Any],
    line: Mapping[Key, Any],
    source: Mapping[Key, Any],
    siblings: Mapping[str, str],
) -> Iterator[_Decision]:
    for key in {**source, **base}:
        was, ours, theirs = base.get(key), line.get(key), source.get(key)
        if theirs in (was, ours):
            continue
        is_sibling = key[0] == "compat" and key[-1] in siblings and theirs is not None
        if (key == ("version",) or is_sibling) and ours is not None:
            yield key, ours, ours, f"kept the target's {_show(ours)}, not {_show(theirs)}"
        elif is_sibling:
            operator = re.match(r"\s*([=~^]?)", str(theirs))
            pin = (operator[1] if operator else "") + siblings[key[-1]]
            yield key, ours, pin, f"set to the target's own {_show(pin)}, not {_show(theirs)}"
        else:
            merged = _merge_value(key, was, ours, theirs)
            why = f"{_show(ours)} became {_show(merged)}"
            if ours != was:
                why += f"; the source changed {_show(was)} to {_show(theirs)}"
            yield key, ours, merged, why


def _merge_value(key: Key, was: Any, ours: Any, theirs: Any) -> Any:
    if ours == was:
        return theirs
    if key[0] == "compat":
        if ours is None or theirs is None:
            return theirs
        if all(isinstance(text, str) for text in (was or "", ours, theirs)):
            return merge_bound(was, ours, theirs)
    if all(isinstance(value, list | None) for value in (was, ours, theirs)):
        was, ours, theirs = was or [], ours or [], theirs or []
        kept = [item for item in ours if item in theirs or item not in was]
        return kept + [item for item in theirs if item not in was and item not in kept] or None
    raise _ClashError


def _without_orphans(changes: list[_Decision], line: Mapping[Key, Any]) -> list[_Decision]:
    """Pkg refuses a bound on a package that the project does not depend on."""
    result = {**line, **{key: new for key, _, new, _ in changes}}
    known = {key[-1] for key, new in result.items() if key[0] in _DEPENDENCY_TABLES and new}
    kept = []
    for key, old, new, why in changes:
        if key[0] == "compat" and key[-1] not in {"julia", *known} and new and old is None:
            new, why = None, "left out, as the target does not depend on it"
        kept.append((key, old, new, why))
    decided = {key for key, *_ in changes}
    for key, old, new, _ in changes:
        bound = ("compat", key[-1])
        is_gone = key[0] in _DEPENDENCY_TABLES and old and not new and key[-1] not in known
        if is_gone and bound in line and bound not in decided:
            kept.append((bound, line[bound], None, "removed with its dependency"))
    return kept


def is_valid_project(content: bytes) -> bool:
    try:
        parse_project(content, "project")
    except InputError:
        return False
    return True


def _name(key: Key) -> str:
    return f"[{key[0]}] {key[1]}" if len(key) == 2 else key[0]


def _show(value: Any) -> str:
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False, default=str)


def merge_bound(base: str | None, line: str, source: str) -> str:
    """The line's entry, with what the source added and without what it dropped.

    A floor that the source raised, for the whole entry or one series, is carried over: its code
    may need it. The line's own floors are never lowered.
    """
    if base is not None and parse_compat(base) == parse_compat(line):
        return source
    before = split_items(base) if base is not None else ()
    ours, after = split_items(line), split_items(source)
    added = [item for item in after if not _has(before, item)]
    dropped = [item for item in before if not _has(after, item)]
    # A series that the source left altogether goes, wherever the line's item for it begins.
    gone = [item for item in dropped if not _meeting(after, item)]
    kept = [item for item in ours if not any(_covers(old, item) for old in gone)]
    for item in added:
        # A raised floor within a series that the line does not admit is no reason to admit it.
        if _meeting(ours, item) or not _meeting(dropped, item):
            kept = _with(kept, item, dropped)
    floor = parse_compat(source).floor
    if base is None or floor > parse_compat(base).floor:
        kept = [item for item in kept if item.allowed.ceiling > floor]
        if any(item.allowed.floor < floor for item in kept):
            kept = _with(kept, min(after, key=lambda item: item.allowed), dropped)
    if not kept:
        return source
    if kept == list(ours):
        return line
    separator = "," if "," in line and ", " not in line else ", "
    return separator.join(item.text for item in sorted(kept, key=lambda item: item.allowed))


def _with(items: Sequence[Item], new: Item, dropped: Sequence[Item]) -> list[Item]:
    """Put `new` in place of the items that it overlaps, keeping a higher floor of theirs."""
    rivals = [item for item in _meeting(items, new) if not _has(dropped, item)]
    others = [item for item in items if item not in _meeting(items, new)]
    if not rivals:
        return [*others, new]
    floor = min(item.allowed.floor for item in rivals)
    ceiling = max(item.allowed.ceiling for item in rivals)
    was_capped = any(old.allowed.ceiling > new.allowed.ceiling for old in _meeting(dropped, new))
    if floor >= new.allowed.floor and ceiling == new.allowed.ceiling:
        return [*others, *rivals]
    if floor > new.allowed.floor:
        return [*others, *_from(floor, new, rivals)]
    if ceiling > new.allowed.ceiling and not was_capped and not new.is_cap:
        widest = max(rivals, key=lambda item: item.allowed.ceiling)
        return [*others, *_from(new.allowed.floor, widest, [new])]
    return [*others, new]


def _from(floor: tuple[int, ...], item: Item, otherwise: Sequence[Item]) -> Sequence[Item]:
    """`item`, beginning at `floor`, if its operator can say so."""
    start = ".".join(map(str, floor))
    spelling = {"^": start, "~": f"~{start}", ">=": f">= {start}"}.get(item.operator)
    if item.operator == "-":
        spelling = f"{start} - {item.text.rpartition('-')[2].strip()}"
    return split_items(spelling) if spelling else otherwise


def _has(items: Sequence[Item], wanted: Item) -> bool:
    return any(item.allowed == wanted.allowed for item in items)


def _meeting(items: Sequence[Item], other: Item) -> list[Item]:
    return [item for item in items if not item.allowed.intersection(other.allowed).is_empty]


def _covers(outer: Item, inner: Item) -> bool:
    return inner.allowed.ceiling <= outer.allowed.ceiling and bool(_meeting([outer], inner))
