"""The states of a backport, and the facts from which `machine` and `batch` choose the next one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Self

from backline.planning.backport.report import Report
from backline.planning.backport.results import Resolution

_ENDS_A_WORD = re.compile(r"""[\s,%`'"\u201c\u201d]|[.!?;]$|^[-\u2013\u2014]""")
_IS_MARKUP = re.compile(r"[*~<\[\\&]|(?<![A-Za-z0-9])_")


class BackportState(StrEnum):
    WAITING = "waiting"
    """For the source pull request to be merged."""
    QUEUED = "queued"
    OPEN = "open"
    ELSEWHERE = "elsewhere"
    """An open pull request that was not made for this request holds the change."""
    CONFLICT = "conflict"
    FAILED = "failed"
    MERGED = "merged"
    ALREADY = "already"
    """The line got the change by some other way than its pull request."""
    CLOSED = "closed"
    """Its pull request was closed without merging, or merged without the change."""
    ABANDONED = "abandoned"
    """The source was closed without merging."""
    CANCELLING = "cancelling"
    CANCELLED = "cancelled"


NEEDS_A_PERSON = (BackportState.CONFLICT, BackportState.FAILED)
UNDER_REVIEW = (BackportState.OPEN, BackportState.ELSEWHERE)
UNFINISHED = (BackportState.WAITING, BackportState.QUEUED, *UNDER_REVIEW, *NEEDS_A_PERSON)
LANDED = (BackportState.MERGED, BackportState.ALREADY)
WATCHED = (*UNFINISHED, BackportState.CLOSED, BackportState.CANCELLING)
"""The states that a push to the line can change."""


class PullStage(StrEnum):
    """Of a source pull request, or of one of ours."""

    RESERVED = "new"
    """We have chosen a branch, and not yet opened its pull request."""
    OPEN = "open"
    CLOSED = "closed"
    MERGED = "merged"


LIVE = (PullStage.RESERVED, PullStage.OPEN)


@dataclass(frozen=True)
class BackportOptions:
    """How a request is to be picked. It is stored as JSON, so a new option needs no migration."""

    including: tuple[str, ...] = ()
    """Changes to pick first: `#123`, or a commit."""
    draft: bool = False
    """Commit conflicts with their markers, and open a draft."""
    resolutions: tuple[Resolution, ...] = ()
    """Files to leave out, or to take whole from the source."""

    def command(
        self,
        target: str,
        including: Iterable[str] = (),
        resolutions: Iterable[Resolution] = (),
        draft: bool = False,
    ) -> str:
        """The comment that asks again with these options, and with the given ones added."""
        words = ["/backport", target]
        if draft or self.draft:
            words.append("--draft")
        if changes := dict.fromkeys((*self.including, *including)):
            words += ["--with", *changes]
        for each in dict.fromkeys((*self.resolutions, *resolutions)):
            words += [each.option, _as_word(each.path)]
        return " ".join(words)


def _as_word(path: str) -> str:
    """Written so that the command parser, which reads Markdown, gives the same path back."""
    escaped = _ENDS_A_WORD.sub(lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), path)
    return f"`{escaped}`" if _IS_MARKUP.search(escaped) else escaped


@dataclass(frozen=True)
class Inputs:
    """Digests of the commits that go into a pick. While they are equal, so is its result."""

    change: str
    """The source, and what it is picked onto."""
    neighbours: str = ""
    """The other lines, whose backports can resolve a conflict."""


@dataclass(frozen=True)
class Status:
    """Where the backport of one pull request to one line stands."""

    state: BackportState
    due_at: datetime
    """The date of its commits, so that picking again gives the same ones."""
    report: Report = field(default_factory=Report)
    problem: str | None = None
    """A sentence for people. No decision depends on it."""
    tried: str | None = None
    neighbours_tried: str | None = None
    """With `tried`, the `Inputs` of the last decision."""
    is_publishing: bool = False
    """A push and a pull request were begun, and are not known to be complete."""
    has_new_conflict: bool = False
    """Its pull request is open, but the line has moved and the change no longer applies."""
    branch_id: int | None = None
    pull_number: int | None = None
    landed: str | None = None
    """The commit that brought the change to the line."""
    released_in: str | None = None

    def is_current(self, inputs: Inputs) -> bool:
        is_same = self.tried == inputs.change and not self.has_new_neighbours(inputs)
        return is_same and not self.is_publishing

    def has_new_neighbours(self, inputs: Inputs) -> bool:
        """It conflicted, and another line has changed since."""
        return bool(self.report.conflicts) and self.neighbours_tried != inputs.neighbours

    def with_inputs(self, inputs: Inputs) -> Self:
        return replace(self, tried=inputs.change, neighbours_tried=inputs.neighbours)


@dataclass(frozen=True)
class OwnPull:
    """Our branch for a backport or a batch, while its pull request is open or yet to be opened."""

    branch_id: int
    number: int | None = None
    is_shared: bool = False
    """Somebody else has pushed to it."""
    has_markers: bool = False
    """Our last push left conflict markers in it."""


@dataclass(frozen=True)
class Picked:
    report: Report
    commit: str | None = None
    """What could be pushed. After a conflict there is one only if a draft is wanted."""


@dataclass(frozen=True)
class SeenPull:
    """Our pull request as GitHub shows it now. One that was retargeted counts as closed."""

    state: PullStage
    number: int
    was_live: bool = True
    """It was open or reserved when we last looked."""
    is_batch: bool = False
    delivered: str | None = None
    """The commit of its merge, if that had the change in it."""


class Need(Enum):
    """A fact that costs a request or a pick. The machine asks for it when a decision needs it."""

    PULL = auto()
    ON_LINE = auto()
    ON_BRANCH = auto()
    FITS_LINE = auto()
    PICK = auto()
    HOLDER = auto()
    DELIVERED = auto()


@dataclass(frozen=True)
class Facts:
    """A field that still holds its `Need` has not been loaded."""

    status: Status
    target: str
    inputs: Inputs
    is_source_merged: bool = True
    has_target: bool = True
    is_own_base: bool = False
    """The target is the branch that the source pull request goes into."""
    pull: OwnPull | Need | None = Need.PULL
    on_line: Report | Need | None = Need.ON_LINE
    """The pick that shows the line to have the change, if it has."""
    on_branch: bool | Need = Need.ON_BRANCH
    """Whether the batch's branch has the change."""
    fits_line: bool | Need = Need.FITS_LINE
    """Whether merging our branch would still bring the line this change, and nothing else."""
    pick: Picked | Need = Need.PICK
    holder: int | Need | None = Need.HOLDER
    """Another open pull request against the line that has the change."""
    delivered: str | Need | None = Need.DELIVERED
    """The commit by which the pull request that held the change has brought it to the line."""
