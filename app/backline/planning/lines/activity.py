"""Whether a line is active, retired or dormant, and which lines without a branch are listed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from backline.caching import cached_property
from backline.julia.bounds import VersionSet
from backline.julia.project import Project
from backline.julia.stdlibs import LONG_TERM_SUPPORT, known_julias, newest_release
from backline.julia.version import dotted
from backline.planning.lines.branches import number_in
from backline.planning.lines.history import History
from backline.planning.lines.line import Line
from backline.planning.lines.releases import Releases
from backline.planning.lines.survey import Survey
from backline.planning.lines.tags import LineNumber, ReleaseTag, starts_with

GRACE = timedelta(days=180)
DORMANT_AFTER = timedelta(days=730)
MAX_RECENT_TAG_ONLY = 5
"""A busy monorepo supersedes hundreds of lines within `GRACE`, and their users just upgrade."""

_RECENTLY_SUPERSEDED = f"was superseded within {GRACE.days} days"


class Activity(NamedTuple):
    active: bool
    reason: str
    """A phrase that follows the line's name."""
    takes_bumps: bool = False
    """It holds the newest release or is maintained, so it follows the default branch's bounds."""
    dormant: bool = False
    is_last: bool = False
    """Of its series or for some Julia, so it has users who cannot upgrade, even if dormant."""

    @property
    def is_checked_for_lag(self) -> bool:
        """Whether it gets `behind` findings. A dormant line's are kept, and only folded away."""
        return self.active or self.is_last


@dataclass(frozen=True)
class LineFacts:
    number: LineNumber
    changed_at: datetime
    dependents: int
    releases: Releases
    released_lines: Sequence[LineNumber]
    """Ascending."""
    julias: Mapping[LineNumber, VersionSet]
    """What each line claims."""
    backported_at: datetime | None = None
    """When its newest release was made, if that was a backport release."""


def judge_activity(facts: LineFacts, now: datetime) -> Activity:
    number = facts.number
    newer = [line for line in facts.released_lines if line[: len(number)] > number]
    if not newer:
        holds = any(starts_with(version.line, number) for version in facts.releases.installable)
        reason = "holds the newest release" if holds else "is newer than any release"
        return Activity(True, reason, holds)
    last = _last_of(facts, newer[0])
    # Without a tag to date it, the line was superseded no earlier than its own last commit.
    if now - (facts.releases.tags.superseded_at(number) or facts.changed_at) <= GRACE:
        return Activity(True, _RECENTLY_SUPERSEDED, is_last=bool(last))
    if now - facts.changed_at > DORMANT_AFTER and not facts.dependents:
        reason = f"has not changed since {facts.changed_at.year}"
        return Activity(False, reason, dormant=True, is_last=bool(last))
    if last:
        return Activity(True, last, is_last=True)
    if facts.backported_at and now - facts.backported_at <= GRACE:
        return Activity(True, f"had a backport release within {GRACE.days} days")
    return Activity(False, f"was superseded by {dotted(newer[0])}")


def _last_of(facts: LineFacts, following: LineNumber) -> str | None:
    number = facts.number
    # Pkg takes any new major version for a breaking one. Elsewhere it may only be a new year.
    if not number or (not facts.julias and facts.releases.tags.follow_calendar):
        return None
    if following[0] != number[0] or (number[0] == 0 and len(number) > 1):
        return f"is the last of the {dotted(number[:1] if number[0] else number)}.x series"
    own = facts.julias.get(number)
    newer = [julias for line, julias in facts.julias.items() if line > number]
    minors = ((1, minor) for minor in range(known_julias()[-1].version.minor + 1))
    served = [
        dotted(minor)
        for minor in minors
        if own and _claims(own, minor) and not any(_claims(each, minor) for each in newer)
    ]
    return f"is the last for Julia {', '.join(served)}" if served else None


def _claims(julias: VersionSet, minor: tuple[int, int]) -> bool:
    return not julias.intersection(VersionSet.prefixed(minor)).is_empty


def _continues(package: Project, tag: ReleaseTag) -> bool:
    """Whether the version in the project file is one that the tag's users can upgrade to."""
    return package.version is not None and package.version.series == tag.version.series


def _standard_library_activity(julia: LineNumber, changed_at: datetime, now: datetime) -> Activity:
    ships = f"ships with Julia {dotted(julia)}"
    if julia == LONG_TERM_SUPPORT:
        return Activity(True, f"{ships}, the long-term support release")
    if julia == newest_release().line:
        return Activity(True, f"{ships}, the current release")
    if julia > newest_release().line:
        return Activity(True, f"will ship with Julia {dotted(julia)}")
    is_dormant = now - changed_at > DORMANT_AFTER
    return Activity(False, f"{ships}, which is no longer supported", dormant=is_dormant)


@dataclass(frozen=True)
class ActivityJudge:
    """Gathers the facts about one repository's lines."""

    survey: Survey
    releases: Callable[[Project], Releases]
    dependents: Callable[[Project, LineNumber], int]
    now: datetime

    def of(self, line: Line) -> Activity:
        if line.retired:
            return Activity(False, "retired by the configuration")
        if line.julia:
            activity = _standard_library_activity(line.julia, line.date, self.now)
        else:
            activity = judge_activity(self._facts(line), self.now)
        if line.follows_tags:
            return activity._replace(reason="only follows the newest tag")
        if line.maintained and line.tag:
            return activity._replace(takes_bumps=True)
        if line.maintained and not activity.takes_bumps:
            return Activity(True, "is listed under [lines] maintain", takes_bumps=True)
        return activity

    def is_continued_on_default(self, line: Line) -> bool:
        """Whether it holds the newest release, and its users can upgrade to the next one."""
        default = self.survey.default.workspace if self.survey.default else None
        if not (default and line.workspace and line.release):
            return False
        package = default.siblings.get(line.workspace.primary.uuid or "")
        if package is None or not _continues(package, line.release):
            return False
        return self.releases(package).lines[-1:] == [line.number]

    def tag_only_lines(self) -> list[Line]:
        """Those that have had a backport release, are active, or have dependents."""
        reasons = dict(self._worth_listing())
        recent = sorted((t for t in reasons if reasons[t]), key=lambda tag: tag.ref.date)
        omitted = set(recent[:-MAX_RECENT_TAG_ONLY])
        is_julia = bool(self.survey.default and self.survey.default.workspace)
        lines: list[Line] = []
        for tag in reasons:
            # The root package's come first, and may hold those of its subpackages.
            is_new = tag not in omitted and not any(line.holds(tag) for line in lines)
            line = self.survey.tag_only_line(tag) if is_new else None
            # A Julia package's line that has no readable project file can never be released.
            if line and not line.error and (line.workspace or not is_julia):
                lines.append(line)
        return lines

    def _worth_listing(self) -> Iterator[tuple[ReleaseTag, bool]]:
        """With True if only its recency speaks for it, because its users can upgrade."""
        default = self.survey.default
        packages = default.workspace.packages if default and default.workspace else ()
        subjects = {None: packages[0] if packages else None} | {p.name: p for p in packages[1:]}
        if any(line.julia for line in self.survey.lines):
            return
        for tag in self.survey.branchless:
            if tag.package not in subjects or (default and self._continues_on(default, tag)):
                continue
            package = subjects[tag.package]
            releases = self._releases(package)
            if tag.line not in releases.lines:
                continue
            dependents = self.dependents(package, tag.line) if package else 0
            facts = LineFacts(
                tag.line, tag.ref.date, dependents, releases, releases.lines, releases.julias
            )
            activity = judge_activity(facts, self.now)
            is_only_recent = activity.reason == _RECENTLY_SUPERSEDED and not activity.is_last
            if tag.package and activity.takes_bumps and package and _continues(package, tag):
                yield tag, True
            elif dependents or self._is_backport(tag, releases):
                yield tag, False
            elif activity.active:
                yield tag, is_only_recent

    def _continues_on(self, default: Line, tag: ReleaseTag) -> bool:
        if default.workspace:
            return default.holds(tag)
        is_newest = tag is self.survey.release_tags[None].newest()
        is_named = number_in(default.branch) == tag.line
        return is_named or (is_newest and self._is_on_default(tag))

    def _is_backport(self, tag: ReleaseTag, releases: Releases) -> bool:
        if tag.package:
            # TagBot may tag any commit that has the subpackage's tree, so the date is not enough.
            return releases.tags.is_backport(tag) and tag.ref.name not in self._tags_on_default
        if tag.ref.date == releases.tags.superseded_at(tag.line):
            return not self._is_on_default(tag)
        return releases.tags.is_backport(tag)

    def _is_on_default(self, tag: ReleaseTag) -> bool:
        default = self.survey.default
        return bool(default and self.survey.repository.is_ancestor(tag.ref.commit, default.commit))

    @cached_property
    def _tags_on_default(self) -> frozenset[str]:
        default = self.survey.default
        return History(self.survey.repository, default.commit).tags if default else frozenset()

    def _releases(self, package: Project | None) -> Releases:
        return self.releases(package) if package else self._tagged

    @cached_property
    def _tagged(self) -> Releases:
        return Releases.tagged(self.survey.release_tags[None])

    def _facts(self, line: Line) -> LineFacts:
        package = line.workspace.primary if line.workspace else None
        releases = self._releases(package)
        peers = [each for each in self.survey.lines if each.package == line.package]
        claims = {each.number: each.workspace.primary.julia for each in peers if each.workspace}
        tag = line.release
        return LineFacts(
            line.number,
            line.date,
            self.dependents(package, line.number) if package else 0,
            releases,
            # With no record of any release, the branches are all there is to go by.
            releases.lines or sorted(each.number for each in peers if each.number),
            {**(releases.julias or claims), **({line.number: package.julia} if package else {})},
            tag.ref.date if tag and self._is_backport(tag, releases) else None,
        )
