"""A large, made-up organisation, written straight into the database: every table, every state."""

import hashlib
from collections import defaultdict
from datetime import timedelta

from sqlalchemy import insert

from backline.features.compat.load import PENDING_PREFIX
from backline.julia.bounds import VersionSet
from backline.julia.resolver.blockers import BlockingBound
from backline.julia.resolver.proof import Proof, Step
from backline.julia.version import parse_version
from backline.planning.ci import support_table
from backline.planning.ci.checks import Attempt, Outcome
from backline.planning.ci.diagnosis import Cause, Diagnosis
from backline.planning.ci.support_table import Row, SupportTable
from backline.planning.compat.findings import Edit, Finding, Kind, LinePlan, State, Want
from backline.planning.compat.port import Port, PortCommit
from backline.store.schema import schema

PULLS = 100
"""In each repository."""
FIRST_ID = 900_000
BRANCHES = ("release-3.0", "release-2.4", "release-2.3", "release-1.9", "release-1.8")
UPSTREAMS = ("Adaptors", "Codegen", "DeviceArrays", "KernelCompiler", "Preferences", "Tensors")
STEMS = ("Orbit", "Lattice", "Spectra", "Meshes", "Flow", "Kernels", "Solvers", "Sparse", "Wave")
TITLES = (
    "Fix an overflow when a launch has more than 2^31 threads",
    "Free pinned memory before the context is destroyed",
    "Keep the element type in mapreduce over an empty array",
    "Do not synchronise twice in copyto!",
)
STRANDED = "stranded:KernelCompiler@1.7.1"
GITHUB = "https://github.example"


def name_of(number):
    stem, turn = STEMS[number % len(STEMS)], number // len(STEMS)
    return f"orbital/{stem}{turn + 1 if turn else ''}.jl"


def rollout_of(number):
    return f"KernelCompiler@{number + 2}"


def populate(context, numbers, *, private=False, taint=""):
    """Repository 0, and every 60th, has every kind of trouble. `taint` ends each outside text."""
    rows = defaultdict(list)
    for number in numbers:
        _Repository(rows, number, context, private, taint).fill()
    with context.database.write() as session:
        for table in schema().sorted_tables:
            by_columns = defaultdict(list)
            for row in rows.pop(table.name, ()):
                by_columns[frozenset(row)].append(row)
            for alike in by_columns.values():
                session.execute(insert(table), alike)
    assert not rows


def _want(name, version):
    return Want(name, name, parse_version(version))


class _Repository:
    def __init__(self, rows, number, context, private, taint):
        self.rows, self.number, self.private, self.taint = rows, number, private, taint
        self.id, self.name, self.now = FIRST_ID + number, name_of(number), context.clock()
        self.registry = next(iter(context.registries.sources))
        self.url = f"javascript:{taint}" if taint else f"{GITHUB}/{self.name}"

    def fill(self):
        about = {"id": self.id, "full_name": self.name, "private": self.private, "state": "active"}
        error = self.text("compat.lables: unknown key; did you mean labels?")
        self.rows["repositories"].append(
            about | {"added_at": self.ago(9000), "config_error": error if self.one_in(60) else None}
        )
        self.add("plans", planned_at=self.ago(1))
        for position in range(len(BRANCHES)):
            self.line(position)
        for number in range(1, PULLS + 1):
            self.pull(number)
            self.history(number)
        self.candidates()
        self.releases()
        self.rollout()

    def candidates(self):
        """A likely one, an unlikely one and a dismissed one."""
        line = {"branch": BRANCHES[1]}
        counts = {"backported": 1, "unranked": 0, "learnt_from": 12}
        self.add("candidate_rankings", **line, **counts, inputs="", source=self.sha(), memory={})
        for place, title in enumerate(TITLES[:3]):
            change = line | {"commit": self.sha("candidate", place), "pull": 2000 + place}
            self.add(
                "candidates",
                **change,
                name=f"#{change['pull']}",
                title=self.text(title),
                outcome="clean",
                files=2,
                lines=14,
                reasons=[self.text("it is labelled “bug”")],
                follows=[],
                likely=place == 0,
                tier=4,
                score=2.0 - place,
                sequence=place,
                since=self.ago(3),
            )
        self.add("candidate_dismissals", **change, by=self.text("maintainer"), comment_id=1)

    def rollout(self):
        """Each repository follows a version of its own, and waits for a third party."""
        target = rollout_of(self.number).partition("@")[2]
        key, package = f"kernel@{target}", self.text(self.name[8:-3])
        about = {
            "name": "KernelCompiler",
            "target": target,
            "version": f"{target}.0.0",
            "stage": "planned",
        }
        self.rows["rollouts"].append({"key": key, "uuid": "kernel", **about})
        self.add("rollout_origins", rollout_key=key, projects=[], started_at=self.ago(5))
        step = {"rollout_key": key, "version": "3.0.2", "is_newest": True, "is_merged": False}
        step["bounds"] = ["KernelCompiler"]
        blocker = self.text("DeviceArrays")
        own = {"uuid": "own", "name": package, "state": "blocked", "blockers": [f"{blocker}@3.0.2"]}
        self.add(
            "rollout_steps", **step, **own, is_blocker_only=False, branch=BRANCHES[0], pull_number=1
        )
        other = {"uuid": "other", "name": blocker, "state": "capped", "blockers": []}
        self.rows["rollout_steps"].append(step | other | {"is_blocker_only": True})

    def one_in(self, count):
        return self.number % count == 0

    def add(self, table, /, **values):
        self.rows[table].append({"repository_id": self.id, **values})

    def ago(self, hours):
        return self.now - timedelta(hours=hours, minutes=self.number % 47)

    def text(self, words):
        return words + self.taint

    def sha(self, *about):
        return hashlib.sha1(repr((self.id, about)).encode()).hexdigest()

    def line(self, position):
        branch, line_id = BRANCHES[position], self.id * 10 + position
        plan = LinePlan(
            branch,
            self.sha(branch),
            self.name[8:-3],
            f"{branch[8:]}.2",
            position < 3,
            "superseded 41 days ago" if position else "holds the newest release",
            resolves=(("1.10", True), ("1.11", True), ("1.12", position < 2)),
            upstreams=UPSTREAMS,
        )
        details = plan.as_json()
        del details["findings"]
        columns = {
            key: details[key] for key in ("branch", "commit", "package", "version", "active")
        }
        self.add("lines", id=line_id, position=position, details=details, **columns)
        self.rows["line_closures"].append({"line_id": line_id, "uuid": f"uuid-{self.id}"})
        for key, finding in self.findings(position):
            columns = {name: finding[name] for name in ("kind", "state", "upstream", "version")}
            about = {"key": key, "details": finding, "since": self.ago(5), "is_news": False}
            about["score"] = 1.0 if key == STRANDED and finding["edits"] else None
            self.rows["findings"].append({"line_id": line_id} | columns | about)
        commits = [
            {
                "commit": self.sha(title),
                "title": self.text(title),
                "author": "maintainer",
                "pull": n,
            }
            for n, title in enumerate(TITLES[: max(0, 3 - position)], 90)
        ]
        about = {"branch": branch, "commit": plan.commit, "inputs": ""}
        following = f"{branch[8:]}.3" if commits else None
        self.add("unreleased", **about, next_version=following, total=len(commits), commits=commits)
        table = self.support(plan)
        badges = [{"axis": "Julia", "svg": support_table.as_badge(table)}]
        shown = {
            "table": support_table.as_json(table),
            "markdown": support_table.as_markdown(table),
            "badges": badges,
        }
        self.add("ci_support", **about, **shown, updated_at=self.now)

    def support(self, plan):
        run = Attempt(self.text("Julia tests"), 1, Outcome.PASSED, self.ago(30), url=self.url)
        rows = [
            Row("Julia", julia, True, resolves, (julia,) * tested, run if tested else None, ())
            for julia, resolves in plan.resolves
            for tested in [julia == "1.10"]
        ]
        return SupportTable(
            plan.branch, (*rows, Row("GPU", "A100", True, None, (), None, (run,))), ()
        )

    def findings(self, position):
        edits = (Edit(self.text("Project.toml"), "Tensors", "4", "4, 5"),)
        summary = self.text("This line does not admit Tensors 5.1.0.")
        behind = Finding(
            Kind.BEHIND, State.OPTIONAL, summary, _want("Tensors", "5.1.0"), edits=edits
        )
        if position > 0:
            yield behind.key, behind.as_json()
        if position == 1 and self.one_in(4):
            yield STRANDED, self.stranded(State.NEEDED)
        if position == 2 and self.one_in(5):
            yield STRANDED, self.stranded(State.BLOCKED)
        if position == 0 and self.one_in(12):
            about = {"name": self.text("KernelCompiler"), "version": "1.7.1", "number": self.id}
            about["url"] = self.url
            yield PENDING_PREFIX + STRANDED, self.stranded(State.NEEDED) | {"pending": [about]}
            where = {"registry_url": self.registry, "uuid": f"uuid-{self.id}", "head_sha": ""}
            self.rows["pending_registrations"].append(about | where | {"seen_at": self.now})

    def stranded(self, state):
        steps = (
            Step("", "", "KernelCompiler", "1.7.1", True, ""),
            Step(
                "KernelCompiler",
                "1.7.1",
                "Codegen",
                "10",
                False,
                "KernelCompiler needs Codegen 10.",
            ),
            Step(self.text("Project.toml"), "", "Codegen", "9", True, self.text("The line has 9.")),
        )
        blocking = BlockingBound(
            "DeviceArrays",
            parse_version("5.0.0"),
            "Codegen",
            VersionSet.prefixed((9,)),
            parse_version("10.0.0"),
        )
        is_blocked = state is State.BLOCKED
        commit = PortCommit(
            self.sha(), self.text("Adapt to Codegen 10"), 71, ("Codegen",), True, 48
        )
        finding = Finding(
            Kind.STRANDED,
            state,
            self.text("KernelCompiler 1.7.1 cannot be installed with this line."),
            _want("KernelCompiler", "1.7.1"),
            julias=("1.10", "1.11"),
            edits=() if is_blocked else (Edit("Project.toml", "Codegen", "9", "9, 10"),),
            blockers=("DeviceArrays",) * is_blocked,
            blocking_bounds=(blocking,) * is_blocked,
            proof=Proof(steps, "So no version of Codegen fits.", "Codegen"),
            port=None if is_blocked else Port((commit,), applying=1),
            waiting=(self.text("Autodiff 0.14.0"), "Plasma 2.1.0"),
        )
        gate = {"path": "test/codegen.jl", "line": 41, "flips": True, "url": self.url}
        gate["text"] = self.text('if Codegen.version() < v"10"')
        follow_ups = {"upstream": "Codegen", "checklist": ["read its changelog"], "gates": [gate]}
        return finding.as_json() | {"follow_ups": [] if is_blocked else [follow_ups]}

    def pull(self, number):
        """The last three may be open: failing, pending and passing."""
        age, branch, sha = PULLS - number, BRANCHES[number % 3], self.sha(number)
        is_open = age < 3 and (self.one_in(2) or age == self.number % 7)
        state = "open" if is_open else "merged"
        title, source, hours = (
            self.text(TITLES[(number + self.number) % 4]),
            1000 + number,
            2 + 20 * age,
        )
        common = {"url": f"{self.url}/pull/{number}", "author": self.text("maintainer")}
        self.add(
            "pull_requests",
            number=number,
            feature="backport",
            title=f"[{branch}] {title}",
            base=branch,
            head=self.text(f"backport/{source}"),
            head_sha=sha,
            state=state,
            draft=False,
            opened_at=self.ago(hours),
            closed_at=None if is_open else self.ago(hours - 1),
            **common,
        )
        self.ci(sha, branch, ("failing", "pending", "passing")[age if is_open else 2], hours)
        self.add(
            "backport_sources",
            number=source,
            title=title,
            body="",
            base="main",
            head_sha="0" * 40,
            state="merged",
            merged_at=self.ago(hours + 1),
            membership={},
            triage={},
            triggers={},
            remarks=[],
            **common,
        )
        backport = {
            "number": source,
            "asked_by": "maintainer",
            "labels": [],
            "including": [],
            "allow_draft": False,
            "due_at": self.ago(hours),
            "updated_at": self.ago(hours),
        }
        released = "v2.4.2" if age > 10 else None
        own = {"state": state, "report": {}, "pull_number": number, "released_in": released}
        self.add("backports", **backport, **own, target=branch)
        if age == 0 and self.one_in(6):
            report = {"outcome": "conflict", "conflicts": [self.text("src/launch.jl")]}
            report |= {"prerequisites": [], "by_hand": [self.text("git cherry-pick -x 0123abc")]}
            self.add("backports", **backport, target=BRANCHES[2], state="conflict", report=report)

    def ci(self, sha, branch, state, hours):
        def found(name, cause, evidence, **more):
            attempt = Attempt(name, 1, Outcome.FAILED, self.now, url=self.url)
            return Diagnosis(
                self.text(name), cause, (self.text(evidence),), attempt, **more
            ).as_json()

        checks, summary = [], "All 3 checks pass"
        if state == "pending":
            checks, summary = [found("GPU", Cause.RUNNING, "It is running.")], "1 check is running"
        if state == "failing":
            failure = {"test": ["core", self.text("atomics")], "count": 3, "cause": "new"}
            failure["excerpt"] = self.text("Test Failed at test/atomics.jl:12\n  Evaluated: 3 == 4")
            summary = "1 check has new failures; 1 already fails on the line"
            checks = [
                found("GPU", Cause.NEW, "It passes on the line.") | {"failures": [failure]},
                found("Nightly", Cause.ALREADY_FAILING, "It fails on the line too.", blocks=False),
            ]
        verdict = {
            "state": state,
            "checks": checks,
            "passed": ["Docs", "Julia 1.10", "Julia 1.11"],
            "notes": [],
        }
        times = {"seen_at": self.ago(hours), "changed_at": self.ago(hours - 0.5)}
        about = {"state": state, "summary": self.text(summary), "verdict": verdict}
        self.add("ci_heads", sha=sha, branch=branch, **times, **about)
        about = {"source": "status", "name": self.text("GPU"), "reported": state, "url": self.url}
        self.add("ci_checks", sha=sha, state=state, **about)

    def history(self, number):
        hours, branch = 3 + 20 * (PULLS - number), BRANCHES[number % 3]
        row = {
            "id": int(self.ago(hours).timestamp()) * 1000 + self.number,
            "at": self.ago(hours + 0.5),
            "kind": "command",
            "status": "done",
        }
        row["cause"] = self.text(f"maintainer on #{1000 + number}: /backport {branch}")
        row["outcome"] = self.text(f"A backport to {branch} is asked for.")
        if self.number % 3 == 1:
            row |= {"kind": "registration", "status": None}
            row |= {"cause": f"Adaptors 4.{number}.0 was registered"}
            row["outcome"] = "Nothing to do: every line that admits it can install it."
        self.add("activity", **row)
        has_failed = number == PULLS and self.one_in(60)
        self.add(
            "jobs",
            id=f"{number:03}-{self.id}",
            kind="backport.pick",
            payload={},
            identity="",
            state="failed" if has_failed else "done",
            attempt=5,
            due_at=self.ago(hours),
            finished_at=self.ago(hours),
            error=self.text("GitHub answered 502") if has_failed else None,
        )

    def releases(self):
        gate = [{"key": "ci", "title": "CI is acceptable", "state": "passed", "evidence": []}]
        waves = [
            {
                "wave": wave,
                "name": self.text(name),
                "version": "2.4.3",
                "stage": stage,
                "url": self.url,
            }
            for wave, name, stage in [(1, "Core", "registered"), (2, "Tools", "in-review")]
        ]
        states = ["done", *["registering"] * self.one_in(10)]
        for patch, state in enumerate(states, 2):
            hours = 200 if state == "done" else 1
            self.add(
                "releases",
                id=self.id * 10 + patch,
                branch=BRANCHES[1],
                state=state,
                version=f"2.4.{patch}",
                requested_by="maintainer",
                requested_at=self.ago(hours),
                finished_at=self.ago(199) if state == "done" else None,
                origin=state,
                thread=1,
                url=self.url,
                approved="",
                commit=self.sha(state),
                commit_at=self.ago(hours),
                gate=gate,
                waves=waves,
            )
