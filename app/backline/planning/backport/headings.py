"""The outline of a changelog, in Markdown, reStructuredText, AsciiDoc or plain text."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from posixpath import basename

from backline.git.diffs import split_lines

VERSION = re.compile(r"(?<!\d)\d+\.\d+(?:\.\d+)*")
ISO_DATE = re.compile(r"\d{4}([-/.])\d\d\1\d\d")
LINK = re.compile(r"\[([^\]]+)\]: ")
BULLET = re.compile(r"\s*[-*+] +")

_NAME = re.compile(
    r"(?i)(change[-_]?log|changes|news|history|release[-_ ]?notes|releases|whatsnew)"
    r"(\.(mdx?|markdown|rst|txt|adoc|asciidoc|rdoc|org))?"
    r"|change[-_]?log[-_]v?\d[\dx.]*\.(md|rst|txt)"
)
# Such as `changes/12.bugfix.rst` or `.changeset/fix.md`, but not `news/views.py`.
_FRAGMENT = re.compile(
    r"(?i)(?:^|/)(?:\.?change(?:logs?|s|set)(?:\.d)?|news(?:fragments|\.d)?|upcoming_changes"
    r"|release-?notes)/(.+(?=\.(?:md|rst|txt|adoc|ya?ml)$)|\d+\.[a-z]{3,}$)"
)
_UNRELEASED = re.compile(
    r"(?i)unreleased|in development|[-(] ?tb[ad]\)?$"
    r"|^\W*(next|master|main|dev)( branch| version)?( \([^\d()]*\))?\W*$"
)
_NO_DATE = (
    r"unreleased|not (?:yet )?released(?: yet)?|in development|tb[ad]|[xy]{4}-[xm]{2}-[xd]{2}"
)
_UNDATED = re.compile(
    rf"(?i)[\s*_(:]*+(?:(?:release[ _]date|released|date)\W*+)?(?:{_NO_DATE})\W*+"
)
_DATED = re.compile(rf"\W*v?{ISO_DATE.pattern}")
_TO_COME = r"(?i:upcoming|\bnext (release|version)\b|\b[io]n (master|main)\b)"
# These hold versions that are not the heading's own.
_ASIDES = re.compile(rf"\]\([^()]*\)|(?i:\bsince v?)\d[\d.]*|{ISO_DATE.pattern}")
_PREVIEW = re.compile(r"(?i)\.\d+[-.]?(?:rc|alpha|beta|[ab]\d)")
_NAMES_A_RELEASE = re.compile(
    r"\W*(?i:(version |release )?\W*v?\d+\.\d+(\.\d+)*+(?-i:(?! [a-z]))|unreleased)"
)
_MARKED = re.compile(r"(#{1,6}|={1,6}) +\S")
_UNDERLINE = re.compile(r"([=~^-])\1{2,}\s*")
_BARE = re.compile(r"(?i)((version |v)?\d+\.\d+(\.\d+)?|unreleased)( +[-(].{0,30}|:)?\s*")


@dataclass(frozen=True)
class Heading:
    start: int
    end: int
    level: int
    marks: str
    """What it begins with, or the character that underlines it. Empty for a bare version."""
    text: str
    is_release: bool = True
    """One that is made or to come, as opposed to the title or a section within a release."""
    is_undated: bool = False
    """The line below it says so, as "Release date: TBA" does."""

    @property
    def version(self) -> str | None:
        found = VERSION.search(self._title) if self.is_release else None
        return found[0] if found else None

    @property
    def is_unreleased(self) -> bool:
        # In "1.2.2: mend a crash in main loop" such words only say what the release did.
        to_come = rf"(^|[-:(\[]) ?{_TO_COME}" if self.version else _TO_COME
        is_said = _UNRELEASED.search(self._title) or re.search(to_come, self._title)
        return self.is_release and bool(is_said or self.is_undated)

    @property
    def is_preview(self) -> bool:
        return bool(_PREVIEW.search(self._title))

    @property
    def is_underlined(self) -> bool:
        return self.end - self.start == 2

    def is_of_line(self, version: str | None) -> bool:
        """Whether its version shares major and minor with this one."""
        own = self.version
        return bool(own and version and own.split(".")[:2] == version.split(".")[:2])

    @property
    def _title(self) -> str:
        return _ASIDES.sub("", self.text)


def is_changelog(path: str) -> bool:
    return bool(_NAME.fullmatch(basename(path)))


def fragment_name(path: str) -> str | None:
    """For one entry's own file, which a release moves into the changelog: `12.bugfix`."""
    found = _FRAGMENT.search(path)
    return found[1] if found and not is_changelog(path) else None


def read_lines(content: bytes) -> list[str]:
    """In any encoding that keeps ASCII as it is."""
    lines = split_lines(content.removeprefix(codecs.BOM_UTF8))
    return [line.decode("utf-8", "surrogateescape") for line in lines]


def written_like(original: bytes, lines: Sequence[str]) -> bytes:
    mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
    return mark + "".join(lines).encode("utf-8", "surrogateescape")


def text_end(lines: Sequence[str], start: int, end: int) -> int:
    """Before the blank lines and link definitions with which the range ends."""
    while end > start and (not lines[end - 1].strip() or LINK.match(lines[end - 1])):
        end -= 1
    return end


def find_headings(lines: Sequence[str]) -> list[Heading]:
    found = list(_candidates(lines))
    if any(each.marks and (each.version or each.is_unreleased) for each in found):
        found = [each for each in found if each.marks]
    headings = []
    outer: Heading | None = None
    for heading in found:
        if outer and heading.level <= outer.level:
            outer = None
        is_release = bool(heading.version or heading.is_unreleased)
        if not is_release:
            # Some projects call a release by its date alone.
            is_release = not outer and bool(_DATED.match(heading.text))
        elif outer:
            # "Support for Julia 1.10" and "Upcoming removals" are sections of their release.
            is_named = bool(_NAMES_A_RELEASE.match(heading.text))
            is_release = is_named or heading.is_of_line(outer.version)
        else:
            outer = heading
        below = next(filter(str.strip, lines[heading.end : heading.end + 3]), "")
        is_undated = bool(heading.version and _UNDATED.fullmatch(below))
        headings.append(replace(heading, is_release=is_release, is_undated=is_undated))
    return headings


def _candidates(lines: Sequence[str]) -> Iterator[Heading]:
    in_code = in_comment = False
    for index, (line, below) in enumerate(pairwise([*lines, ""])):
        in_code ^= line.lstrip().startswith("```")
        in_comment = (in_comment or line.startswith("<!--")) and "-->" not in line
        if in_code or in_comment or not line.strip():
            continue
        if found := _MARKED.match(line):
            marks = found[1]
            yield Heading(index, index + 1, len(marks), marks, line.strip("#= \t\r\n"))
        elif _UNDERLINE.fullmatch(below) and not BULLET.match(line):
            yield Heading(index, index + 2, "=-~^".index(below[0]) + 1, below[0], line.strip())
        elif _BARE.fullmatch(line):
            yield Heading(index, index + 1, 2, "", line.strip())
