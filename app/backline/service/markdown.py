"""The one place where outside text is made safe for GitHub's Markdown.

Safe text notifies nobody, links to and closes no issue, adds no markup, and cannot
trigger Registrator, which reads the raw text, code included.
"""

import re
from collections.abc import Callable
from urllib.parse import quote

MAX_BODY = 65_536
"""Characters in a comment or a description."""
MAX_CHECK_SUMMARY_BYTES = 65_535
MAX_TITLE = 256

_JOINER = "\u2060"  # invisible, and ends any name or reference
_REGISTRATOR = re.compile(r"@(?=JuliaRegistrator)", re.IGNORECASE)
_LIVE = re.compile(r"(?<![^\W_])@(?=\w)|#(?=\d)|\bGH-(?=\d)|:(?=//)|\bwww(?=\.)", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_\[\]|~$]|^[-+=#]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)] )")
_CI_MARKER = re.compile(r"\[(?=(?:skip|only|no|ci)\b)", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NOT_UTF8 = re.compile("[\ud800-\udfff]")
_FENCE = re.compile(r"^(`{3,})[^`]*$")


class Markdown(str):
    """Text that is safe already. Templates escape everything else."""

    __slots__ = ()


def text(value: object) -> Markdown:
    """Prose, on one line."""
    if isinstance(value, Markdown):
        return value
    escaped = _MARKUP.sub(r"\\\g<0>", _defuse(_one_line(value)))
    escaped = _LIST_NUMBER.sub(r"\g<0>\\", escaped)
    return Markdown(escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))


def code(value: object) -> Markdown:
    """A code span, which stays fit to copy."""
    content = _without_registrator(_one_line(value))
    ticks = "`" * (_longest_ticks(content) + 1)
    padding = " " if "`" in content or not content else ""
    return Markdown(f"{ticks}{padding}{content}{padding}{ticks}")


def cell(value: object) -> Markdown:
    """A code span in a table, where a bar would end the cell."""
    return Markdown(code(value).replace("|", "\\|"))


def block(value: object, language: str = "text") -> Markdown:
    """A fenced block. Put it at the start of a line."""
    content = _without_registrator(_printable(str(value))).strip("\n")
    fence = "`" * max(3, _longest_ticks(content) + 1)
    return Markdown(f"{fence}{language}\n{content}\n{fence}")


def link(label: object, url: str | None) -> Markdown:
    if not url or not url.startswith(("https://", "http://")):
        return text(label)
    return Markdown(f"[{text(label)}]({quote(url, safe=':/?&=#%+,;', errors='replace')})")


def mention(login: str) -> Markdown:
    """Notify someone, on purpose."""
    is_login = re.fullmatch(r"[\w-]+", login, re.ASCII)
    return Markdown(_without_registrator(f"@{login}")) if is_login else text(login)


def title(value: str) -> str:
    """A pull request's title, which is plain text but reaches CI and the merge commit."""
    line = _CI_MARKER.sub(rf"\g<0>{_JOINER}", _defuse(_one_line(value)))
    return line if len(line) <= MAX_TITLE else line[: MAX_TITLE - 1] + "…"


def body(content: str, marker: str = "") -> str:
    """The last step for any comment or description: within GitHub's limit, ending in `marker`."""
    return _within_limit(content, marker, MAX_BODY, len)


def check_summary(content: str) -> str:
    """As `body`, for a check run. GitHub documents this limit in characters, and counts bytes."""
    return _within_limit(content, "", MAX_CHECK_SUMMARY_BYTES, _utf8_size)


def _utf8_size(content: str) -> int:
    return len(content.encode("utf-8", "replace"))


def _within_limit(content: str, marker: str, limit: int, size: Callable[[str], int]) -> str:
    content = _without_registrator(content).strip()
    ending = f"\n\n{marker}" if marker else ""
    if size(content + ending) <= limit:
        return content + ending
    ending = "\n\n*Cut short at GitHub's limit.*" + ending
    room, kept, fence = limit - size(ending), [], ""
    # Whole lines only: half a code span would bring its contents to life.
    for line in content.split("\n"):
        after = _fence_after(line, fence)
        room -= size(line) + 1
        if room < len(after):
            break
        kept.append(line)
        fence = after
    return "\n".join([*kept, fence]) + ending


def _fence_after(line: str, fence: str) -> str:
    if fence:
        return "" if line == fence else fence
    return opening[1] if (opening := _FENCE.match(line)) else ""


def _one_line(value: object) -> str:
    return _printable(" ".join(str(value).split()))


def _printable(content: str) -> str:
    return _CONTROL.sub("", _NOT_UTF8.sub("\ufffd", content))


def _defuse(content: str) -> str:
    return _without_registrator(_LIVE.sub(rf"\g<0>{_JOINER}", content))


def _without_registrator(content: str) -> str:
    return _REGISTRATOR.sub(f"@{_JOINER}", content)


def _longest_ticks(content: str) -> int:
    return max(map(len, re.findall("`+", content)), default=0)
