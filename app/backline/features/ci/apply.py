"""Read a commit's CI, judge it, and act.

Events only trigger this, so their order does not matter.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import delete

from backline.features.ci import control_runs, heads, last_release, logs, reporting
from backline.features.ci.config import CiConfig
from backline.features.ci.heads import (
    CommitFacts,
    FollowedCommit,
    cache_get,
    load_facts,
    load_followed,
    save_head,
)
from backline.features.ci.load import RESOLUTION_KEY, load_situation
from backline.features.ci.queries import status_of
from backline.features.ci.reruns import Reruns
from backline.features.ci.stored_attempts import FINGERPRINT, Reading, open_buildkite, read_attempts
from backline.planning.ci import causes
from backline.planning.ci.checks import Outcome, histories
from backline.planning.ci.situation import Situation
from backline.planning.ci.verdict import State, Verdict
from backline.service.context import Transaction
from backline.service.digests import digest
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.service.signals import CiChanged
from backline.store.tables.ci import AttemptRow, CheckAttempt, CheckRow, HeadRow

MAX_DEBOUNCES = 12
"""A burst of events that never pauses is read after this many delays."""
RETRY_SECONDS = 120
MAX_TIMER_DELAY = timedelta(hours=1)
"""Anything later is left to the sweep."""
_WORDS = {Outcome.PASSED: "passing", Outcome.PENDING: "pending", Outcome.SKIPPED: "skipped"}


@repository_job("ci.pause")
def read_debounced(repo: Repo, sha: str) -> None:
    """Wait for a pause in the events, so that a burst of them causes one reading."""
    delay = repo.context.settings.ci_delay_seconds
    with repo.context.transaction() as tx:
        head = tx.session.get(HeadRow, (repo.id, sha))
        if head is None:
            return
        if head.last_event_at and head.burst_began_at:
            is_recent = abs(tx.now - head.last_event_at).total_seconds() < delay
            is_overdue = (tx.now - head.burst_began_at).total_seconds() >= delay * MAX_DEBOUNCES
            if delay and is_recent and not is_overdue:
                tx.enqueue(read_debounced(repo.id, sha=sha), delay=delay)
                return
        head.burst_began_at = None
    evaluate(repo, sha)


@repository_job("ci.review")
def read_if_due(repo: Repo, sha: str) -> None:
    with repo.context.database.read() as session:
        head = session.get(HeadRow, (repo.id, sha))
    if head and head.review_at and head.review_at <= repo.context.clock():
        evaluate(repo, sha)


@repository_job(heads.READ)
def read_head(repo: Repo, sha: str) -> None:
    evaluate(repo, sha)


def evaluate(repo: Repo, sha: str) -> FollowedCommit | None:
    """Bring everything about the commit up to date."""
    repo.read_config_once()
    with repo.context.database.read() as session:
        subject = load_followed(session, repo.id, sha, repo.context.clock())
    if subject is None or repo.is_watched:
        return None
    facts = load_facts(repo, subject)
    if facts.committed_at is None and not subject.is_live:
        # Force-pushed away, so GitHub may know nothing of it either.
        reporting.report(repo, subject)
        return subject
    reading = read_attempts(repo, subject, open_buildkite(repo))
    logged = logs.wanted(reading.rows, facts, for_the_line=subject.pull is None)
    if not logs.fetch_logs(repo, reading, logged):
        return _continue_later(repo, subject)
    release = _read_release(repo, subject, reading.rows)
    situation = load_situation(repo, subject, reading.rows, facts, logged, release)
    if of_the_base := logs.wanted_for_base(repo, situation):
        if not logs.fetch_logs(repo, reading, of_the_base):
            return _continue_later(repo, subject)
        situation = load_situation(repo, subject, reading.rows, facts, logged, release)
    verdict = Reruns(repo, subject, reading).judge(situation)
    if subject.head.branch == repo.row.default_branch:
        # Backline opens nothing against it, so it must not offer to.
        verdict = replace(verdict, run_control=False)
    with repo.context.transaction() as tx:
        if verdict.run_control and subject.is_live and CiConfig.stored_in(repo.row).baseline:
            control_runs.want_unasked(tx, repo.row, subject, release)
        _store_checks(tx, subject.head, reading.rows, situation, verdict)
        _propagate_results(repo, tx, subject, reading.rows)
        _plan_next_reading(repo, tx, subject, reading, verdict)
        _store_verdict(tx, subject, reading, facts, verdict)
    reporting.report(repo, subject)
    return subject


def _continue_later(repo: Repo, subject: FollowedCommit) -> FollowedCommit:
    with repo.context.transaction() as tx:
        save_head(tx.session, subject.head, memo=subject.head.memo)
        tx.enqueue(read_head(repo.id, sha=subject.head.sha))
    return subject


def _read_release(
    repo: Repo, subject: FollowedCommit, rows: Sequence[AttemptRow]
) -> last_release.Released | None:
    """Read the last release's CI first, or the release gate would fail and then pass."""
    has_failed = any(row.outcome == Outcome.FAILED for row in rows)
    release = last_release.find(repo, subject) if subject.is_on_the_line and has_failed else None
    if release and subject.is_live:
        with repo.context.transaction() as tx:
            # Save the link to the release first, so that reading it wakes this commit after a
            # crash.
            save_head(tx.session, subject.head, memo=subject.head.memo)
            read_at = heads.follow_head(tx, repo.id, release.commit, subject.head.branch).read_at
        if read_at is None:
            evaluate(repo, release.commit)
    return release


def _store_checks(
    tx: Transaction,
    head: HeadRow,
    rows: Sequence[AttemptRow],
    situation: Situation,
    verdict: Verdict,
) -> None:
    own = {"repository_id": head.repository_id, "sha": head.sha}
    by_id = {(row.name, row.source, row.number): row for row in rows}
    found = {one.attempt.check: one for one in verdict.checks if one.attempt}
    tx.session.execute(delete(CheckRow).filter_by(**own))
    for check, history in histories(situation.attempts).items():
        attempt, diagnosis = causes.effective_history(history)[-1], found.get(check)
        row = by_id[(*check, attempt.id)]
        tx.session.add(
            CheckRow(
                **own,
                source=row.kind,
                name=row.name,
                state=_WORDS.get(attempt.outcome, "failing"),
                reported=row.reported,
                url=row.url,
                cause=diagnosis.cause.value if diagnosis else None,
                evidence=list(diagnosis.evidence) if diagnosis else [],
                attempts=[
                    CheckAttempt(
                        one.outcome.value, by_id[(*check, one.id)].reported, one.started_at, one.url
                    )
                    for one in history
                ],
            )
        )


def _propagate_results(
    repo: Repo, tx: Transaction, subject: FollowedCommit, rows: Sequence[AttemptRow]
) -> None:
    head = subject.head
    finished = [(r.key, r.outcome, bool(r.log)) for r in rows if r.outcome != Outcome.PENDING]
    results = digest(finished) if finished else None
    if results != head.results and subject.counts_for_the_line:
        heads.enqueue(tx, heads.LINES, head.repository_id)
        heads.read_failing_pulls(tx, head.repository_id, head.branch)
    if results != head.results:
        content = subject.control.base_sha if subject.control else head.sha
        for sha in last_release.compared_with(repo, tx.session, content):
            tx.enqueue(read_head(repo.id, sha=sha))
    if subject.control:
        heads.enqueue(tx, heads.CONTROLS, head.repository_id)
    save_head(tx.session, head, results=results)


def _plan_next_reading(
    repo: Repo, tx: Transaction, subject: FollowedCommit, reading: Reading, verdict: Verdict
) -> None:
    head, due = subject.head, verdict.review_at
    is_fresh = tx.now - (head.last_event_at or head.seen_at) <= MAX_TIMER_DELAY
    if reading.is_partial and is_fresh and (subject.is_live or _is_a_baseline(repo, tx, subject)):
        tx.enqueue(read_head(head.repository_id, sha=head.sha), delay=RETRY_SECONDS)
    if due and due != head.review_at and due - tx.now <= MAX_TIMER_DELAY and subject.is_live:
        delay = max(0, (due - tx.now).total_seconds()) + 1
        tx.enqueue(read_if_due(head.repository_id, sha=head.sha), delay=delay)


def _is_a_baseline(repo: Repo, tx: Transaction, subject: FollowedCommit) -> bool:
    """Whether other commits may be compared with it. A pull request's old head is not."""
    head, is_merged = subject.head, subject.pull and subject.pull.state == "merged"
    if subject.control or head.on_line_at or is_merged:
        return True
    return bool(last_release.heads_after(repo, tx.session, head.sha))


def _store_verdict(
    tx: Transaction, subject: FollowedCommit, reading: Reading, facts: CommitFacts, verdict: Verdict
) -> None:
    head, before = subject.head, status_of(subject.head)
    notes = [*verdict.notes, *dict.fromkeys(reading.notes)]
    has_run = any(row.outcome != Outcome.SKIPPED for row in reading.rows)
    moments = [row.started_at for row in reading.rows]
    # The sweep reads a commit again unless GitHub's reports still have this fingerprint.
    heads.cache_put(head, FINGERPRINT, None, None if reading.is_partial else reading.fingerprint)
    save_head(
        tx.session,
        head,
        state=_simple_state(verdict) if has_run else "none",
        summary=verdict.sentence,
        verdict=verdict.as_json() | {"notes": notes, "reported": bool(reading.rows)},
        memo=head.memo,
        has_failures=any(one.attempt and one.attempt.has_failed for one in verdict.checks),
        is_unresolved=cache_get(head, RESOLUTION_KEY) is not None,
        read_at=tx.now,
        changed_at=max(moments, default=head.seen_at if subject.pull else facts.committed_at),
        review_at=verdict.review_at,
    )
    after = status_of(head)
    if after and after != before:
        tx.announce(CiChanged(head.repository_id, head.sha))
        is_news = after.is_settled or verdict.state is State.WAITING
        # Results from before the App was installed are not logged as activity.
        if is_news and after.reported and (before or subject.pull) and not subject.control:
            tx.record(head.repository_id, heads.FEATURE, subject.title, f"{after.sentence}.")


def _simple_state(verdict: Verdict) -> str:
    if verdict.state is State.GREEN:
        return "passing"
    is_red = any(
        one.blocks and one.attempt and one.attempt.has_failed and not one.is_rerunning
        for one in verdict.checks
    )
    return "failing" if is_red or verdict.state is State.FAILING else "pending"
