"""From the open gate to the tags: registering Julia packages, or drafting a GitHub release."""

import time
from dataclasses import replace
from datetime import timedelta

from backline.errors import InputError
from backline.features.release import reporting
from backline.features.release.config import ReleaseConfig
from backline.features.release.load import machine_user, read_comments, registration_facts
from backline.features.release.records import attempt_of, cancel, find_releases, save
from backline.github import actions, comments, repositories
from backline.github.errors import RefusedError
from backline.planning.release.candidate import Candidate
from backline.planning.release.facts import (
    Cause,
    RegistrationMethod,
    Stop,
    new_attempt,
    prepare_release,
)
from backline.planning.release.machine import (
    Action,
    Announce,
    Decision,
    Dispatch,
    HandOver,
    PostComment,
    decide,
)
from backline.planning.release.progress import Stage
from backline.planning.release.tags import TagPlan
from backline.service import markdown
from backline.service.repo import Repo
from backline.store.tables.release import ReleaseRow, ReleaseState

_NOT_THE_LATEST = "A higher version exists, so publish without “Set as the latest release”."


def start_registration(
    repo: Repo, row: ReleaseRow, candidate: Candidate, method: RegistrationMethod
) -> None:
    """Freeze what is to be registered. From here on the branch is not read again."""
    release = prepare_release(candidate.plan, candidate.survey.tags)
    _start_attempt(repo, row, method, key=row.commit)
    row.agreed = release
    save(repo, row, f"The gate opened on {row.commit[:9]}.")


def resume_registration(repo: Repo, row: ReleaseRow, command_key: str) -> None:
    """Start a new attempt. `release.way` is read again, as changing it may be the fix."""
    repo.read_config()
    _start_attempt(repo, row, RegistrationMethod(repo.config(ReleaseConfig).way), command_key)
    save(repo, row, "Resumed.")


def register(repo: Repo, row: ReleaseRow) -> None:
    """Carry out the next step that `planning.release.machine` decides on."""
    facts = registration_facts(repo, row)
    decision = decide(facts)
    for action in decision.actions:
        if stop := _carry_out(repo, row, action):
            decision = decide(replace(facts, attempt=replace(attempt_of(row), stop=stop)))
            break
    _store(repo, row, decision)


def _start_attempt(repo: Repo, row: ReleaseRow, method: RegistrationMethod, key: str) -> None:
    row.attempt = new_attempt(repo.context.clock(), read_comments(repo, row.commit), key)
    row.state, row.way, row.problem, row.problem_url = ReleaseState.REGISTERING, method, None, None
    for package in row.waves:
        package.sent_at = None


def _carry_out(repo: Repo, row: ReleaseRow, action: Action) -> Stop | None:
    """Returns why it failed, if it did. Actions that are not handled here are left to `_store`."""
    try:
        if isinstance(action, PostComment):
            _post(repo, row, action)
        elif isinstance(action, Dispatch) and _may_send(repo, row, action.package):
            actions.dispatch(repo.api, action.event_type, action.payload)
            _record_asked(repo, row, action.package)
        elif isinstance(action, HandOver):
            reporting.hand_over(repo, row, action)
            _record_asked(repo, row, *(package.name for package in action.packages))
    except (InputError, RefusedError) as error:
        package = action.package if isinstance(action, PostComment | Dispatch) else ""
        return Stop(Cause.NOT_POSTED, package, f"The command could not be sent. {error}")
    return None


def _post(repo: Repo, row: ReleaseRow, action: PostComment) -> None:
    account = machine_user(repo)
    if _may_send(repo, row, action.package):
        comments.comment_on_commit(account, action.commit, action.body)
        _record_asked(repo, row, action.package)
        time.sleep(repo.context.settings.write_interval_seconds)


def _may_send(repo: Repo, row: ReleaseRow, name: str) -> bool:
    """Record the send beforehand. If the last one's answer was lost, wait before repeating it."""
    package, now = next(each for each in row.waves if each.name == name), repo.context.clock()
    patience = timedelta(seconds=repo.context.settings.release_poll_seconds)
    if package.sent_at and now < package.sent_at + patience:
        return False
    package.sent_at = now
    save(repo, row)
    return True


def _record_asked(repo: Repo, row: ReleaseRow, *packages: str) -> None:
    attempt, now = attempt_of(row), repo.context.clock()
    row.attempt = replace(attempt, asked={**attempt.asked, **dict.fromkeys(packages, now)})
    save(repo, row)


def _store(repo: Repo, row: ReleaseRow, decision: Decision) -> None:
    before, stop = row.state, decision.attempt.stop
    asked = attempt_of(row).asked
    row.attempt = replace(decision.attempt, asked=asked)
    row.state, row.tags = ReleaseState(decision.phase), dict(decision.tags)
    row.problem, row.problem_url = (stop.detail, stop.url or None) if stop else (None, None)
    progress = {each.name: each for wave in decision.waves for each in wave}
    for package in row.waves:
        found = progress[package.name]
        is_sent = found.stage is Stage.WAITING and (found.name in asked or package.sent_at)
        package.stage, package.url = Stage.ASKED if is_sent else found.stage, found.url
    if Announce() in decision.actions:
        save(repo, row, "Registered, with the expected tree hashes.", released=True)
    else:
        save(repo, row, f"Stopped. {stop.detail}" if stop and before != row.state else None)


def draft_release(repo: Repo, row: ReleaseRow, plan: TagPlan) -> None:
    """Where there is no Julia package, a release is a draft for a person to publish."""
    tag = str(plan.tag)
    existing = repositories.find_release(repo.api, tag)
    is_ours = existing and existing.author and existing.author.login == repo.app.login
    if existing and not (existing.draft and is_ours):
        raise InputError(tag, "already has a GitHub release. Publish or delete that one")
    written = repositories.write_release(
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
        cancel(repo, earlier, "A later request has taken its draft over.")
    row.state, row.url = ReleaseState.DRAFTED, written.html_url
    if not plan.is_latest:
        row.remarks = [*row.remarks, _NOT_THE_LATEST]
    save(repo, row, f"Drafted a GitHub release at {plan.commit[:9]}.")


def check_publication(repo: Repo, row: ReleaseRow) -> None:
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
    elif repositories.find_release(repo.api, tag) is None:
        cancel(repo, row, "Its draft was deleted.")
