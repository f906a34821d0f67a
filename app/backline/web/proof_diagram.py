"""A finding's proof as a drawing: packages joined by bounds, laid out in layers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import fmean
from textwrap import wrap
from typing import Any

from backline.julia.bounds import ANY

# The key of the line's own box. No package has an empty name.
_LINE = ""
MARGIN = 8
_NARROWEST, _WIDEST, _UPRIGHT_WIDTH, _PADDING = 172, 250, 240, 24
_LANE, _LINE_HEIGHT = 12, 15
# Pixels for each character, generous enough for the widest usual system font.
_NAME_LETTER, _BOUND_LETTER, _NOTE_LETTER = 9.6, 7.4, 6.4


@dataclass(eq=False)
class Box:
    """A package, a bound, or with no `kind` a place that a long link passes through."""

    kind: str = ""
    text: str = ""
    note: str = ""
    mark: str = ""
    """`line`, `target`, `clash`, `blocker` or nothing."""
    layer: int = 0
    place: float = 0
    before: list["Box"] = field(default_factory=list)


@dataclass(frozen=True)
class _Link:
    source: str
    target: str
    bound: Box


@dataclass(frozen=True)
class Label:
    """One line of a box's text."""

    text: str
    is_note: bool
    baseline: int


@dataclass(frozen=True)
class Placed:
    box: Box
    x: int
    y: int
    width: int
    height: int
    labels: list[Label]


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: list[Placed]
    paths: list[tuple[str, str]]
    """SVG path data, and the mark."""


class ProofDiagram:
    def __init__(self, branch: str, finding: Mapping[str, Any]) -> None:
        links = list(_links(finding))
        packages = _packages(branch, finding, links)
        for name, rank in _ranks(links).items():
            packages[name].layer = 2 * rank
        self._routes = [(_route(link, packages), link.bound.mark) for link in links]
        self._boxes = list(dict.fromkeys(box for route, _ in self._routes for box in route))
        _arrange(self._boxes)

    def __bool__(self) -> bool:
        return bool(self._boxes)

    def across(self) -> Drawing:
        """In layers, from left to right."""
        longest = max(len(box.text) for box in self._boxes if box.kind == "package")
        width = min(max(_NARROWEST, round(longest * _NAME_LETTER) + _PADDING + 1), _WIDEST)
        height = max(_sized(box, width).height for box in self._boxes)
        placed = {
            box: replace(
                _sized(box, width, height),
                x=MARGIN + box.layer * (width + 34),
                y=MARGIN + round(box.place * (height + 18)),
            )
            for box in self._boxes
        }

        def path(route: list[Box]) -> str:
            in_order = sorted((placed[box] for box in route), key=lambda each: each.x)
            points = [(it.x + side, it.y + height // 2) for it in in_order for side in (0, width)]
            return _curve(points[-2:0:-1] if route[0].layer > route[-1].layer else points[1:-1])

        return _drawing(placed, [(path(route), mark) for route, mark in self._routes])

    def upright(self) -> Drawing:
        """In one column, which fits a phone. Links pass other boxes in lanes on either side."""
        links = [(route[0], route[-2], route[-1], mark) for route, mark in self._routes]
        column = _column(links)
        is_next = set(pairwise(column))
        left = list(dict.fromkeys(a for a, bound, _, _ in links if (a, bound) not in is_next))
        right = list(dict.fromkeys(b for _, bound, b, _ in links if (bound, b) not in is_next))
        x, y, placed = MARGIN + _LANE * (len(left) + 1), MARGIN, {}
        for box in column:
            placed[box] = replace(_sized(box, _UPRIGHT_WIDTH), x=x, y=y)
            y += placed[box].height + 22

        def joint(start: Box, end: Box) -> str:
            one, other, centre = placed[start], placed[end], x + _UPRIGHT_WIDTH // 2
            if (start, end) in is_next:
                return f"M{centre} {one.y + one.height}V{other.y}"
            if start.kind == "package":
                side, lane = x, x - _LANE * (len(left) - left.index(start))
            else:
                side = x + _UPRIGHT_WIDTH
                lane = side + _LANE * (len(right) - right.index(end) + 1)
            return f"M{side} {one.y + one.height // 2}H{lane}V{other.y + other.height // 2}H{side}"

        paths = [(joint(a, bound) + joint(bound, b), mark) for a, bound, b, mark in links]
        return _drawing(placed, paths, _LANE * (len(right) + 1))


def _drawing(placed: Mapping[Box, Placed], paths: list[tuple[str, str]], spare: int = 0) -> Drawing:
    return Drawing(
        max(each.x + each.width for each in placed.values()) + spare + MARGIN,
        max(each.y + each.height for each in placed.values()) + MARGIN,
        [each for each in placed.values() if each.box.kind],
        paths,
    )


def _sized(box: Box, width: int, least_height: int = 0) -> Placed:
    """At the origin, with its text wrapped and centred."""
    letter = _NAME_LETTER if box.kind == "package" else _BOUND_LETTER
    lines = [
        (line, is_note)
        for text, each, is_note in ((box.text, letter, False), (box.note, _NOTE_LETTER, True))
        for line in wrap(text, int((width - _PADDING) / each), drop_whitespace=False)
    ]
    height = max(least_height, _LINE_HEIGHT * max(2, len(lines)) + 16)
    first = (height - _LINE_HEIGHT * len(lines)) // 2 + 12
    labels = [Label(*line, first + _LINE_HEIGHT * n) for n, line in enumerate(lines)]
    return Placed(box, 0, 0, width, height, labels)


def _column(links: Sequence[tuple[Box, Box, Box, str]]) -> list[Box]:
    """Depth first, so that a chain stays together. A package follows all the bounds on it."""
    column: list[Box] = []

    def add(package: Box) -> None:
        column.append(package)
        for source, bound, target, _ in links:
            if source is package:
                column.append(bound)
                if target not in column and all(b in column for _, b, t, _ in links if t is target):
                    add(target)

    targets = {target for _, _, target, _ in links}
    for package in sorted((source for source, *_ in links), key=lambda p: (p in targets, p.layer)):
        if package not in column:
            add(package)
    return column


def _links(finding: Mapping[str, Any]) -> Iterator[_Link]:
    proof = finding.get("proof") or {"steps": [], "clash": None}
    for step in proof["steps"]:
        source, target = _LINE if step["ours"] else step["subject"], step["dependency"]
        note = (
            (step["subject"] or "the version tried")
            if step["ours"]
            else f"needed by {step['versions']}"
        )
        mark = "clash" if proof["clash"] in (source, target) else ""
        if source != target:
            yield _Link(source, target, Box("bound", _allowed(step["allowed"]), note, mark))
    for blocking in finding.get("holdups", ()):
        bound = Box(
            "bound", _allowed(blocking["allowed"]), f"shuts out {blocking['needed']}", "blocker"
        )
        if blocking["name"] != blocking["dependency"]:
            yield _Link(blocking["name"], blocking["dependency"], bound)


def _allowed(bound: str) -> str:
    return "any version" if bound == str(ANY) else bound


def _packages(branch: str, finding: Mapping[str, Any], links: list[_Link]) -> dict[str, Box]:
    boxes = {name: Box("package", name) for link in links for name in (link.source, link.target)}
    marks = [
        (finding["upstream"], "target", "the upstream"),
        ((finding.get("proof") or {}).get("clash"), "clash", "clash: no version fits"),
        *(
            (h["name"], "blocker", f"blocker, at {h['version']}")
            for h in finding.get("holdups", ())
        ),
    ]
    for name, mark, note in marks:
        if name in boxes:
            boxes[name].mark, boxes[name].note = mark, note
    return boxes | {_LINE: Box("package", branch, "this line", "line")}


def _ranks(links: Sequence[_Link]) -> dict[str, int]:
    """Each package's layer: the longest path to it. Links that would close a cycle are ignored."""
    onward: dict[str, set[str]] = {name: set() for k in links for name in (k.source, k.target)}
    kept = []
    for link in links:
        if link.source not in onward[link.target]:
            kept.append(link)
            for name, reached in onward.items():
                if name == link.source or link.source in reached:
                    reached |= {link.target, *onward[link.target]}
    ranks = dict.fromkeys(onward, 0)
    # A package reaches more than any package that it leads to, so this order is topological.
    for link in sorted(kept, key=lambda link: -len(onward[link.source])):
        ranks[link.target] = max(ranks[link.target], ranks[link.source] + 1)
    for name in ranks.keys() - {_LINE, *(link.target for link in kept)}:
        ranks[name] = min(ranks[link.target] for link in kept if link.source == name) - 1
    return ranks


def _route(link: _Link, packages: Mapping[str, Box]) -> list[Box]:
    """The bound comes last, so that those on one package stand side by side."""
    source, target = packages[link.source], packages[link.target]
    step = 1 if source.layer < target.layer else -1
    link.bound.layer = target.layer - step
    between = [Box(layer=n) for n in range(source.layer + step, link.bound.layer, step)]
    route = [source, *between, link.bound, target]
    for earlier, later in pairwise(route[::step]):
        later.before.append(earlier)
    return route


def _arrange(boxes: Sequence[Box]) -> None:
    """Align each box with its predecessors, and the first layer with its successors."""
    for layer in sorted({box.layer for box in boxes}):
        _line_up({box: box.before for box in boxes if box.layer == layer})
    starts = [box for box in boxes if box.layer == 0]
    _line_up({start: [box for box in boxes if start in box.before] for start in starts})


def _line_up(neighbours: Mapping[Box, Sequence[Box]]) -> None:
    """One layer. A box whose place is taken, or that has no neighbours, gets the next free one."""
    preferred = {box: fmean(each.place for each in own) for box, own in neighbours.items() if own}
    free = 0.0
    for box in sorted(neighbours, key=lambda box: preferred.get(box, float("inf"))):
        box.place = max(free, preferred.get(box, 0))
        free = box.place + 1


def _curve(points: Sequence[tuple[int, int]]) -> str:
    parts = ["M{} {}".format(*points[0])]
    for (x0, y0), (x1, y1) in pairwise(points):
        x = (x0 + x1) // 2
        parts.append(f"C{x} {y0} {x} {y1} {x1} {y1}")
    return "".join(parts)
