"""From the request to the open gate. Until then a release follows its branch."""

from dataclasses import replace
from datetime import timedelta

from backline.features.ci.config import CiConfig
from backline.features.ci.queries import ci_status, is_control_under_way, watch
from backline.features.release import (
    draft_release,
    pipelines,
    registration,
    reporting,
    version_pull,
)
from backline.features.release.candidates import find_candidate
from backline.features.release.checkboxes import check_ticks
from backline.features.release.config import ReleaseConfig
from backline.features.release.records import end, find_releases, save
from backline.features.release.registration_method import check_way
from backline.planning.release.candidate import Candidate
from backline.planning.release.facts import Way
from backline.planning.release.gate import Gate, Item, ItemState
from backline.planning.release.location import OnGitHub
from backline.service.repo import Repo
from backline.store.tables.release import UNDER_WAY, ReleaseRow, ReleaseState

_WITHOUT_CI = (
    "If CI runs only on pull requests, let it run on pushes to this branch, "
    "or name a workflow for Backline to start: workflows, under [release].",
    "If no CI runs here, set require_ci = false under [release].",
)


def prepare(repo: Repo, row: ReleaseRow) -> bool:
    """Take one step. Returns whether it waits for something that no event will report."""
    repo.read_config()
    pull = version_pull.catch_up(repo, row)
    if row.state != ReleaseState.CANCELLED and row.branch not in repo.branches:
        end(repo, row, "Its branch was deleted.")
    if row.state == ReleaseState.CANCELLED:
        return False
    candidate = find_candidate(repo, row.branch)
    if candidate.version is None:
        end(repo, row, f"Nothing on {row.branch} is unreleased any more.")
        return False
    _follow_branch(repo, row, candidate, candidate.version)
    way = Way(repo.config(ReleaseConfig).way)
    location = OnGitHub(repo.context.settings.github_url, repo.row.full_name, repo.row.private)
    items = candidate.check(location)
    items += [*([] if row.tag else check_way(repo, way)), *_rivals(repo, row)]
    if candidate.plan.files:
        row.gate = [item.as_json() for item in items]
        if head := version_pull.propose(repo, row, candidate.plan, pull):
            reporting.publish_gate(repo, row, head)
        return False
    version_pull.withdraw(repo, row)
    gate = _complete_gate(repo, row, items)
    if gate.state is not ItemState.PASSED:
        pending = (item for item in gate.items if item.state is ItemState.PENDING)
        may_run = Gate(tuple(items)).state is ItemState.PASSED
        return _is_young(repo, row) or (
            may_run and any(item.key.startswith(pipelines.PREFIX) for item in pending)
        )
    if candidate.tagging:
        draft_release.draft(repo, row, replace(candidate.tagging, notes=candidate.plan.notes))
    else:
        registration.begin(repo, row, candidate, way)
    return False


def _follow_branch(repo: Repo, row: ReleaseRow, candidate: Candidate, version: str) -> None:
    plan = candidate.plan
    if row.commit != plan.commit:
        reporting.retire_gate(repo, row)
        row.commit, row.commit_at, row.pipelines = plan.commit, repo.context.clock(), {}
    row.version, row.tag, row.remarks = version, candidate.tag, list(plan.remarks)
    row.problem = None
    row.waves = [
        {"wave": n, "name": p.name, "version": str(p.version), "stage": "waiting", "url": ""}
        for n, wave in enumerate(plan.waves, 1)
        for p in wave
    ]


def _rivals(repo: Repo, row: ReleaseRow) -> list[Item]:
    """The default branch can hold the same line as a release branch."""
    others = find_releases(
        repo,
        ReleaseRow.id != row.id,
        ReleaseRow.version == row.version,
        ReleaseRow.state.in_(UNDER_WAY),
    )
    faults = tuple(f"{other.branch} is registering it." for other in others if other.agreed)
    title = "No other branch is releasing this version"
    return [Item("alone", title, ItemState.FAILED, faults)] if faults else []


def _complete_gate(repo: Repo, row: ReleaseRow, items: list[Item]) -> Gate:
    had_not_failed = bool(row.gate) and reporting.gate_of(row).state is not ItemState.FAILED
    may_start = Gate(tuple(items)).state is ItemState.PASSED
    row.state = ReleaseState.CHECKING
    running = pipelines.check_pipelines(repo, row, may_start=may_start)
    gate = Gate((*items, _check_ci(repo, row), *running, *check_ticks(repo, row)))
    row.gate = [item.as_json() for item in gate.items]
    if had_not_failed and gate.state is ItemState.FAILED:
        reporting.notify(repo, row, f"failed {row.commit}", "gate_failed.md", items=gate.items)
    save(repo, row)
    return gate


def _check_ci(repo: Repo, row: ReleaseRow) -> Item:
    with repo.context.transaction() as tx:
        watch(tx, repo.id, row.commit, row.branch)
        found = ci_status(tx.session, repo.id, row.commit)
        is_compared = is_control_under_way(tx.session, repo.id, row.branch)
    state = ItemState.PENDING
    evidence: tuple[str, ...] = (f"No check has reported on {row.commit[:9]}.",)
    if found and found.reported:
        evidence = (found.sentence,)
        if is_compared and not found.is_acceptable:
            evidence = (*evidence, "The last release is running now, to be compared with.")
        elif found.is_settled:
            state = ItemState.PASSED if found.is_acceptable else ItemState.FAILED
    elif found and not repo.config(ReleaseConfig).require_ci:
        state, evidence = ItemState.PASSED, (*evidence, "The configuration requires none.")
    else:
        evidence = (*evidence, *_WITHOUT_CI)
        # Many a line runs CI on pull requests only, and nobody should wait on that unawares.
        if found and _age(repo, row) >= repo.config(CiConfig).policy.missing_after:
            state = ItemState.FAILED
    if state is ItemState.PASSED and _is_young(repo, row):
        state, evidence = ItemState.PENDING, (*evidence, "Other checks may be about to start.")
    return Item("ci", "CI has no new or unknown failure", state, evidence)


def _is_young(repo: Repo, row: ReleaseRow) -> bool:
    """The quickest check can pass before the slowest has shown itself.

    The commit's own date is no guide, as it may have been pushed only now.
    """
    return _age(repo, row).total_seconds() < repo.context.settings.release_poll_seconds


def _age(repo: Repo, row: ReleaseRow) -> timedelta:
    return repo.context.clock() - row.commit_at
