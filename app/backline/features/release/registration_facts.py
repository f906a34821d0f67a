"""Reading the facts of a registration. Nothing here writes to GitHub, least of all a registry."""

from dataclasses import replace
from functools import cache

from backline.features.release.records import AGREED, PULLS, attempt_of
from backline.features.release.registration_method import machine_login
from backline.github.checks import latest_statuses
from backline.github.client import Api
from backline.github.comments import DatedComment, list_comments, list_commit_comments
from backline.github.errors import RefusedError
from backline.github.installations import may_write
from backline.github.pulls import Pull
from backline.julia.registrator import PullLink, mentions_registrator, tag_names
from backline.planning.lines.history import History
from backline.planning.release.facts import Comment, Facts, RegistryPull, Status, Way, registered_in
from backline.planning.release.machine import linked_pulls
from backline.service.core.registry_poll import snapshot
from backline.service.repo import Repo
from backline.store.tables.release import ReleaseRow

_NOTES = "<!-- BEGIN RELEASE NOTES -->"


def observe(repo: Repo, row: ReleaseRow) -> Facts:
    """In the order in which effects follow each other, so that none is seen without its cause."""
    release, attempt = AGREED.validate_python(row.agreed), attempt_of(row)
    facts = Facts(release, attempt, Way(str(row.way)), repo.context.clock())
    comments = read_comments(repo, release.commit)
    merged = {pull.url: pull for pull in PULLS.validate_python(row.merged_pulls)}
    found = (merged.get(link.url) or _read_pull(repo, link) for link in linked_pulls(comments))
    pulls = [pull for pull in found if pull]
    row.merged_pulls = PULLS.dump_python([pull for pull in pulls if pull.merged], mode="json")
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
        # Otherwise it would be posted again at every look.
        return may_write(repo.api, login) or login == machine_login(repo)

    def convert(found: DatedComment) -> Comment:
        comment = _comment(found)
        is_order = mentions_registrator(comment.body) and not found.author.is_bot
        return replace(comment, can_write=is_order and can_write(comment.author))

    return list(map(convert, list_commit_comments(repo.api, commit)))


def _read_pull(repo: Repo, link: PullLink) -> RegistryPull | None:
    """None if the App cannot see the registry. Its contents then tell the outcome."""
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
