"""Telling that a repository runs Backline as a workflow, so that the App leaves it alone.

It has to be this way round: a workflow's token cannot ask which Apps are installed.
"""

import re
from datetime import datetime, timedelta

from pydantic import AwareDatetime, BaseModel, ValidationError

from backline.git.commits import read_folder
from backline.git.repository import Repository
from backline.tomlfile import MAX_FILE_BYTES

STATE_REF = "refs/backline/state"
STATE_REFSPEC = "+refs/backline/*:refs/backline/*"
"""A pattern, so that a fetch succeeds without the ref and prunes a deleted one."""
NOTE_FILE = "run.json"
ABANDONED_AFTER = timedelta(days=2)
"""A workflow that runs at all saves its state every day."""
_FOLDER = ".github/workflows"
_USES_BACKLINE = re.compile(rb"""(?mi)^[ \t-]*uses:[ \t]*["']?[\w.-]+/backline@""")


class LeftToWorkflowError(Exception):
    """Ends the App's job that has just found the workflow. The job has not failed."""


class RunNote(BaseModel):
    """Saved beside the database, by the run that last replaced the state."""

    run: str
    saved_at: AwareDatetime
    held_until: AwareDatetime | None = None
    """Until then that run may be writing to GitHub. None once it has ended."""
    setup: str = ""
    """A digest of Backline's version and settings."""
    workflow: str | None = None
    """The file that started the run. None outside Actions."""


def find_file(git: Repository, commit: str) -> str | None:
    """The workflow that uses Backline's action."""
    for name, entry in read_folder(git, f"{commit}:{_FOLDER}").items():
        if entry.is_file and name.endswith((".yml", ".yaml")):
            path = f"{_FOLDER}/{name}"
            if _USES_BACKLINE.search(git.read_file(commit, path, MAX_FILE_BYTES) or b""):
                return path
    return None


def read_note(git: Repository) -> RunNote | None:
    commit = git.commit_of(STATE_REF)
    content = commit and git.read_file(commit, NOTE_FILE, MAX_FILE_BYTES)
    try:
        return RunNote.model_validate_json(content) if content else None
    except ValidationError:
        return None


def find_workflow(git: Repository, commit: str, now: datetime) -> str | None:
    """Its file on the default branch's `commit`, or the ref that shows it to be at work."""
    if path := find_file(git, commit):
        return path
    note = read_note(git)
    if note is None or now - note.saved_at > ABANDONED_AFTER:
        return None
    if note.workflow is None:
        return STATE_REF
    return note.workflow if git.read_file(commit, note.workflow, 1) is not None else None
