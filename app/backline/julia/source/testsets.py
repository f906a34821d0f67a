"""Whether a Julia test file has more tests after an outermost test set, which failed and threw."""

import re
from collections.abc import Iterator
from enum import Enum

from tree_sitter import Node

from backline.julia.source import syntax

_RUNS_TESTS = re.compile(r"@?[\w.]*(?:test|include)\w*", re.IGNORECASE)
_CALLS = ("macrocall_expression", "call_expression")
_REPEATS = ("for_statement", "while_statement", "comprehension_expression", "do_clause")
_DEFINITIONS = ("function_definition", "macro_definition")


class Sequel(Enum):
    MORE_TESTS = "more tests"
    PERHAPS_MORE = "perhaps more"
    """It is one of several in a block or a loop, and the log does not say which."""
    NOTHING = "nothing"
    UNKNOWN = "unknown"


def what_follows(content: bytes, line: int) -> Sequel:
    """After the top-level expression at this line."""
    root = syntax.parse(content)
    statements = [each for each in syntax.parts(root) if each.end_point[0] + 1 >= line]
    if not statements or syntax.line(statements[0]) > line:
        return Sequel.UNKNOWN
    failed, *later = statements
    own = list(_outermost_tests(failed))
    if not own:
        return Sequel.UNKNOWN
    if any(next(_outermost_tests(statement), None) for statement in later):
        return Sequel.MORE_TESTS
    # In a loop, `@testset for` among them, each round is an outermost set.
    around = (*syntax.ancestors(own[0]), *_arguments(own[0]))
    if len(own) > 1 or any(node.type in _REPEATS for node in around):
        return Sequel.PERHAPS_MORE
    return Sequel.UNKNOWN if later or root.has_error else Sequel.NOTHING


def _outermost_tests(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in _CALLS and _RUNS_TESTS.fullmatch(syntax.text(node.children[0])):
            yield node
        elif node.type not in _DEFINITIONS:
            pending += node.named_children


def _arguments(call: Node) -> list[Node]:
    return [
        argument for part in call.named_children[1:] for argument in (part, *part.named_children)
    ]
