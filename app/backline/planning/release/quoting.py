"""Making text from commits safe to repeat where Registrator, the registry and TagBot read it."""

import html
import re
import unicodedata

from backline.julia.registrator import KEYWORDS, TRIGGER

_BREAK = "\u200b"
_MAX_CHARACTERS = 300
_CODE_SPAN = re.compile(r"((?<!`)`[^`]+`(?!`))")


def one_line(text: str) -> str:
    """Without line breaks, control characters or anything that could end a code fence."""
    words = " ".join(text[: 4 * _MAX_CHARACTERS].split())
    plain = "".join(c for c in words if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    plain = re.sub(r"`{2,}", "`", plain)
    return plain if len(plain) <= _MAX_CHARACTERS else plain[: _MAX_CHARACTERS - 1] + "…"


def for_comment(text: str) -> str:
    """Markdown that mentions nobody, and that no bot will take for a command."""
    return _escape(KEYWORDS.sub(rf"\g<0>{_BREAK}", one_line(text)))


def for_markdown_file(text: str) -> str:
    return _escape(for_text_file(text))


def for_text_file(text: str) -> str:
    """Changelogs get copied into comments, so the trigger is broken here too."""
    return TRIGGER.sub("@ ", one_line(text))


def copyable(comment: str) -> str:
    """Markdown that shows `comment` for copying. Its source has no mention for Registrator."""
    return f"<pre><code>{html.escape(comment).replace('@', '&#64;')}</code></pre>"


def _escape(line: str) -> str:
    parts = _CODE_SPAN.split(line)
    parts[::2] = [
        re.sub(r"[\\`*\[\]<~]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)", r"\\\g<0>", part)
        for part in parts[::2]
    ]
    return re.sub(r"^(?:#+ |[>+-])", r"\\\g<0>", "".join(parts))
