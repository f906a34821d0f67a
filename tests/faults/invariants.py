"""What must hold once the faults have stopped. Each function yields what does not."""

import re
from collections import Counter

from backline.store.tables.backport import BackportRow
from backline.store.tables.core import ActivityRow, CommandRow, JobRow
from backline.store.tables.release import ReleaseRow
from tests.service.world import LINE


def violations(run):
    for story in run.stories:
        for check in (_outcomes, repeats, _no_lost_commit):
            yield from (f"{story.name}: {fault}" for fault in check(run, story))
    for job in run.rows(JobRow):
        if (job.error or "").startswith("Internal error"):
            yield f"{job.kind}: {job.error}"
        elif job.state == "failed" and job.comment_id:
            yield f"{job.kind} failed, and whoever asked was not told: {job.error}"
    for process in run.processes.values():
        yield from _tracebacks(process.log)


def _tracebacks(log):
    for entry in re.split(r"\n(?=\d{4}-)", log.read_text(errors="replace")):
        if "Traceback (most recent" in entry and not is_dbos_missing_its_database(entry):
            yield f"{log} shows an unforeseen error: {entry.strip().splitlines()[-1]}"


def is_dbos_missing_its_database(entry):
    """DBOS prints a traceback whenever the database is away. Its first frame is what caught it."""
    last = entry.rpartition("Traceback (most recent call last):")[2]
    files = re.findall(r'File "([^"]+)"', last)
    is_caught_by_dbos = bool(files) and "/dbos/" in files[0]
    has_left_a_job = any("/backline/service/" in file for file in files)
    return is_caught_by_dbos and not has_left_a_job and "OperationalError" in last


def _outcomes(run, story):
    own = {"repository_id": story.repo.id}
    commands = run.rows(CommandRow, **own)
    if sorted(row.comment_id for row in commands) != sorted(c.id for c in story.commands):
        yield "the stored commands are not those that were given"
    recorded = run.rows(ActivityRow, **own, kind="command")
    outcomes = [row for row in recorded if not (row.outcome or "").startswith("Failed")]
    if len(outcomes) != len(story.commands) or any(row.handled != 1 for row in commands):
        yield f"{len(story.commands)} commands had {len(outcomes)} outcomes"
    states = {row.number: row.state for row in run.rows(BackportRow, **own)}
    if states != {source.number: state for source, state in story.outcomes.items()}:
        yield f"the backports ended as {states}"
    if (releases := [row.state for row in run.rows(ReleaseRow, **own)]) != ["done"]:
        yield f"the releases ended as {releases}"
    answers = sum("| Command |" in comment.body for comment in story.thread.app_comments)
    if answers != sum(comment.body == "/backline help" for comment in story.commands):
        yield "`/backline help` was not answered exactly once"


def repeats(run, story):
    repo, bot = story.repo, run.github.app.bot
    heads = sorted(pull.head for pull in repo.pulls if pull.user is bot)
    if heads != sorted(story.expected_heads):
        yield f"pull requests came from {heads}"
    for thread in repo.issues:
        said = [comment.body for comment in thread.app_comments]
        markers = Counter(re.findall(r"<!-- backline:\w+ -->", "".join(said)))
        if len(set(said)) < len(said) or max(markers.values(), default=1) > 1:
            yield f"a comment on #{thread.number} was repeated"
    run.julia.registrator.answer()
    asked = [each for each in run.julia.registrator.triggers if each.source.repo is repo]
    if len(asked) != 1:
        yield f"Registrator was asked {len(asked)} times"


def _no_lost_commit(_run, story):
    for pull, commits in story.own_commits.items():
        for commit in commits:
            if story.repo.git.run("rev-list", commit, f"^{LINE}").strip():
                yield f"a person's commit on #{pull.number} was lost"
