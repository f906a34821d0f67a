"""The jobs that move a release on. Each takes one step, and waiting is a delayed job."""

from dataclasses import replace

from sqlalchemy import select

from backline.errors import InputError
from backline.features.release import publishing, reporting
from backline.features.release.config import ReleaseConfig
from backline.features.release.gate import check_commit, needs_polling, static_checks
from backline.features.release.load import find_candidate
from backline.features.release.records import FEATURE, cancel, find_releases, name_of, save
from backline.git.commits import read_commit
from backline.github import pulls
from backline.github.errors import RefusedError
from backline.github.pulls import Pull
from backline.planning.release.candidate import Candidate
from backline.planning.release.facts import RegistrationMethod
from backline.planning.release.gate import ItemState
from backline.planning.release.plan import ReleasePlan, commit_release, with_changelogs
from backline.planning.release.progress import Stage
from backline.service import markdown
from backline.service.comments import marker_for, say_if_allowed
from backline.service.digests import digest
from backline.service.jobs.model import MISCONFIGURED, HeldError, repository_job
from backline.service.managed_pull import ManagedPull, PullState
from backline.service.markdown import Markdown
from backline.service.pushing import PushRefusedError, needs_remaking
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.core import PullRow
from backline.store.tables.release import (
    BEFORE_THE_GATE,
    FOLLOWED,
    UNDER_WAY,
    ReleaseRow,
    ReleaseState,
    WavePackage,
)

_POLLED = (ReleaseState.REGISTERING, ReleaseState.AWAITING_TAGS)


@repository_job("release.advance")
def advance(repo: Repo, release_id: int) -> None:
    for row in find_releases(repo, ReleaseRow.id == release_id):
        step(repo, row)


@repository_job("release.sweep")
def sweep_releases(repo: Repo) -> None:
    if followed := find_releases(repo, ReleaseRow.state.in_(FOLLOWED)):
        repo.context.enqueue(*(advance(repo.id, release_id=row.id) for row in followed))


@repository_job("release.tick")
def checkboxes_edited(
    repo: Repo, release_id: int, login: str, boxes: dict[str, bool], delivery: str
) -> None:
    """`delivery` makes each edit a job of its own. Identical jobs would be merged."""
    for row in find_releases(repo, ReleaseRow.id == release_id):
        reporting.record_checkboxes(repo, row, login, boxes)
        # Queued behind any waiting edit, so that a tick that was undone does not open the gate.
        repo.context.enqueue(advance(repo.id, release_id=row.id))


@repository_job("release.tell_of_failure")
def report_failure(repo: Repo, release_id: int, reason: str) -> None:
    """Say that a release's job keeps failing. It is one comment, however often that happens."""
    for row in find_releases(repo, ReleaseRow.id == release_id, ReleaseRow.state.in_(UNDER_WAY)):
        reporting.notify(repo, row, "stalled", "stalled.md", reason=reason)


@repository_job("release.offer")
def offer(repo: Repo, number: int) -> None:
    """After a compat pull request that sets a version is merged, offer or start its release."""
    pull, origin = pulls.get_pull(repo.api, number), f"release after #{number}"
    branch = pull.base.ref
    is_taken = (ReleaseRow.origin == origin) | ReleaseRow.state.in_(UNDER_WAY)
    if not pull.merged_at or find_releases(repo, ReleaseRow.branch == branch, is_taken):
        return
    repo.read_config()
    if repo.row.config_error is not None:
        raise HeldError(MISCONFIGURED)
    policy = repo.config(ReleaseConfig).after_compat
    try:
        candidate = None if policy == "nothing" else find_candidate(repo, branch)
        if candidate is None or not _sets_a_version(candidate, pull):
            return
    except InputError:
        # Nobody asked, and the page shows a broken line by itself.
        return
    if policy == "release":
        row = new_release(repo, candidate, number, origin)
        row.approved = pull.merge_commit_sha or ""
        with repo.context.transaction() as tx:
            tx.session.add(row)
            tx.session.flush()
            tx.record(repo.id, FEATURE, f"#{number} was merged", f"Started to release {branch}.")
            tx.enqueue(advance(repo.id, release_id=row.id))
    else:
        content = render("release/offer.md", branch=branch, version=candidate.version)
        say_if_allowed(repo, number, origin, content)


def _sets_a_version(candidate: Candidate, pull: Pull) -> bool:
    """Whether the merge set a version that is still to be released."""
    if not candidate.plan.waves or not pull.merge_commit_sha:
        return False

    def versions(commit: str) -> set[tuple[str | None, object]]:
        is_known = candidate.survey.repository.commit_of(commit)
        workspace = candidate.survey.reader.at(commit) if is_known else None
        return {(each.name, each.version) for each in workspace.packages} if workspace else set()

    due = {(package.name, package.version) for package in candidate.plan.packages}
    return bool(due & (versions(pull.merge_commit_sha) - versions(pull.base.sha)))


def new_release(repo: Repo, candidate: Candidate, thread: int, origin: str) -> ReleaseRow:
    """Not stored yet, and no commit is approved."""
    now = repo.context.clock()
    return ReleaseRow(
        repository_id=repo.id,
        branch=candidate.plan.branch,
        state=ReleaseState.PROPOSED if candidate.plan.files else ReleaseState.CHECKING,
        version=candidate.version,
        tag=candidate.tag,
        requested_at=now,
        origin=origin,
        thread=thread,
        approved="",
        commit=candidate.plan.commit,
        commit_at=now,
    )


def step(repo: Repo, row: ReleaseRow) -> None:
    """Do what is due in the release's present state, and report it."""
    must_poll = False
    if row.state in BEFORE_THE_GATE:
        must_poll = _try_gate(repo, row)
        if repo.context.is_workflow and row.state == ReleaseState.REGISTERING:
            # A copy from before the gate would have a lost state ask Registrator again.
            reporting.report(repo, row)
    elif row.state == ReleaseState.DRAFTED:
        publishing.check_publication(repo, row)
    if row.state in (*_POLLED, ReleaseState.STOPPED) or reporting.has_wrong_tags(row):
        publishing.register(repo, row)
    if row.state == ReleaseState.CANCELLED:
        _close_version_pull(repo, row)
    if must_poll or row.state in _POLLED:
        with repo.context.transaction() as tx:
            tx.enqueue(advance(repo.id, release_id=row.id), delay=_poll_delay(repo, row))
    reporting.report(repo, row)


def _try_gate(repo: Repo, row: ReleaseRow) -> bool:
    was_shown = bool(row.gate) and not row.problem
    try:
        return _check_gate(repo, row)
    except (InputError, RefusedError, PushRefusedError) as error:
        row.problem = str(error)
    if was_shown:
        # An edit of the status comment would notify nobody.
        reporting.notify(repo, row, f"problem {digest(row.problem)}", "stopped.md")
    save(repo, row)
    return False


def _poll_delay(repo: Repo, row: ReleaseRow) -> float:
    """Poll less often while waiting for a person or a tag, as a webhook reports both."""
    stages = {package.stage for package in row.waves} - {Stage.WAITING, Stage.REGISTERED}
    is_with_a_person = row.way == RegistrationMethod.BY_HAND and stages == {Stage.ASKED}
    is_quiet = is_with_a_person or row.state == ReleaseState.AWAITING_TAGS
    return repo.context.settings.release_poll_seconds * (5 if is_quiet else 1)


def _check_gate(repo: Repo, row: ReleaseRow) -> bool:
    """Follow the branch until the gate opens. Returns whether the release must be polled."""
    repo.read_config()
    pull = _load_version_pull(repo, row)
    if row.state != ReleaseState.CANCELLED and row.branch not in repo.branches:
        cancel(repo, row, "Its branch was deleted.")
    if row.state == ReleaseState.CANCELLED:
        return False
    candidate = find_candidate(repo, row.branch, row.requested_version)
    if candidate.version is None:
        cancel(repo, row, f"Nothing on {row.branch} is unreleased any more.")
        return False
    _follow_branch(repo, row, candidate, candidate.version)
    method = RegistrationMethod(repo.config(ReleaseConfig).way)
    items = static_checks(repo, row, candidate, method)
    if candidate.plan.files:
        row.gate = items
        return _propose_versions(repo, row, candidate.plan, pull)
    _close_version_pull(repo, row)
    gate = check_commit(repo, row, items)
    if gate.state is not ItemState.PASSED:
        return needs_polling(repo, row, items, gate)
    if candidate.tagging:
        publishing.draft_release(repo, row, replace(candidate.tagging, notes=candidate.plan.notes))
    else:
        publishing.start_registration(repo, row, candidate, method)
    return False


def _follow_branch(repo: Repo, row: ReleaseRow, candidate: Candidate, version: str) -> None:
    plan = candidate.plan
    if row.commit != plan.commit:
        reporting.retire_gate(repo, row)
        row.commit, row.commit_at, row.pipelines = plan.commit, repo.context.clock(), {}
    row.version, row.tag, row.remarks = version, candidate.tag, list(plan.remarks)
    row.problem = None
    row.waves = [
        WavePackage(n, p.name, str(p.version)) for n, wave in enumerate(plan.waves, 1) for p in wave
    ]


def _version_pull(repo: Repo, row: ReleaseRow) -> ManagedPull:
    """The pull request that sets the versions."""
    followed = select(PullRow.number).filter_by(repository_id=repo.id, feature=FEATURE)
    with repo.context.database.read() as session:
        known = set(session.scalars(followed))
    head = f"backline/release/{name_of(row)}"
    return ManagedPull(repo, FEATURE, row.branch, head, row.pull, key=row.origin, known=known)


def _load_version_pull(repo: Repo, row: ReleaseRow) -> ManagedPull | None:
    """Record a merge, a close or a retarget. Returns the pull request if it is still open."""
    pull = _version_pull(repo, row)
    if row.pull is None and row.state == ReleaseState.PROPOSED and pull.reserve():
        _record_version_pull(repo, row, pull)
    if row.pull is None or (found := pull.load()) is None:
        return None
    if pull.state is PullState.OPEN:
        return pull
    # It may have been merged since this job fetched.
    repo.with_remote(repo.mirror.fetch)
    pull.delete_branch_later()
    row.pull = None
    if pull.state is PullState.MERGED:
        row.state, row.approved = ReleaseState.CHECKING, found.merge_commit_sha or row.approved
        save(repo, row, f"#{found.number} was merged.")
    elif pull.state is PullState.RETARGETED:
        cancel(repo, row, f"Its pull request was retargeted to {found.base.ref}.")
    else:
        cancel(repo, row, "Its pull request was closed without merging.")
    return None


def _propose_versions(
    repo: Repo, row: ReleaseRow, plan: ReleasePlan, pull: ManagedPull | None
) -> bool:
    """Open or update the pull request. True if it adopted one that the next step must read."""
    pull = pull or _version_pull(repo, row)
    if pull.number is None and pull.reserve():
        _record_version_pull(repo, row, pull)
        return True
    plan = with_changelogs(repo.git, plan, repo.context.clock().date())
    row.remarks = list(plan.remarks)
    is_ours = not pull.has_foreign_commits
    if not is_ours:
        row.remarks.append(f"{pull.head} has a person's commits, so Backline leaves it as it is.")
    elif not pull.tip or not _is_current(repo, pull.tip, plan):
        pull.push(commit_release(repo.git, plan, repo.identity))
    title = markdown.title(f"[{row.branch}] Release {name_of(row)}")
    notes = Markdown(plan.notes.markdown())
    # A person's edits to the description stay until the plan itself changes.
    plan_marker = marker_for(plan.commit, plan.versions)
    content = render("release/pull_request.md", release=row, plan=plan, notes=notes)
    body = markdown.body(content, f"{pull.marker}\n{plan_marker}")
    if pull.pull is None:
        pull.open(title, body)
    elif is_ours and plan_marker not in (pull.pull.body or ""):
        pull.update(title=title, body=body)
    _record_version_pull(repo, row, pull)
    if is_ours and pull.tip:
        reporting.publish_gate(repo, row, pull.tip)
    return False


def _is_current(repo: Repo, tip: str, plan: ReleasePlan) -> bool:
    """The changelog is not compared: a new day's date is no reason to run CI again."""
    return (
        read_commit(repo.git, tip).parents == (plan.commit,)
        and all(repo.git.read_file(tip, c.file) == plan.files[c.file] for c in plan.changes)
        and not needs_remaking(repo, tip)
    )


def _record_version_pull(repo: Repo, row: ReleaseRow, managed: ManagedPull) -> None:
    """The release's status comment moves there."""
    pull = managed.pull
    assert pull is not None
    asked_in = row.thread
    activity = None if row.pull == pull.number else f"Opened #{pull.number}."
    row.state, row.url = ReleaseState.PROPOSED, pull.html_url
    row.pull = row.thread = pull.number
    if asked_in != pull.number:
        if repo.context.is_workflow:
            # After a lost state an answered command is not run again, so its copy must come first.
            reporting.report(repo, row)
        pointer = render("release/moved.md", number=pull.number, name=name_of(row))
        say_if_allowed(repo, asked_in, row.origin, pointer)
    save(repo, row, activity, pull=pull)


def _close_version_pull(repo: Repo, row: ReleaseRow) -> None:
    if row.pull is not None:
        _version_pull(repo, row).close()
        row.pull = None
        save(repo, row)
