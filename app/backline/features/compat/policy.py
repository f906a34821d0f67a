"""When a compat pull request is opened, changed, closed or left alone. No I/O here."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from backline.julia.version import parse_version
from backline.planning.compat.findings import Finding, State
from backline.store.base import Json


class Action(StrEnum):
    OPEN = "open"
    UPDATE = "update"
    """Other edits are wanted: push them, and reword."""
    REBUILD = "rebuild"
    """The same edits, on the line's new head."""
    REWORD = "reword"
    CLOSE = "close"
    LEAVE = "leave"


class Hold(StrEnum):
    """Why nothing is done although something is out of step."""

    CAP = "cap"
    DUPLICATE = "duplicate"
    """Someone's open pull request already makes the change."""
    OUTDATED = "outdated"
    """Other edits are wanted, but a person has pushed to it."""
    OBSOLETE = "obsolete"
    """It is no longer needed, but a person has pushed to it."""


@dataclass(frozen=True)
class OpenPull:
    has_persons_commits: bool = False
    reopened_by_person: bool = False
    same_edits: bool = True
    same_commits: bool = True
    """Its head has the tree, and the base, that we would give it now."""
    same_wording: bool = True


@dataclass(frozen=True)
class Situation:
    wanted: bool
    """There are edits to propose."""
    asked: bool = False
    under_cap: bool = True
    is_duplicate: bool = False
    pull: OpenPull | None = None


@dataclass(frozen=True)
class Decision:
    action: Action
    hold: Hold | None = None


def decide(situation: Situation) -> Decision:
    pull = situation.pull
    if pull is None:
        if not situation.wanted:
            return Decision(Action.LEAVE)
        if situation.is_duplicate and not situation.asked:
            return Decision(Action.LEAVE, Hold.DUPLICATE)
        has_room = situation.asked or situation.under_cap
        return Decision(Action.OPEN) if has_room else Decision(Action.LEAVE, Hold.CAP)
    if not situation.wanted:
        if pull.reopened_by_person:
            return Decision(Action.LEAVE)
        if pull.has_persons_commits:
            return Decision(Action.LEAVE, Hold.OBSOLETE)
        return Decision(Action.CLOSE)
    if pull.has_persons_commits:
        return Decision(Action.LEAVE, None if pull.same_edits else Hold.OUTDATED)
    if not pull.same_commits:
        return Decision(Action.REBUILD if pull.same_edits else Action.UPDATE)
    return Decision(Action.LEAVE if pull.same_wording else Action.REWORD)


@dataclass(frozen=True)
class Subject:
    """What is remembered of a finding that a pull request covered."""

    key: str
    upstream: str | None
    version: str | None
    edits: tuple[tuple[str, str, str, str], ...]
    """File, name, old bound and new bound."""

    @classmethod
    def of(cls, finding: Finding) -> Self:
        edits = tuple((edit.file, edit.name, edit.old, edit.new) for edit in finding.edits)
        return cls(finding.key, finding.upstream, finding.version and str(finding.version), edits)

    @classmethod
    def load(cls, stored: Json) -> Self:
        edits = tuple(map(tuple, stored["edits"]))
        return cls(stored["key"], stored["upstream"], stored["version"], edits)

    def rules_out(self, finding: Finding) -> bool:
        """Whether declining this subject also declines `finding`: until a newer series it does."""
        if self.version is None or finding.version is None:
            return self.key == finding.key
        if self.upstream != finding.upstream:
            # The same edits under another upstream's name are the same pull request.
            return set(Subject.of(finding).edits) <= set(self.edits)
        return finding.version.series <= parse_version(self.version).series


@dataclass(frozen=True)
class History:
    """What became of a line's earlier pull requests."""

    declined: Sequence[Subject] = ()
    merged: Sequence[Subject] = ()

    def rules_out(self, finding: Finding) -> bool:
        # Needed again after its merge means that someone has reverted it.
        was_reverted = Subject.of(finding) in self.merged
        return was_reverted or any(subject.rules_out(finding) for subject in self.declined)


def unasked(findings: Iterable[Finding], news: Collection[str], history: History) -> list[Finding]:
    """The findings that earn a pull request by themselves."""
    return [
        finding
        for finding in findings
        if finding.state is State.NEEDED and finding.key in news and not history.rules_out(finding)
    ]
