"""Converts GitHub's check runs and statuses, and Buildkite's jobs, into attempts. No I/O."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from backline.buildkite.client import Build, Job, parse_link
from backline.github.actions import Run
from backline.github.checks import CheckRun, Status
from backline.julia.ci_config.jobs import slug
from backline.planning.ci.checks import Outcome
from backline.store.tables.ci import AttemptKind

AGENT_LOST = "agent lost"
_JOB_OUTCOMES = {
    "passed": Outcome.PASSED,
    **dict.fromkeys(("failed", "timed_out"), Outcome.FAILED),
    **dict.fromkeys(("canceled", "expired", "waiting_failed"), Outcome.CANCELLED),
    **dict.fromkeys(("blocked_failed", "unblocked_failed"), Outcome.CANCELLED),
}
# Left out of the build by its own conditions, or until a person asks for them.
_NOT_MEANT_TO_RUN = ("broken", "skipped", "blocked")
_NOT_ABOUT_THE_COMMIT = (
    "issue_comment",
    "issues",
    "discussion",
    "discussion_comment",
    "repository_dispatch",
    "delete",
    "fork",
    "watch",
)


@dataclass(frozen=True)
class ReportedAttempt:
    """The columns of an `AttemptRow` that come from outside."""

    key: str
    kind: AttemptKind
    number: int
    name: str
    source: str
    outcome: Outcome
    reported: str
    started_at: datetime
    url: str | None
    run: str | None = None
    job: str | None = None


def from_check_runs(
    checks: Sequence[CheckRun], runs: Sequence[Run], seen_at: datetime
) -> list[ReportedAttempt]:
    by_suite = {run.check_suite_id: run for run in runs}
    runs = [run for run in runs if not _is_housekeeping(run)]
    found: list[ReportedAttempt] = []
    of_runs: dict[tuple[Run, str], list[CheckRun]] = {}
    for check in sorted(checks, key=lambda each: each.id):
        run = by_suite.get(check.check_suite.id) if check.check_suite else None
        if run is None:
            found.append(_of_check(check, (check.app and check.app.slug) or "", seen_at))
        elif not _is_housekeeping(run):
            of_runs.setdefault((run, check.name), []).append(check)
    jobs = [
        one
        for (run, _), same_name in of_runs.items()
        for one in _of_same_name(same_name, run, _source(run, runs), seen_at)
    ]
    redone = {str(run.id) for run in runs if run.run_attempt > 1 and run.conclusion != "cancelled"}
    found += [one for one in jobs if not _was_expanded_since(one, jobs, redone)]
    return [*sorted(found, key=lambda one: one.number), *_runs_without_jobs(runs, jobs)]


def _is_housekeeping(run: Run) -> bool:
    """TagBot, Dependabot and their like run on the default branch's head, and do not test it."""
    return run.event in _NOT_ABOUT_THE_COMMIT or run.path.startswith("dynamic/dependabot/")


def _of_check(check: CheckRun, source: str, seen_at: datetime) -> ReportedAttempt:
    conclusion = (check.conclusion or "unknown") if check.status == "completed" else None
    return ReportedAttempt(
        key=f"check {check.id}",
        kind=AttemptKind.CHECK_RUN,
        number=check.id,
        name=check.name,
        source=source,
        outcome=Outcome.of(conclusion),
        reported=conclusion or check.status,
        started_at=check.started_at or seen_at,
        url=check.html_url,
    )


def _of_same_name(
    jobs: Sequence[CheckRun], run: Run, source: str, seen_at: datetime
) -> list[ReportedAttempt]:
    found: dict[object, ReportedAttempt] = {}
    for job, place in _with_slots(jobs, run.run_attempt):
        one = _of_check(job, f"{source} ({place + 1})" if place else source, seen_at)
        # A rerun copies the run's other jobs under new ids, times and all. They did not run again.
        took_time = job.completed_at and job.completed_at > one.started_at
        identity = (place, one.started_at, job.completed_at) if took_time else one.key
        found[identity] = replace(found.get(identity, one), run=str(run.id), job=str(job.id))
    return list(found.values())


def _was_expanded_since(
    one: ReportedAttempt, jobs: Sequence[ReportedAttempt], redone: Collection[str]
) -> bool:
    """Whether this is a cancelled matrix job that a later run has replaced with expanded names.

    No later attempt will have its name, so it would block for ever. `${{ matrix.name }}` fits any
    name, so jobs of its own run count only if that run was rerun (`redone`).
    """
    return one.outcome is Outcome.CANCELLED and any(
        later.source == one.source
        and later.number > one.number
        and (later.run != one.run or one.run in redone)
        and _is_expansion(later.name, of=one.name)
        for later in jobs
    )


def _source(run: Run, runs: Sequence[Run]) -> str:
    """A push tests the commit and a pull request its merge, so neither is a rerun of the other."""
    has_both = any(other.path == run.path and other.event == "pull_request" for other in runs)
    return f"{run.path} on {run.event}" if has_both and run.event != "pull_request" else run.path


def _runs_without_jobs(
    runs: Sequence[Run], jobs: Sequence[ReportedAttempt]
) -> Iterator[ReportedAttempt]:
    """Attempts for workflow runs that are queued, await approval or failed, with no job
    to show it.
    """
    newest = {_source(run, runs): run for run in sorted(runs, key=lambda each: each.id)}
    for source, run in newest.items():
        attempts = sorted((j for j in jobs if j.run == str(run.id)), key=lambda job: job.number)
        own = set({(job.name, job.source): job.outcome for job in attempts}.values())
        conclusion = (run.conclusion or "unknown") if run.status == "completed" else None
        outcome = Outcome.of(conclusion)
        is_between_jobs = outcome is Outcome.PENDING and Outcome.PENDING not in own
        fails_unseen = outcome is Outcome.FAILED and own <= {Outcome.PASSED, Outcome.SKIPPED}
        if is_between_jobs or fails_unseen or (outcome is Outcome.CANCELLED and not own):
            yield ReportedAttempt(
                key=f"run {run.id}",
                kind=AttemptKind.WORKFLOW,
                number=run.id,
                name=run.name or run.path,
                source=f"workflow {source}",
                outcome=outcome,
                reported=conclusion or run.status or "queued",
                started_at=run.run_started_at or run.created_at,
                url=run.html_url,
            )


def from_statuses(
    statuses: Sequence[Status], builds: Mapping[str, Build | None], home: str
) -> list[ReportedAttempt]:
    """`builds` are those that Buildkite lets us read; None where it has not answered yet."""
    found = []
    for one in _status_attempts(statuses):
        link = parse_link(one.url, home)
        if link and link.build in builds:
            build = builds[link.build]
            job = next((j for j in build.jobs if j.id == link.job), None) if build else None
            reported = AGENT_LOST if job and _lost_its_agent(job) else one.reported
            one = replace(one, run=link.build, job=job.id if job else None, reported=reported)
        found.append(one)
    have_a_status = {one.job for one in found}
    for path, build in builds.items():
        for name, attempts in _job_histories(build).items() if build else ():
            if have_a_status.isdisjoint(job.id for job in attempts):
                found += _from_jobs(path, name, attempts)
    return found


def _status_attempts(statuses: Sequence[Status]) -> list[ReportedAttempt]:
    """`pending` and the result that follows it are one attempt, and so is a result said twice."""
    by_context: dict[str, list[ReportedAttempt]] = {}
    for status in sorted(statuses, key=lambda each: each.id):
        past = by_context.setdefault(status.context.lower(), [])
        one = ReportedAttempt(
            key=f"status {status.id}",
            kind=AttemptKind.STATUS,
            number=status.id,
            name=past[0].name if past else status.context,
            source="status",
            outcome=Outcome.of(status.state),
            reported=status.state,
            started_at=status.created_at,
            url=status.target_url,
        )
        if past and _continues(past[-1], one):
            past[-1] = replace(past[-1], outcome=one.outcome, reported=one.reported, url=one.url)
        else:
            past.append(one)
    return [one for past in by_context.values() for one in past]


def _continues(earlier: ReportedAttempt, later: ReportedAttempt) -> bool:
    if earlier.outcome is later.outcome:
        return earlier.url == later.url
    return earlier.outcome is Outcome.PENDING


def _job_histories(build: Build) -> dict[str, list[Job]]:
    """Each job with its retries, under a name that the same job has in any other build."""
    jobs = {job.id: job for job in build.jobs if job.type in ("script", "trigger")}
    retries = {job.retried_in_job_id for job in jobs.values()}
    found, taken = {}, Counter[str]()
    for first in (job for job in jobs.values() if job.id not in retries):
        attempts = [first]
        while (retry := jobs.get(attempts[-1].retried_in_job_id or "")) and retry not in attempts:
            attempts.append(retry)
        name = slug(first.name or "") or "job"
        taken[name] += 1
        found[name if taken[name] == 1 else f"{name}-{taken[name]}"] = attempts
    return found


def _from_jobs(build: str, name: str, attempts: Sequence[Job]) -> Iterator[ReportedAttempt]:
    _, pipeline, number = build.split("/")
    if attempts[-1].soft_failed or attempts[-1].state in _NOT_MEANT_TO_RUN:
        return
    for place, job in enumerate(attempts):
        if started_at := job.started_at or job.created_at:
            yield ReportedAttempt(
                key=f"job {job.id}",
                kind=AttemptKind.BUILDKITE_JOB,
                number=int(number) * 1000 + place,
                name=f"buildkite/{pipeline}/{name}",
                source="buildkite",
                outcome=_JOB_OUTCOMES.get(job.state or "", Outcome.PENDING),
                reported=AGENT_LOST if _lost_its_agent(job) else job.state or "unknown",
                started_at=started_at,
                url=job.web_url,
                run=build,
                job=job.id if job.type == "script" else None,
            )


def _lost_its_agent(job: Job) -> bool:
    return job.state == "failed" and job.exit_status == -1


def _with_slots(jobs: Sequence[CheckRun], attempts: int) -> list[tuple[CheckRun, int]]:
    """Number the same-named jobs of one run (oldest first), so that a job and its reruns match.

    A matrix has such jobs if its name leaves out an axis. If they were taken for reruns of each
    other, one that passes would hide one that fails.
    """
    found = list(zip(jobs, _slots(jobs, attempts), strict=True))
    # Two jobs often share a name so that one is skipped whenever the other runs. Whichever ran
    # must have the same number on every commit, or it could not be compared with the base's.
    ran = sorted({place for job, place in found if job.conclusion != "skipped"}) or [0]
    return [(job, ran.index(place)) for job, place in found if place in ran]


def _slots(jobs: Sequence[CheckRun], attempts: int) -> list[int]:
    width = max(math.ceil(len(jobs) / attempts), _most_at_once(jobs))
    holders = list(jobs[:width])
    found = {job.id: place for place, job in enumerate(holders)}
    for start in range(width, len(jobs), width):
        earlier = list(map(_times, holders))
        free = sorted(range(width), key=lambda place: holders[place].conclusion == "success")
        # Those that a rerun only copied keep their places.
        for job in sorted(jobs[start : start + width], key=lambda j: _times(j) not in earlier):
            place = next((each for each in free if earlier[each] == _times(job)), free[0])
            free.remove(place)
            holders[place], found[job.id] = job, place
    return [found[job.id] for job in jobs]


def _is_expansion(name: str, of: str) -> bool:
    """A job that is cancelled before its matrix is expanded keeps the name as it was written."""
    start, is_template, _ = of.partition("${{")
    if is_template:
        return name != of and name.startswith(start) and name.endswith(of.rpartition("}}")[2])
    return name.startswith((f"{of} (", f"{of} / "))


def _times(job: CheckRun) -> tuple[object, ...]:
    return job.started_at, job.completed_at, job.conclusion


def _most_at_once(jobs: Sequence[CheckRun]) -> int:
    spans = {(j.started_at, j.completed_at) for j in jobs if j.started_at and j.completed_at}
    return max((sum(a <= start < b for a, b in spans) for start, _ in spans), default=1)
