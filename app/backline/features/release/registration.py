"""From the open gate to the tags: carrying out what `release.machine` decides."""

import time
from dataclasses import replace
from datetime import datetime, timedelta

from backline.errors import InputError
from backline.features.release import reporting
from backline.features.release.config import ReleaseConfig
from backline.features.release.records import AGREED, attempt_of, save, set_attempt
from backline.features.release.registration_facts import observe, read_comments
from backline.features.release.registration_method import machine_user
from backline.github import actions, comments
from backline.github.errors import RefusedError
from backline.planning.release.candidate import Candidate
from backline.planning.release.facts import Cause, Stop, Way, new_attempt, prepare_release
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
from backline.service.repo import Repo
from backline.store.tables.release import ReleaseRow, ReleaseState


def begin(repo: Repo, row: ReleaseRow, candidate: Candidate, way: Way) -> None:
    """Fix what is to be registered. From here on the branch is never read again."""
    release = prepare_release(candidate.plan, candidate.survey.tags)
    _start_attempt(repo, row, way)
    row.agreed = AGREED.dump_python(release, mode="json")
    save(repo, row, f"The gate opened on {row.commit[:9]}.")


def resume(repo: Repo, row: ReleaseRow) -> None:
    """The way is read again, as changing it may be the mend."""
    repo.read_config()
    _start_attempt(repo, row, Way(repo.config(ReleaseConfig).way))
    save(repo, row, "Resumed.")


def register(repo: Repo, row: ReleaseRow) -> None:
    facts = observe(repo, row)
    decision = decide(facts)
    for action in decision.actions:
        if stop := _carry_out(repo, row, action):
            decision = decide(replace(facts, attempt=replace(attempt_of(row), stop=stop)))
            break
    _store(repo, row, decision)


def _start_attempt(repo: Repo, row: ReleaseRow, way: Way) -> None:
    set_attempt(row, new_attempt(repo.context.clock(), read_comments(repo, row.commit)))
    row.state, row.way, row.problem, row.problem_url = ReleaseState.REGISTERING, way, None, None
    for package in row.waves:
        package.pop("sent_at", None)


def _carry_out(repo: Repo, row: ReleaseRow, action: Action) -> Stop | None:
    """Stops and the announcement need nothing here: they follow from the stored row."""
    try:
        if isinstance(action, PostComment):
            _post(repo, row, action)
        elif isinstance(action, Dispatch) and _may_send(repo, row, action.package):
            actions.dispatch(repo.api, action.event_type, action.payload)
            _note_asked(repo, row, action.package)
        elif isinstance(action, HandOver):
            reporting.hand_over(repo, row, action)
            _note_asked(repo, row, *(package.name for package in action.packages))
    except (InputError, RefusedError) as error:
        package = action.package if isinstance(action, PostComment | Dispatch) else ""
        return Stop(Cause.NOT_POSTED, package, f"The command could not be sent. {error}")
    return None


def _post(repo: Repo, row: ReleaseRow, action: PostComment) -> None:
    account = machine_user(repo)
    if _may_send(repo, row, action.package):
        comments.comment_on_commit(account, action.commit, action.body)
        _note_asked(repo, row, action.package)
        time.sleep(repo.context.settings.write_interval_seconds)


def _may_send(repo: Repo, row: ReleaseRow, name: str) -> bool:
    """Records the sending first. One whose answer was lost gets time to show its effect."""
    package, now = next(each for each in row.waves if each["name"] == name), repo.context.clock()
    patience = timedelta(seconds=repo.context.settings.release_poll_seconds)
    if "sent_at" in package and now < datetime.fromisoformat(package["sent_at"]) + patience:
        return False
    package["sent_at"] = now.isoformat()
    save(repo, row)
    return True


def _note_asked(repo: Repo, row: ReleaseRow, *packages: str) -> None:
    attempt, now = attempt_of(row), repo.context.clock()
    set_attempt(row, replace(attempt, asked={**attempt.asked, **dict.fromkeys(packages, now)}))
    save(repo, row)


def _store(repo: Repo, row: ReleaseRow, decision: Decision) -> None:
    before, stop = row.state, decision.attempt.stop
    asked = attempt_of(row).asked
    set_attempt(row, replace(decision.attempt, asked=asked))
    row.state, row.tags = ReleaseState(decision.phase), dict(decision.tags)
    row.problem, row.problem_url = (stop.detail, stop.url or None) if stop else (None, None)
    progress = {each.name: each for wave in decision.waves for each in wave}
    for package in row.waves:
        found = progress[package["name"]]
        is_sent = found.stage is Stage.WAITING and (found.name in asked or "sent_at" in package)
        package.update(stage=Stage.ASKED if is_sent else found.stage, url=found.url)
    if Announce() in decision.actions:
        save(repo, row, "Registered, with the expected tree hashes.", released=True)
    else:
        save(repo, row, f"Stopped. {stop.detail}" if stop and before != row.state else None)
