"""Adding a release to a changelog in the file's own style. Lines are added; none is changed."""

import codecs
import re
from collections.abc import Mapping, Set
from datetime import date

from backline.julia.version import dotted
from backline.planning.backport.headings import (
    BULLET,
    ISO_DATE,
    LINK,
    VERSION,
    Heading,
    find_headings,
    read_lines,
    text_end,
    written_like,
)
from backline.planning.release.notes import Notes
from backline.planning.release.quoting import for_markdown_file, for_text_file

MAX_CHANGELOG_BYTES = 5_000_000

_VERSION_LABEL = re.compile(rf"v?({VERSION.pattern})")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = r"(?<![\d.])\d{1,2}(?:st|nd|rd|th)?"


def add_release(
    content: bytes,
    name: str,
    version: str,
    notes: Notes,
    today: date,
    own_entries: Mapping[str, Set[str]] | None = None,
) -> bytes:
    """What stands under "Unreleased" becomes the release's, and is not said twice.

    `own_entries` has, by commit, the lines that it added to this file, without their indentation.
    """
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content
    log = _Changelog(read_lines(content), version, name.lower().endswith(("md", "down")))
    log.add(notes, today, own_entries or {})
    return written_like(content, log.lines)


class _Changelog:
    def __init__(self, lines: list[str], version: str, is_markdown: bool) -> None:
        self.lines = lines
        self._version = version
        self._is_markdown = is_markdown
        self._newline = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
        self._headings = find_headings(lines)
        self._releases = [each for each in self._headings if each.version]
        self._finals = [each for each in self._releases if not each.is_preview]
        # What is in development for another line is not this release's.
        unreleased = (each for each in self._headings if each.is_unreleased)
        self._pending = next(
            (h for h in unreleased if not h.version or h.is_of_line(version)), None
        )

    def add(self, notes: Notes, today: date, own_entries: Mapping[str, Set[str]]) -> None:
        existing = next((each for each in self._finals if each.version == self._version), None)
        section = existing or self._pending
        start, end = self._body(section) if section else (self._place(),) * 2
        written = "".join(self.lines[start:end])
        elsewhere = {line.strip() for line in (*self.lines[:start], *self.lines[end:])}
        # An entry may have been reworded since, so it counts unless it stands in another section.
        described = {sha for sha, lines in own_entries.items() if lines - elsewhere}
        entries = self._entries(notes, written, described if written.strip() else set())
        if notes.since is None and not (entries or written.strip()):
            # Without an earlier release in its history, nobody can say that nothing has changed.
            return
        gap = [] if self._is_packed() else [""]
        heading = self._heading(today)
        if links := self._links(self.lines[existing.start] if existing else heading[0]):
            self._insert(*links)
            start, end = (each + (links[0] < each) for each in (start, end))
        if written.strip():
            if entries:
                self._insert(end, [*self._lead_in(start, end), *entries])
            if not existing:
                self._insert(start, ["", *heading])
        elif existing:
            self._insert(start, [*gap, *entries] if entries else [])
        else:
            entries = entries or [f"{self._bullet()}No changes of its own."]
            above = [""] if start and self.lines[start - 1].strip() else []
            below = [""] if start < len(self.lines) and self.lines[start].strip() else []
            self._insert(start, [*above, *heading, *gap, *entries, *below])

    def _insert(self, position: int, block: list[str]) -> None:
        if block and position and not self.lines[position - 1].endswith("\n"):
            self.lines[position - 1] += self._newline
        self.lines[position:position] = [line + self._newline for line in block]

    def _entries(self, notes: Notes, written: str, described: Set[str]) -> list[str]:
        quote = for_markdown_file if self._is_markdown else for_text_file
        told = set(re.findall(r"(?:#|/pull/)(\d+)", written))
        titles = {_plain(line) for line in written.splitlines()}
        unsaid = tuple(
            change
            for change in notes.changes
            if told.isdisjoint((str(change.pull), str(change.via)))
            and change.commit not in described
            and _plain(change.title) not in titles
        )
        sections = Notes(notes.since, unsaid, notes.compat).sections(quote).values()
        bullet = self._bullet()
        return [bullet + entry for each in sections for entry in each if entry not in written]

    def _bullet(self) -> str:
        first = min((each.start for each in (*self._releases, self._pending) if each), default=0)
        return next((m[0] for line in self.lines[first:] if (m := BULLET.match(line))), "- ")

    def _lead_in(self, start: int, end: int) -> list[str]:
        """Below "### Fixed" and the like, further entries need a heading of their own."""
        inner = [each for each in self._headings if start <= each.start < end]
        if inner and inner[0].marks.startswith("#"):
            return ["", f"{inner[0].marks} Other changes", *([] if self._is_packed() else [""])]
        last = self.lines[end - 1]
        return [] if BULLET.match(last) or last.startswith(" ") else [""]

    def _is_packed(self) -> bool:
        return any("".join(self.lines[h.end : h.end + 1]).strip() for h in self._releases[:1])

    def _body(self, heading: Heading) -> tuple[int, int]:
        later = (
            each.start
            for each in self._headings
            if each.start > heading.start and (each.is_release or each.level == heading.level)
        )
        return heading.end, text_end(self.lines, heading.end, next(later, len(self.lines)))

    def _place(self) -> int:
        numbers = [_numbers(str(each.version)) for each in self._releases]
        if len(numbers) < 2 or numbers[0] >= numbers[-1]:
            for heading, number in zip(self._releases, numbers, strict=True):
                if number <= _numbers(self._version):
                    return heading.start
        return text_end(self.lines, 0, len(self.lines))

    def _model(self) -> Heading | None:
        made = [each for each in self._finals if not each.is_unreleased]
        patches = (each for each in made if str(each.version).count(".") == 2)
        return next(patches, next(iter(made), None))

    def _heading(self, today: date) -> list[str]:
        model, version = self._model(), self._version
        if model is None:
            marks = self._pending.marks if self._pending and "#" in self._pending.marks else "##"
            plain = [f"v{version}", "-" * (len(version) + 1)]
            return [f"{marks} v{version}"] if self._is_markdown else plain
        text = _retitled(self.lines[model.start].rstrip(), str(model.version), version, today)
        return [text, model.marks * len(text)] if model.is_underlined else [text]

    def _links(self, heading: str) -> tuple[int, list[str]] | None:
        """For `## [1.2.3]`, a link like that of the nearest release that has one, and its place."""
        links = {
            _numbers(found[1]): index
            for index, line in enumerate(self.lines)
            if (label := LINK.match(line)) and (found := _VERSION_LABEL.fullmatch(label[1]))
        }
        new = _numbers(self._version)
        is_needed = re.search(rf"\[v?{re.escape(self._version)}\](?!\()", heading)
        if not is_needed or not links or new in links:
            return None
        nearest = max((each for each in links if each < new), default=min(links))
        finals = (_numbers(str(each.version)) for each in self._finals if not each.is_unreleased)
        previous = max((each for each in finals if each < new), default=nearest)
        index, is_ascending = links[nearest], links[min(links)] < links[max(links)]
        link = _advanced(
            self.lines[index].rstrip(), dotted(nearest), self._version, dotted(previous)
        )
        return index + (is_ascending == (nearest < new)), [link]


def _plain(entry: str) -> str:
    """Its words, without a credit or a link in brackets at the end."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r" \([^()]*\)\W*$", "", entry).casefold()))


def _retitled(heading: str, old: str, new: str, today: date) -> str:
    """The last heading with this version and date, and without its own name or yank notice."""
    heading = ISO_DATE.sub(lambda found: today.isoformat().replace("-", found[1]), heading)
    heading = re.sub(rf"{_MONTH} {_DAY},? \d{{4}}", f"{today:%B} {today.day}, {today:%Y}", heading)
    heading = re.sub(rf"{_DAY}(?= {_MONTH},? \d{{4}})", str(today.day), heading)
    heading = re.sub(rf"\b{_MONTH},? \d{{4}}", f"{today:%B %Y}", heading)
    heading = re.sub(r"(?i) *[\[(]yanked[\])]", "", heading)
    if not re.search(rf"{today.year}|://", heading):
        heading = re.sub(rf"({re.escape(old)}\]?)(?::| [-\u2013\u2014]) .*", r"\1", heading)
    return _advanced(heading, old, new, old)


def _advanced(text: str, old: str, new: str, previous: str) -> str:
    """With `new` in place of `old`. A comparison link starts at `previous`."""
    text = re.sub(rf"(?<![\d.]){re.escape(old)}(?!\.?\d)|(?<=\.\.\.){re.escape(old)}", new, text)
    return re.sub(rf"(/compare/[^\d\s]*){VERSION.pattern}", rf"\g<1>{previous}", text)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part[:18]) for part in version.split("."))
