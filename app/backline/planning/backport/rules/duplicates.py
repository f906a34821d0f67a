"""Lines that a merge without a conflict has kept too often. No I/O here."""

from collections import Counter
from collections.abc import Iterator

from backline.git.text_merge import Versions

#: Two changes may well add the same few characters to one file.
_DISTINCTIVE_BYTES = 12


def union_fault(versions: Versions, result: bytes) -> str | None:
    """What `merge=union` got wrong by keeping both sides of a conflict, if anything."""
    base, line, source, merged = map(_count, (*versions, result))
    if twice := _twice(base, line, source, merged):
        return f"merge=union kept {_quoted(twice[0])} twice"
    if (base - line) & (base - source) and line - base - source and source - base - line:
        return "both sides rewrote the same lines, and merge=union kept both versions"
    for text in merged:
        if merged[text] > max(line[text] + source[text] - base[text], 0):
            side = "the change" if source[text] < base[text] else "the target"
            return f"merge=union kept {_quoted(text)}, which {side} does without"
    return None


def repetition(versions: Versions, result: bytes) -> str | None:
    """Whether the target had all that the change adds, in another place."""
    base, line, source = (set(_texts(content)) for content in versions)
    added = set(filter(_is_telling, source - base))
    twice = _twice(*map(_count, (*versions, result))) if added and added <= line else []
    if sum(map(len, twice)) >= _DISTINCTIVE_BYTES and len(twice) == len(added):
        return f"the target has these lines already, so {_quoted(twice[0])} is now there twice"
    return None


def _twice(
    base: Counter[bytes], line: Counter[bytes], source: Counter[bytes], merged: Counter[bytes]
) -> list[bytes]:
    new = (text for text in source if line[text] and not base[text])
    return [text for text in new if merged[text] > max(line[text], source[text])]


def _count(content: bytes) -> Counter[bytes]:
    return Counter(filter(_is_telling, _texts(content)))


def _texts(content: bytes) -> Iterator[bytes]:
    return map(bytes.strip, content.split(b"\n"))


def _is_telling(text: bytes) -> bool:
    return bool(text.strip(b"()[]{},;-=#*/ "))


def _quoted(text: bytes) -> str:
    return f'"{text.decode("utf-8", "replace")[:80]}"'
