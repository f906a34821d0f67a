"""Which logs are worth a download. Each is read once, as a stream, and only its summary is kept."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import select, update

from backline.ci_logs.summary import MAX_TEXT, VERSION, LogSummary
from backline.errors import InputError
from backline.features.ci.heads import CommitFacts
from backline.features.ci.stored_attempts import Reading, is_on_buildkite, latest
from backline.github import actions, checks
from backline.github.errors import RefusedError, UnavailableError
from backline.julia.ci_config.actions import unrun_test_steps
from backline.julia.ci_config.channels import is_fixed
from backline.julia.ci_config.files import read_ci_documents
from backline.julia.source.testsets import checked_against_source
from backline.planning.ci.baseline import Baseline
from backline.planning.ci.checks import Outcome
from backline.planning.ci.log_formats import read_log
from backline.planning.ci.situation import Situation
from backline.planning.ci.wording import some_of
from backline.service.logs import redact
from backline.service.repo import Repo
from backline.store.tables.ci import AttemptRow

LOGS_PER_JOB = 20
"""Stop after this many, to let the repository's other jobs run."""
LOGS_PER_COMMIT = 300
MAX_TRIES = 6
_PLATFORM = re.compile(
    r"(?:ubuntu|linux|mac-?os|windows)(?:-(?:latest|intel|arm|[\d.]+))*"
    r"|\b(?:x64|x86(?:.64)?|aarch64|arm64|default)\b",
    re.IGNORECASE,
)


def wanted(
    rows: Sequence[AttemptRow], facts: CommitFacts, *, for_the_line: bool
) -> list[AttemptRow]:
    newest = [row for row in latest(rows) if row.job]
    failed = [row for row in rows if row.job and row.outcome == Outcome.FAILED]
    # A lost runner can show as a cancellation.
    cancelled = [
        row for row in newest if row.outcome == Outcome.CANCELLED and not is_on_buildkite(row)
    ]
    # Pkg picks the same versions on every platform, so one log speaks for them all.
    passed: dict[tuple[str, str], AttemptRow] = {}
    for row in sorted(newest, key=lambda each: each.name):
        if row.outcome == Outcome.PASSED and _shows_versions(row.name, facts, for_the_line):
            passed.setdefault((row.source, _PLATFORM.sub("", row.name)), row)
    failed.sort(key=lambda row: -row.number)
    # If a check both failed and passed, the installed versions tell chance from a change.
    red = {(row.name, row.source) for row in failed}
    green = latest(row for row in rows if row.job and row.outcome == Outcome.PASSED)
    turned = [row for row in green if (row.name, row.source) in red]
    return list(dict.fromkeys([*failed, *passed.values(), *turned, *cancelled]))[:LOGS_PER_COMMIT]


def wanted_for_base(repo: Repo, situation: Situation) -> list[AttemptRow]:
    """The runs that failures are compared with, where their logs are unread or out of date.

    Of a run that passed, only the installed versions are of use.
    """
    baseline = Baseline(situation)
    bases = {
        (base.name, base.source, base.id)
        for one in situation.attempts
        if one.outcome is Outcome.FAILED and one.log
        for base in (baseline.result_for(one), baseline.last_pass_for(one))
        if base and (base.log.version < VERSION if base.log else one.log.installed)
    }
    if not bases:
        return []
    own = select(AttemptRow).filter_by(repository_id=repo.id).where(AttemptRow.job.is_not(None))
    with repo.context.database.read() as session:
        rows = session.scalars(own.where(AttemptRow.number.in_([id for *_, id in bases]))).all()
    return [row for row in rows if (row.name, row.source, row.number) in bases and _is_due(row)]


def _is_due(row: AttemptRow) -> bool:
    """Whether to download the log. A failure's summary in an older format is read again."""
    is_outdated = row.log and row.outcome == Outcome.FAILED and row.log.get("version") != VERSION
    return (row.log is None or bool(is_outdated)) and row.log_tries < MAX_TRIES


def _shows_versions(check: str, facts: CommitFacts, for_the_line: bool) -> bool:
    jobs = [job for job in facts.jobs if job.reports_as(check)]
    tests = [job for job in jobs if job.runs_tests]
    if for_the_line:
        # Only a log can say which Julia `1` was.
        return any(not is_fixed(job.julia) for job in tests)
    return bool(facts.bumps) and bool(tests or not jobs)


def fetch_logs(repo: Repo, reading: Reading, rows: Sequence[AttemptRow]) -> bool:
    """False if some are left for another job."""
    due = sorted(filter(_is_due, rows), key=lambda row: row.log_tries)
    for row in due[:LOGS_PER_JOB]:
        summary, tries = _try_download(repo, reading, row)
        row.log = _redacted(summary.as_json()) if summary else row.log
        row.log_tries += tries
        reading.is_partial |= _is_due(row)
        with repo.context.database.write() as session:
            own = update(AttemptRow).filter_by(id=row.id)
            session.execute(own.values(log=row.log, log_tries=row.log_tries))
    return all(row.log_tries and not row.log for row in due[LOGS_PER_JOB:])


def _redacted(value: Any) -> Any:
    """A job may print a token, and what is kept of its log is quoted in comments."""
    if isinstance(value, dict):
        return {key: _redacted(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(_redacted, value))
    return redact(value) if isinstance(value, str) else value


def _try_download(repo: Repo, reading: Reading, row: AttemptRow) -> tuple[LogSummary | None, int]:
    """Returns the summary, and how many of `MAX_TRIES` this attempt has used up."""
    try:
        summary = _download(repo, reading, row)
        if row.outcome != Outcome.PASSED and not (summary and summary.is_troubled):
            summary = _with_lost_runner(repo, row, summary)
        if summary and row.outcome == Outcome.FAILED:
            summary = checked_against_source(summary, repo.git, row.sha)
            summary = _with_skipped_steps(repo, row, summary)
    except UnavailableError:
        return None, 1
    except (RefusedError, InputError):
        return None, MAX_TRIES
    # A log can trail its job's end, so one that is absent gets a second try.
    return summary, MAX_TRIES // 2


def _download(repo: Repo, reading: Reading, row: AttemptRow) -> LogSummary | None:
    assert row.run and row.job
    if is_on_buildkite(row):
        if reading.buildkite is None:
            return None
        with reading.buildkite.log(row.run, row.job) as chunks:
            return read_log(chunks)
    try:
        with actions.job_log(repo.api, row.job) as chunks:
            return read_log(chunks)
    except RefusedError as error:
        if error.status != 404:
            raise
        return None


def _with_skipped_steps(repo: Repo, row: AttemptRow, log: LogSummary) -> LogSummary:
    """A step that a failure kept from running leaves no trace in the log."""
    if is_on_buildkite(row) or log.stopped or not log.failures or not repo.git.commit_of(row.sha):
        return log
    assert row.job
    steps = actions.list_steps(repo.api, row.job)
    failed = next((step for step in steps if step.conclusion == "failure"), None)
    skipped = [step.name for step in steps if step.conclusion == "skipped"]
    if not (failed and skipped):
        return log
    unrun = unrun_test_steps(read_ci_documents(repo.git, row.sha), failed.name, skipped)
    if not unrun:
        return log
    names = some_of([f'"{name[:MAX_TEXT]}"' for name in unrun], 3)
    return replace(log, stopped=f"A step failed, so the tests in {names} never ran.")


def _with_lost_runner(repo: Repo, row: AttemptRow, log: LogSummary | None) -> LogSummary | None:
    """A runner that vanishes cannot log that it did. GitHub says so in an annotation."""
    if is_on_buildkite(row):
        return log
    messages = checks.annotation_messages(repo.api, row.number)
    lost = read_log(["\n".join(messages).encode("utf-8", "replace")]).lost_runner
    return replace(log or LogSummary(), lost_runner=lost) if lost else log
