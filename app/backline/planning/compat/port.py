"""A port: the commits by which the default branch came to admit a version."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from backline.phrases import counted, listed


class PortKind(StrEnum):
    BOUNDS_ONLY = "bounds-only"
    NEEDS_PORT = "needs-port"
    NOT_YET = "not-yet"


@dataclass(frozen=True)
class PortCommit:
    commit: str
    subject: str
    pull_request: int | None
    bounds: tuple[str, ...]
    """The names whose bounds it changed."""
    changes_code: bool
    code_lines: int


@dataclass(frozen=True)
class Port:
    commits: tuple[PortCommit, ...]
    """Oldest first."""
    missing: tuple[str, ...] = ()
    """Names that the default branch has not moved far enough."""
    applying: int | None = None
    """How many of the commits, picked in order, apply to the line. None if they were not tried."""
    conflicts: tuple[str, ...] = ()
    """The files in which the next one conflicts."""

    @property
    def changes_code(self) -> bool:
        return any(commit.changes_code for commit in self.commits)

    @property
    def kind(self) -> PortKind:
        if self.changes_code:
            return PortKind.NEEDS_PORT
        return PortKind.NOT_YET if self.missing else PortKind.BOUNDS_ONLY

    @property
    def code_lines(self) -> int:
        return sum(commit.code_lines for commit in self.commits)

    @property
    def applies(self) -> bool:
        return self.applying == len(self.commits)

    @property
    def summary(self) -> str:
        not_yet = f"The default branch has not done this yet, for {listed(self.missing)}."
        if self.kind is PortKind.NOT_YET:
            return not_yet
        if self.kind is PortKind.BOUNDS_ONLY:
            return "Bounds only: the default branch changed no code for this."
        size = f"{counted(len(self.commits), 'commit')}, {counted(self.code_lines, 'line')} of code"
        return " ".join(
            [f"Needs a port: {size}{self._progress()}.", *[not_yet] * bool(self.missing)]
        )

    def as_json(self) -> dict[str, Any]:
        derived = {"kind": self.kind.value, "summary": self.summary, "code_lines": self.code_lines}
        return derived | asdict(self)

    def _progress(self) -> str:
        if self.applying is None:
            return ""
        if self.applies:
            return "; it applies" if self.applying == 1 else "; all of them apply"
        stuck = (
            f"{self.commits[self.applying].commit[:9]} conflicts in {listed(self.conflicts[:5])}"
        )
        first = {0: "", 1: "the first applies, and "}
        return f"; {first.get(self.applying, f'the first {self.applying} apply, and ')}{stuck}"
