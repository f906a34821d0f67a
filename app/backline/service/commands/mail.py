"""Where a reply by e-mail starts to repeat the message that it answers, without `>`."""

import re
from collections.abc import Iterable

from markdown_it.token import Token

_DATE_OR_ADDRESS = r"(?:\b(?:19|20)\d\d\b|\d:\d\d|\d/\d+/\d|@[\w-]+\.)"
_HEADER = re.compile(
    r"^(?:-{2,} ?(?i:(?:Original|Forwarded) Message) ?-{2,}"
    r"|_{10,}\s*\nFrom: .*"
    r"|From: .*\n(?:Sent|Date): .*"
    # A mail program dates this line. What is then quoted or fenced has a visible end.
    rf"|On (?=.{{0,200}}{_DATE_OR_ADDRESS}).{{6,200}}(?:\n.{{0,200}})?\bwrote:(?!\s*(?:>|```|~~~))"
    r")[ \t]*$",
    re.MULTILINE,
)


def start_of_repeated_mail(text: str, tokens: Iterable[Token]) -> int | None:
    """Its offset in `text`. A header in a code block, as a patch has, does not count."""
    code = [token.map for token in tokens if token.type in ("fence", "code_block") and token.map]
    in_code = {line for first, end in code for line in range(first, end)}
    line = offset = 0
    for header in _HEADER.finditer(text):
        line += text.count("\n", offset, header.start())
        offset = header.start()
        if line not in in_code:
            return offset
    return None
