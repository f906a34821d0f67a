"""Which branches hold release lines. A name only says where to look."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from backline.git.ref_names import ESCAPED_BYTE

_NUMBER = r"(?P<major>[0-9]{1,9})(?:\.(?P<minor>[0-9]{1,9}))?"
_HAS_DOT = r"(?=v?[0-9]+\.)"
# In order of precedence. Without a dot, "backport-1234" or "1234" is a pull request's number.
_PATTERNS = tuple(
    re.compile(rf"{prefix}v?{_NUMBER}(?:\.x)?")
    for prefix in (
        r"release-",
        r"releases?[/_-]",
        r"(?:maint|maintenance|stable|support|lts)[/_-]",
        rf"(?:{_HAS_DOT}|(?=v))",
        rf"(?:backports?|julia)[/_-]{_HAS_DOT}",
    )
)


@dataclass(frozen=True)
class LineRules:
    """A repository's own word on its lines. Both are branch names or globs."""

    add: tuple[str, ...] = ()
    retire: tuple[str, ...] = ()

    def precedence(self, branch: str) -> int | None:
        """Where two branches hold one line, the lower wins. None: not a release branch."""
        if any(fnmatchcase(branch, pattern) for pattern in self.add):
            return -1
        return next((n for n, pattern in enumerate(_PATTERNS) if pattern.fullmatch(branch)), None)

    def retires(self, branch: str) -> bool:
        return any(fnmatchcase(branch, pattern) for pattern in self.retire)


def number_in(branch: str) -> tuple[int, ...]:
    """The major and, if it has one, the minor version in a branch's name."""
    match = re.search(_NUMBER, ESCAPED_BYTE.sub("?", branch))
    return tuple(int(part) for part in match.groups() if part) if match else ()
