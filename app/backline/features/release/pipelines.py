"""The full pipelines that must pass on a release's commit."""

from datetime import datetime, timedelta
from typing import NamedTuple

from backline.buildkite.client import Buildkite
from backline.errors import InputError
from backline.features.ci.config import CiConfig
from backline.features.ci.stored_attempts import open_buildkite
from backline.features.release.config import ReleaseConfig
from backline.features.release.records import save
from backline.github import actions
from backline.github.errors import RefusedError
from backline.planning.release.gate import Item, ItemState, PipelineRun, pipeline_items
from backline.service.repo import Repo
from backline.store.base import Json
from backline.store.tables.release import ReleaseRow

PREFIX = "pipeline:"
APPEARS_WITHIN = timedelta(minutes=10)
# A push's build may have had jobs switched off by its commit message, so only ours count.
_MARK = "backline-release"
_FULL_BUILD = {
    "message": "Full run before a release",
    "ignore_pipeline_branch_filters": True,
    "meta_data": {_MARK: "true"},
}
_BUILD_ENDED_BADLY = ("failed", "canceled", "skipped", "not_run")


class _Run(NamedTuple):
    id: int
    state: ItemState
    url: str


def check_pipelines(repo: Repo, row: ReleaseRow, *, may_start: bool) -> list[Item]:
    config = repo.config(ReleaseConfig)
    return [_check(repo, row, name, may_start) for name in (*config.workflows, *config.buildkite)]


def mark_failed_for_restart(row: ReleaseRow) -> None:
    for item in row.gate:
        if item["key"].startswith(PREFIX) and item["state"] == ItemState.FAILED:
            row.pipelines[item["key"].removeprefix(PREFIX)] = {"again": True}


def _check(repo: Repo, row: ReleaseRow, name: str, may_start: bool) -> Item:
    [item] = pipeline_items(row.commit, [name], [])

    def judged(state: ItemState, evidence: str) -> Item:
        return Item(item.key, item.title, state, (evidence,))

    try:
        last = max(_runs(repo, name, row.commit), default=None)
        if _is_due(repo, row.pipelines.get(name), last):
            if not may_start:
                return judged(ItemState.PENDING, "It starts once the checks above pass.")
            _start(repo, row, name, last.id if last else 0)
    except (InputError, RefusedError) as error:
        return judged(ItemState.FAILED, f"It cannot be run: {error}")
    start = row.pipelines.get(name)
    if last and (not start or last.id > start["after"]):
        waited = _age(repo, start) if start else repo.context.clock() - row.commit_at
        if last.state is ItemState.PENDING and waited > repo.config(CiConfig).policy.stuck_after:
            return judged(ItemState.FAILED, f"It has not finished: {last.url}")
        run = PipelineRun(name, row.commit, last.state, last.url)
        return pipeline_items(row.commit, [name], [run])[0]
    if start and _age(repo, start) > APPEARS_WITHIN:
        return judged(ItemState.FAILED, f"It was started, but has not run on {row.commit[:9]}.")
    return judged(ItemState.PENDING, f"It was started on {row.commit[:9]}.")


def _is_due(repo: Repo, start: Json | None, last: _Run | None) -> bool:
    if start is None:
        return last is None
    if start.get("again"):
        return True
    if start["is_confirmed"] or (last and last.id > start["after"]):
        return False
    # A start whose answer was lost gets time to show.
    return _age(repo, start).total_seconds() >= repo.context.settings.release_poll_seconds


def _age(repo: Repo, start: Json) -> timedelta:
    return repo.context.clock() - datetime.fromisoformat(start["at"])


def _runs(repo: Repo, name: str, commit: str) -> list[_Run]:
    if "/" in name:
        return [
            _Run(build.number, _build_state(build.state, build.blocked), build.web_url)
            for build in _buildkite(repo, name).builds(name, commit)
            if _MARK in (build.meta_data or {})
        ]
    runs = actions.dispatched_runs(repo.api, name, commit)
    return [_Run(run.id, _run_state(run), run.html_url or "") for run in runs]


def _start(repo: Repo, row: ReleaseRow, name: str, after: int) -> None:
    start = {"after": after, "at": repo.context.clock().isoformat(), "is_confirmed": False}
    row.pipelines[name] = start
    save(repo, row)
    try:
        if "/" in name:
            _buildkite(repo, name).start_build(name, row.commit, row.branch, **_FULL_BUILD)
        else:
            actions.dispatch_workflow(repo.api, name, row.branch)
    except (InputError, RefusedError):
        row.pipelines[name] = {"again": True}
        raise
    start["is_confirmed"] = True
    save(repo, row, f"Started {name} on {row.commit[:9]}.")


def _buildkite(repo: Repo, pipeline: str) -> Buildkite:
    if (client := open_buildkite(repo)) is None:
        raise InputError(pipeline, "needs the operator to set BACKLINE_BUILDKITE_TOKEN")
    return client


def _run_state(run: actions.Run) -> ItemState:
    if run.status != "completed":
        return ItemState.PENDING
    return ItemState.PASSED if run.conclusion == "success" else ItemState.FAILED


def _build_state(state: str, is_blocked: bool) -> ItemState:
    """A build that waits at a block step says "passed" of the steps before it."""
    if state in _BUILD_ENDED_BADLY:
        return ItemState.FAILED
    return ItemState.PASSED if state == "passed" and not is_blocked else ItemState.PENDING
