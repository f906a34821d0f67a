"""After a compat pull request that sets a version is merged: offer the release, or start it."""

from backline.errors import InputError
from backline.features.release import steps
from backline.features.release.candidates import find_candidate
from backline.features.release.config import ReleaseConfig
from backline.features.release.records import FEATURE, find_releases
from backline.github import pulls
from backline.github.pulls import Pull
from backline.planning.release.candidate import Candidate
from backline.service.comments import say_if_allowed
from backline.service.jobs.model import MISCONFIGURED, HeldError, repository_job
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.release import UNDER_WAY, ReleaseRow


@repository_job("release.offer")
def offer(repo: Repo, number: int) -> None:
    pull, origin = pulls.get_pull(repo.api, number), f"release after #{number}"
    branch = pull.base.ref
    is_taken = (ReleaseRow.origin == origin) | ReleaseRow.state.in_(UNDER_WAY)
    if not pull.merged_at or find_releases(repo, ReleaseRow.branch == branch, is_taken):
        return
    repo.read_config()
    if repo.row.config_error is not None:
        raise HeldError(MISCONFIGURED)
    wish = repo.config(ReleaseConfig).after_compat
    try:
        candidate = None if wish == "nothing" else find_candidate(repo, branch)
        if candidate is None or not _sets_a_version(candidate, pull):
            return
    except InputError:
        # Nobody asked, and the page shows a broken line by itself.
        return
    if wish == "release":
        row = steps.new_release(repo, candidate, number, origin)
        row.approved = pull.merge_commit_sha or ""
        with repo.context.transaction() as tx:
            tx.session.add(row)
            tx.session.flush()
            tx.record(repo.id, FEATURE, f"#{number} was merged", f"Started to release {branch}.")
            tx.enqueue(steps.advance(repo.id, release_id=row.id))
    else:
        content = render("release/offer.md", branch=branch, version=candidate.version)
        say_if_allowed(repo, number, origin, content)


def _sets_a_version(candidate: Candidate, pull: Pull) -> bool:
    """One that is still to be released."""
    if not candidate.plan.waves or not pull.merge_commit_sha:
        return False

    def versions(commit: str) -> set[tuple[str | None, object]]:
        is_known = candidate.survey.repository.commit_of(commit)
        workspace = candidate.survey.reader.at(commit) if is_known else None
        return {(each.name, each.version) for each in workspace.packages} if workspace else set()

    due = {(package.name, package.version) for package in candidate.plan.packages}
    return bool(due & (versions(pull.merge_commit_sha) - versions(pull.base.sha)))
