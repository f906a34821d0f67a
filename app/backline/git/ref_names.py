"""A branch's or tag's name is bytes. Backline spells those that are not UTF-8 as `\\xe9`.

git allows no backslash in a name, so the spelling is unambiguous. Unlike the bytes, it can be
stored, served and typed.
"""

import re

ESCAPED_BYTE = re.compile(r"\\x[89a-f][0-9a-f]")


def escape_ref_name(name: str) -> str:
    """`name` is from git's output or the command line, where such bytes become surrogates."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
