"""CI as GitHub sees it: check runs, commit statuses and Actions."""

from dataclasses import dataclass, field

from tests.standin.errors import Refused, check_length, check_size, invalid
from tests.standin.payloads import checks as payloads
from tests.standin.world.base import atomic, seconds

UNFINISHED = ("queued", "in_progress", "waiting", "requested", "pending")
PASSING = ("success", "neutral", "skipped")
ACTIONS = "github-actions"


@dataclass(eq=False)
class Status:
    id: int
    sha: str
    context: str
    state: str
    description: str | None
    target_url: str | None
    creator: object = field(repr=False)
    created_at: int


@dataclass(frozen=True)
class Dispatch:
    """A `repository_dispatch` (no ref) or a `workflow_dispatch`."""

    name: str
    payload: dict
    ref: str | None = None


class CheckRun:
    """An Actions job is a check run that has a `run`, and shares its id."""

    def __init__(self, repo, sha, name, app, run=None):
        self.github, self.repo = repo.github, repo
        self.id = self.github.next_id()
        self.head_sha, self.name, self.app, self.run = sha, name, app, run
        self.attempt = run.attempt if run else 1
        self.suite_id = run.suite_id if run else repo.suites.setdefault((sha, app), self.id)
        self.status, self.conclusion = "queued", None
        self.started_at, self.completed_at = self.github.now(), None
        self.title = self.summary = self.text = None
        self.details_url = self.external_id = self.log = None
        self.annotations = []
        self.steps = {}

    def __repr__(self):
        return f"<CheckRun {self.name!r} {self.state}>"

    @property
    def state(self):
        return self.conclusion or self.status

    @atomic
    def update(self, state, *, at=None, **details):
        """`state` is a conclusion, or a status that is not `completed`."""
        for key in ("summary", "text"):
            check_size("CheckRun", key, details.get(key), 65_535)
        for key, value in details.items():
            assert hasattr(self, key), f"a check run has no {key}"
            setattr(self, key, value)
        previous, now = self.state, seconds(at) or self.github.now()
        finished = state not in UNFINISHED
        self.status, self.conclusion = ("completed", state) if finished else (state, None)
        is_new = self not in self.repo.check_runs
        self.started_at = now if is_new else min(self.started_at, now)
        self.completed_at = now if finished else None
        if is_new:
            self.repo.check_runs.append(self)
            self.announce("created")
        if finished and state != previous:
            self.announce("completed")
            self._announce_suite()
            self.repo.merge_what_is_due()
        return self

    @atomic
    def announce(self, action, by=None):
        self.repo.announce(
            "check_run",
            by or f"{self.app}[bot]",
            lambda: {"action": action, "check_run": payloads.announced_check_run(self)},
        )

    def _announce_suite(self):
        if self.repo.suite_conclusion(self):
            self.repo.announce(
                "check_suite",
                f"{self.app}[bot]",
                lambda: {"action": "completed", "check_suite": payloads.suite(self)},
            )
            if self.run:
                self.run.announce("completed")


def overall(checks):
    """The conclusion of several check runs, or None while any is unfinished."""
    conclusions = {check.conclusion for check in checks}
    if not conclusions or None in conclusions:
        return None
    if conclusions <= set(PASSING):
        return "success"
    return "cancelled" if conclusions - set(PASSING) == {"cancelled"} else "failure"


class WorkflowRun:
    def __init__(self, repo, sha, name, path, event, branch):
        self.github, self.repo = repo.github, repo
        self.id, self.suite_id = self.github.next_id(), self.github.next_id()
        self.head_sha, self.name, self.path, self.event, self.branch = (
            sha,
            name,
            path,
            event,
            branch,
        )
        self.workflow_id = repo.workflow_id(path)
        self.number = 1 + sum(run.path == path for run in repo.workflow_runs)
        self.attempt = 1
        self.created_at = self.github.now()

    @property
    def all_jobs(self):
        return [check for check in self.repo.check_runs if check.run is self]

    @property
    def jobs(self):
        """The newest attempt of each job, by name."""
        return {job.name: job for job in self.all_jobs}

    @property
    def conclusion(self):
        return overall(self.jobs.values())

    @property
    def status(self):
        if self.conclusion:
            return "completed"
        started = any(job.status != "queued" for job in self.jobs.values())
        return "in_progress" if started else "queued"

    @atomic
    def job(self, name, state="success", **details):
        """Report a job, or finish it if it is waiting."""
        job = self.jobs.get(name)
        if job is None or job.conclusion:
            # GitHub runs a job again only in a new attempt of its run.
            self.attempt = max(self.attempt, 1 + sum(j.name == name for j in self.all_jobs))
            job = CheckRun(self.repo, self.head_sha, name, ACTIONS, self)
        return job.update(state, **details)

    @atomic
    def rerun(self, jobs=None):
        """Queue a new attempt of these jobs; by default, of the failed ones."""
        if self.status != "completed":
            raise Refused(403, "This workflow is already running")
        jobs = jobs or [job for job in self.jobs.values() if job.conclusion not in PASSING]
        if not jobs:
            raise Refused(403, "This workflow run cannot be retried")
        self.attempt += 1
        for job in jobs:
            self.job(job.name, "queued")
        self.announce("in_progress")

    def announce(self, action):
        self.repo.announce(
            "workflow_run", f"{ACTIONS}[bot]", lambda: payloads.announced_run(self, action)
        )


class Checks:
    """The part of a repository that CI reports to."""

    def __init__(self):
        self.check_runs = []
        self.statuses = []
        self.workflow_runs = []
        self.dispatches = []
        self.suites = {}
        self.workflow_ids = {}

    @atomic
    def report_check(self, revision, name, state="success", *, app=ACTIONS, **details):
        """Finish the waiting check run of this name, or else add one."""
        sha = self.existing_sha(revision)
        waiting = (c for c in self.latest_checks(sha) if (c.name, c.app) == (name, app))
        check = next((c for c in waiting if not c.conclusion), None)
        return (check or CheckRun(self, sha, name, app)).update(state, **details)

    @atomic
    def report_status(
        self, revision, context, state="success", *, description=None, target_url=None, **who
    ):
        """`who` may hold `by` and `at`."""
        sha, creator = self.existing_sha(revision), self.github.user(who.pop("by", "ci[bot]"))
        moment = seconds(who.pop("at", None)) or self.github.now()
        assert not who, f"a status has no {who}"
        check_length("Status", "description", description, 140)
        if sum((s.sha, s.context) == (sha, context) for s in self.statuses) >= 1000:
            message = "This SHA and context has reached the maximum number of statuses."
            raise invalid("Status", message)
        status = Status(
            self.github.next_id(), sha, context, state, description, target_url, creator, moment
        )
        self.statuses.append(status)
        self.announce("status", creator, lambda: payloads.announced_status(self, status))
        self.merge_what_is_due()
        return status

    @atomic
    def start_workflow(self, revision, name="CI", *, jobs=(), path=None, event="pull_request"):
        """An Actions run, with `jobs` queued."""
        sha = self.existing_sha(revision)
        tips = [branch for branch, tip in self.branches.items() if tip == sha]
        branch = revision if revision in tips else next(iter(tips), None)
        run = WorkflowRun(self, sha, name, path or f".github/workflows/{name}.yml", event, branch)
        self.workflow_runs.append(run)
        run.announce("requested")
        for job in jobs:
            run.job(job, "queued")
        return run

    @atomic
    def report_job(self, revision, name, state="success", *, workflow="CI", **details):
        """A job of the commit's newest run of `workflow`, which is started if there is none."""
        key = (self.existing_sha(revision), workflow)
        runs = [run for run in self.workflow_runs if (run.head_sha, run.name) == key]
        run = runs[-1] if runs else self.start_workflow(revision, workflow)
        return run.job(name, state, **details)

    def workflow_id(self, path):
        return self.workflow_ids.setdefault(path, self.github.next_id())

    @atomic
    def latest_checks(self, sha):
        """The newest of each name in each suite: two workflow runs may both have a `test`."""
        return list(
            {(c.suite_id, c.name): c for c in self.check_runs if c.head_sha == sha}.values()
        )

    @atomic
    def latest_statuses(self, sha):
        return list({s.context.lower(): s for s in self.statuses if s.sha == sha}.values())

    def suite_conclusion(self, check):
        return overall(
            c for c in self.latest_checks(check.head_sha) if c.suite_id == check.suite_id
        )

    def outcomes(self, sha):
        """By name: True if it passed, False if it failed, None if it is unfinished."""
        checks = {c.name: c.conclusion and c.conclusion in PASSING for c in self.latest_checks(sha)}
        verdicts = {"success": True, "pending": None}
        return checks | {s.context: verdicts.get(s.state, False) for s in self.latest_statuses(sha)}

    def merge_what_is_due(self):
        for pull in self.open_pulls:
            pull.merge_if_due()
