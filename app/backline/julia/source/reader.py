"""Reads a Julia file's syntax tree into `Names`, with one handler for each kind of node.

Where the syntax is ambiguous, a name counts as the file's own. That can only suppress advice.
"""

import re

from tree_sitter import Node

from backline.julia.source import syntax
from backline.julia.source.names import PROBES, Import, Names, Place, Scope, Walker
from backline.julia.source.syntax import Path, dotted_path, parts, text

_WORD = re.compile(r"@?[^\W\d][\w!]*")


def read_names(content: bytes) -> Names:
    root = syntax.parse(content)
    names = _Reader().read(root)
    if root.has_error:
        # The parser may have taken code for a string, so only comments are surely not code.
        code = re.sub(r"(?m)^\s*#.*", "", text(root))
        names.words.update(_WORD.findall(code))
        names.words.update(f"@{name}" for name in re.findall(r"\bmacro\s+([\w!]+)", code))
        names.exports_more |= "export" in names.words
    return names


def _words(node: Node) -> frozenset[str]:
    return frozenset(text(each) for each in syntax.descendants(node) if each.type == "identifier")


class _Reader(Walker):
    def _on_identifier(self, node: Node, place: Place) -> None:
        self._use((text(node),), node, place)

    def _on_operator(self, node: Node, place: Place) -> None:
        if not (name := text(node)).isascii():
            self._use((name.lstrip("."),), node, place)

    def _on_field_expression(self, node: Node, place: Place) -> None:
        if path := dotted_path(node):
            self._use(path, node, place)
        else:
            self._visit((each for each in parts(node) if each.type != "identifier"), place)

    def _on_prefixed_string_literal(self, node: Node, place: Place) -> None:
        self._use((syntax.string_macro(node),), node, place)

    _on_prefixed_command_literal = _on_prefixed_string_literal

    def _on_quote_expression(self, node: Node, place: Place) -> None:
        for inner in parts(node):
            if inner.type in ("identifier", "operator"):
                self._quote(text(inner))
            else:
                self._visit([inner], place.inner())

    def _quote(self, name: str) -> None:
        self.names.quoted.add(name)
        self.names.words.add(name)
        self.names.exports_more |= name == "export"

    def _on_named_argument(self, node: Node, place: Place) -> None:
        self._visit(parts(node)[1:], place)

    _on_named_field = _on_named_argument

    def _on_call_expression(self, node: Node, place: Place) -> None:
        name, arguments = syntax.function_call(node)
        if name[-1:] in (("include",), ("Symbol",)):
            below = (each for argument in arguments for each in syntax.descendants(argument))
            pieces = [text(each) for each in below if each.type == "content"]
            if name[-1] == "include":
                self.names.includes.append("/".join(pieces))
            elif len(pieces) == 1:
                self._quote(pieces[0])
        self._visit(node.named_children, place)

    def _on_macrocall_expression(self, node: Node, place: Place) -> None:
        name, arguments = syntax.macro_call(node)
        macro = name[-1] if name else ""
        self._use(name or ("",), node, place)
        if macro == "@eval":
            place = Place(Scope(place.scope, set()), place.conditions)
        elif "enum" in macro.lower():
            self.names.defined.update(*map(_words, arguments))
        elif macro in ("@deprecate", "@deprecate_binding") and arguments:
            old = syntax.function_call(arguments[0])[0] or dotted_path(arguments[0]) or ()
            self.names.defined.update(old[-1:])
            self.names.exported.update(old[-1:])
        elif macro in ("@public", "@compat"):
            self.names.public.update(*map(_words, arguments))
        self.names.reexports |= macro == "@reexport"
        self.names.exports_more |= "export" in macro
        self._visit(arguments, place)

    def _on_assignment(self, node: Node, place: Place) -> None:
        target, *values = parts(node)
        if self._signature(target, place, values):
            return self._note_switch(_callee(target), values, place)
        if target.type == "identifier" and place.scope.parent is None and values:
            self._note_switch(target, values, place)
            if path := dotted_path(values[-1]):
                self.names.aliases[text(target)] = path
        self._bind([target], place)
        return self._visit(values, place)

    def _note_switch(self, name: Node | None, values: list[Node], place: Place) -> None:
        if name and values and not place.scope.in_function:
            source = text(values[-1])
            if any(probe in source for probe in PROBES):
                self.names.switches.add(text(name))

    def _on_const_statement(self, node: Node, place: Place) -> None:
        for child in parts(node):
            target = parts(child)[0] if child.type == "assignment" else child
            names = parts(target) if target.type == "open_tuple" else [target]
            self.names.defined.update(text(each) for each in names if each.type == "identifier")
        self._visit(parts(node), place)

    _on_global_statement = _on_const_statement

    def _on_local_statement(self, node: Node, place: Place) -> None:
        self._bind(parts(node), place)

    def _on_for_binding(self, node: Node, place: Place) -> None:
        self._bind(parts(node)[:1], place)
        self._visit(parts(node)[1:], place)

    _on_let_binding = _on_for_binding

    def _on_let_statement(self, node: Node, place: Place) -> None:
        """Also `catch error`: bare names on the keyword's line are new variables."""
        inner = place.inner()
        for child in parts(node):
            is_variable = child.type == "identifier" and syntax.line(child) == syntax.line(node)
            (self._bind if is_variable else self._visit)([child], inner)

    _on_catch_clause = _on_let_statement

    def _on_where_expression(self, node: Node, place: Place) -> None:
        inner = place.inner()
        self._bind(parts(node)[1:], inner)
        self._visit(parts(node)[:1], inner)

    def _on_arrow_function_expression(self, node: Node, place: Place) -> None:
        inner, found = place.inner(function=True), parts(node)
        count = 0 if node.type == "do_clause" and not _has_arguments(node) else 1
        self._bind(found[:count], inner)
        self._visit(found[count:], inner)

    _on_do_clause = _on_arrow_function_expression

    def _on_function_definition(self, node: Node, place: Place) -> None:
        signature, *body = parts(node) or [node]
        head = next(iter(parts(signature)), None)
        if head is None:
            return
        prefix = "@" if node.type == "macro_definition" else ""
        if head.type == "identifier":
            self._declare(prefix + text(head), place)
        elif not self._signature(head, place, body, prefix):
            inner = place.inner(function=True)
            self._bind([head], inner)
            self._visit(body, inner)

    _on_macro_definition = _on_function_definition

    def _signature(self, head: Node, place: Place, body: list[Node], prefix: str = "") -> bool:
        """Read a method's definition; False, with nothing done, if `head` does not begin one."""
        if (callee := _callee(head)) is None:
            return False
        inner = place.inner(function=True)
        while head.type != "call_expression":
            head, *rest = parts(wrapper := head)
            (self._bind if wrapper.type == "where_expression" else self._visit)(rest, inner)
        if callee.type in ("identifier", "operator"):
            self._declare(prefix + text(callee), place)
        elif callee.type == "parenthesized_expression":
            self._bind([callee], inner)
        else:
            self._visit([callee], inner)
        self._bind(parts(head)[1:], inner)
        self._visit(body, inner)
        return True

    def _on_struct_definition(self, node: Node, place: Place) -> None:
        inner = place.inner()
        for child in parts(node):
            if child.type == "type_head":
                self._bind(parts(child), inner)
                if name := _WORD.match(text(child)):
                    self.names.defined.add(name[0])
            elif child.type in ("identifier", "typed_expression"):
                self._bind([child], inner)
            else:
                self._visit([child], inner)

    _on_abstract_definition = _on_primitive_definition = _on_struct_definition

    def _on_module_definition(self, node: Node, place: Place) -> None:
        for name in parts(node)[:1]:
            self.names.modules.add(text(name))
            self._declare(text(name), place)
        self._visit(parts(node)[1:], place)

    def _on_export_statement(self, node: Node, place: Place) -> None:
        listed = self.names.exported if node.type == "export_statement" else self.names.public
        for child in parts(node):
            if path := dotted_path(syntax.unwrapped(child)):
                listed.add(path[-1])
                self.names.words.add(path[-1])
            else:
                self.names.exports_more = True

    _on_public_statement = _on_export_statement

    def _on_using_statement(self, node: Node, place: Place) -> None:
        for child in parts(node):
            module: Path = ()
            items = [child]
            if child.type == "selected_import":
                first, *items = parts(child)
                module = dotted_path(first) or ("",)
            for item in items:
                name, *alias = parts(item) if item.type == "import_alias" else [item]
                if path := dotted_path(syntax.unwrapped(name)):
                    opens = node.type == "using_statement" and not module
                    known_as = text(alias[0]) if alias else path[-1]
                    self.names.imports.append(Import(module + path, known_as, opens))
                    self.names.words.add(known_as)
                    self._use(module + path, item, place)

    _on_import_statement = _on_using_statement

    def _on_if_statement(self, node: Node, place: Place) -> None:
        for condition in parts(node)[:1]:
            self._visit([condition], place)
            place = place._replace(conditions=place.conditions | _words(condition))
        self._visit(parts(node)[1:], place)

    _on_elseif_clause = _on_ternary_expression = _on_if_statement

    def _on_binary_expression(self, node: Node, place: Place) -> None:
        if syntax.operator(node) in ("&&", "||"):
            self._on_if_statement(node, place)
        else:
            self._visit(node.named_children, place)

    def _on_ERROR(self, node: Node, place: Place) -> None:
        for child in node.named_children:
            (self._bind if child.type == "identifier" else self._visit)([child], place)


def _callee(head: Node) -> Node | None:
    while head.type in ("where_expression", "typed_expression"):
        head = parts(head)[0]
    return parts(head)[0] if head.type == "call_expression" else None


def _has_arguments(do_clause: Node) -> bool:
    return any(child.type == "argument_list" for child in parts(do_clause)[:1])
