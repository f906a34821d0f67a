"""From findings to commits: first the `[compat]` edits, then the patch version."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from backline.errors import InputError
from backline.git.commits import changed_paths, read_commit
from backline.git.repository import Identity, Repository
from backline.julia.manifest import StaleManifest, is_manifest_file, stale_manifests
from backline.julia.project import Project
from backline.julia.resolver.problem import Pin
from backline.julia.version import dotted
from backline.julia.workspace import Workspace
from backline.phrases import listed
from backline.planning.compat.edits import plan_edits
from backline.planning.compat.findings import Edit, Finding, Kind, Want
from backline.planning.compat.planner import Planner
from backline.planning.compat.port import Port
from backline.planning.compat.porting import (
    Ported,
    Remainder,
    apply_what_fits,
    objection_to,
    remainder_of,
)
from backline.planning.compat.prover import Prover
from backline.planning.compat.versioning import VersionChange, Versioning, plan_versions, rewrite
from backline.planning.lines.history import History
from backline.planning.lines.mismatch import line_mismatch
from backline.planning.lines.release_state import find_status


@dataclass(frozen=True)
class PlannedCommit:
    message: str
    files: Mapping[str, bytes]


@dataclass(frozen=True)
class Bump:
    branch: str
    base: str
    """What the commits go on: the line's head, or the port's last pick."""
    title: str
    """Such as "Allow LLVM 10, for GPUCompiler 1.23.1"."""
    edits: tuple[Edit, ...]
    """From the line as it stands, whether the port or the bump's own commit makes them."""
    versioning: Versioning
    commits: tuple[PlannedCommit, ...]
    port: Port
    ported: Ported | None = None
    notes: tuple[str, ...] = ()
    stale_manifests: tuple[StaleManifest, ...] = ()
    remainder: Remainder | None = None
    """For a draft that lacks some of its port."""
    is_outside_line: bool = False
    """The branch says a version of another line, so none is set. A note explains."""

    @property
    def versions(self) -> tuple[VersionChange, ...]:
        return self.versioning.changes

    @property
    def lacks_port(self) -> bool:
        """The default branch changed code for this, and the bump lacks some of that."""
        done = self.ported.count if self.ported else 0
        return any(commit.changes_code for commit in self.port.commits[done:])


def plan_bump(
    planner: Planner,
    branch: str,
    findings: Sequence[Finding],
    *,
    move: bool = False,
    port_as: Identity | None = None,
    may_be_draft: bool = True,
) -> Bump:
    """One change for all of a line's `findings`, which must have edits.

    With `port_as`, a port that applies whole is picked first, with that committer. If it
    `may_be_draft`, so is the start of one that conflicts further on.
    """
    line = planner.survey.line(branch)
    original = line.workspace
    if original is None or not findings or not all(finding.edits for finding in findings):
        raise ValueError("only findings with edits make a bump")
    wants = [want for finding in findings for want in finding.wants]
    targets = [target for finding in findings if (target := finding.target)]
    pins = [Pin.exactly(target.name, target.uuid, target.version) for target in targets]
    port = planner.ports(line).find_and_try([w for w in wants if w.uuid in original.dependencies])

    def objection(ported: Ported) -> str | None:
        return objection_to(planner, line, ported, wants, pins) or _unproved(
            planner, original, ported.workspace, findings, move
        )

    ported: Ported | None = None
    notes: list[str] = []
    if port_as and port.changes_code and (port.applies or may_be_draft):
        ported, notes = apply_what_fits(planner, line, port, port_as, objection)
    base, workspace = (ported.commit, ported.workspace) if ported else (line.commit, original)
    edits = _edits(workspace, findings, move)
    # Widening only adds to what each finding proved; moving takes away, so prove it again.
    if move or ported:
        notes += _check_move(planner, original, workspace, findings, edits)
    files = rewrite(workspace, {}, edits)
    repository = planner.survey.repository
    changed = [*changed_paths(repository, *_trees(repository, line.commit, base)), *files]
    versioning = plan_versions(workspace, _to_release(workspace, changed), planner.releases)
    mismatch = _outside_line(planner, branch, original, line.commit) if versioning.changes else None
    if mismatch:
        versioning = Versioning((), (), ())
        notes.append(f"The versions are left alone. {mismatch}.")
    notes += _released_elsewhere(planner, workspace, versioning)
    title = _title(wants, targets, findings, move or (ported is not None and port.applies))
    commits = [PlannedCommit(_message(title, findings), files)] if files else []
    if versioning.changes:
        commits.append(version_commit(workspace, files, versioning))
    manifests = _stale_manifests(repository, line.commit, base, changed, commits)
    net_edits = _net_edits(original, workspace, edits)
    bump = Bump(
        branch, base, title, net_edits, versioning, (*commits,), port, ported, (*notes,), manifests
    )
    bump = replace(bump, is_outside_line=mismatch is not None)
    if not (port_as and may_be_draft and bump.lacks_port):
        return bump
    tree = repository.write_tree(base, {k: v for each in commits for k, v in each.files.items()})
    done = ported.count if ported else 0
    return replace(bump, remainder=remainder_of(repository, port, done, tree))


def _released_elsewhere(
    planner: Planner, workspace: Workspace, versioning: Versioning
) -> list[str]:
    """Warn of side packages that are behind their newest release. `Planner` checks the root one."""
    notes = []
    for package in workspace.packages[1:]:
        for old in (each.old for each in versioning.changes if each.file == package.file):
            if later := planner.releases(package).newest_above(old, old.line):
                notes.append(
                    f"{package.name} {later} is released, "
                    f"but the branch says {old} and may lack it."
                )
    return notes


def commit_bump(repository: Repository, bump: Bump, identity: Identity) -> str:
    """Write the commits and return the last. No branch moves."""
    head = bump.base
    for commit in bump.commits:
        tree = repository.write_tree(head, commit.files)
        head = repository.write_commit(tree, [head], commit.message, identity)
    return head


def version_commit(
    workspace: Workspace, edited: Mapping[str, bytes], versioning: Versioning
) -> PlannedCommit:
    changes = versioning.changes
    if len({change.new for change in changes}) == 1 and len(changes) == len(workspace.packages):
        subject = f"Set version to {changes[0].new}"
    else:
        subject = "Set " + listed([f"{change.name} to {change.new}" for change in changes])
    return PlannedCommit(f"{subject}\n", rewrite(workspace, edited, versioning.pins, changes))


def _edits(workspace: Workspace, findings: Sequence[Finding], move: bool) -> Sequence[Edit]:
    wants = [want for finding in findings for want in finding.wants]
    floors = [finding.target for finding in findings if finding.target and move]
    names = {name for finding in findings for name in finding.packages}
    concerned = workspace.part(package for package in workspace.packages if package.name in names)
    return plan_edits(concerned, wants, move=move, floors=floors)


def _unproved(
    planner: Planner, before: Workspace, after: Workspace, findings: Sequence[Finding], move: bool
) -> str | None:
    """A port moves bounds, which may undo what the findings proved."""
    try:
        _check_move(planner, before, after, findings, _edits(after, findings, move))
    except InputError:
        return "With it, the line cannot install what was asked for."
    return None


def _outside_line(
    planner: Planner, branch: str, workspace: Workspace, commit: str
) -> InputError | None:
    if workspace.primary.version is None:
        return None
    history = History(planner.survey.repository, commit)
    status = find_status(workspace.primary, history, planner.catalog, planner.survey.tags)
    return line_mismatch(planner.survey, branch, status, history)


def _trees(repository: Repository, *commits: str) -> list[str]:
    return [read_commit(repository, commit).tree for commit in commits]


def _to_release(workspace: Workspace, paths: Sequence[str]) -> list[Project]:
    """An edit that only follows in a test or docs project is no reason to release a package."""
    folders = tuple(f"{environment.folder}/" for environment in workspace.environments)
    own = {package.file for package in workspace.packages}
    owners = {workspace.owner_of(p) for p in paths if p in own or not p.startswith(folders)}
    return [package for package in workspace.packages if package in owners]


def _net_edits(original: Workspace, ported: Workspace, edits: Sequence[Edit]) -> tuple[Edit, ...]:
    old = {(b.file, b.name): b.text for project in original.projects for b in project.bounds()}
    new = {(b.file, b.name): b.text for project in ported.projects for b in project.bounds()}
    new |= {(edit.file, edit.name): edit.new for edit in edits}
    changed = (key for key in sorted(old.keys() & new.keys()) if old[key] != new[key])
    return tuple(Edit(*key, old[key], new[key]) for key in changed)


def _stale_manifests(
    repository: Repository,
    line: str,
    base: str,
    changed: Sequence[str],
    commits: Sequence[PlannedCommit],
) -> tuple[StaleManifest, ...]:
    files = {path: content for commit in commits for path, content in commit.files.items()}
    paths = (entry.path for entry in repository.list_files(base, (".toml",)))
    return stale_manifests(
        list(filter(is_manifest_file, paths)),
        {*changed, *files},
        partial(repository.read_file, line),
        lambda path: files.get(path) or repository.read_file(base, path),
    )


def _check_move(
    planner: Planner,
    before: Workspace,
    after: Workspace,
    findings: Sequence[Finding],
    edits: Sequence[Edit],
) -> list[str]:
    worked = {p.name: p.working for p in Prover.for_each(planner.resolver, before)}
    losses: dict[str, list[str]] = {}
    for prover in Prover.for_each(planner.resolver, after):
        own = [finding for finding in findings if finding.package == prover.name]
        pins = [Pin.exactly(t.name, t.uuid, t.version) for f in own if (t := f.target)]
        proved = {label for finding in own for label in finding.julias}
        julias = [julia for julia in prover.problems if julia.label in proved]
        if own and not prover.resolving(julias, *pins, edits=edits):
            raise InputError(
                "--move", "these bounds cannot all be moved at once; widen them instead"
            )
        still = prover.resolving(prover.problems, edits=edits)
        if lost := [julia.label for julia in worked.get(prover.name, ()) if julia not in still]:
            losses.setdefault(listed(lost), []).append(prover.name)
    return [
        f"With the bounds moved, {listed(names)} can no longer be installed on Julia {julias}."
        for julias, names in losses.items()
    ]


def _title(
    wants: Sequence[Want], targets: Sequence[Want], findings: Sequence[Finding], move: bool
) -> str:
    series = list(dict.fromkeys(f"{want.name} {dotted(want.version.series)}" for want in wants))
    if len(series) > 4:
        series[3:] = [f"{len(series) - 3} more"]
    edited = {want.uuid for want in wants}
    reasons = list(dict.fromkeys(f"{t.name} {t.version}" for t in targets if t.uuid not in edited))
    repairs = (finding for finding in findings if finding.kind is Kind.UNINSTALLABLE)
    revived = list(dict.fromkeys(julia for finding in repairs for julia in finding.julias))
    reasons += [f"Julia {listed(revived)}"] if revived else []
    reason = f", for {listed(reasons[:3])}" if reasons else ""
    return f"{'Move to' if move else 'Allow'} {listed(series)}{reason}"


def _message(title: str, findings: Sequence[Finding]) -> str:
    paragraphs = [
        " ".join(
            (*finding.impact, finding.summary, *(finding.proof.sentences if finding.proof else ()))
        )
        for finding in findings
    ]
    wrapped = (textwrap.fill(text, 72, break_on_hyphens=False) for text in paragraphs)
    return "\n\n".join((title, *wrapped)) + "\n"
