"""Replay maintainers' real backports, and compare the results with theirs and with git's.

    python -m benchmarks.replay REPLAY.jsonl OWNER/NAME=CLONE... [--already] [--prerequisites]

Each line of the file has `repo`, `source`, `onto`, `human`, and `plain`: whether the tree from
`git cherry-pick` is `equal` to the maintainer's, `differs`, or is a `conflict`. It may have
`neighbours`: the tips that other lines then had, by branch.
The clones are only read. The exit status is 1 if a result contradicts git's.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from backline.git.command import GitError
from backline.git.commits import read_commit
from backline.git.repository import Repository
from backline.planning.backport.patches import is_bookkeeping
from backline.planning.backport.picker import Options, Picker
from backline.planning.backport.results import Backport, Outcome

Case = dict[str, Any]
_NO_SEARCH = Options(search_seconds=0)
# So that what is found does not depend on how busy the machine is.
_LONG_SEARCH = Options(search_seconds=120)


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    search_seconds: list[float] = field(default_factory=list)


def git(clone: Path, *arguments: str, check: bool = True) -> str | None:
    identity = ("-c", "user.name=Replay", "-c", "user.email=replay@example.org")
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=clone, capture_output=True, text=True, check=check
    )
    return None if done.returncode else done.stdout.strip()


def cherry_pick(clone: Path, onto: str, commits: Sequence[str]) -> str | None:
    """The tree that git itself gives, or None if it stops."""
    git(clone, "cherry-pick", "--quit")
    git(clone, "checkout", "--quiet", "--force", "--detach", onto)
    if git(clone, "cherry-pick", "-m", "1", *commits, check=False) is None:
        return None
    return git(clone, "rev-parse", "HEAD^{tree}")


def conflicts_in_code(clone: Path, onto: str, commits: Sequence[str]) -> bool:
    """Whether git stops anywhere but in a changelog, a project file or a Manifest."""
    for commit in commits:
        if cherry_pick(clone, onto, [commit]) is None:
            paths = str(git(clone, "diff", "--name-only", "--diff-filter=U")).split("\n")
            if not all(map(is_bookkeeping, paths)):
                return True
            git(clone, "reset", "--quiet", "HEAD", "--", *paths)
            git(clone, "commit", "--quiet", "--allow-empty", "--message=Without those files")
        onto = str(git(clone, "rev-parse", "HEAD"))
    return False


def _with_neighbours(options: Options, case: Case) -> Options:
    return replace(options, other_lines=case.get("neighbours", {}))


@dataclass(frozen=True)
class Replay:
    clone: Path
    repository: Repository
    picker: Picker
    tally: Tally
    verbose: bool

    def pick(self, case: Case, onto: str, options: Options = _NO_SEARCH) -> Backport:
        return self.picker.pick(self.picker.commits(case["source"]), onto, options)

    def compare(self, case: Case) -> str:
        backport = self.pick(case, case["onto"], _with_neighbours(_NO_SEARCH, case))
        tree = read_commit(self.repository, backport.reached).tree
        is_equal = (
            bool(backport.commit) and tree == read_commit(self.repository, case["human"]).tree
        )
        verdict = f"{backport.outcome}"
        if backport.commit:
            verdict += ", equal" if is_equal else ", differs"
        self.tally.counts.update([verdict, "cases", f"git: {case['plain']}"])
        if backport.commit and backport.warnings:
            self.tally.counts[f"warned of, {'equal' if is_equal else 'differs'}"] += 1
        self.tally.counts["equal to the maintainer's"] += is_equal
        if backport.outcome is Outcome.RECONCILED and not is_equal:
            patch = git(self.clone, "diff", "-w", "--ignore-blank-lines", tree, case["human"])
            self.tally.counts["reconciled, differs in white space alone"] += not patch
        if case["plain"] == "equal" and not is_equal:
            self.fault(case, "lost one that git gets")
        # Maintainers do sometimes pick a commit twice. Then the first time left its hash.
        trailer = f"--grep={case['source']}"
        if backport.outcome is Outcome.ALREADY and not git(
            self.clone, "log", trailer, case["onto"]
        ):
            self.fault(case, "said to be there before it was")
        is_known = is_equal and case["plain"] == "equal"
        is_in_doubt = backport.outcome is Outcome.CLEAN and not is_known
        if is_in_doubt and cherry_pick(self.clone, case["onto"], [case["source"]]) != tree:
            self.fault(case, "clean, but not what git gives")
        return verdict

    def look_for_it_later(self, case: Case) -> None:
        """Pick it again on the newest branch that has the maintainer's backport, not the source."""
        tip = git(
            self.clone,
            *("for-each-ref", "--count=1", "--sort=-committerdate", "--format=%(objectname)"),
            *(f"--contains={case['human']}", f"--no-contains={case['source']}"),
            *("refs/heads", "refs/remotes"),
        )
        for when, onto in (("just after", case["human"]), ("at its branch's tip", tip)):
            if onto:
                verdict = self.presence(case, onto)
                self.tally.counts[f"{when}: {verdict}"] += 1
                if self.verbose and verdict != "found":
                    print(f"  {when}, {onto}: {verdict}")

    def presence(self, case: Case, onto: str) -> str:
        try:
            pick = self.pick(case, onto).picks[0]
        except GitError as error:
            # As when the clone lacks a large file. The rest of the run is still worth having.
            return f"error: {error}"
        if pick.outcome is Outcome.ALREADY:
            return "found"
        return "found, with a clean remainder" if pick.evidence else "not found"

    def search(self, case: Case) -> None:
        started = time.perf_counter()
        found = self.pick(case, case["onto"], _LONG_SEARCH).prerequisites
        self.tally.search_seconds.append(time.perf_counter() - started)
        self.tally.counts[f"conflict, with {len(found)} prerequisites"] += 1
        commits = [*(prerequisite.commit for prerequisite in found), case["source"]]
        if found and conflicts_in_code(self.clone, case["onto"], commits):
            self.fault(case, "git conflicts even with the prerequisites")

    def fault(self, case: Case, what: str) -> None:
        self.tally.faults.append(f"{case['repo']} {case['source']} onto {case['onto']}: {what}")


def replay(origin: Path, cases: Sequence[Case], flags: argparse.Namespace, tally: Tally) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch)
        git(clone, "clone", "--quiet", "--mirror", "--shared", str(origin.absolute()), ".git")
        git(clone, "config", "core.bare", "false")
        git(clone, "commit-graph", "write", "--reachable")
        with Repository.open(clone) as repository, Picker(repository) as picker:
            run = Replay(clone, repository, picker, tally, flags.verbose)
            for case in cases:
                verdict = run.compare(case)
                if flags.verbose:
                    print(case["repo"], case["source"], case["onto"], case["human"], verdict)
                if flags.already:
                    run.look_for_it_later(case)
                if flags.prerequisites and verdict == Outcome.CONFLICT:
                    run.search(case)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", nargs="+", metavar="OWNER/NAME=CLONE")
    parser.add_argument("--already", action="store_true", help="pick each again afterwards")
    parser.add_argument("--prerequisites", action="store_true", help="search after each conflict")
    parser.add_argument("--verbose", action="store_true", help="print each case's verdict")
    flags = parser.parse_args()
    cases = [json.loads(line) for line in flags.cases.read_text().splitlines()]
    tally = Tally()
    for name, _, origin in (clone.partition("=") for clone in flags.clones):
        if not (own := [case for case in cases if case["repo"] == name]):
            parser.error(f"{flags.cases} has no case for {name}")
        replay(Path(origin), own, flags, tally)
    for what, count in sorted(tally.counts.items()):
        print(f"{count:5}  {what}")
    if seconds := tally.search_seconds:
        print(f"search: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")
    print(f"{len(tally.faults):5}  faults", *tally.faults, sep="\n")
    return 1 if tally.faults else 0


if __name__ == "__main__":
    sys.exit(main())
