"""The dashboard's text: its boxes, and the marker on its last line. No I/O here.

The marker counts our edits, so that a person's edit shows which of ours it started from. It also
holds a digest of the text, which tells our edits from a person's when we act as that person.
"""

import re
from dataclasses import dataclass
from typing import Self

from backline.service import markdown
from backline.service.digests import digest

_MARKER = re.compile(r"^<!-- backline:dashboard ([0-9]{1,15}) ([0-9a-f]{32}) -->$", re.MULTILINE)
_TICK = re.compile(r"^- \[[xX]\] ", re.MULTILINE)
# As `templates/line.md` writes it.
_TICKED_COMMAND = re.compile(r"^- \[[xX]\] (`{1,9}) ?(/[^\n]{1,1000}?) ?\1(?!`)", re.MULTILINE)


@dataclass(frozen=True)
class Body:
    text: str

    @classmethod
    def read(cls, text: str | None) -> Self:
        """A browser saves the same text with other line ends."""
        return cls("\n".join(line.rstrip() for line in (text or "").strip().split("\n")))

    @classmethod
    def compose(cls, content: str, edition: int) -> Self:
        draft = cls.read(markdown.body(content, _marker(edition, digest())))
        above = draft.text.rpartition("\n")[0]
        return cls(f"{above}\n{_marker(edition, digest(above))}")

    @property
    def edition(self) -> int | None:
        return int(found[1]) if (found := _MARKER.search(self.text)) else None

    @property
    def is_as_composed(self) -> bool:
        above, _, last = self.text.rpartition("\n")
        return self.edition is not None and last == _marker(self.edition, digest(above))

    @property
    def ticked(self) -> list[str]:
        """The commands beside the ticked boxes, whoever wrote them."""
        return list(dict.fromkeys(found[2] for found in _TICKED_COMMAND.finditer(self.text)))

    @property
    def cleared(self) -> "Body":
        return Body(_TICK.sub("- [ ] ", self.text))

    @property
    def digest(self) -> str:
        return digest(self.text)


def _marker(edition: int, seal: str) -> str:
    return f"<!-- backline:dashboard {edition} {seal} -->"
