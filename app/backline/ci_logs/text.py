"""Turns a stream of bytes, in UTF-8 or UTF-16, into whole lines of UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

MAX_LOG_BYTES = 256 * 2**20
MAX_LINE_BYTES = 4096
BLOCK_BYTES = 2**18

_ESCAPES = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]_P^][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]"
)
# `gh run view --log` puts the job and the step before the time stamp.
_PREFIX = re.compile(
    r"(?:(?:[^\t]*\t[^\t]*\t)?\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z?\]|Z) ?)?"
    r"(?: *From worker \d+:\t)?"
)


class Blocks:
    """Runs of whole lines, each line ending in LF. Stops taking chunks at the cap."""

    def __init__(self, chunks: Iterable[bytes], cap: int) -> None:
        self._chunks = chunks
        self._cap = cap
        self.was_cut = False

    def __iter__(self) -> Iterator[bytes]:
        rest = b""
        for piece in _as_utf8(self._pieces()):
            # A final CR may be half of a CRLF, so it waits for the next piece.
            whole = rest + piece
            waiting = b"\r" if whole.endswith(b"\r") else b""
            block = _with_lf(whole.rstrip(b"\r"))
            end = block.rfind(b"\n") + 1
            rest = block[end : end + MAX_LINE_BYTES] + waiting
            yield block[:end]
        if not self.was_cut:
            yield rest.rstrip(b"\r") + b"\n"

    def _pieces(self) -> Iterator[bytes]:
        room = self._cap
        for chunk in self._chunks:
            size = min(len(chunk), room)
            for start in range(0, size, BLOCK_BYTES):
                yield chunk[start : min(start + BLOCK_BYTES, size)]
            room -= len(chunk)
            if room < 0:
                self.was_cut = True
                return


def clean(line: bytes) -> str:
    """Decode a line, and strip colours, the time stamp and any worker prefix."""
    text = line.decode("utf-8", "replace")
    if not text.isprintable():
        text = _ESCAPES.sub("", text)
    prefix = _PREFIX.match(text)
    return text[prefix.end() if prefix else 0 :].rstrip()


def _with_lf(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    # A terminal turns CRLF into CR CR LF. A bare CR ends a progress line.
    return block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _as_utf8(pieces: Iterator[bytes]) -> Iterator[bytes]:
    start = b""
    for piece in pieces:
        start += piece
        if len(start) >= 64:
            break
    encoding = _wide_encoding(start[:64])
    if encoding is None:
        yield from chain([start], pieces)
        return
    for text in codecs.iterdecode(chain([start], pieces), encoding, "replace"):
        yield text.encode()


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding, high_bytes in (
        (codecs.BOM_UTF16_LE, "utf-16-le", start[1::2]),
        (codecs.BOM_UTF16_BE, "utf-16-be", start[0::2]),
    ):
        is_mostly_ascii = high_bytes.count(0) > len(start) / 4 > start.count(0) / 3
        if start.startswith(mark) or is_mostly_ascii:
            return encoding
    return None
