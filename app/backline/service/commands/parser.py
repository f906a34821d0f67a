"""Finding the commands in a comment, as GitHub would show it, and those that are mistyped."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum

from markdown_it.token import Token

from backline.service.commands.tokens import CUT, tokenise

MAX_CALLS = 10
MAX_WORDS = 50

_COMMAND = re.compile(r"(?<!\S)/([A-Za-z]+)(?=$|[\s,.:;!?])")
_QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|pre|code)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\s\(|\s[-\u2013\u2014]\s")
_LEADS_TO_A_COMMAND = re.compile(
    r"(?:^|[.!?,:;)\u2014]\s|\b(?:please|pls|and|then|so|also|now|let's)\s|@[\w-]+(?:\[bot\])?\s)\s*$",
    re.IGNORECASE,
)
_COURTESIES = frozenset({"please", "pls", "thanks", "thx"})
_ADDRESS = re.compile(r"@[\w-]+(?:\[bot\])?")
_HTML_TAG = re.compile(r"(</?[A-Za-z][^<>]*>)")
_LINE_BREAK_TAG = re.compile(r"<br\s*/?>", re.IGNORECASE)
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HTML_QUOTATION = re.compile(
    r"<!--.*?(?:-->|(?P<open_comment>\Z))|<(?P<tag>blockquote|pre|code)\b.*?(?:</(?P=tag)|(?P<open>\Z))",
    re.IGNORECASE | re.DOTALL,
)
# Within an HTML block Markdown has no effect, but its author still means code or a quotation:
# from a fence or backtick to its end, or from a `>` line to the end of the block.
_MEANT_AS_QUOTATION = re.compile(r"(`++|~{3,}+).*?(?:\1|\Z)|^[ \t]*>.*", re.DOTALL | re.MULTILINE)
# Inline tokens have no line numbers, so each line that begins with a command is tagged with its
# own, between two private-use characters, before the Markdown is parsed.
_LINE_TAG = re.compile("\ue000([0-9]+)\ue001")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\ue000\ue001]")
_DATE_OR_ADDRESS = r"(?:\b(?:19|20)\d\d\b|\d:\d\d|\d/\d+/\d|@[\w-]+\.)"
_EMAIL_HEADER = re.compile(
    r"^(?:-{2,} ?(?i:(?:Original|Forwarded) Message) ?-{2,}"
    r"|_{10,}\s*\nFrom: .*"
    r"|From: .*\n(?:Sent|Date): .*"
    # A mail program dates this line. What is then quoted or fenced has a visible end.
    rf"|On (?=.{{0,200}}{_DATE_OR_ADDRESS}).{{6,200}}(?:\n.{{0,200}})?\bwrote:(?!\s*(?:>|```|~~~))"
    r")[ \t]*$",
    re.MULTILINE,
)
_MAX_WORDS_COMPARED = 20
# Admits one slip, as in /compta. It keeps out other bots' /rebase and /compare.
_SIMILARITY = 0.8
_NAME_WITH_ARGUMENT = re.compile(r"^/([A-Za-z]{4,12}) +\S", re.MULTILINE)


class Obstacle(StrEnum):
    """Why a line that begins with a command is answered, and not run."""

    MAIL = "mail"
    MARKUP = "markup"
    SPELLING = "spelling"


@dataclass(frozen=True)
class Call:
    name: str
    """In lower case, without the slash."""
    words: tuple[str, ...] = ()
    is_alone: bool = field(default=True, compare=False)
    """Its line says nothing else, and asks no question."""
    obstacle: Obstacle | None = None

    def __str__(self) -> str:
        return " ".join([f"/{self.name}", *self.words])


UNREAD = Call("\u2026")
"""Stands for whatever commands lie in the part of a comment that was not read."""


def parse(comment: str, names: Collection[str]) -> list[Call]:
    """The calls that may be run."""
    return [call for call in find_calls(comment, names) if call.obstacle is None]


def find_calls(comment: str, names: Collection[str]) -> list[Call]:
    """The calls of the commands `names`, without repeats: first those to run, in order.

    A line that begins with a command is left out only if it is plainly quoted or shown as code.
    One past the limit is kept, so that it can be refused aloud.
    """
    misspelt = misspelt_names(comment, names)
    calls = _find_calls(comment, {*names, *misspelt})
    known = [call for call in calls if call.name not in misspelt]
    typos = [
        replace(call, obstacle=Obstacle.SPELLING)
        for call in calls
        if call.name in misspelt and call.obstacle is None
    ]
    return [*known, *typos][: MAX_CALLS + 1]


def _find_calls(comment: str, names: Collection[str]) -> list[Call]:
    mention = re.compile("|".join(f"/{re.escape(name)}" for name in names), re.IGNORECASE)
    if not mention.search(comment):
        return []
    lines = _INVISIBLE.sub("", re.sub(r"\r\n?", "\n", comment)).split("\n")
    text = "".join(f"{_tagged(line, number, names)}\n" for number, line in enumerate(lines))
    tokens, is_whole = tokenise(text, mention)
    unheard = _tags_in(text) - _shown_on_purpose(text, tokens)
    in_mail: set[int] = set()
    if (start := start_of_quoted_email(text, tokens)) is not None:
        in_mail = _tags_in(text[start:])
        tokens, _ = tokenise(text[:start], mention)
    spoken = [line for line in _own_lines(tokens) if CUT not in line]
    calls = [call for line in spoken for call in _calls_in(_LINE_TAG.sub("", line), names)]
    heard = dict.fromkeys(calls if is_whole else [*calls, UNREAD])
    obstructed = [
        replace(call, obstacle=Obstacle.MAIL if number in in_mail else Obstacle.MARKUP)
        for number in sorted(unheard - _tags_in("".join(spoken)) if is_whole else ())
        for call in _calls_in(lines[number], names)
        if call not in heard
    ]
    return list(heard | dict.fromkeys(obstructed))


def _tagged(line: str, number: int, names: Collection[str]) -> str:
    command = _COMMAND.match(line, len(line) - len(line.lstrip()))
    if command is None or command[1].lower() not in names:
        return line
    return f"{line[: command.start()]}\ue000{number}\ue001{line[command.start() :]}"


def _tags_in(text: str) -> set[int]:
    return set(map(int, _LINE_TAG.findall(text)))


def _shown_on_purpose(text: str, tokens: list[Token]) -> set[int]:
    """The tagged lines in a code block or an HTML quotation that its author has closed."""
    shown = [
        found[0]
        for found in _HTML_QUOTATION.finditer(text)
        if found["open"] is None and found["open_comment"] is None
    ]
    for token in tokens:
        first, end = token.map or (0, 0)
        is_closed_fence = token.type == "fence" and end - first == token.content.count("\n") + 2
        # A comment that is indented as a whole was probably pasted.
        if is_closed_fence or (token.type == "code_block" and len(tokens) > 1):
            shown.append(token.content)
    return _tags_in("".join(shown))


def _own_lines(tokens: list[Token]) -> Iterator[str]:
    """The lines that the author says, as opposed to quotes or shows."""
    quoted = 0
    for token in tokens:
        if token.type in ("blockquote_open", "blockquote_close"):
            quoted = max(0, quoted + token.nesting)
        elif token.type == "html_block":
            # It runs to the next blank line, so it takes in a command below a pasted image.
            said = []
            for position, piece in enumerate(_HTML_TAG.split(_HTML_COMMENT.sub("", token.content))):
                if position % 2:
                    quoted = max(0, quoted + _quoting(piece))
                elif not quoted:
                    said.append(piece)
            yield from filter(_LINE_TAG.search, _without_quotations("".join(said)).split("\n"))
        elif token.type == "inline" and not quoted:
            yield from "".join(_spoken(token.children or [])).split("\n")


def _without_quotations(html_text: str) -> str:
    """Backticks around an argument stay."""
    return _MEANT_AS_QUOTATION.sub(lambda found: "\n" if "\n" in found[0] else found[0], html_text)


def _spoken(tokens: list[Token]) -> Iterator[str]:
    hidden = 0
    for token in tokens:
        if token.type == "html_inline" and _LINE_BREAK_TAG.match(token.content):
            yield "\n"
        elif token.type in ("s_open", "s_close", "html_inline"):
            hidden = max(0, hidden + token.nesting + _quoting(token.content))
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.type == "text" and not hidden:
            yield token.content
        elif token.type == "code_inline" and not hidden:
            # Backticks may wrap an argument. A command inside them is only being shown.
            yield "\n`" if _COMMAND.search(_LINE_TAG.sub("", token.content)) else token.content


def _quoting(html: str) -> int:
    return sum(-1 if closes else 1 for closes in _QUOTING_TAG.findall(html))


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


def start_of_quoted_email(text: str, tokens: Iterable[Token]) -> int | None:
    """Where a reply by e-mail starts to repeat the message that it answers, without `>`.

    A header in a code block, as a patch has, does not count.
    """
    code = [token.map for token in tokens if token.type in ("fence", "code_block") and token.map]
    in_code = {line for first, end in code for line in range(first, end)}
    line = offset = 0
    for header in _EMAIL_HEADER.finditer(text):
        line += text.count("\n", offset, header.start())
        offset = header.start()
        if line not in in_code:
            return offset
    return None


def misspelt_names(comment: str, names: Collection[str]) -> set[str]:
    """The words, in lower case, that begin a line as a command does and nearly are one."""
    words = list(dict.fromkeys(word.lower() for word in _NAME_WITH_ARGUMENT.findall(comment)))
    return {word for word in words[:_MAX_WORDS_COMPARED] if name_meant(word, names)}


def name_meant(word: str, names: Collection[str]) -> str | None:
    """None for a name itself, and for a longer word such as /releases."""
    if word.startswith(tuple(names)):
        return None
    return next(iter(get_close_matches(word, names, 1, _SIMILARITY)), None)
