"""The pull request that sets a release's versions."""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select

from backline.features.release.records import FEATURE, end, name_of, save
from backline.git.commits import read_commit
from backline.github import pulls
from backline.github.pulls import NewPull, Pull
from backline.planning.release.plan import ReleasePlan, commit_release, with_changelogs
from backline.service import markdown
from backline.service.comments import marker_for, say_if_allowed
from backline.service.core.branches import delete_if_unused
from backline.service.markdown import Markdown
from backline.service.pushing import PushRefusedError, needs_remaking, push
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.core import PullRow
from backline.store.tables.release import ReleaseRow, ReleaseState

_CLOCK_ERROR = timedelta(minutes=10)


def catch_up(repo: Repo, row: ReleaseRow) -> Pull | None:
    """Take in a merge or a closing. Returns the pull request if it is still open."""
    if row.pull is None and (hidden := _unrecorded(repo, row)):
        _take_up(repo, row, hidden)
    if row.pull is None:
        return None
    # Branches first: read later, they might hold a merge that the pull request does not show.
    mirror = repo.mirror
    pull = pulls.get_pull(repo.api, row.pull)
    if pull.outcome == "open":
        return pull
    repo.with_remote(mirror.fetch)
    _delete_head(repo, pull)
    row.pull = None
    if pull.outcome == "closed":
        end(repo, row, "Its pull request was closed without merging.")
    else:
        row.approved = pull.merge_commit_sha or row.approved
        row.state = ReleaseState.CHECKING
        save(repo, row, f"#{pull.number} was merged.")
    return None


def propose(repo: Repo, row: ReleaseRow, plan: ReleasePlan, pull: Pull | None) -> str | None:
    """Open the pull request or bring it up to date. Returns its head, if that is the plan's."""
    plan = with_changelogs(repo.git, plan, repo.context.clock().date())
    row.remarks = list(plan.remarks)
    head = pull.head.ref if pull else _head_of(row)
    ref = repo.git.branches().get(head)
    tip = ref.commit if ref else None
    is_ours = tip is None or _is_ours(repo, tip, plan.commit)
    if not is_ours:
        row.remarks.append(f"{head} has a person's commits, so Backline leaves it as it is.")
    elif tip is None or not _is_current(repo, tip, plan) or needs_remaking(repo, tip):
        commit = commit_release(repo.git, plan, repo.identity)
        push(repo, commit, head, expected=tip)
        tip = commit
    title = markdown.title(f"[{row.branch}] Release {name_of(row)}")
    notes = Markdown(plan.notes.markdown())
    # A person's edits to the description stay until the plan itself changes.
    marker = marker_for(plan.commit, plan.versions)
    content = render("release/pull_request.md", release=row, plan=plan, notes=notes)
    body = markdown.body(content, marker)
    if pull is None:
        pull = pulls.open_pull(repo.api, NewPull(head, row.branch, title, body))
    elif is_ours and marker not in (pull.body or ""):
        pull = pulls.edit_pull(repo.api, pull.number, title=title, body=body)
    _take_up(repo, row, pull)
    return tip if is_ours else None


def _head_of(row: ReleaseRow) -> str:
    return f"backline/release/{name_of(row)}"


def _unrecorded(repo: Repo, row: ReleaseRow) -> Pull | None:
    """One that was opened just before a crash. It may have been merged or closed since."""
    if row.state != ReleaseState.PROPOSED:
        return None
    followed = select(PullRow.number).filter_by(repository_id=repo.id, feature=FEATURE)
    with repo.context.database.read() as session:
        known = set(session.scalars(followed))
    for pull in pulls.pulls_from(repo.api, _head_of(row), row.branch, "all"):
        is_new = pull.number not in known and pull.created_at > row.requested_at - _CLOCK_ERROR
        if is_new and pull.author == repo.app.login:
            return pull
    return None


def _take_up(repo: Repo, row: ReleaseRow, pull: Pull) -> None:
    if row.thread != pull.number:
        pointer = render("release/moved.md", number=pull.number, name=name_of(row))
        say_if_allowed(repo, row.thread, row.origin, pointer)
    news = None if row.pull == pull.number else f"Opened #{pull.number}."
    row.state, row.url = ReleaseState.PROPOSED, pull.html_url
    row.pull = row.thread = pull.number
    save(repo, row, news, pull=pull)


def withdraw(repo: Repo, row: ReleaseRow) -> None:
    """Close a pull request that is no longer wanted."""
    if row.pull is None:
        return
    pull = pulls.get_pull(repo.api, row.pull)
    if pull.outcome == "open":
        pull = pulls.edit_pull(repo.api, pull.number, state="closed")
    _delete_head(repo, pull)
    row.pull = None
    save(repo, row)


def _delete_head(repo: Repo, pull: Pull) -> None:
    """Unless someone's work would go with it."""
    ref = repo.git.branches().get(pull.head.ref)
    if ref is None or ref.commit != pull.head.sha:
        return
    if pull.outcome == "merged" or _is_ours(repo, ref.commit, pull.base.sha):
        with suppress(PushRefusedError):
            delete_if_unused(repo, ref.name, ref.commit)


def _is_ours(repo: Repo, tip: str, base: str) -> bool:
    """Nobody else has made or amended a commit that the line lacks."""
    span = ("--ignore-missing", tip, "--not", base, "--")
    people = repo.git.run("log", "--format=%an%n%cn", *span).text.splitlines()
    return set(people) <= {repo.identity.name}


def _is_current(repo: Repo, tip: str, plan: ReleasePlan) -> bool:
    """The changelog is not compared: a new day's date is no reason to run CI again."""
    return read_commit(repo.git, tip).parents == (plan.commit,) and all(
        repo.git.read_file(tip, change.file) == plan.files[change.file] for change in plan.changes
    )
