"""When a compat pull request is opened, changed, closed or left alone. No I/O here."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from backline.planning.compat.findings import Finding, State
from backline.planning.compat.proposal import ProposedFinding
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
    """Why a change that is due is not made."""

    CAP = "cap"
    DUPLICATE = "duplicate"
    """Someone's open pull request already makes the change."""
    OUTDATED = "outdated"
    """Other edits are wanted, but a person has pushed to it."""
    OBSOLETE = "obsolete"
    """It is no longer needed, but a person has pushed to it."""


@dataclass(frozen=True)
class OpenPull:
    has_foreign_commits: bool = False
    reopened_by_person: bool = False
    same_edits: bool = True
    same_commits: bool = True
    """Its head has the tree, and the base, that we would give it now."""
    same_wording: bool = True


@dataclass(frozen=True)
class Facts:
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


def decide(facts: Facts) -> Decision:
    pull = facts.pull
    if pull is None:
        if not facts.wanted:
            return Decision(Action.LEAVE)
        if facts.is_duplicate and not facts.asked:
            return Decision(Action.LEAVE, Hold.DUPLICATE)
        has_room = facts.asked or facts.under_cap
        return Decision(Action.OPEN) if has_room else Decision(Action.LEAVE, Hold.CAP)
    if not facts.wanted:
        if pull.reopened_by_person:
            return Decision(Action.LEAVE)
        if pull.has_foreign_commits:
            return Decision(Action.LEAVE, Hold.OBSOLETE)
        return Decision(Action.CLOSE)
    if pull.has_foreign_commits:
        return Decision(Action.LEAVE, None if pull.same_edits else Hold.OUTDATED)
    if not pull.same_commits:
        return Decision(Action.REBUILD if pull.same_edits else Action.UPDATE)
    return Decision(Action.LEAVE if pull.same_wording else Action.REWORD)


@dataclass(frozen=True)
class ProposalHistory:
    """What became of a line's earlier pull requests."""

    declined: Sequence[ProposedFinding] = ()
    merged: Sequence[ProposedFinding] = ()

    def rules_out(self, finding: Finding) -> bool:
        # Needed again after its merge means that someone has reverted it.
        was_reverted = ProposedFinding.of(finding) in self.merged
        return was_reverted or any(subject.rules_out(finding) for subject in self.declined)


def automatic_findings(
    findings: Iterable[Finding], new_keys: Collection[str], history: ProposalHistory
) -> list[Finding]:
    """The findings that get a pull request without a command."""
    return [
        finding
        for finding in findings
        if finding.state is State.NEEDED
        and finding.key in new_keys
        and not history.rules_out(finding)
    ]


class StoredFinding(NamedTuple):
    """A finding as it was last stored."""

    details: Json
    is_new: bool


def predates_package_findings(stored_line: Json | None) -> bool:
    """Whether it was stored when all of a line's packages were judged together."""
    return stored_line is not None and stored_line["packages"] is None


def new_after_upgrade(
    findings: Mapping[str, Json], earlier: Collection[StoredFinding], *, has_changed: bool
) -> set[str]:
    """The keys of the findings that are really new, on a line that `predates_package_findings`.

    Judging each package by itself can reveal a finding that was always there, and that must not
    open a pull request. `has_changed` says that the branch, or a registry entry it uses, has moved.
    """
    by_topic = {_topic(each.details): each for each in earlier if not each.details["pending"]}
    new_keys = set()
    for key, finding in findings.items():
        before = by_topic.get(_topic(finding))
        if before is None:
            is_new = has_changed
        elif before.details["state"] == finding["state"]:
            # Also for a side package's finding, which was part of the root's.
            is_new = before.is_new
        else:
            is_new = has_changed and not _still_blocks(before.details, findings.values())
        if is_new:
            new_keys.add(key)
    return new_keys


def _topic(finding: Json) -> tuple[str, str | None, str | None]:
    return finding["kind"], finding["upstream"], finding["version"]


def _still_blocks(before: Json, findings: Collection[Json]) -> bool:
    """Whether what blocked the whole line still blocks one of its packages."""
    return any(
        _topic(each) == _topic(before) and set(each["blockers"]) & set(before["blockers"])
        for each in findings
    )
