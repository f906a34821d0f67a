"""Where there is no Julia package, the gate opens onto a draft GitHub release."""

from backline.errors import InputError
from backline.features.release.records import end, find_releases, save
from backline.github import releases
from backline.planning.release.tags import TagPlan
from backline.service import markdown
from backline.service.repo import Repo
from backline.store.tables.release import ReleaseRow, ReleaseState

_NOT_THE_LATEST = "A higher version exists, so publish without “Set as the latest release”."


def draft(repo: Repo, row: ReleaseRow, plan: TagPlan) -> None:
    tag = str(plan.tag)
    existing = releases.find_release(repo.api, tag)
    is_ours = existing and existing.author and existing.author.login == repo.app.login
    if existing and not (existing.draft and is_ours):
        raise InputError(tag, "already has a GitHub release. Publish or delete that one")
    written = releases.write_release(
        repo.api,
        existing.id if existing else None,
        tag_name=tag,
        target_commitish=plan.commit,
        name=tag,
        body=markdown.body(plan.notes.markdown()),
        draft=True,
        # GitHub refuses to make a draft the latest, and may forget being told that it is not.
        **({} if plan.is_latest else {"make_latest": "false"}),
    )
    for earlier in find_releases(
        repo, ReleaseRow.tag == tag, ReleaseRow.state == ReleaseState.DRAFTED
    ):
        end(repo, earlier, "A later request has taken its draft over.")
    row.state, row.url = ReleaseState.DRAFTED, written.html_url
    if not plan.is_latest:
        row.remarks = [*row.remarks, _NOT_THE_LATEST]
    save(repo, row, f"Drafted a GitHub release at {plan.commit[:9]}.")


def notice_publication(repo: Repo, row: ReleaseRow) -> None:
    """Publishing makes the tag. It may have been pointed at another commit first."""
    tag = str(row.tag)
    if published := repo.git.tags().get(tag):
        if published.commit != row.commit:
            # The checklist, and with it the check run, must not vouch for another commit.
            moved = f"{tag} is at {published.commit[:9]}. The gate checked {row.commit[:9]}."
            row.gate, row.remarks = [], [*row.remarks, moved]
        row.state, row.commit = ReleaseState.DONE, published.commit
        row.url = f"{repo.context.settings.github_url}/{repo.row.full_name}/releases/tag/{tag}"
        save(repo, row, f"Tagged at {published.commit[:9]}.", released=True)
    elif releases.find_release(repo.api, tag) is None:
        end(repo, row, "Its draft was deleted.")
