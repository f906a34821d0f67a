"""A Julia log does not say whether tests came after the set that ended it. Their source does."""

from dataclasses import replace
from pathlib import PurePosixPath

from backline.ci_logs.summary import LogSummary
from backline.git.repository import Repository
from backline.julia.source.syntax import MAX_SOURCE_BYTES
from backline.julia.source.testsets import Sequel, what_follows

_STOPPED = {
    Sequel.MORE_TESTS: "An outermost test set ended the run by failing, so later tests never ran.",
    Sequel.PERHAPS_MORE: "One of several outermost test sets failed, so any later ones never ran.",
}


def checked_against_source(log: LogSummary, git: Repository, commit: str) -> LogSummary:
    """Where the source does not settle it either, the log's own reading stands."""
    if not log.thrown_at or git.commit_of(commit) is None:
        return log
    files = {entry.path for entry in git.list_files(commit, (".jl",))}
    found = []
    for logged, line in log.thrown_at:
        path = _in_repository(logged, files)
        content = git.read_file(commit, path, MAX_SOURCE_BYTES) if path else None
        # The CI action's own script comes last, and is not in the repository.
        if not (content is None and logged.endswith("test_harness.jl")):
            found.append(what_follows(content, line) if content else Sequel.UNKNOWN)
    for sequel, sentence in _STOPPED.items():
        if sequel in found:
            return replace(log, stopped=sentence)
    return replace(log, stopped=None) if set(found) == {Sequel.NOTHING} else log


def _in_repository(logged: str, files: set[str]) -> str | None:
    """The longest end of the runner's path that is a file here."""
    parts = PurePosixPath(logged.replace("\\", "/")).parts
    ends = ("/".join(parts[start:]) for start in range(len(parts)))
    return next((end for end in ends if end in files), None)
