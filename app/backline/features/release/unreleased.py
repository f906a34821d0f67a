"""Keeping each line's unreleased commits for the pages."""

from contextlib import suppress

from sqlalchemy import delete, select

from backline.errors import InputError
from backline.features.release.candidates import candidate_of, survey_lines
from backline.features.release.released_pulls import record_releases
from backline.julia.registry.catalog import Catalog
from backline.planning.lines.survey import Line, Survey
from backline.planning.release.candidate import Candidate
from backline.planning.release.quoting import one_line
from backline.service.core.changes import sweep_again
from backline.service.core.registry_poll import snapshot
from backline.service.digests import digest
from backline.service.jobs.model import repository_job
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo
from backline.store.tables.release import UnreleasedRow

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
        _describe(row, candidate_of(repo, found, catalog, line))
    except InputError as error:
        row.error = str(error)
    return row


def _describe(row: UnreleasedRow, candidate: Candidate) -> None:
    notes = candidate.plan.notes
    row.since, row.next_version, row.total = notes.since, candidate.version, len(notes.changes)
    row.commits = [
        {"commit": c.commit, "title": one_line(c.title), "author": c.author, "pull": c.pull}
        for c in notes.changes[::-1][:MAX_COMMITS]
    ]
