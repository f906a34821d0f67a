"""Julia's syntax trees. Nothing here recurses, so no depth of nesting can overflow the stack."""

import codecs
import re
from collections.abc import Iterator

import tree_sitter_julia
from tree_sitter import Language, Node, Parser

MAX_SOURCE_BYTES = 4 * 1024 * 1024
COMMENTS = ("line_comment", "block_comment")

Path = tuple[str, ...]
"""A dotted name: `CUDA.@sync` is `("CUDA", "@sync")`."""

_LANGUAGE = Language(tree_sitter_julia.language())


def parse(content: bytes) -> Node:
    # The grammar wants a line feed after the last statement.
    plain = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n") + b"\n"
    return Parser(_LANGUAGE).parse(plain).root_node


def text(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def line(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node) -> list[Node]:
    """The children that carry meaning: no punctuation and no comments."""
    return [child for child in node.named_children if child.type not in COMMENTS]


def descendants(node: Node) -> Iterator[Node]:
    """The node and all below it, in reading order."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def operator(node: Node) -> str | None:
    """Of a binary expression."""
    found = parts(node) if node.type == "binary_expression" else ()
    return text(found[1]) if len(found) == 3 else None


def unwrapped(node: Node) -> Node:
    while node.type == "parenthesized_expression" and len(inner := parts(node)) == 1:
        node = inner[0]
    return node


def dotted_path(node: Node) -> Path | None:
    """The name that the node spells, if it is nothing but a name."""
    tail: list[str] = []
    while node.type in ("field_expression", "scoped_identifier") and len(found := parts(node)) == 2:
        if (last := _member(found[1])) is None:
            return None
        node, tail = found[0], [last, *tail]
    if node.type == "macro_identifier":
        *modules, name = text(node)[1:].split(".")
        return (*modules, f"@{name}") if name else ("@.",)
    if node.type == "import_path":
        return (*text(node).lstrip(". ").split("."), *tail)
    return (text(node), *tail) if node.type in ("identifier", "operator") else None


def macro_call(node: Node) -> tuple[Path, list[Node]]:
    """The macro's name and its arguments. The name is empty if the node is no macro call."""
    found = parts(node) if node.type == "macrocall_expression" else []
    at = next((n for n, child in enumerate(found) if child.type == "macro_identifier"), None)
    if at is None:
        return (), []
    name = tuple(word for child in found[: at + 1] for word in dotted_path(child) or ("",))
    arguments: list[Node] = []
    for child in found[at + 1 :]:
        arguments += parts(child) if child.type.endswith("argument_list") else [child]
    return name, arguments


def function_call(node: Node) -> tuple[Path, list[Node]]:
    """As `macro_call`, for a function that is called by name."""
    found = parts(node) if node.type == "call_expression" else []
    return (dotted_path(found[0]) or (), parts(found[1])) if len(found) > 1 else ((), [])


def string_macro(node: Node) -> str:
    """`foo"…"` calls `@foo_str`."""
    suffix = "str" if node.type == "prefixed_string_literal" else "cmd"
    return f"@{text(node.named_children[0])}_{suffix}"


def may_mention(content: bytes, name: str) -> bool:
    """False only if the name cannot be in this source. Far cheaper than parsing it."""
    stem = re.sub(r"^@(.+?)(?:_str|_cmd)?$", r"\1", name).encode()
    if stem not in content:
        return False
    # The stem comes first so that the search can skip ahead to it.
    word = re.escape(stem)
    whole = rb"%b(?<![A-Za-z_]%b)(?:_str|_cmd)?(?![A-Za-z0-9_])" % (word, word)
    return not stem[:1].isalpha() or re.search(whole, content) is not None


def _member(node: Node) -> str | None:
    if node.type in ("identifier", "macro_identifier", "operator"):
        return text(node)
    if node.type in ("prefixed_string_literal", "prefixed_command_literal"):
        return string_macro(node)
    if node.type == "quote_expression" and (inner := parts(node)):
        quoted = unwrapped(inner[0])
        return text(quoted) if quoted.type in ("identifier", "operator") else None
    return None
