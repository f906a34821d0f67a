"""What a commit's own CI files set up."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from backline.errors import InputError
from backline.git.repository import Repository
from backline.julia.ci_config.actions import Workflows
from backline.julia.ci_config.buildkite import pipeline_jobs
from backline.julia.ci_config.jobs import MAX_JOBS, UNKNOWN, Job
from backline.julia.ci_config.yamlfile import MAX_BYTES, parse_yaml

MAX_FILES = 100
_CI_FILE = re.compile(r"(?:\.github/workflows/[^/]+|\.buildkite/.+|\.?buildkite)\.ya?ml")
_MAX_NAME = 300
_MESSAGE = re.compile(rb"\.message\b|_MESSAGE\b|pull_request\.title|git (?:log|show)\b")


@dataclass(frozen=True)
class CiFiles:
    jobs: tuple[Job, ...] = ()
    """Those that install Julia."""
    notes: tuple[str, ...] = ()
    """Files that could not be read, and mistakes in those that could."""
    draft_skips_jobs: bool = True
    """False if there are CI files, and none of them looks at the draft flag."""
    reads_messages: bool = True
    """False if there are CI files, and none of them looks at a commit's message or a title."""


def read_ci_files(repository: Repository, commit: str, branch: str | None = None) -> CiFiles:
    """With `branch`, workflows that run only for other branches are left out."""
    paths = _ci_paths(repository, commit)
    found = parse_ci_files(_read(repository, commit, paths), branch)
    if len(paths) <= MAX_FILES:
        return found
    note = f"Only the first {MAX_FILES} CI files were read."
    return replace(found, notes=(*found.notes, note), draft_skips_jobs=True, reads_messages=True)


def read_ci_documents(repository: Repository, commit: str) -> list[Any]:
    """The parsed YAML of each CI file that can be read."""
    documents, _ = _parse(_read(repository, commit, _ci_paths(repository, commit)))
    return list(documents.values())


def _ci_paths(repository: Repository, commit: str) -> list[str]:
    entries = repository.list_files(commit, (".yml", ".yaml"))
    return [entry.path for entry in entries if entry.is_file and _CI_FILE.fullmatch(entry.path)]


def _read(repository: Repository, commit: str, paths: list[str]) -> dict[str, bytes]:
    return {
        path: repository.read_file(commit, path, MAX_BYTES + 1) or b"" for path in paths[:MAX_FILES]
    }


def _parse(files: Mapping[str, bytes]) -> tuple[dict[str, Any], list[str]]:
    documents, notes = {}, []
    for file in sorted(files):
        try:
            documents[file] = parse_yaml(files[file], file)
        except InputError as error:
            notes.append(str(error))
    return documents, notes


def parse_ci_files(files: Mapping[str, bytes], branch: str | None = None) -> CiFiles:
    """Parse each file. One that is invalid adds a note, and does not affect the others."""
    documents, notes = _parse(files)
    workflows, jobs = Workflows(documents), []
    for file, document in documents.items():
        try:
            is_workflow = file.startswith(".github/")
            jobs += _limited(
                workflows.jobs_of(file, branch) if is_workflow else pipeline_jobs(file, document)
            )
        except ValueError as error:
            notes.append(f"{file}: {error}")
    known = [job for job in jobs if UNKNOWN not in job.julia and len(job.julia) < _MAX_NAME]
    notes += [job.caveat for job in known if job.caveat]
    notes += [
        f"{job.file}: a Julia version is chosen only as the job runs."
        for job in jobs
        if job.runs_tests and UNKNOWN in job.julia
    ]
    gated = not files or any(b"pull_request.draft" in content for content in files.values())
    reads = not files or any(map(_MESSAGE.search, files.values()))
    return CiFiles(tuple(dict.fromkeys(known)), tuple(dict.fromkeys(notes)), gated, reads)


def _limited(jobs: Iterable[Job]) -> list[Job]:
    found = [replace(job, name=job.name[:_MAX_NAME]) for job in islice(jobs, MAX_JOBS + 1)]
    if len(found) > MAX_JOBS:
        raise ValueError(f"expands to more than {MAX_JOBS} jobs")
    return found
