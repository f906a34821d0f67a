"""Two stories, and the ways in which their runs can go wrong. Each must end the same."""

import re
from collections import Counter

from tests.service.releasing import ALONE, LINE, Releasing, handed_over
from tests.standin.faults import Disconnect
from tests.standin.julia.automerge import VERSION_WAIT
from tests.support import cuda
from tests.workflow.runner import Runner

PAST_THE_LEASE = 40
MOST_WRITES = 30
"""In one step of a story."""


def merged_fix(repo, name="fix", files=None):
    pull = repo.propose(f"Add {name}", files or {f"src/{name}.jl": "1\n"})
    pull.merge()
    return pull


def smoothly(runner):
    runner.react() or runner.run()


def two_at_once(runner):
    """One has the latest event, and all earlier ones are dropped."""
    events = [None, *runner.take_events()]
    runs = [runner.prepare(event) for event in (events[-1], None)]
    results = [run.wait() for run in [run.start() for run in runs]]
    assert [result.status for result in results] == [0, 0], results


def without_state(runner):
    runner.take_events()
    runner.delete_state()
    runner.run()


class Killed:
    """Each run is killed at the first write that no run has been killed at, until one finishes.

    The state is pushed before every write, so dying before that push is as dying after the last
    write, and dying after it is as dying before the next.
    """

    def __init__(self, *moments, loses_state=False):
        self.moments, self.loses_state, self.kills = moments, loses_state, 0

    def __call__(self, runner):
        events, met = [None, *runner.take_events()], set()
        while (result := self._run(runner, events.pop() if events else None, met)).status < 0:
            self.kills += 1
            assert len(met) <= MOST_WRITES, f"it never finishes: {met}"
            runner.github.advance(PAST_THE_LEASE)
            if self.loses_state:
                runner.delete_state()
        assert result.status == 0, result

    def _run(self, runner, event, met):
        run, faults = runner.prepare(event), runner.github.faults

        def kill_at(moment):
            def kill(request):
                write = _describe(request)
                if write and (moment, write) not in met and not run.is_killed:
                    met.add((moment, write))
                    run.kill()
                    raise Disconnect

            return getattr(faults, moment)("*", "*", kill, times=None)

        rules = [kill_at(moment) for moment in self.moments]
        result = run.start().wait()
        for rule in rules:
            rule.cancel()
        return result


def _describe(request):
    """None for a read, and for the state."""
    if request.path.endswith("/git-receive-pack"):
        pushed = re.search(rb"([0-9a-f]{40}) [0-9a-f]{40} (refs/heads/[^\0]+)", request.content)
        # Not the commit, which a retry makes anew.
        return pushed and (pushed[2], pushed[1] == b"0" * 40)
    if request.kind != "api" or request.method == "GET" or request.path == "/graphql":
        return None
    return request.method, request.path, re.sub(r"backline:release \S+", "", str(request.body))


def assert_nothing_is_repeated(repo):
    assert max(Counter(pull.title for pull in repo.pulls).values()) == 1
    for thread in repo.issues:
        texts = [comment.body.rpartition("\n")[0] for comment in thread.app_comments]
        markers = [comment.body.rpartition("\n")[2] for comment in thread.app_comments]
        assert len(set(texts)) == len(set(markers)) == len(texts), texts


def stranded_cuda(github, folder, work):
    """The maintainers of CUDA.jl wanted LLVM widened on release-6.2, and nothing else."""
    repo = github.create_repository(
        "JuliaGPU/CUDA.jl", source=cuda.build_cuda_repository(folder / "cuda")
    )
    registry = cuda.build_registry(folder / "registry")
    runner = Runner(repo, folder, registry)
    runner.run()
    cuda.apply_overlay(registry, "next")
    runner.run()
    assert repo.pulls == []

    cuda.apply_overlay(registry, "ecosystem")
    work(runner)

    [pull] = repo.pulls
    assert (pull.base, pull.state) == ("release-6.2", "open")
    for package in ("CUDACore", "CUDATools", "lib/cublas"):
        assert re.search(r'(?m)^LLVM = "9[.\d]*, 10"$', pull.read(f"{package}/Project.toml"))
    assert_nothing_is_repeated(repo)
    return runner


def backport_and_release(github, folder, work, way="relay"):
    story = Releasing(github, folder / "registry", ALONE, way)
    repo, julia = story.repo, story.julia
    settings = {"BACKLINE_RELEASE_TOKEN": story.token} if way == "machine-user" else {}
    runner = Runner(repo, folder, julia.registry.url, **settings)
    runner.run()

    fix = repo.propose("Mend a leak", {"src/fix.jl": "1\n"})
    fix.comment(f"/backport {LINE}")
    work(runner)
    fix.merge()
    work(runner)
    [backport] = [pull for pull in repo.open_pulls if pull.base == LINE]
    backport.merge()
    backport.comment(f"/release {LINE}")
    work(runner)
    return _finish_release(story, runner, fix, work)


def ticked_backport_and_release(github, folder, work, work_after_ticks):
    """Nobody types a command. The fix is older than the workflow, as most candidates are."""
    story = Releasing(github, folder / "registry", ALONE, "relay")
    repo = story.repo
    fix = repo.propose("Fix a crash", {"src/fix.jl": "1\n"})
    fix.label("bug")
    fix.merge()
    github.advance(3600)
    runner = Runner(repo, folder, story.julia.registry.url)
    work(runner)
    [dashboard] = [issue for issue in repo.issues if not issue.is_pull]

    commands = [f"/backport {LINE} #{fix.number}", f"/release {LINE}"]
    dashboard.tick(f"`{commands[0]}`")
    work(runner)
    [backport] = [pull for pull in repo.open_pulls if pull.base == LINE]
    backport.merge()
    work_after_ticks(runner)
    dashboard.tick(f"`{commands[1]}`")
    work(runner)
    _finish_release(story, runner, fix, work_after_ticks)

    receipts = [re.match("@maintainer ticked `(.*)`", c.body) for c in dashboard.app_comments]
    assert [found[1] for found in receipts if found] == commands
    assert [issue.title for issue in repo.issues].count(dashboard.title) == 1
    assert "Release 1.2.2" in dashboard.body and "[x]" not in dashboard.body
    return runner


def _finish_release(story, runner, fix, work):
    """From the open pull request that sets the versions."""
    github, repo, julia = story.github, story.repo, story.julia
    [versions] = [pull for pull in repo.open_pulls if pull.base == LINE]
    commit = versions.merge()
    # Backline's own job and its own checks pass on every commit, and are no CI.
    own = repo.start_workflow(LINE, "Backline", path=".github/workflows/backline.yml")
    own.job("Backline")
    work(runner)
    github.advance(120)
    work(runner)
    assert (repo.dispatches, handed_over(versions), story.commands) == ([], [], [])

    repo.report_job(LINE, "test")
    github.advance(120)
    work(runner)
    for block in handed_over(versions):
        repo.comment_on_commit(commit, block)
    julia.relay.run()
    github.advance(120)
    work(runner)
    julia.relay.run()
    julia.registrator.answer()
    julia.automerge.review()
    github.advance(VERSION_WAIT)
    julia.automerge.merge()
    julia.tagbot.tag()
    # The command must not be taken for a request to release this too.
    story.fix("Mend another leak")
    work(runner)
    # Dozens of rebuilds use up a token's quota, and work then waits for the next hour.
    github.advance(3600)
    work(runner)

    assert story.registered() == {"Top": story.tree("Top", commit)}
    assert repo.read("src/fix.jl", commit) == "1\n"
    assert story.commands == [""]
    assert [pull for pull in repo.open_pulls if pull.base == LINE] == []
    assert "The registry has the expected tree hash" in versions.app_comments[0].body
    assert "v1.2.1" in fix.app_comments[0].body
    assert_nothing_is_repeated(repo)
    assert story.token.encode() not in runner.state
    return runner
