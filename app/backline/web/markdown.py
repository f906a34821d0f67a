"""The bot's Markdown as HTML, with a Copy button on each command."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup

_ALERT = re.compile(r"^\[!([A-Z]+)\]\n")
_COMMAND = re.compile(r"/(?:backport|compat|release|backline) ")
_COPYABLE = Markup(
    '<span class="command{kind}"><code>{text}</code>'
    '<button type="button" aria-description="{text}">Copy</button></span>'
)


def copyable(text: str, *, is_block: bool = False) -> Markup:
    return _COPYABLE.format(text=text, kind=" block" if is_block else "")


def as_html(text: str) -> Markup:
    """Raw HTML stays text. GitHub's alerts become quotations with a bold first word."""
    return Markup(_parser().render(text))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.core.ruler.before("inline", "alerts", _title_alerts)
    parser.add_render_rule("code_inline", _code_span)
    parser.add_render_rule("fence", _code_block)
    parser.add_render_rule("code_block", _code_block)
    return parser


def _title_alerts(state: StateCore) -> None:
    """After blocks are parsed, so that the same words in a code block stay as they are."""
    for opening, token in zip(state.tokens, state.tokens[2:], strict=False):
        if (opening.type, token.type) == ("blockquote_open", "inline"):
            token.content = _ALERT.sub(
                lambda alert: f"**{alert[1].capitalize()}.** ", token.content
            )


def _code_span(_renderer: Any, tokens: Sequence[Token], at: int, *_: object) -> str:
    text = tokens[at].content
    return str(copyable(text) if _COMMAND.match(text) else Markup("<code>{}</code>").format(text))


def _code_block(_renderer: Any, tokens: Sequence[Token], at: int, *_: object) -> str:
    return str(copyable(tokens[at].content.removesuffix("\n"), is_block=True))
