"""Merging one `[compat]` entry, item by item."""

from collections.abc import Sequence

from backline.julia.bounds import Item, parse_compat, split_items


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
