"""Which release of a changelog an entry belongs to, on the line. No I/O here."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from backline.caching import cached_property
from backline.git.text_merge import Versions
from backline.planning.backport.headings import LINK, Heading, find_headings, read_lines

UNRELEASED = "unreleased"


class EntryLine(NamedTuple):
    release: str | None
    text: str


class Outline:
    """A changelog's lines, and the release that each is under."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines, self.headings = lines, find_headings(lines)

    @cached_property
    def releases(self) -> dict[str, Heading]:
        """By key, from the top. Of two with one key, the first."""
        found: dict[str, Heading] = {}
        for heading in self.headings:
            if heading.is_release:
                found.setdefault(key(heading), heading)
        return found

    @cached_property
    def entries(self) -> Counter[EntryLine]:
        """All but headings, blank lines and link definitions."""
        starts = {heading.start: heading for heading in self.headings}
        found: Counter[EntryLine] = Counter()
        release, body = None, 0
        for index, text in enumerate(self.lines):
            if heading := starts.get(index):
                release, body = key(heading) if heading.is_release else release, heading.end
            if index >= body and text.strip() and not LINK.match(text):
                found[EntryLine(release, text.strip())] += 1
        return found

    @cached_property
    def texts(self) -> Counter[str]:
        return Counter(entry.text for entry in self.entries.elements())

    def added_to(self, older: "Outline") -> list[EntryLine]:
        """The entries that are new, as opposed to those that only have a new heading."""
        new = self.texts - older.texts
        return [entry for entry in self.entries - older.entries if entry.text in new]


class Placement:
    """`version` is the line's own, if a project file gives it."""

    def __init__(self, versions: Versions, version: str | None) -> None:
        self.base, self.line, self.source = (Outline(read_lines(text)) for text in versions)
        made = (h.version for h in self.line.releases.values() if not h.is_unreleased)
        self._newest = max(map(_numbers, filter(None, made)), default=())
        self._series = (_numbers(version) if version else self._newest)[:2]
        self.added = self.source.added_to(self.base)

    @cached_property
    def opened(self) -> list[Heading]:
        """The versions that the source begins a section for, from the top."""
        filled = {entry.release for entry in self.added}
        return [
            heading
            for name, heading in self.source.releases.items()
            if heading.version and name in filled and name not in self.base.releases
        ]

    def is_next(self, heading: Heading) -> bool:
        """Whether the source opens the very section that the line's next release needs."""
        following = (*self._series, (*self._newest, 0)[2] + 1) if len(self._newest) > 1 else None
        is_current = self._newest[:2] == self._series
        return heading in self.opened and is_current and _numbers(key(heading)) == following

    def is_newer_line(self, heading: Heading) -> bool:
        if not (heading.version and self._series) or key(heading) in self.line.releases:
            return False
        return _numbers(heading.version)[:2] > self._series

    def is_closed(self, heading: Heading) -> bool:
        """Whether the line has made this release, which for the source is still to come."""
        own = self.line.releases.get(key(heading))
        if own is None or own.is_unreleased or not heading.version:
            return False
        return heading.is_unreleased or (heading in self.opened and heading.version.count(".") > 1)

    def is_left_out(self, heading: Heading) -> bool:
        """A source may describe one fix under a version of each line. One of those is enough."""
        if heading not in self.opened:
            return False
        own = [each for each in self.opened if _numbers(key(each))[:2] == self._series]
        return heading not in (own or self.opened[:1])

    def foreign_heading(self, result: bytes) -> Heading | None:
        """A newer line's release, which a merge has brought into this line's changelog."""
        releases = Outline(read_lines(result)).releases.values()
        return next(filter(self.is_newer_line, releases), None)

    def misplaced_entry(self, result: bytes) -> str | None:
        """What is wrong with the entries of a merge of the changelog, if anything."""
        merged = Outline(read_lines(result))
        wanted: dict[str, list[str | None]] = {}
        for entry in self.added:
            wanted.setdefault(entry.text, []).append(entry.release)
        for release, text in merged.added_to(self.line):
            if text not in wanted:
                return "git brought along an entry of another change"
            if not self.base.texts[text] and self.line.texts[text] >= self.source.texts[text]:
                return "git repeated an entry that the line has"
            landed = merged.releases.get(release or "")
            if landed and not any(self._fits(landed, name) for name in wanted[text]):
                return f'git put the entry under "{landed.text}", which the line has released'
        return None

    def past_release_amended(self) -> Heading | None:
        """One that the source itself adds an entry to, although the line has made a later one."""
        for name in dict.fromkeys(entry.release for entry in self.added):
            heading = self.line.releases.get(name or "")
            if heading is None or heading.version is None or heading.is_unreleased:
                continue
            if _numbers(heading.version) < self._newest:
                before, after = (
                    sum(entry.release == name for entry in side.entries.elements())
                    for side in (self.base, self.source)
                )
                if after > before:
                    return heading
        return None

    def later_release_amended(self) -> Heading | None:
        """A newer line's coming release that gets an entry, although this line has one too."""
        coming = [h for h in self.line.releases.values() if h.version and h.is_unreleased]
        if self._series not in (_numbers(key(each))[:2] for each in coming):
            return None
        filled = {entry.release for entry in self.added}
        later = (each for each in coming if _numbers(key(each))[:2] > self._series)
        return next((each for each in later if key(each) in filled), None)

    def _fits(self, landed: Heading, release: str | None) -> bool:
        heading = self.source.releases.get(release or "")
        if landed.is_unreleased:
            return True
        return heading is not None and key(landed) == release and not self.is_closed(heading)


def key(heading: Heading) -> str:
    """A release is the same whatever date or link its heading has."""
    return heading.version or (UNRELEASED if heading.is_unreleased else heading.text.lower())


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part[:18]) for part in version.split("."))
