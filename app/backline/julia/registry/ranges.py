"""Version ranges as a registry spells them.

AutoMerge compares spellings, not sets: to it, "1.6.0-1" is narrower than "1.6-1".
"""

from collections.abc import Sequence
from typing import NamedTuple

from backline.julia.bounds import INFINITY, Item, last_before, split_items
from backline.julia.version import dotted

End = tuple[int, ...]
"""Up to three components, inclusive. Empty for `*`."""


class Range(NamedTuple):
    lower: End
    upper: End

    def contains(self, other: "Range") -> bool:
        return self.lower <= other.lower and _upper_rank(other.upper) <= _upper_rank(self.upper)

    def __str__(self) -> str:
        return "-".join(dict.fromkeys(dotted(end) or "*" for end in self))


def registered_ranges(entry: str) -> list[Range]:
    """What RegistryTools writes into Compat.toml for a project's `[compat]` entry."""
    items = (item for item in split_items(entry) if not item.allowed.is_empty)
    joined: list[Range] = []
    for each in sorted(map(_from_item, items), key=lambda r: (r.lower, _upper_rank(r.upper))):
        if joined and _is_joinable(joined[-1].upper, each.lower):
            upper = max(joined[-1].upper, each.upper, key=_upper_rank)
            joined[-1] = Range(joined[-1].lower, upper)
        else:
            joined.append(each)
    return [_normalized(*each) for each in joined]


def read_ranges(value: str | Sequence[str]) -> list[Range]:
    """From a value in Compat.toml that `parse_ranges` accepts."""
    pairs = (text.split("-") for text in ([value] if isinstance(value, str) else value))
    return [_normalized(_read_end(ends[0]), _read_end(ends[-1])) for ends in pairs]


def _from_item(item: Item) -> Range:
    floor, ceiling = item.allowed.floor, item.allowed.ceiling
    lower = _read_end(item.text.partition("-")[0]) if item.operator == "-" else floor
    return _normalized(lower, () if ceiling == INFINITY else last_before(ceiling))


def _read_end(text: str) -> End:
    parts = text.strip().removeprefix("v").split(".")
    return tuple(int(part, 16 if "x" in part else 10) for part in parts if part != "*")


def _normalized(lower: End, upper: End) -> Range:
    """Pkg writes "1.2.0-1.2" as "1.2"."""
    return Range(upper if (*lower, 0, 0, 0)[:3] == (*upper, 0, 0, 0)[:3] else lower, upper)


def _upper_rank(upper: End) -> End:
    """As an upper end, "1" is above "1.9"."""
    return (*upper, INFINITY[0])


def _is_joinable(upper: End, lower: End) -> bool:
    """Pkg joins ranges that overlap, and adjacent ones only if their ends are equally long."""
    if upper and len(upper) == len(lower):
        return (*upper[:-1], upper[-1] + 1) >= lower
    return _upper_rank(upper) >= lower
