"""For the status page: each line's unreleased commits, and each pull request's first release."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from packaging.version import InvalidVersion, Version
from sqlalchemy import delete, select, update

from backline.errors import InputError
from backline.features.release.load import candidate_of, survey_lines
from backline.features.release.records import find_releases, name_of
from backline.git.repository import Repository
from backline.julia.registry.catalog import Catalog
from backline.planning.lines.history import History
from backline.planning.lines.survey import Line, Survey
from backline.planning.release.candidate import Candidate
from backline.planning.release.quoting import one_line
from backline.service.core.registry_poll import snapshot
from backline.service.core.sweep import sweep_again
from backline.service.digests import digest
from backline.service.jobs.model import repository_job
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo
from backline.store.tables.core import PullRow
from backline.store.tables.release import RELEASED, ReleaseRow, UnreleasedCommit, UnreleasedRow

MAX_COMMITS = 100


@repository_job("release.unreleased")
def list_unreleased(repo: Repo) -> None:
    try:
        found = survey_lines(repo)
        has_packages = any(line.workspace for line in found.lines)
        catalog = snapshot(repo.context).catalog if has_packages else Catalog([])
    except InputError:
        # The page shows a broken configuration or registry by itself.
        return
    except RegistryUnavailableError:
        sweep_again(repo)
        return
    with repo.context.database.read() as session:
        rows = select(UnreleasedRow.branch, UnreleasedRow.inputs).filter_by(repository_id=repo.id)
        known = {row.branch: row.inputs for row in session.execute(rows)}
    shared = digest(repo.row.config, sorted((name, tag.commit) for name, tag in found.tags.items()))
    fresh = [
        _read_line(repo, found, catalog, line, inputs)
        for line in found.lines
        if (inputs := digest(shared, line.commit, _registered(catalog, line)))
        != known.get(line.branch)
    ]
    gone = known.keys() - {line.branch for line in found.lines}
    if fresh or gone:
        with repo.context.database.write() as session:
            own = delete(UnreleasedRow).filter_by(repository_id=repo.id)
            session.execute(own.where(UnreleasedRow.branch.in_(gone)))
            for row in fresh:
                session.merge(row)
    # A registry entry that cannot be read is reported with its line.
    with suppress(InputError):
        record_releases(repo, found, catalog)


def _registered(catalog: Catalog, line: Line) -> list[str]:
    try:
        packages = map(catalog.package, line.workspace.siblings if line.workspace else ())
        return [repr(package.releases) for package in packages if package]
    except InputError as error:
        return [str(error)]


def _read_line(repo: Repo, found: Survey, catalog: Catalog, line: Line, key: str) -> UnreleasedRow:
    row = UnreleasedRow(repository_id=repo.id, branch=line.branch, commit=line.commit, inputs=key)
    row.package = line.workspace.primary.uuid if line.workspace else None
    row.since = row.next_version = row.error = None
    row.total, row.commits = 0, []
    try:
        _fill_in(row, candidate_of(repo, found, catalog, line))
    except InputError as error:
        row.error = str(error)
    return row


def _fill_in(row: UnreleasedRow, candidate: Candidate) -> None:
    notes = candidate.plan.notes
    row.since, row.next_version, row.total = notes.since, candidate.version, len(notes.changes)
    row.commits = [
        UnreleasedCommit(c.commit, one_line(c.title), c.author, c.pull)
        for c in notes.changes[::-1][:MAX_COMMITS]
    ]


class LineRelease(NamedTuple):
    name: str
    commit: str


def record_releases(repo: Repo, found: Survey, catalog: Catalog) -> None:
    """Store the first release that holds each merged pull request.

    A pull request is looked up again only when its line's releases have changed.
    """
    unreleased = select(PullRow).filter_by(repository_id=repo.id, released_in=None)
    with repo.context.database.read() as session:
        pulls = session.scalars(unreleased.where(PullRow.merge_commit.is_not(None))).all()
    for line in found.lines:
        if own := [pull for pull in pulls if pull.base == line.branch]:
            _record_line(repo, own, _releases_of(repo, found, catalog, line))


def _record_line(repo: Repo, pulls: Sequence[PullRow], releases: Sequence[LineRelease]) -> None:
    checked = digest(releases)
    for pull in pulls:
        if pull.releases_checked != checked and repo.git.commit_of(str(pull.merge_commit)):
            name = _first_holding(repo.git, str(pull.merge_commit), releases)
            row = update(PullRow).filter_by(repository_id=repo.id, number=pull.number)
            with repo.context.database.write() as session:
                session.execute(row.values(released_in=name, releases_checked=checked))


def _first_holding(git: Repository, commit: str, releases: Sequence[LineRelease]) -> str | None:
    tips = [each.commit for each in releases if git.commit_of(each.commit)]
    later = git.run("rev-list", "--ancestry-path", f"^{commit}", *tips, "--").text.split()
    holding = {commit, *later}
    return next((each.name for each in releases if each.commit in holding), None)


def _releases_of(repo: Repo, found: Survey, catalog: Catalog, line: Line) -> list[LineRelease]:
    """Oldest first: tags, Backline's own releases, and registrations that nobody tagged."""
    made = find_releases(repo, ReleaseRow.branch == line.branch, ReleaseRow.state.in_(RELEASED))
    # TagBot puts the name of a package in a subdirectory before its version.
    prefix = f"{line.workspace.primary.name}-" if line.workspace else ""
    named = [(n.removeprefix(prefix), LineRelease(n, tag.commit)) for n, tag in found.tags.items()]
    named += [(row.version, LineRelease(name_of(row), row.commit)) for row in made]
    named += [(each.name, each) for each in _untagged_registrations(found, catalog, line)]
    on_line = [
        (version, release)
        for text, release in named
        if (version := _final_version(text)) and version.release[: len(line.number)] == line.number
    ]
    return [release for _, release in sorted(on_line)]


def _untagged_registrations(found: Survey, catalog: Catalog, line: Line) -> Iterator[LineRelease]:
    """Only for a package at the repository's root, whose tree hash identifies a commit."""
    primary = line.workspace.primary if line.workspace else None
    if primary is None or primary.folder != "." or primary.uuid is None:
        return
    package, history = catalog.package(primary.uuid), History(found.repository, line.commit)
    for version, release in package.releases.items() if package else ():
        is_due = version.line[: len(line.number)] == line.number and f"v{version}" not in found.tags
        if is_due and (commit := history.commit_with(".", release.tree)):
            yield LineRelease(f"v{version}", commit)


def _final_version(text: str) -> Version | None:
    try:
        version = Version(text)
    except InvalidVersion:
        return None
    return None if version.is_prerelease else version
