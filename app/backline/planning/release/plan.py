"""The plan for a line's next release, and the commit that sets its versions.

Planning again at that commit gives the same versions and nothing more to commit.
"""

import posixpath
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from backline.errors import InputError
from backline.git.commits import read_folder
from backline.git.repository import Identity, Repository
from backline.julia.project import Project, parse_project
from backline.julia.registry.catalog import Catalog
from backline.julia.version import Version, dotted
from backline.julia.workspace import Unreadable, Workspace
from backline.planning.backport.headings import LINK, is_changelog, read_lines
from backline.planning.compat.bump import version_commit
from backline.planning.compat.findings import Edit
from backline.planning.compat.versioning import VersionChange, Versioning, lockstep_groups
from backline.planning.lines.history import History
from backline.planning.lines.mismatch import line_mismatch
from backline.planning.lines.release_state import PackageStatus, find_status
from backline.planning.lines.survey import Survey
from backline.planning.release.changelog import MAX_CHANGELOG_BYTES, add_release
from backline.planning.release.changes import read_notes
from backline.planning.release.notes import Notes
from backline.planning.release.requested_version import check_requested
from backline.planning.release.selection import Selection, Selector, order_waves


@dataclass(frozen=True)
class PlannedPackage:
    project: Project
    """As it will be registered, with the plan's edits made."""
    version: Version
    reason: str
    """A phrase that follows the name: "has changed since 6.2.1"."""
    status: PackageStatus
    """As it is now."""

    @property
    def name(self) -> str:
        return self.status.name


@dataclass(frozen=True)
class ReleasePlan:
    branch: str
    commit: str
    waves: tuple[tuple[PlannedPackage, ...], ...] = ()
    """Empty if there is nothing to release."""
    changes: tuple[VersionChange, ...] = ()
    pins: tuple[Edit, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    """What must be committed first. Empty if `commit` can be registered as it is."""
    message: str = ""
    notes: Notes = field(default_factory=Notes)
    remarks: tuple[str, ...] = ()
    """Plain sentences, such as why a package is left out."""
    unreadable: tuple[Unreadable, ...] = ()
    """Side packages that may be due for a release too, and that nobody has left out."""

    @property
    def packages(self) -> tuple[PlannedPackage, ...]:
        return tuple(package for wave in self.waves for package in wave)

    @property
    def versions(self) -> dict[str, str]:
        return {package.name: str(package.version) for package in self.packages}

    @property
    def headline(self) -> PlannedPackage:
        """The package that the release is named after: the root's, else the last to register."""
        return next((p for p in self.packages if p.project.folder == "."), self.packages[-1])


def plan_release(
    survey: Survey,
    catalog: Catalog,
    branch: str,
    *,
    commit: str | None = None,
    leave_out: Collection[str] = (),
    version: Version | None = None,
) -> ReleasePlan:
    """At the branch's tip, or at `commit`. Reads git and the registry, and writes nothing."""
    line = None if commit else survey.line(branch)
    history = History(survey.repository, line.commit if line else str(commit))
    workspace = (line and line.workspace) or survey.workspace_at(branch, history.head)
    if workspace is None:
        raise InputError(branch, "holds no Julia package")
    if workspace.primary.version is None:
        raise InputError(workspace.primary.file, "has no version, so its line is unknown")
    statuses = {
        package: find_status(package, history, catalog, survey.tags)
        for package in workspace.packages
        if package.version
    }
    if version:
        statuses |= _requested(survey, branch, statuses, history, version)
    chosen = Selector(workspace, statuses, history, leave_out).select()
    broken = (f"{each.name} cannot be released: {each.reason}." for each in workspace.unreadable)
    remarks = (*chosen.remarks, *broken)
    if not chosen.reasons:
        return ReleasePlan(branch, history.head, remarks=remarks)
    primary = statuses[workspace.primary]
    # Once the version that was asked for is committed, the branch has left its line on purpose.
    is_new_line = version == primary.version and primary.taken is None
    if not is_new_line and (mismatch := line_mismatch(survey, branch, primary, history)):
        raise mismatch
    releasing = [each for package, each in statuses.items() if package in chosen.reasons]
    plan = _with_versions(ReleasePlan(branch, history.head), workspace, releasing, chosen)
    warnings = (warning for each in releasing for warning in each.project.warnings())
    notes = read_notes(survey, history, releasing)
    unreadable = tuple(each for each in workspace.unreadable if each.name not in leave_out)
    return replace(plan, notes=notes, remarks=(*remarks, *warnings), unreadable=unreadable)


def _requested(
    survey: Survey,
    branch: str,
    statuses: Mapping[Project, PackageStatus],
    history: History,
    version: Version,
) -> dict[Project, PackageStatus]:
    """The primary package takes the version, and so do the packages in lockstep with it."""
    primary = next(iter(statuses.values()))
    if primary.registered_as != version:
        last = primary.last_release(history)
        line = last.version.line if last and primary.version == version else primary.version.line
        if version.major == 0 and version.line > line:
            cause = f"is a breaking release, and the branch holds {dotted(line)}.x"
            raise InputError(f"--version {version}", cause)
        check_requested(version, line, primary.releases.taken, survey, branch)
    family = Workspace(tuple(p for p, s in statuses.items() if s.registered or s is primary))
    group = lockstep_groups(family, lambda package: statuses[package].releases)[primary.project]
    untaken = (package for package in group if version not in statuses[package].releases.taken)
    return {package: replace(statuses[package], requested=version) for package in untaken}


def _with_versions(
    plan: ReleasePlan, workspace: Workspace, releasing: list[PackageStatus], chosen: Selection
) -> ReleasePlan:
    statuses = {each.project: each for each in releasing}
    changes = tuple(
        VersionChange(each.project.file, each.name, each.version, each.next_version)
        for each in releasing
        if each.version != each.next_version
    )
    edit = version_commit(workspace, {}, Versioning(changes, chosen.pins, ()))

    def planned(package: Project) -> PlannedPackage:
        content, status = edit.files.get(package.file), statuses[package]
        project = parse_project(content, package.file) if content else package
        return PlannedPackage(project, status.next_version, chosen.reasons[package], status)

    return replace(
        plan,
        waves=tuple(tuple(map(planned, wave)) for wave in order_waves(workspace, list(statuses))),
        changes=changes,
        pins=chosen.pins,
        files=edit.files,
        message=edit.message if changes else "Update the bounds between the packages\n",
    )


def with_changelogs(repository: Repository, plan: ReleasePlan, today: date) -> ReleasePlan:
    """Add the notes to the changelogs, if there is a commit to make anyway."""
    if not plan.files:
        return plan
    files = dict(plan.files)
    homes = {".": plan.headline} | {package.project.folder: package for package in plan.packages}
    for folder, package in homes.items():
        tree = History(repository, plan.commit).tree(folder)
        for name, entry in sorted(read_folder(repository, tree).items()):
            path = posixpath.normpath(f"{folder}/{name}")
            if not (entry.is_file and is_changelog(name)):
                continue
            old = repository.read_file(plan.commit, path, MAX_CHANGELOG_BYTES + 1) or b""
            if len(old) > MAX_CHANGELOG_BYTES:
                remark = f"{path} is left alone: it is over {MAX_CHANGELOG_BYTES:,} bytes."
                plan = replace(plan, remarks=(*plan.remarks, remark))
                break
            notes = plan.notes.about(folder)
            own = {
                change.commit: _added_lines(repository, change.commit, path)
                for change in notes.changes
                if path in change.paths
            }
            if (new := add_release(old, name, str(package.version), notes, today, own)) != old:
                files[path] = new
            break
    return replace(plan, files=files)


def _added_lines(repository: Repository, commit: str, path: str) -> set[str]:
    """Without headings and link definitions, which describe no change."""
    before, after = (
        read_lines(repository.read_file(revision, path, MAX_CHANGELOG_BYTES) or b"")
        for revision in (f"{commit}^", commit)
    )
    added = {line.strip() for line in after} - {line.strip() for line in before}
    return {line for line in added if line and not line.startswith("#") and not LINK.match(line)}


def commit_release(repository: Repository, plan: ReleasePlan, identity: Identity) -> str:
    """The commit to release: a new one, or the plan's own if no file changes. No branch moves."""
    if not plan.files:
        return plan.commit
    tree = repository.write_tree(plan.commit, plan.files)
    return repository.write_commit(tree, [plan.commit], plan.message, identity)
