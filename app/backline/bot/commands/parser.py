"""Finding the commands in a comment, as GitHub would show it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from markdown_it.token import Token

from backline.bot.commands.tokens import CUT, tokenise

MAX_CALLS = 10
MAX_WORDS = 50

# Where a mail program starts to repeat the message that is being answered, without `>`.
_REPEATED_MAIL = re.compile(
    r"^(?:-{2,} ?(?:Original|Forwarded) Message ?-{2,}|_{10,}\s*\nFrom: .*"
    r"|From: .*\n(?:Sent|Date): .*|On .{6,200}(?:\n.{0,200})?\bwrote:(?!\s*>))[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
_COMMAND = re.compile(r"(?<!\S)/([A-Za-z]+)(?=$|[\s,.:!?])")
_QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|pre|code)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\s\(|\s[-\u2013\u2014]\s")
_LEADS_TO_A_COMMAND = re.compile(
    r"(?:^|[.!?,:;)\u2014]\s|\b(?:please|pls|and|then|so|also|now|let's)\s|@[\w-]+(?:\[bot\])?\s)\s*$",
    re.IGNORECASE,
)
_COURTESIES = frozenset({"please", "pls", "thanks", "thx"})
_ADDRESS = re.compile(r"@[\w-]+(?:\[bot\])?")


@dataclass(frozen=True)
class Call:
    name: str
    """In lower case, without the slash."""
    words: tuple[str, ...] = ()
    is_alone: bool = field(default=True, compare=False)
    """Its line says nothing else, and asks no question."""

    def __str__(self) -> str:
        return " ".join([f"/{self.name}", *self.words])


UNREAD = Call("\u2026")
"""Stands for whatever commands lie in the part of a comment that was not read."""


def parse(comment: str, names: Collection[str]) -> list[Call]:
    """The calls of the commands `names`, in order and without repeats.

    One past the limit is kept, so that it can be refused aloud.
    """
    mention = re.compile("|".join(f"/{re.escape(name)}" for name in names), re.IGNORECASE)
    if not mention.search(comment):
        return []
    written = _REPEATED_MAIL.split(re.sub(r"\r\n?", "\n", comment).lstrip("\ufeff"), maxsplit=1)[0]
    tokens, is_whole = tokenise(written, mention)
    lines = (line for line in _own_lines(tokens) if CUT not in line)
    calls = [call for line in lines for call in _calls_in(line, names)]
    return list(dict.fromkeys(calls if is_whole else [*calls, UNREAD]))[: MAX_CALLS + 1]


def _own_lines(tokens: list[Token]) -> Iterator[str]:
    """The lines that the author says, as opposed to quotes or shows."""
    quoted = 0
    for token in tokens:
        if token.type in ("blockquote_open", "blockquote_close"):
            quoted = max(0, quoted + token.nesting)
        elif token.type == "html_block":
            quoted = max(0, quoted + _quoting(token))
        elif token.type == "inline" and not quoted:
            yield from "".join(_spoken(token.children or [])).split("\n")


def _spoken(tokens: list[Token]) -> Iterator[str]:
    hidden = 0
    for token in tokens:
        if token.type in ("s_open", "s_close", "html_inline"):
            hidden = max(0, hidden + token.nesting + _quoting(token))
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.type == "text" and not hidden:
            yield token.content
        elif token.type == "code_inline" and not hidden:
            # Backticks may wrap an argument. A command inside them is only being shown.
            yield "\n`" if _COMMAND.search(token.content) else token.content


def _quoting(token: Token) -> int:
    return sum(-1 if closes else 1 for closes in _QUOTING_TAG.findall(token.content))


def _calls_in(line: str, names: Collection[str]) -> Iterator[Call]:
    found = [match for match in _COMMAND.finditer(line) if match[1].lower() in names]
    for match, following in zip(found, [*found[1:], None], strict=False):
        # "You can use /backport for that" talks about the command.
        if _LEADS_TO_A_COMMAND.search(line[max(0, match.start() - 60) : match.start()]):
            rest = line[match.end() : following.start() if following else None]
            is_alone = len(found) == 1 and _is_alone(line[: match.start()], rest)
            yield Call(match[1].lower(), _words(rest), is_alone)


def _is_alone(before: str, rest: str) -> bool:
    after = "".join(_SENTENCE_END.split(rest, maxsplit=1)[1:])
    others = re.findall(r"\w+", _ADDRESS.sub("", f"{before} {after}").lower())
    return "?" not in rest and _COURTESIES.issuperset(others)


def _words(rest: str) -> tuple[str, ...]:
    sentence = _SENTENCE_END.split(rest.removeprefix(":"), maxsplit=1)[0]
    words = [word.strip("`'\"\u201c\u201d") for word in re.split(r"[\s,]+", sentence)]
    while words and words[-1].lower() in ("", "and", "then"):
        words.pop()
    # Phones turn two hyphens into a dash.
    words = [re.sub("^[\u2013\u2014](?=[a-z])", "--", word) for word in words]
    return tuple(word for word in words if word and word.lower() not in _COURTESIES)[:MAX_WORDS]
