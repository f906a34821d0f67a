"""A comment's Markdown, for a bounded amount of work: it is read in the webhook's transaction."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

MAX_STEPS = 5_000
"""Of the parser, for blocks and again within them."""
CUT = "\0"
"""Ends a line that was read in part. Markdown replaces it, so no comment can hold it."""

_PROSE_LINES = 20
_DELIMITERS = re.compile(r"\*+|_+|~+")
_MAY_HIDE_OTHER_LINES = re.compile(r"`|~~|<[A-Za-z/!?]|-->")


@dataclass
class _Reading:
    wanted: re.Pattern[str]
    blocks: int = 0
    spans: int = 0
    is_whole: bool = True

    def leave(self, unread: str) -> None:
        self.is_whole = self.is_whole and not self.wanted.search(unread)


def tokenise(text: str, wanted: re.Pattern[str]) -> tuple[list[Token], bool]:
    """The tokens around what is `wanted`, and whether every occurrence of that was reached."""
    reading = _Reading(wanted)
    return _MARKDOWN.parse(text, {"reading": reading}), reading.is_whole


def _skip_unwanted(state: StateCore) -> None:
    wanted = state.env["reading"].wanted
    for token in state.tokens:
        if token.type != "inline":
            continue
        if not wanted.search(token.content):
            token.content = ""
        elif len(lines := token.content.split("\n")) > _PROSE_LINES:
            # A log that was pasted without a fence.
            token.content = "\n".join(
                line for line in lines if wanted.search(line) or _MAY_HIDE_OTHER_LINES.search(line)
            )


def _limit_blocks(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Past the limit, ends the present block and takes all that is left."""
    reading: _Reading = state.env["reading"]
    reading.blocks += 1
    if reading.blocks <= MAX_STEPS:
        return False
    if not silent:
        reading.leave(state.src[state.bMarks[start] : state.bMarks[end]])
        state.line = end
    return True


def _limit_spans(state: StateInline, silent: bool) -> bool:
    """Past the limit, takes all that is left and marks the line as read in part."""
    reading: _Reading = state.env["reading"]
    # The parser takes a row of these in one step, and makes a token of each.
    row = _DELIMITERS.match(state.src, state.pos, state.pos + MAX_STEPS + 1)
    reading.spans += len(row[0]) if row else 1
    if reading.spans <= MAX_STEPS:
        return False
    if not silent:
        reading.leave(state.src[state.src.rfind("\n", 0, state.pos) + 1 :])
        state.push("text", "", 0).content = CUT
    state.pos = state.posMax
    return True


def _limited_markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("strikethrough")
    parser.core.ruler.before("inline", "skip", _skip_unwanted)
    within = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("code", "limit", _limit_blocks, {"alt": within})
    parser.inline.ruler.before("text", "limit", _limit_spans)
    # Its rules are compiled on first use, which is not safe in two threads at once.
    parser.parse("*a*", {"reading": _Reading(re.compile("a"))})
    return parser


_MARKDOWN = _limited_markdown()
