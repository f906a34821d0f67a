"""What planning returns: frozen values that the CLI, the bot and the pages all show."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from backline.julia.resolver.blockers import BlockingBound
from backline.julia.resolver.proof import Proof
from backline.julia.version import Version
from backline.planning.compat.port import Port

NEXT_COUNT = 5


class Kind(StrEnum):
    STRANDED = "stranded"
    BEHIND = "behind"
    UNINSTALLABLE = "uninstallable"
    INCONSISTENT = "inconsistent"


class State(StrEnum):
    NEEDED = "needed"
    OPTIONAL = "optional"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class Edit:
    """One `[compat]` entry, before and after."""

    file: str
    name: str
    old: str
    new: str

    def as_json(self) -> dict[str, str]:
        return {"file": self.file, "name": self.name, "old": self.old, "new": self.new}


@dataclass(frozen=True)
class Want:
    """A version that the line's bounds must come to admit."""

    uuid: str
    name: str
    version: Version


@dataclass(frozen=True)
class Priority:
    """How much a finding is worth acting on."""

    score: float
    """Higher is better. It compares across lines and repositories, and has no unit."""
    reason: str
    """One plain sentence."""
    command: str | None
    """The comment that asks for the edits, if there are any."""


@dataclass(frozen=True)
class Finding:
    kind: Kind
    state: State
    summary: str
    """One plain sentence, such as "CUDA does not admit LLVM 10.1.1."."""
    target: Want | None = None
    """The upstream's version that the finding is about, if any."""
    julias: tuple[str, ...] = ()
    """The Julia versions that the finding is about; with edits, those they are proved on."""
    edits: tuple[Edit, ...] = ()
    wants: tuple[Want, ...] = ()
    blockers: tuple[str, ...] = ()
    blocking_bounds: tuple[BlockingBound, ...] = ()
    """The bounds by which the blockers block."""
    proof: Proof | None = None
    """Why the line, as it stands, cannot do it."""
    notes: tuple[str, ...] = ()
    """Further plain sentences: what each blocker holds back, why the state is what it is."""
    installs: tuple[tuple[str, str], ...] = ()
    """Names and versions that the resolver chose for the packages concerned, after the edits."""
    port: Port | None = None
    """Looked for only where the finding is needed, or someone asked."""
    waiting: tuple[str, ...] = ()
    """For a stranded line: the packages, with their newest versions, that it holds back."""
    package: str | None = None
    """The package of the line that the finding is about."""
    also: tuple[str, ...] = ()
    """Other packages of the line that have the same trouble, and the same way out."""
    is_secondary: bool = False
    """The same question is put to another package first: the root, if it is concerned."""
    impact: tuple[str, ...] = ()
    """Plain sentences on what this means for the package's users."""
    priority: Priority | None = None
    """None if nothing speaks for acting on it."""

    @property
    def upstream(self) -> str | None:
        return self.target.name if self.target else None

    @property
    def version(self) -> Version | None:
        return self.target.version if self.target else None

    @property
    def key(self) -> str:
        """Identifies the finding within its line, whatever its state."""
        subject = f"{self.upstream}@{self.version}" if self.upstream else ",".join(self.julias)
        return f"{self.kind}:{subject}" + (f":{self.package}" if self.is_secondary else "")

    @property
    def packages(self) -> tuple[str, ...]:
        return (self.package, *self.also) if self.package else self.also

    @property
    def explanation(self) -> tuple[str, ...]:
        return (*(self.proof.sentences if self.proof else ()), *self.notes)

    def command(self, branch: str) -> str | None:
        return command_for(branch, self.as_json())

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind.value,
            "state": self.state.value,
            "package": self.package,
            "also": list(self.also),
            "upstream": self.upstream,
            "version": str(self.version) if self.version else None,
            "blockers": list(self.blockers),
            "holdups": [
                {key: str(value) for key, value in each._asdict().items()}
                for each in self.blocking_bounds
            ],
            "edits": [edit.as_json() for edit in self.edits],
            "julia": list(self.julias),
            "summary": self.summary,
            "impact": list(self.impact),
            "explanation": list(self.explanation),
            "proof": self.proof.as_json() if self.proof else None,
            "installs": dict(self.installs),
            "port": self.port.as_json() if self.port else None,
            "waiting": list(self.waiting),
            "priority": asdict(self.priority) if self.priority else None,
        }


def command_for(branch: str, finding: Mapping[str, Any]) -> str | None:
    """The comment that asks for a finding, which is given as `Finding.as_json` gives it."""
    if not finding["edits"] or finding["state"] == State.BLOCKED:
        return None
    if finding["kind"] == Kind.UNINSTALLABLE and not finding["upstream"]:
        return f"/compat {branch} --julia {finding['julia'][-1]}"
    return f"/compat {branch} {finding['upstream']}@{finding['version']}"


Verdicts = tuple[tuple[str, bool], ...]
"""Each claimed Julia, and whether a package installs there. It is absent if that is not known."""


@dataclass(frozen=True)
class Asked:
    """The package that a question about one upstream or Julia is put to first."""

    package: str
    target: Want | None
    works_on: tuple[str, ...]
    """The Julias on which it already does what was asked, as far as the registries can tell."""
    is_certain: bool
    """False if the plan's notes give a reason why Pkg may refuse it on all of those."""


@dataclass(frozen=True)
class LinePlan:
    branch: str
    commit: str
    package: str | None
    version: str | None
    active: bool
    activity: str
    """Why the line is active, retired or dormant, as a phrase."""
    findings: tuple[Finding, ...] = ()
    resolves: Verdicts = ()
    """The root package's."""
    packages: tuple[tuple[str, Verdicts], ...] = ()
    """By name, each judged by itself. The root package comes first."""
    asked: Asked | None = None
    """None if nothing was asked, or the package claims no Julia to answer it on."""
    upstreams: tuple[str, ...] = ()
    closure: frozenset[str] = frozenset()
    """The UUIDs whose registry entries this plan depends on; no other registration changes it."""
    notes: tuple[str, ...] = ()
    error: str | None = None
    """Bad input that stopped this line, with the file and the cause."""
    dependents: int = 0
    """How many live packages admit this line of the root package, and no higher one."""
    dormant: bool = False
    maintained: bool = False
    tag: str | None = None
    """Set if the line has only this tag. `branch` is then the one that would be created."""
    warnings: tuple[str, ...] = ()
    """Those of the notes that a summary must show: a broken side package, or a missing release."""

    @property
    def status(self) -> str:
        return "active" if self.active else "dormant" if self.dormant else "retired"

    def as_json(self) -> dict[str, Any]:
        return {
            "branch": self.branch,
            "tag": self.tag,
            "version": self.version,
            "active": self.active,
            "dormant": self.dormant,
            "maintained": self.maintained,
            "dependents": self.dependents,
            "findings": [finding.as_json() for finding in self.findings],
            "commit": self.commit,
            "package": self.package,
            "activity": self.activity,
            "upstreams": list(self.upstreams),
            "resolves": dict(self.resolves),
            "packages": {name: dict(verdicts) for name, verdicts in self.packages},
            "notes": list(self.notes),
            "warnings": list(self.warnings),
            "error": self.error,
        }


class NextStep(NamedTuple):
    line: LinePlan
    finding: Finding
    priority: Priority

    def as_json(self) -> dict[str, Any]:
        return {"branch": self.line.branch, **self.finding.as_json(), **asdict(self.priority)}


@dataclass(frozen=True)
class Plan:
    lines: tuple[LinePlan, ...]
    """Newest first."""

    @property
    def next(self) -> list[NextStep]:
        return self.ranked[:NEXT_COUNT]

    @property
    def ranked(self) -> list[NextStep]:
        """The findings that are worth acting on, best first. On a tie, the newer line's."""
        steps = [
            NextStep(line, finding, finding.priority)
            for line in self.lines
            for finding in line.findings
            if finding.priority
        ]
        return sorted(steps, key=lambda step: -step.priority.score)

    def as_json(self) -> dict[str, Any]:
        return {
            "next": [step.as_json() for step in self.next],
            "lines": [line.as_json() for line in self.lines],
        }
