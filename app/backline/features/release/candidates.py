"""A branch's next release, by the repository's configuration and the backports on record."""

from dataclasses import replace

from sqlalchemy import select

from backline.errors import InputError
from backline.features.release.config import ReleaseConfig
from backline.julia.registry.catalog import Catalog
from backline.planning.lines.survey import Line, Survey, survey
from backline.planning.release.candidate import Candidate, plan_candidate
from backline.planning.release.notes import Credit, Notes
from backline.service.core.registry_poll import snapshot
from backline.service.lines_config import LinesConfig
from backline.service.repo import Repo
from backline.store.tables.backport import SourceRow


def survey_lines(repo: Repo) -> Survey:
    return survey(repo.git, repo.default_branch, repo.config(LinesConfig).rules)


def find_candidate(repo: Repo, branch: str) -> Candidate:
    """At the branch's tip, against the registries as they are now."""
    found = survey_lines(repo)
    line = found.line(branch)
    if line is not found.default and all(line is not each for each in found.lines):
        raise InputError(branch, "is not a release line; `add` under [lines] makes it one")
    catalog = snapshot(repo.context, fresh=True).catalog if line.workspace else Catalog([])
    return candidate_of(repo, found, catalog, line)


def candidate_of(repo: Repo, found: Survey, catalog: Catalog, line: Line) -> Candidate:
    candidate = plan_candidate(found, catalog, line, repo.config(ReleaseConfig).leave_out)
    plan = candidate.plan
    return replace(candidate, plan=replace(plan, notes=_credited(repo, plan.notes)))


def _credited(repo: Repo, notes: Notes) -> Notes:
    """Git may know neither the pull request of a backport's source, nor its author's login."""
    sources = (
        select(SourceRow.merge_commit, SourceRow.number, SourceRow.author)
        .filter_by(repository_id=repo.id)
        .where(SourceRow.merge_commit.is_not(None))
    )
    with repo.context.database.read() as session:
        return notes.credited({str(sha): Credit(n, by) for sha, n, by in session.execute(sources)})
