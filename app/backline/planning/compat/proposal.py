"""What is stored of a compat pull request: what was asked for, and the findings that it covers."""

from dataclasses import dataclass, field
from typing import Self

from backline.julia.target import Target
from backline.julia.version import parse_version
from backline.planning.compat.findings import Finding
from backline.planning.compat.planner import Query


@dataclass(frozen=True)
class CompatRequest:
    """What a `/compat` command asks for. It is evaluated again whenever the line is planned."""

    by: str
    upstream: str | None = None
    julia: str | None = None
    move: bool = False
    needed: list[str | None] = field(default_factory=list)
    """For a command that names only the branch: the upstreams that were needed at the time."""

    @property
    def query(self) -> Query:
        return Query(Target.parse(self.upstream) if self.upstream else None, self.julia)

    @property
    def is_bare(self) -> bool:
        return self.upstream is None and self.julia is None

    def replaces(self, earlier: "CompatRequest") -> bool:
        mine, theirs = (ask.query.upstream for ask in (self, earlier))
        if mine and theirs:
            return mine.name == theirs.name and self.julia == earlier.julia
        return self == earlier

    def could_have_become(self, stored: "CompatRequest") -> bool:
        """Whether `stored` may be this request, after its version was filled in."""
        target = self.query.upstream
        if target is None or not self.replaces(stored):
            return False
        return target.version is None or self.upstream == stored.upstream


@dataclass(frozen=True)
class ProposedFinding:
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

    def rules_out(self, finding: Finding) -> bool:
        """Whether declining this also declines `finding`. A newer series is proposed afresh."""
        if self.version is None or finding.version is None:
            return self.key == finding.key
        if self.upstream != finding.upstream:
            # The same edits under another upstream's name are the same pull request.
            return set(ProposedFinding.of(finding).edits) <= set(self.edits)
        return finding.version.series <= parse_version(self.version).series
