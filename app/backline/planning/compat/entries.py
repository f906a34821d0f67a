"""New text for a `[compat]` entry, in the style it is written in."""

import re

from backline.julia.bounds import Item, VersionSet, last_before, split_items, trimmed
from backline.julia.version import Version, dotted


def is_capped(entry: str) -> bool:
    """Whether the entry ends where someone chose, so that going further overrules them."""
    return _top(entry).is_cap


def widen(entry: str, version: Version) -> str:
    """Admit `version` too: `"9.6"` becomes `"9.6, 10"`."""
    below = _nearest_below(entry, version)
    if stretched := _stretch(below, version):
        return _replace_item(entry, below, stretched)
    new = _item_like(below, version)
    if below == _top(entry):
        kept = entry.rstrip()
        return kept + _separator(entry) + new + entry[len(kept) :]
    return _replace_item(entry, below, below.text + _separator(entry) + new)


def move(entry: str, version: Version) -> str:
    """Admit the series of `version` and nothing older: `"9.6"` becomes `"10"`."""
    above = [item.text for item in split_items(entry) if item.allowed.floor > version.triple]
    return _separator(entry).join([_item_like(_nearest_below(entry, version), version), *above])


def raise_floor(entry: str, version: Version) -> str:
    """Of what the entry admits, keep `version` and above: `"1.19"` becomes `"1.23.1"`."""
    kept = []
    for item in split_items(entry):
        if item.allowed.floor >= version.triple:
            kept.append(item.text)
        elif item.allowed.admits(version):
            kept.append(_starting_at(item, version))
    return _separator(entry).join(dict.fromkeys(kept))


def repin(entry: str, old: Version, new: Version) -> str:
    """Follow a sibling from one version to the next: `"=6.2.2"` becomes `"=6.2.3"`."""
    for item in split_items(entry):
        if item.operator == "=" and item.allowed.admits(old):
            return _replace_item(entry, item, _lead(item) + dotted(new.triple))
    return widen(entry, new)


def _top(entry: str) -> Item:
    return max(split_items(entry), key=lambda item: item.allowed.ceiling)


def _nearest_below(entry: str, version: Version) -> Item:
    below = [item for item in split_items(entry) if item.allowed.floor <= version.triple]
    return max(below, key=lambda item: item.allowed.ceiling, default=_top(entry))


def _separator(entry: str) -> str:
    found = re.findall(r"[ \t]*,[ \t]*", entry)
    return found[-1] if found else ", "


def _lead(item: Item) -> str:
    """What comes before the first digit, such as `^` or `= v`."""
    return re.split(r"[0-9]", item.text, maxsplit=1)[0]


def _item_like(model: Item, version: Version) -> str:
    if model.operator == "=" or (model.operator == "~" and version.line == (0, 0)):
        return _lead(model) + dotted(version.triple)
    if model.operator == "~":
        return _lead(model) + dotted(version.line)
    if model.allowed.ceiling > VersionSet.prefixed(version.series).floor:
        # The model ends inside this series, so the whole series would reach below its floor.
        return dotted(version.triple)
    return (_lead(model) if model.operator == "^" else "") + dotted(version.series)


def _stretch(item: Item, version: Version) -> str | None:
    """Move the end of a range or a `<`, if that admits no series beyond the one wanted."""
    series_start = VersionSet.prefixed(version.series).floor
    if item.operator not in ("-", "<") or item.allowed.ceiling < series_start:
        return None
    lead, end = re.split(r"(?<![0-9.])(?=[0-9.]+$)", item.text, maxsplit=1)
    is_next_series = item.allowed.ceiling == series_start
    digits = len(version.series) if is_next_series else max(end.count(".") + 1, len(version.series))
    last = version.triple[:digits]
    if item.operator == "-":
        return lead + dotted(last)
    return lead + dotted(trimmed(VersionSet.prefixed(last).ceiling))


def _starting_at(item: Item, version: Version) -> str:
    if item.operator in ("^", "~", ">="):
        text = _lead(item) + dotted(version.triple)
        if split_items(text)[0].allowed.ceiling == item.allowed.ceiling:
            return text
    return f"{dotted(version.triple)} - {dotted(last_before(item.allowed.ceiling))}"


def _replace_item(entry: str, item: Item, text: str) -> str:
    parts = entry.split(",")
    index = [part.strip() for part in parts].index(item.text)
    parts[index] = parts[index].replace(item.text, text)
    return ",".join(parts)
