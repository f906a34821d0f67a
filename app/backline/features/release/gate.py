"""The gate: everything that must hold before a commit is released.

Checks that need only git and the registries are in `planning/release/checks.py`. Those here also
need GitHub or the database. To add one, return its `Item` from `static_checks`; or from
`check_commit`, if it waits for CI or a person. Describe it in `docs/releasing.md`.
"""

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import select

from backline.buildkite.client import Buildkite
from backline.errors import InputError
from backline.features.candidates.checklist import check_follow_ups
from backline.features.ci.config import CiConfig
from backline.features.ci.queries import ci_status, is_control_under_way, watch
from backline.features.ci.stored_attempts import open_buildkite
from backline.features.release import reporting
from backline.features.release.config import ReleaseConfig
from backline.features.release.load import TOKEN_SETTING, machine_account
from backline.features.release.records import find_releases, save
from backline.github import actions
from backline.github.errors import RefusedError
from backline.github.installations import may_write
from backline.github.users import own_login
from backline.julia.registrator import RELAY_EVENT
from backline.julia.registry_tools import OnGitHub
from backline.planning.release.candidate import Candidate
from backline.planning.release.facts import RegistrationMethod
from backline.planning.release.gate import (
    CheckedBox,
    Gate,
    Item,
    ItemState,
    PipelineRun,
    judged,
    manual_items,
    pipeline_items,
)
from backline.service.repo import Repo
from backline.store.tables.release import (
    UNDER_WAY,
    CheckedBoxRow,
    PipelineRestart,
    PipelineStart,
    ReleaseRow,
    ReleaseState,
)

_WITHOUT_CI = (
    "If CI runs only on pull requests, let it run on pushes to this branch, "
    "or name a workflow for Backline to start: workflows, under [release].",
    "If no CI runs here, set require_ci = false under [release].",
)
CONFIRMATION = "The branch may have moved since the request; release it as it is now"
_MAX_WORKFLOW_BYTES = 1 << 20
PIPELINE_PREFIX = "pipeline:"
APPEARS_WITHIN = timedelta(minutes=10)
# A push's build may have had jobs switched off by its commit message, so only ours count.
_BUILD_MARK = "backline-release"
_FULL_BUILD = {
    "message": "Full run before a release",
    "ignore_pipeline_branch_filters": True,
    "meta_data": {_BUILD_MARK: "true"},
}
_BUILD_ENDED_BADLY = ("failed", "canceled", "skipped", "not_run")


def static_checks(
    repo: Repo, row: ReleaseRow, candidate: Candidate, method: RegistrationMethod
) -> list[Item]:
    """The items that need no CI run and no person."""
    location = OnGitHub(repo.context.settings.github_url, repo.row.full_name, repo.row.private)
    items = candidate.check(location)
    method_items = [] if row.tag else check_registration_method(repo, method)
    follow_ups = check_follow_ups(repo, row.branch)
    return [*items, *method_items, *follow_ups, *_check_other_branches(repo, row)]


def needs_polling(repo: Repo, row: ReleaseRow, static: list[Item], gate: Gate) -> bool:
    """Whether the gate waits for something that no event will report."""
    pending = (item.key for item in gate.items if item.state is ItemState.PENDING)
    may_run = Gate(tuple(static)).state is ItemState.PASSED
    awaits_pipeline = may_run and any(key.startswith(PIPELINE_PREFIX) for key in pending)
    return awaits_pipeline or _may_get_more_checks(repo, row)


def _check_other_branches(repo: Repo, row: ReleaseRow) -> list[Item]:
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


def check_commit(repo: Repo, row: ReleaseRow, items: list[Item]) -> Gate:
    """Add CI, pipelines and manual items to the static `items`, and store the whole gate."""
    had_not_failed = bool(row.gate) and reporting.gate_of(row).state is not ItemState.FAILED
    may_start = Gate(tuple(items)).state is ItemState.PASSED
    row.state = ReleaseState.CHECKING
    running = check_pipelines(repo, row, may_start=may_start)
    gate = Gate((*items, _check_ci(repo, row), *running, *check_manual_items(repo, row)))
    row.gate = list(gate.items)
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
        # Many lines run CI only on pull requests. Fail, so that nobody waits for it in vain.
        if found and _commit_age(repo, row) >= repo.config(CiConfig).policy.missing_after:
            state = ItemState.FAILED
    if state is ItemState.PASSED and _may_get_more_checks(repo, row):
        state, evidence = ItemState.PENDING, (*evidence, "Other checks may be about to start.")
    return Item("ci", "CI has no new or unknown failure", state, evidence)


def _may_get_more_checks(repo: Repo, row: ReleaseRow) -> bool:
    """The quickest check can pass before the slowest has shown itself.

    The commit's own date is no guide, as it may have been pushed only now.
    """
    return _commit_age(repo, row).total_seconds() < repo.context.settings.release_poll_seconds


def _commit_age(repo: Repo, row: ReleaseRow) -> timedelta:
    return repo.context.clock() - row.commit_at


def check_manual_items(repo: Repo, row: ReleaseRow) -> list[Item]:
    """The manual items. If none is configured, a commit that nobody approved needs one tick."""
    confirmation = [] if row.commit == row.approved else [CONFIRMATION]
    with repo.context.database.read() as session:
        rows = session.scalars(
            select(CheckedBoxRow).filter_by(release_id=row.id).order_by(CheckedBoxRow.at)
        )
        checked = [CheckedBox(each.item, each.login, each.commit, True) for each in rows]
    return manual_items(row.commit, repo.config(ReleaseConfig).manual or confirmation, checked)


def check_registration_method(repo: Repo, method: RegistrationMethod) -> list[Item]:
    """Whether the configured way of reaching Registrator is set up."""
    if method is RegistrationMethod.RELAY:
        fault = f"No workflow on the default branch starts on {RELAY_EVENT}."
        return [
            judged("way", "The relay workflow is in place", () if _has_relay(repo) else [fault])
        ]
    if method is RegistrationMethod.MACHINE_USER:
        return [judged("way", "The machine user may register", _machine_user_faults(repo))]
    return []


def _machine_user_faults(repo: Repo) -> list[str]:
    try:
        login = own_login(machine_account(repo))
    except InputError as error:
        return [f"{error}."]
    except RefusedError as error:
        return [f"GitHub does not accept {TOKEN_SETTING}: {error.reason}."]
    return [] if may_write(repo.api, login) else [f"{login} needs write access here."]


def _has_relay(repo: Repo) -> bool:
    commit = repo.branches[repo.default_branch or ""].commit
    listing = repo.git.run("ls-tree", "-z", "--name-only", commit, ".github/workflows/").text
    paths = (path for path in listing.split("\0") if path.endswith((".yml", ".yaml")))
    texts = (repo.git.read_file(commit, path, _MAX_WORKFLOW_BYTES) or b"" for path in paths)
    return any(b"repository_dispatch" in text and RELAY_EVENT.encode() in text for text in texts)


class _Run(NamedTuple):
    id: int
    state: ItemState
    url: str


def check_pipelines(repo: Repo, row: ReleaseRow, *, may_start: bool) -> list[Item]:
    config = repo.config(ReleaseConfig)
    return [
        _check_pipeline(repo, row, name, may_start)
        for name in (*config.workflows, *config.buildkite)
    ]


def mark_failed_for_restart(row: ReleaseRow) -> None:
    for position, item in enumerate(row.gate):
        if item.key.startswith(PIPELINE_PREFIX) and item.state is ItemState.FAILED:
            row.pipelines[item.key.removeprefix(PIPELINE_PREFIX)] = PipelineRestart(again=True)
            # So that a repeat of this job does not start it once more.
            evidence = ("It is being started again.",)
            row.gate[position] = replace(item, state=ItemState.PENDING, evidence=evidence)


def _check_pipeline(repo: Repo, row: ReleaseRow, name: str, may_start: bool) -> Item:
    [item] = pipeline_items(row.commit, [name], [])

    def judged(state: ItemState, evidence: str) -> Item:
        return Item(item.key, item.title, state, (evidence,))

    try:
        last = max(_runs(repo, name, row.commit), default=None)
        if _should_start(repo, row.pipelines.get(name), last):
            if not may_start:
                return judged(ItemState.PENDING, "It starts once the checks above pass.")
            _start_pipeline(repo, row, name, last.id if last else 0)
    except (InputError, RefusedError) as error:
        return judged(ItemState.FAILED, f"It cannot be run: {error}")
    start = row.pipelines.get(name)
    assert not isinstance(start, PipelineRestart), "it has been started by now"
    if last and (not start or last.id > start.after):
        waited = _time_since_start(repo, start) if start else repo.context.clock() - row.commit_at
        if last.state is ItemState.PENDING and waited > repo.config(CiConfig).policy.stuck_after:
            return judged(ItemState.FAILED, f"It has not finished: {last.url}")
        run = PipelineRun(name, row.commit, last.state, last.url)
        return pipeline_items(row.commit, [name], [run])[0]
    if start and _time_since_start(repo, start) > APPEARS_WITHIN:
        return judged(ItemState.FAILED, f"It was started, but has not run on {row.commit[:9]}.")
    return judged(ItemState.PENDING, f"It was started on {row.commit[:9]}.")


def _should_start(
    repo: Repo, start: PipelineStart | PipelineRestart | None, last: _Run | None
) -> bool:
    if start is None:
        return last is None
    if isinstance(start, PipelineRestart):
        return True
    if start.is_confirmed or (last and last.id > start.after):
        return False
    # The request's answer was lost, so wait for the run to appear before starting another.
    return (
        _time_since_start(repo, start).total_seconds() >= repo.context.settings.release_poll_seconds
    )


def _time_since_start(repo: Repo, start: PipelineStart) -> timedelta:
    return repo.context.clock() - start.at


def _runs(repo: Repo, name: str, commit: str) -> list[_Run]:
    if "/" in name:
        return [
            _Run(build.number, _build_state(build.state, build.blocked), build.web_url)
            for build in _buildkite(repo, name).builds(name, commit)
            if _BUILD_MARK in (build.meta_data or {})
        ]
    runs = actions.dispatched_runs(repo.api, name, commit)
    return [_Run(run.id, _run_state(run), run.html_url or "") for run in runs]


def _start_pipeline(repo: Repo, row: ReleaseRow, name: str, after: int) -> None:
    start = PipelineStart(after, repo.context.clock(), is_confirmed=False)
    row.pipelines[name] = start
    save(repo, row)
    try:
        if "/" in name:
            _buildkite(repo, name).start_build(name, row.commit, row.branch, **_FULL_BUILD)
        else:
            actions.dispatch_workflow(repo.api, name, row.branch)
    except (InputError, RefusedError):
        row.pipelines[name] = PipelineRestart(again=True)
        raise
    start.is_confirmed = True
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
