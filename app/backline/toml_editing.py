"""Setting keys in a TOML file while every other byte stays."""

import codecs
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import rtoml
import tomlkit
from tomlkit.items import Array, String

from backline import tomlfile
from backline.errors import InputError

Key = tuple[str, ...]
"""A top-level name, or a table's name and a name in it."""


def with_values(
    content: bytes, values: Mapping[Key, Any], file: str, *, like: bytes = b""
) -> bytes:
    """Set keys, or for None remove them. New ones are spelled and placed as in the file `like`."""
    if not values:
        return content
    text = tomlfile.decode(content, file)
    is_crlf = "\r\n" in text and text.count("\r\n") == text.count("\n")
    text = text.replace("\r\n", "\n") if is_crlf else text
    model = tomlkit.parse(tomlfile.decode(like, file).replace("\r\n", "\n"))
    for key, value in values.items():
        old = _lookup(tomlkit.parse(text), key)
        if isinstance(old, String) and isinstance(value, str):
            text = _splice(text, key, old, _spelled_like(old, value), file)
        else:
            text = _with_value(text, key, value, model)
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    return mark + (text.replace("\n", "\r\n") if is_crlf else text).encode()


def line_of(content: bytes, key: Key) -> int | None:
    """The line, from 1, on which the key is set in the usual way."""
    table: Key = ()
    for number, text in enumerate(content.decode("utf-8-sig").split("\n"), 1):
        if header := re.match(r"\s*\[([\w.-]+)\]", text):
            table = (header[1],)
        elif (*table, text.partition("=")[0].strip(" \t\"'")) == key:
            return number
    return None


def _lookup(table: Any, key: Key) -> Any:
    for part in key:
        table = table.get(part) if isinstance(table, Mapping) else None
    return table


def _spelled_like(old: String, value: str) -> String:
    if value.startswith(old) and old.type.is_basic() and not old.type.is_multiline():
        # Appending: what was there stays as written, escapes included.
        written = old.as_string()[1:-1] + tomlkit.string(value[len(old) :]).as_string()[1:-1]
        return String(old.type, value, written, old.trivia)
    return tomlkit.string(value, literal=old.type.is_literal(), multiline=old.type.is_multiline())


def _splice(text: str, key: Key, old: String, new: String, file: str) -> str:
    """tomlkit's own output regroups dotted keys and split tables, so replace just the literal."""
    expected = rtoml.loads(text)
    _lookup(expected, key[:-1])[key[-1]] = str(new)
    literals = [m for m in tomlfile.STRINGS_AND_COMMENTS.finditer(text) if m[0] == old.as_string()]
    # With each lookalike replaced by its number, the key's value says which one is meant.
    numbered = _replaced(text, {match: f'"{n}"' for n, match in enumerate(literals)})
    with suppress(rtoml.TomlParsingError, LookupError, TypeError, ValueError):
        meant = literals[int(_lookup(rtoml.loads(numbered), key))]
        if rtoml.loads(edited := _replaced(text, {meant: new.as_string()})) == expected:
            return edited
    raise InputError(file, f"cannot change {'.'.join(key)} without changing something else")


def _replaced(text: str, replacements: Mapping[re.Match[str], str]) -> str:
    parts, position = [], 0
    for match, replacement in replacements.items():
        parts += [text[position : match.start()], replacement]
        position = match.end()
    return "".join([*parts, text[position:]])


def _with_value(text: str, key: Key, value: Any, model: Any) -> str:
    document = tomlkit.parse(text)
    *parents, name = key
    table: Any = document
    for parent in parents:
        if parent not in document:
            document[parent] = tomlkit.table()
        table, model = document[parent], model.get(parent, {})
    old = table.get(name)
    if value is None:
        del table[name]
        if parents and not table and not model:
            del document[parents[0]]
    elif isinstance(old, Array) and isinstance(value, list):
        _edit_array(old, value)
    else:
        # The model's own item brings its comment and its spelling along.
        table[name] = model[name] if model.get(name) == value else value
    edited = tomlkit.dumps(document)
    if old is None and parents:
        return _moved(edited, key, [other for other in table if other != name], list(model))
    return edited


def _edit_array(array: Array, wanted: list[Any]) -> None:
    for index in reversed(range(len(array))):
        if array[index] not in wanted:
            del array[index]
    for index, item in enumerate(wanted):
        if item not in array:
            array.insert(index, item)


def _moved(text: str, key: Key, others: list[str], model_order: list[str]) -> str:
    """tomlkit only appends. Put the key in order if its table is sorted, else as the model did."""
    table, name = key
    if others == sorted(others):
        earlier = [other for other in others if other < name]
    else:
        earlier = [other for other in model_order[: model_order.index(name)] if other in others]
    now = line_of(text.encode(), key)
    anchor = line_of(text.encode(), (table, (earlier[-1:] or others or [name])[0]))
    if now is None or anchor is None or anchor >= now:
        return text
    lines = text.split("\n")
    position = anchor if earlier else anchor - 1
    # A comment above the first key is about that key.
    while not earlier and lines[position - 1].lstrip().startswith("#"):
        position -= 1
    lines.insert(position, lines.pop(now - 1))
    moved = "\n".join(lines)
    try:
        # A value of several lines cannot be moved, or moved past, as one line.
        return moved if tomlkit.parse(moved).unwrap() == tomlkit.parse(text).unwrap() else text
    except ValueError:
        return text
