"""Print the support table of real clones, to be read beside their CI files.

    python -m benchmarks.support_table CLONE[@BRANCH]...

A clone holds no check results, so this shows what is claimed and what CI is set up to test.
"""

import sys
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from backline.git.repository import Repository
from backline.julia.ci_config.files import read_ci_files
from backline.julia.project import parse_project
from backline.planning.ci.support_table import LineFacts, as_markdown, build_table


def show(argument):
    path, _, branch = argument.partition("@")
    repository = Repository.open(Path(path))
    commit = repository.commit_of(branch or "HEAD")
    if commit is None:
        sys.exit(f"{path} has no branch {branch}")
    started = time.process_time()
    files = read_ci_files(repository, commit, branch or None)
    spent = time.process_time() - started
    project = repository.read_file(commit, "Project.toml")
    repository.close()
    claimed = parse_project(project, "Project.toml").julia if project else None
    facts = LineFacts(branch or "HEAD", datetime.now(UTC).date(), files, claimed)
    print(f"## {path} at {commit[:9]} ({spent * 1000:.0f} ms of CPU)\n")
    print(as_markdown(build_table(facts)))
    kinds = Counter((job.file, job.julia, job.runs_tests, job.may_fail) for job in files.jobs)
    for (file, julia, runs_tests, may_fail), count in kinds.items():
        kind = ("tests" if runs_tests else "no tests") + (", may fail" if may_fail else "")
        print(f"    {count:3} on {julia:12} {kind:19} {file}")
    print()


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    for argument in sys.argv[1:]:
        show(argument)
