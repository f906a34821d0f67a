"""Finds version gates: places where code depends on an upstream's version, and skipped tests."""

import operator
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tree_sitter import Node

from backline.julia.source import syntax
from backline.julia.source.syntax import ancestors, descendants, dotted_path, parts, text, unwrapped
from backline.julia.version import Version, parse_version

_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "≤": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "≥": operator.ge,
    "==": operator.eq,
    "===": operator.eq,
    "!=": operator.ne,
    "!==": operator.ne,
    "≠": operator.ne,
}
_CONDITIONALS = ("if_statement", "elseif_clause", "ternary_expression")
_EXITS = ("continue_statement", "return_statement", "break_statement")
_IN_MANY_MODULES = ("VERSION", "version", "version()")
_NAMES_AND_CALLS = ("identifier", "field_expression", "call_expression")


class GateKind(StrEnum):
    VERSION = "version"
    FEATURE = "feature"
    """Such as `isdefined(X, :name)`: it asks for something that only some versions have."""
    SKIPPED = "skipped"
    BROKEN = "broken"
    COMMENTED_OUT = "commented-out"


class Comparison(NamedTuple):
    """A chain such as `v"1" <= x < v"2"`. None stands for the upstream's version."""

    terms: tuple[tuple[Version | None, str, Version | None], ...]
    digits: int = 3
    """How much of the upstream's version is looked at: 1 for `x.major`."""

    @property
    def versions(self) -> tuple[Version, ...]:
        return tuple(side for left, _, right in self.terms for side in (left, right) if side)

    def holds(self, version: Version) -> bool:
        seen = version if self.digits == 3 else Version(version.major)
        return all(_COMPARE[sign](left or seen, right or seen) for left, sign, right in self.terms)


@dataclass(frozen=True)
class Subjects:
    """What stands for the upstream's version in the code."""

    package: str
    expressions: Mapping[str, bool]
    """Without white space. The value says whether it gives the package's own version numbers."""

    def match(self, node: Node) -> bool | None:
        """None if the node is no subject; else whether it has the package's own numbers."""
        name, arguments = syntax.function_call(node)
        asks = name[-1:] == ("pkgversion",) or name == ("PkgVersion", "Version")
        if asks and self.is_package(arguments):
            return True
        if node.type not in _NAMES_AND_CALLS or node.end_byte - node.start_byte > 300:
            return None
        code = without_spaces(text(node))
        if code in self.expressions:
            return self.expressions[code]
        for each, own in self.expressions.items():
            if code.endswith(f".{each}") and each not in _IN_MANY_MODULES:
                return own
        return None

    def is_package(self, arguments: list[Node]) -> bool:
        return bool(arguments) and self.package in (dotted_path(arguments[0]) or ())


class GateSite(NamedTuple):
    kind: GateKind
    line: int
    comparison: Comparison | None = None
    has_own_numbers: bool = False
    tests: tuple[str, ...] = ()


def without_spaces(code: str) -> str:
    return "".join(code.split())


def find_variables(root: Node, subjects: Subjects) -> Iterator[tuple[str, bool, bool]]:
    """Variables that hold the version: the name, whether it is the package's own, whether
    global.
    """
    for node in descendants(root):
        if node.type == "assignment" and len(sides := parts(node)) == 3:
            own = subjects.match(unwrapped(sides[2]))
            if own is not None and re.fullmatch(r"\w+(\(\))?", name := text(sides[0])):
                is_const = node.parent is not None and node.parent.type == "const_statement"
                yield name, own, is_const or name.endswith("()")


def find_sites(root: Node, subjects: Subjects) -> list[GateSite]:
    gates: list[tuple[GateSite, range]] = []
    disabled: list[tuple[GateKind, Node, str]] = []
    sets: list[Node] = []
    nodes = list(descendants(root))
    for node in nodes:
        if site := _gate(node, subjects):
            gates.append((site, _guarded_lines(node)))
        elif kind := _disabled_test(node):
            disabled.append((kind, node, text(node)))
        elif syntax.macro_call(node)[0][-1:] == ("@testset",):
            sets.append(node)
    comments = _comment_runs(nodes)
    for run in dict.fromkeys(comments.values()):
        first = next((each for each in run if re.search(r"(?m)^[#=\s]*@test", text(each))), None)
        if first is not None:
            disabled.append((GateKind.COMMENTED_OUT, first, ""))
    sites = [site._replace(tests=_titles(sets, reach)) for site, reach in gates]
    named = re.compile(rf"(?<!\w){re.escape(subjects.package)}(?!\w)")
    for kind, node, code in disabled:
        line = syntax.line(node)
        remarks = (each for at in (line - 1, line) for each in comments.get(at, ()))
        titles = _enclosing_titles(node)
        context = " ".join([code, *map(text, remarks), *titles])
        guard = next((site for site, reach in reversed(gates) if line in reach), None)
        if guard or named.search(context):
            sites.append(
                (guard or GateSite(kind, line))._replace(kind=kind, line=line, tests=titles[:1])
            )
    # `@test x broken = pkgversion(X) < v"2"` is one entry, not two.
    return list({(site.line, site.comparison): site for site in sites}.values())


def _gate(node: Node, subjects: Subjects) -> GateSite | None:
    name, arguments = syntax.function_call(node)
    asks = name[-1:] in (("isdefined",), ("isdefinedglobal",), ("hasproperty",))
    if asks and subjects.is_package(arguments):
        return GateSite(GateKind.FEATURE, syntax.line(node))
    if (own := subjects.match(node)) is None:
        return None
    operand, digits = node, 3
    while (parent := operand.parent) and (
        parent.type == "parenthesized_expression"
        or (parent.type == "field_expression" and parts(parent)[0] == operand)
        or syntax.function_call(parent.parent or parent)[0] == ("something",)
    ):
        if parent.type == "field_expression":
            digits = 1 if text(parts(parent)[-1]) == "major" else 0
        operand = parent if parent.type != "argument_list" else parent.parent or parent
    if parent and syntax.operator(parent) in _COMPARE:
        return GateSite(GateKind.VERSION, syntax.line(node), _comparison(operand, digits), own)
    if parent and (syntax.operator(parent) in ("in", "∈", "∉") or _is_condition(operand)):
        return GateSite(GateKind.FEATURE if digits == 3 else GateKind.VERSION, syntax.line(node))
    return None


def _comparison(operand: Node, digits: int) -> Comparison | None:
    """The grammar reads `a < x < b` as `(a < x) < b`, where Julia compares neighbours."""
    parent = operand.parent
    assert parent is not None
    left, sign, right = parts(parent)
    if operand == left:
        sides: list[tuple[Node | None, str, Node | None]] = [(None, text(sign), right)]
    else:
        neighbour = parts(left)[2] if syntax.operator(left) in _COMPARE else left
        sides = [(neighbour, text(sign), None)]
        outer = parent.parent
        if outer and syntax.operator(outer) in _COMPARE and parts(outer)[0] == parent:
            sides.append((None, text(parts(outer)[1]), parts(outer)[2]))
    try:
        terms = tuple((_literal(a, digits), how, _literal(b, digits)) for a, how, b in sides)
    except ValueError:
        return None
    return Comparison(terms, digits)


def _literal(node: Node | None, digits: int) -> Version | None:
    if node is None:
        return None
    forms = {3: r'v"(.+)"|VersionNumber\("?([^"]+)"?\)', 1: r"(\d+)"}
    match = re.fullmatch(forms.get(digits, "(?!)"), without_spaces(text(unwrapped(node))))
    if match is None:
        raise ValueError("not a version")
    return parse_version(match[match.lastindex or 0].replace(",", "."))


def _is_condition(node: Node) -> bool:
    while (parent := node.parent) and parent.type in (
        "unary_expression",
        "parenthesized_expression",
    ):
        node = parent
    if parent is None:
        return False
    is_first = parts(parent)[0] == node
    return syntax.operator(parent) in ("&&", "||") or (is_first and parent.type in _CONDITIONALS)


def _guarded_lines(gate: Node) -> range:
    """The lines whose running the gate decides."""
    node = gate
    for parent in ancestors(gate):
        if parent.type in _CONDITIONALS and parts(parent)[0] == node:
            node = parent
            break
        # `!(a < b)` is read as a call, so arguments count.
        is_part = parent.type.endswith("_expression") or parent.type == "argument_list"
        if not is_part or parent.type == "macrocall_expression":
            break
        node = parent
    last = node
    if any(each.type in _EXITS for each in parts(node)) and node.parent:
        last = node.parent
    return range(syntax.line(node), last.end_point[0] + 2)


def _disabled_test(node: Node) -> GateKind | None:
    name, arguments = syntax.macro_call(node)
    if not name or not name[-1].startswith("@test"):
        return None
    options = ("assignment", "named_argument")
    marks = {text(parts(each)[0]) for each in arguments if each.type in options}
    if name[-1] == "@test_skip" or "skip" in marks:
        return GateKind.SKIPPED
    return GateKind.BROKEN if name[-1] == "@test_broken" or "broken" in marks else None


def _comment_runs(nodes: list[Node]) -> dict[int, tuple[Node, ...]]:
    """Comments on neighbouring lines are one remark. It is listed under each of its lines."""
    runs: list[list[Node]] = []
    for node in (node for node in nodes if node.type in syntax.COMMENTS):
        follows = runs and runs[-1][-1].end_point[0] + 1 >= node.start_point[0]
        if follows and runs[-1][-1].start_point[1] == node.start_point[1]:
            runs[-1].append(node)
        else:
            runs.append([node])
    return {
        line: run
        for run in map(tuple, runs)
        for line in range(syntax.line(run[0]), run[-1].end_point[0] + 2)
    }


def _title(test_set: Node) -> str | None:
    name, arguments = syntax.macro_call(test_set)
    titles = (text(each).strip('"') for each in arguments if each.type == "string_literal")
    return next(titles, None) if name[-1:] == ("@testset",) else None


def _enclosing_titles(node: Node) -> tuple[str, ...]:
    return tuple(filter(None, map(_title, ancestors(node))))


def _titles(test_sets: list[Node], reach: range) -> tuple[str, ...]:
    """Of the outermost test sets within reach."""
    titles, end = [], 0
    for each in test_sets:
        if syntax.line(each) in reach and each.start_byte >= end:
            titles.append(_title(each))
            end = each.end_byte
    return tuple(filter(None, titles))
