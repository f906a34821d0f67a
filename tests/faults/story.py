"""What people do to one repository, from a stranding registration to its release.

A story yields what it waits for. It never asks for anything twice.
"""

from backline.store.tables.backport import BackportRow
from backline.store.tables.ci import HeadRow
from backline.store.tables.compat import LineRow
from backline.store.tables.core import CommandRow
from backline.store.tables.release import ReleaseRow
from tests.service.releasing import MACHINE_USER, RELAY, handed_over
from tests.service.world import CONFIG, LINE
from tests.support.packages import project_toml, uuid_of

WAYS = ("machine-user", "relay", "by-hand")
FAILING_LOG = "Error: Process completed with exit code 1.\n"


class Story:
    def __init__(self, run, number, random):
        self.run, self.random = run, random
        self.name, self.compiler, self.backend = (f"{n}{number}" for n in ("Widget", "Cc", "Be"))
        self.owner = run.owners[number % len(run.owners)]
        self.number, self.way = number, WAYS[number % len(WAYS)]
        self.commands = []
        self.own_commits = {}
        """By pull request, the commits that people added to Backline's branch."""
        self.expected_heads = []
        self.outcomes = {}
        """By source, what its backport must end as."""

    def play(self):
        yield from self._begin()
        for part in self._parts():
            yield from part
        yield from self._release()
        yield "every command to be finished", self._is_answered
        yield "its jobs to end", lambda: not self.run.has_work(self.repo.id)
        if not self.run.is_brief:
            # Or each sweep would cost more than the one before.
            self.repo.set_archived(True)

    def _parts(self):
        if self.run.is_brief:
            return [[self._strand()], [self._backport("/backport")], []][self.number % 3]
        parts = [self._backport("/backport"), self._backport("label")]
        parts += [self._conflict(), self._upset()]
        # A compat pull request sets the version. Without one, the release needs its own.
        parts += [self._strand()] if self.number % 4 != 1 else []
        self.random.shuffle(parts)
        return parts

    def pulls(self, head):
        return [pull for pull in self.repo.pulls if pull.head == head]

    def ask(self, thread, body):
        self.commands.append(thread.comment(body))

    def _begin(self):
        needs = {self.compiler: "1", self.backend: "1"}
        self.run.register(self.backend, "1.0.0")
        self.run.register(self.backend, "2.0.0")
        self.run.register(self.compiler, "1.0.0", {self.backend: "1"})
        self.run.register(self.compiler, "2.0.0", {self.backend: "1"})
        self.run.register(self.name, "2.0.0", needs | {self.compiler: "2"}, julia="1.10-1")
        files = {
            "Project.toml": project_toml(self.name, "2.0.0", needs | {self.compiler: "2"}),
            "LICENSE": "MIT\n",
            "contested.txt": "main\n",
            CONFIG: f'[release]\nway = "{self.way}"\n',
            ".github/workflows/backline-register.yml": RELAY,
        }
        with self.run.github.webhooks.held():
            self.repo = self.run.github.create_repository(f"{self.owner}/{self.name}.jl", files)
            line = {"Project.toml": project_toml(self.name, "1.0.0", needs), "contested.txt": "1\n"}
            self.repo.commit("Release 1.0.0", line, branch=LINE, start="main")
            self.repo.grant(MACHINE_USER, "write")
        tree = self.repo.git.resolve(f"{LINE}:")
        self.run.register(self.name, "1.0.0", needs, julia="1.10-1", tree=tree)
        yield (
            "a first plan",
            lambda: self.run.rows(LineRow, repository_id=self.repo.id, branch=LINE),
        )
        self.thread = self.repo.propose("Mend the docs", {"README.md": "Docs\n"})
        if self.number % len(WAYS) == 0:
            self.ask(self.thread, "/backline help")

    def _strand(self):
        self.run.register(self.compiler, "1.1.0", {self.backend: "2"})
        pull = yield from self._opened(f"compathelper/backline/{LINE}")
        self._add_own_commit(pull)
        self.repo.commit("Move the line", {"moved.txt": "1\n"}, branch=LINE)
        yield from self._test_and_merge(pull)

    def _backport(self, how):
        source = self._merged_fix({f"fix{len(self.repo.pulls)}.txt": "fixed\n"})
        if how == "label":
            source.label(f"backport {LINE}")
        else:
            self.ask(source, f"/backport {LINE}")
        pull = yield from self._opened(f"backport-{source.number}-to-{LINE}")
        if self.random.random() < 0.5:
            self._add_own_commit(pull)
        yield from self._test_and_merge(pull)
        yield "word of the merge", lambda: self._is(source, "merged")

    def _conflict(self):
        source = self._merged_fix({"contested.txt": "mended\n"})
        self.ask(source, f"/backport {LINE}")
        yield "word of the conflict", lambda: self._is(source, "conflict")
        self.ask(source, f"/backport {LINE} --cancel")
        yield "word of the cancellation", lambda: self._is(source, "cancelled")

    def _upset(self):
        """The line is rewritten under an open backport, whose own branch is then deleted."""
        before = self.repo.sha(LINE)
        self.repo.commit("A slip", {"slip.txt": "1\n"}, branch=LINE)
        source = self._merged_fix({"late.txt": "fixed\n"})
        self.ask(source, f"/backport {LINE}")
        pull = yield from self._opened(f"backport-{source.number}-to-{LINE}")
        self.repo.force_push(LINE, before)
        self.run.trouble.count("force-pushed branch")
        yield "the slip to leave the backport", lambda: pull.read("slip.txt") is None
        self.repo.delete_branch(pull.head)
        self.run.trouble.count("deleted branch")
        yield "word of the closing", lambda: self._is(source, "closed")

    def _release(self):
        project = self.repo.read("Project.toml", LINE)
        if self.run.is_brief and '"1.0.0"' in project:
            project = project.replace('"1.0.0"', '"1.0.1"')
            self.repo.commit("Set the version", {"Project.toml": project}, branch=LINE)
        thread, pasted = self.thread, []
        self.ask(thread, f"/release {LINE}")
        if '"1.0.0"' in project:
            thread = yield from self._opened("backline/release/v1.0.1")
            thread.merge("merge")
        self.repo.report_check(LINE, "test")

        def is_released():
            # The maintainer posts all that is handed over, so a repeat would register twice.
            for command in handed_over(thread)[len(pasted) :]:
                pasted.append(self.repo.comment_on_commit(self.repo.sha(LINE), command))
            return self.run.rows(ReleaseRow, repository_id=self.repo.id, state="done")

        yield "the release", is_released
        assert "1.0.1" in self.run.julia.registry.versions(uuid_of(self.name))

    def _merged_fix(self, files):
        source = self.repo.propose(f"Mend {next(iter(files))}", files)
        source.merge(self.random.choice(["squash", "merge", "rebase"]))
        return source

    def _opened(self, head):
        self.expected_heads.append(head)
        yield f"a pull request from {head}", lambda: self.pulls(head)
        return self.pulls(head)[0]

    def _add_own_commit(self, pull):
        with self.run.github.lock:
            commit = pull.commit("Adapt it by hand", {f"hand{pull.number}.txt": "mine\n"})
        self.own_commits.setdefault(pull, []).append(commit)

    def _test_and_merge(self, pull):
        if not (self.run.is_brief and self.number):
            yield f"red CI on #{pull.number}", lambda: self._shows(pull, "failure", "failing")
        yield f"green CI on #{pull.number}", lambda: self._shows(pull, "success", "passing")
        pull.merge("merge")

    def _shows(self, pull, outcome, verdict):
        """CI runs on whatever the head is now, since Backline may have moved it."""
        if self.repo.outcomes(pull.head_sha).get("test") != (outcome == "success"):
            self.repo.report_job(pull.head_sha, "test", outcome, log=FAILING_LOG)
        return self.run.rows(HeadRow, repository_id=self.repo.id, sha=pull.head_sha, state=verdict)

    def _is(self, source, state):
        self.outcomes[source] = state
        names = {"repository_id": self.repo.id, "number": source.number}
        return source.app_comments and self.run.rows(BackportRow, **names, state=state)

    def _is_answered(self):
        rows = self.run.rows(CommandRow, repository_id=self.repo.id)
        return sum(row.handled for row in rows) == len(self.commands)
