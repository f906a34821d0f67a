"""What one Julia file defines, imports, exports and uses, and the scope tracking that finds it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from backline.julia.source import syntax
from backline.julia.source.syntax import Path, dotted_path, parts, text

PROBES = frozenset({"pkgversion", "isdefined", "isdefinedglobal", "hasproperty", "PkgVersion"})
"""With these, code asks which version of a dependency it has got."""

_SCOPES = frozenset(
    {"for_statement", "while_statement", "comprehension_expression", "generator", "try_statement"}
)
_TUPLES = frozenset(
    {"open_tuple", "tuple_expression", "argument_list", "parenthesized_expression"}
    | {"splat_expression", "curly_expression"}
)


class Use(NamedTuple):
    """A name that no argument or local variable accounts for."""

    path: Path
    line: int
    conditions: frozenset[str]
    """The words of the conditions that it stands under."""


class Import(NamedTuple):
    path: Path
    alias: str
    opens: bool
    """`using Module`, which brings in whatever it exports."""


@dataclass
class Names:
    uses: list[Use] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    aliases: dict[str, Path] = field(default_factory=dict)
    """From `const Short = Some.Module`."""
    defined: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)
    exported: set[str] = field(default_factory=set)
    public: set[str] = field(default_factory=set)
    quoted: set[str] = field(default_factory=set)
    """Written as symbols, from which `@eval` may make definitions."""
    words: set[str] = field(default_factory=set)
    """Every name in the code, whatever its role."""
    switches: set[str] = field(default_factory=set)
    """Globals that hold the answer of one of `PROBES`."""
    includes: list[str] = field(default_factory=list)
    exports_more: bool = False
    """Whether it may export names that it does not spell out."""
    reexports: bool = False


@dataclass
class Scope:
    parent: "Scope | None"
    bound: set[str]
    in_function: bool = False

    def hides(self, name: str) -> bool:
        scope = self
        while scope.parent is not None:
            if name in scope.bound:
                return True
            scope = scope.parent
        return False


class Place(NamedTuple):
    scope: Scope
    conditions: frozenset[str] = frozenset()

    def inner(self, *, function: bool = False) -> "Place":
        return Place(Scope(self.scope, set(), function or self.scope.in_function), self.conditions)


class Walker:
    """A subclass has a method `_on_KIND` for each kind of node that does more than hold others."""

    def __init__(self) -> None:
        self.names = Names()
        self._pending: list[tuple[Node, Place]] = []
        self._seen: list[tuple[Path, Node, Place]] = []

    def read(self, root: Node) -> Names:
        self._pending.append((root, Place(Scope(None, self.names.defined))))
        while self._pending:
            node, place = self._pending.pop()
            if handler := getattr(self, f"_on_{node.type}", None):
                handler(node, place)
            else:
                self._visit(node.named_children, place.inner() if node.type in _SCOPES else place)
        # Only now, as an assignment makes a name local to the whole of its scope.
        self.names.uses = [
            Use(path, syntax.line(node), place.conditions)
            for path, node, place in self._seen
            if not place.scope.hides(path[0])
        ]
        return self.names

    def _visit(self, nodes: Iterable[Node], place: Place) -> None:
        self._pending += [(node, place) for node in nodes]

    def _use(self, path: Path, node: Node, place: Place) -> None:
        self.names.words.update(path)
        self._seen.append((path, node, place))

    def _declare(self, name: str, place: Place) -> None:
        self.names.words.add(name)
        (place.scope.bound if place.scope.in_function else self.names.defined).add(name)

    def _bind(self, targets: Iterable[Node], place: Place) -> None:
        """The names in a pattern become variables. Their types and defaults are uses."""
        pending = list(targets)
        while pending:
            node = pending.pop()
            if node.type == "identifier":
                self.names.words.add(name := text(node))
                place.scope.bound.add(name)
            elif node.type in _TUPLES:
                pending += parts(node)
            elif node.type == "macrocall_expression":
                name_of_macro, arguments = syntax.macro_call(node)
                self._use(name_of_macro or ("",), node, place)
                pending += arguments
            elif node.type == "parametrized_type_expression":
                self._bind_parametrized(node, place)
            elif node.type in ("typed_expression", "named_argument", "named_field", "assignment"):
                pending += parts(node)[:1]
                self._visit(parts(node)[1:], place)
            elif syntax.operator(node) in ("<:", ">:"):
                pending += parts(node)[:1]
                self._visit(parts(node)[2:], place)
            else:
                self._visit([node], place)

    def _bind_parametrized(self, node: Node, place: Place) -> None:
        name = dotted_path(parts(node)[0]) or ()
        if len(name) == 1:
            self._declare(name[0], place)
        else:
            self._visit(parts(node)[:1], place)
        place.scope.bound.update(
            text(each) for each in parts(parts(node)[-1]) if each.type == "identifier"
        )
        self._visit(parts(node)[1:], place)
