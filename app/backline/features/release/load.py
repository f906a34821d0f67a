"""Reading a release's facts from git, GitHub and the registries. Nothing here writes."""

import re
from dataclasses import replace
from functools import cache

from sqlalchemy import select

from backline.errors import InputError
from backline.features.release.config import ReleaseConfig
from backline.features.release.records import agreed_of, attempt_of
from backline.github.checks import latest_statuses
from backline.github.client import Api
from backline.github.comments import DatedComment, list_comments, list_commit_comments
from backline.github.errors import RefusedError
from backline.github.installations import may_write
from backline.github.pulls import Pull
from backline.github.users import as_user, own_login
from backline.julia.registrator import PullLink, mentions_registrator, tag_names
from backline.julia.registry.catalog import Catalog
from backline.planning.lines.history import History
from backline.planning.lines.survey import Line, Survey, survey
from backline.planning.release.candidate import Candidate, plan_candidate
from backline.planning.release.facts import (
    Comment,
    Facts,
    RegistrationMethod,
    RegistryPull,
    Status,
    registered_in,
)
from backline.planning.release.machine import linked_pulls
from backline.planning.release.notes import Credit, Notes
from backline.planning.release.requested_version import parse_requested
from backline.service.core.registry_poll import snapshot
from backline.service.lines_config import LinesConfig
from backline.service.repo import Repo
from backline.store.tables.backport import SourceRow
from backline.store.tables.release import ReleaseRow

_NOTES = "<!-- BEGIN RELEASE NOTES -->"
TOKEN_SETTING = "BACKLINE_RELEASE_TOKEN"


def survey_lines(repo: Repo) -> Survey:
    return survey(repo.git, repo.default_branch, repo.config(LinesConfig).rules)


def find_candidate(repo: Repo, branch: str, version: str | None = None) -> Candidate:
    """The branch's next release, planned at its tip against the registries as they are now."""
    found = survey_lines(repo)
    line = found.line(branch)
    if line is not found.default and all(line is not each for each in found.lines):
        raise InputError(branch, "is not a release line; `add` under [lines] makes it one")
    catalog = snapshot(repo.context, fresh=True).catalog if line.workspace else Catalog([])
    return candidate_of(repo, found, catalog, line, version)


def candidate_of(
    repo: Repo, found: Survey, catalog: Catalog, line: Line, version: str | None = None
) -> Candidate:
    requested = parse_requested(version) if version else None
    leave_out = repo.config(ReleaseConfig).leave_out
    candidate = plan_candidate(found, catalog, line, leave_out, requested)
    plan = candidate.plan
    return replace(candidate, plan=replace(plan, notes=_credited(repo, plan.notes)))


def _credited(repo: Repo, notes: Notes) -> Notes:
    """Add each backport's original pull request and author, which git may not know."""
    sources = (
        select(SourceRow.merge_commit, SourceRow.number, SourceRow.author)
        .filter_by(repository_id=repo.id)
        .where(SourceRow.merge_commit.is_not(None))
    )
    with repo.context.database.read() as session:
        return notes.credited({str(sha): Credit(n, by) for sha, n, by in session.execute(sources)})


def registration_facts(repo: Repo, row: ReleaseRow) -> Facts:
    """Read comments, registry pull requests, the registry and tags, in the order they happen."""
    release, attempt = agreed_of(row), attempt_of(row)
    facts = Facts(release, attempt, RegistrationMethod(str(row.way)), repo.context.clock())
    comments = read_comments(repo, release.commit)
    merged = {pull.url: pull for pull in row.merged_pulls}
    found = (merged.get(link.url) or _read_pull(repo, link) for link in linked_pulls(comments))
    pulls = [pull for pull in found if pull]
    row.merged_pulls = [pull for pull in pulls if pull.merged]
    registered = registered_in(snapshot(repo.context, fresh=True).catalog, release)
    facts = replace(facts, comments=comments, pulls=pulls, registered=registered)
    if len(registered) < len(release.registrations):
        return facts
    tags = {name: tag.commit for name, tag in repo.git.tags().items()}
    trees = {
        name: History(repo.git, tags[name]).tree(each.folder)
        for each in release.registrations
        for name in tag_names(each.name, each.folder, each.version)
        if name in tags
    }
    return replace(facts, tags=tags, tagged_trees=trees)


def read_comments(repo: Repo, commit: str) -> list[Comment]:
    @cache
    def can_write(login: str) -> bool:
        # The machine user's own command must count even once it has lost its access.
        # Otherwise it would be posted again by every job.
        return may_write(repo.api, login) or login == machine_login(repo)

    def convert(found: DatedComment) -> Comment:
        comment = _comment(found)
        is_command = mentions_registrator(comment.body) and not found.author.is_bot
        return replace(comment, can_write=is_command and can_write(comment.author))

    return list(map(convert, list_commit_comments(repo.api, commit)))


def _read_pull(repo: Repo, link: PullLink) -> RegistryPull | None:
    """None if the App cannot see the registry. The registry's files then show the outcome."""
    registry = Api(repo.api.send, f"/repos/{link.repository}")
    try:
        answer = registry.get(f"/pulls/{link.number}")
    except RefusedError:
        return None
    pull = Pull.model_validate(answer)
    found = RegistryPull(
        pull.number,
        pull.title,
        pull.head.ref,
        (pull.body or "").partition(_NOTES)[0],
        link.url,
        pull.created_at,
        pull.closed_at,
        merged=pull.outcome == "merged",
    )
    if pull.outcome != "open":
        return found
    comments = list_comments(registry, pull.number) if answer.get("comments", 1) else []
    statuses = (
        Status(each.context, each.state, each.created_at, each.description or "")
        for each in latest_statuses(registry, pull.head.sha)
    )
    return replace(
        found,
        statuses=tuple(statuses),
        comments=tuple(map(_comment, comments)),
        labels=tuple(label["name"] for label in answer.get("labels", ())),
    )


def _comment(found: DatedComment) -> Comment:
    return Comment(found.id, found.author.login, found.body or "", found.created_at, found.html_url)


def machine_user(repo: Repo) -> Api:
    return replace(machine_account(repo), prefix=repo.api.prefix)


def machine_login(repo: Repo) -> str | None:
    try:
        return own_login(machine_account(repo))
    except (InputError, RefusedError):
        return None


def machine_account(repo: Repo) -> Api:
    token = repo.context.settings.release_token
    if token is None:
        raise InputError(TOKEN_SETTING, "is not set; the operator sets it")
    text = token.get_secret_value().strip()
    if not re.fullmatch(r"[!-~]+", text):
        raise InputError(TOKEN_SETTING, "is not a token")
    return repo.dry_run.guarded(as_user(repo.app.plain, text))
