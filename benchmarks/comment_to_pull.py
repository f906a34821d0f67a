"""From a `/backport` comment to the open pull request, beside the bare git commands for it.

    python -m benchmarks.comment_to_pull [CLONE --base main --onto BRANCH] [--runs N]

The real service runs beside the GitHub stand-in, with a warm mirror and write pacing off. Both ways
reach the stand-in's git over HTTP on loopback. Each run merges a new pull request that adds a file.
CLONE gives its two branches; without it the repository is tiny. Times include the stand-in's own.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.backport import git
from tests.service.harness import Service
from tests.standin import GitHub
from tests.support.packages import RegistryFolder

MAX_REQUESTS = 15
REFSPECS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


def with_backline(github, service, source, onto):
    """Seconds to the pull request, the requests until then, and those until all is quiet."""
    opened, before = [], len(github.requested())

    def note(_request):
        opened.append((time.monotonic(), len(github.requested()) - before))

    github.faults.after("POST", "/repos/*/pulls", note)
    started = time.monotonic()
    service.ask(source, f"/backport {onto}")
    [(moment, requests)] = opened
    return moment - started, requests, len(github.requested()) - before


def with_bare_git(cache, url, sha, onto, branch):
    started = time.monotonic()
    git(cache, "fetch", "--quiet", "--no-tags", url, *REFSPECS)
    ours = git(cache, "commit-tree", f"{onto}^{{tree}}", "-p", f"{sha}^", "-m", "ours")
    tree = git(cache, "merge-tree", "--write-tree", ours, sha)
    commit = git(cache, "commit-tree", tree, "-p", onto, "-m", "Backport")
    git(cache, "push", "--quiet", url, f"{commit}:refs/heads/{branch}")
    return time.monotonic() - started, tree


def create_repository(github, flags):
    if flags.clone:
        repo = github.create_repository("acme/tool", default_branch=flags.base)
        repo.push(flags.clone.absolute(), flags.base, flags.onto)
        return repo
    repo = github.create_repository("acme/tool", {"README.md": "A tool\n"})
    repo.commit("Start the line", {"VERSION": "1"}, branch=flags.onto, start="main")
    return repo


def measure(github, service, repo, cache, flags):
    """One row for each run but the first, which warms both ways."""
    token = github.user("maintainer").token()
    url = repo.clone_url.replace("://", f"://maintainer:{token}@")
    for run in range(flags.runs + 1):
        source = repo.propose(f"Add file {run}", {f"added-{run}.txt": f"{run}\n"})
        sha = source.merge("squash")
        service.settle()
        seconds, until_open, in_all = with_backline(github, service, source, flags.onto)
        backport = repo.pulls[-1]
        bare, tree = with_bare_git(cache, url, sha, flags.onto, f"bare-{run}")
        if tree != repo.git.commit(backport.head_sha).tree:
            sys.exit("the results differ")
        backport.merge("squash")
        service.settle()
        if run:
            yield seconds, bare, until_open, in_all


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, nargs="?")
    parser.add_argument("--base", default="main")
    parser.add_argument("--onto", default="release-6.2")
    parser.add_argument("--runs", type=int, default=15)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, GitHub(Path(name, "hub"), validate=False) as github:
        scratch, repo = Path(name), create_repository(github, flags)
        git(scratch, "init", "--quiet", "--bare", "--template=", "cache")
        own = {"data_dir": scratch / "data", "registries": [str(scratch / "registry")]}
        RegistryFolder(scratch / "registry")
        service = Service(github, database_url=None, watch=[], job_poll_seconds=0.25, **own).start()
        try:
            github.install("acme")
            rows = list(measure(github, service, repo, scratch / "cache", flags))
        finally:
            service.stop()
    times, bare_times, until_open, in_all = zip(*rows, strict=True)
    ours, bare = statistics.median(times), statistics.median(bare_times)
    print(f"Median wall time of {flags.runs} interleaved runs")
    print(f"comment to pull request {ours * 1000:6.0f} ms  {ours / bare:.2f}x bare git")
    print(f"bare git, fetch to push {bare * 1000:6.0f} ms")
    print(f"API requests, at most: {max(until_open)} until it is open, {max(in_all)} in all")
    return 0 if max(in_all) <= MAX_REQUESTS else 1


if __name__ == "__main__":
    sys.exit(main())
