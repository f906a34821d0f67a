"""Reruns failed jobs. Each rerun is stored before it is requested, so a crash cannot lose it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import groupby

import httpx
from sqlalchemy import delete, select

from backline.errors import InputError
from backline.features.ci.heads import FEATURE, FollowedCommit, cache_drop, save_head
from backline.features.ci.stored_attempts import Reading, build_memo, is_on_buildkite, latest
from backline.github import actions
from backline.github.errors import RefusedError, UnavailableError
from backline.phrases import listed
from backline.planning.ci.checks import Outcome
from backline.planning.ci.situation import Reason, Rerun, Situation
from backline.planning.ci.verdict import Verdict, judge
from backline.service.repo import Repo
from backline.store.tables.ci import AttemptRow, RerunRow, RerunState

MAX_AGE = timedelta(days=30)
"""GitHub's own limit."""
BEFORE_INSTALLATION = timedelta(days=1)
"""Installing the App must not set all the old failures running."""
MAX_FOR_A_CHECK = 5
"""The most reruns of one check. Reruns after a registration have no other limit."""
_WHY = {Reason.FLAKY: "it looks flaky", Reason.REGISTRATION: "what it needs is now registered"}


class Reruns:
    def __init__(self, repo: Repo, subject: FollowedCommit, reading: Reading) -> None:
        self._repo, self._subject, self._reading = repo, subject, reading
        self._own = {"repository_id": repo.id, "sha": subject.head.sha}
        self._attempts = {row.key: row for row in reading.rows}
        self._may_act = subject.is_live and repo.row.config_error is None
        with repo.context.database.read() as session:
            rows = session.scalars(select(RerunRow).filter_by(**self._own))
            self._rows = {r.attempt_key: r for r in rows if r.attempt_key in self._attempts}

    def judge(self, situation: Situation) -> Verdict:
        """The verdict, once the reruns that it calls for have been asked for."""
        verdict = judge(self._counted_in(situation))
        if verdict.rerun_now:
            self._intend(verdict.rerun_now)
        for rows in self._due():
            self._send(rows)
        refusals = {row.refusal for row in self._rows.values() if row.refusal}
        self._reading.notes += [f"A rerun was refused: {refusal}" for refusal in sorted(refusals)]
        if not refusals:
            return verdict
        # The budget that a refusal frees is spent at the next reading.
        return judge(self._counted_in(situation, may_add=False))

    def _counted_in(self, situation: Situation, *, may_add: bool = True) -> Situation:
        taken = tuple(
            Rerun(one.name, one.source, one.number, Reason(row.reason), row.at)
            for key, row in sorted(self._rows.items())
            if row.state != RerunState.REFUSED
            for one in [self._attempts[key]]
        )
        spent = Counter(rerun.check for rerun in taken)
        oldest = max(situation.now - MAX_AGE, self._repo.row.added_at - BEFORE_INSTALLATION)
        possible = {
            (one.name, one.source, one.number)
            for key, one in self._attempts.items()
            if one.job and key not in self._rows and one.started_at > oldest
            if self._may_act and may_add and spent[one.name, one.source] < MAX_FOR_A_CHECK
        }
        attempts = (replace(a, can_rerun=(*a.check, a.id) in possible) for a in situation.attempts)
        return replace(situation, attempts=tuple(attempts), reruns=taken)

    def _intend(self, reruns: Sequence[Rerun]) -> None:
        keys = {(one.name, one.source, one.number): key for key, one in self._attempts.items()}
        with self._repo.context.database.write() as session:
            for rerun in reruns:
                key = keys[(*rerun.check, rerun.attempt)]
                about = {"reason": rerun.reason, "at": rerun.at, "state": RerunState.INTENDED}
                self._rows[key] = session.merge(RerunRow(**self._own, attempt_key=key, **about))

    def _due(self) -> list[list[AttemptRow]]:
        """The reruns to send, grouped by request. An attempt that was already rerun is left out."""
        newest = latest(self._reading.rows)
        intended = {key for key, row in self._rows.items() if row.state == RerunState.INTENDED}
        due = [row for row in newest if row.key in intended and row.job and self._may_act]
        batches = [[row] for row in due if is_on_buildkite(row)]
        on_actions = sorted((r for r in due if not is_on_buildkite(r)), key=lambda r: r.run or "")
        for run, group in groupby(on_actions, key=lambda row: row.run):
            if run not in self._reading.busy_runs:
                rows = list(group)
                # GitHub reruns all that failed, or one job; the next then waits for that to end.
                batches.append(rows if self._are_all_that_failed(rows) else rows[:1])
        return batches

    def _are_all_that_failed(self, rows: Sequence[AttemptRow]) -> bool:
        own = (row for row in latest(self._reading.rows) if row.run == rows[0].run)
        return all(row in rows for row in own if row.outcome == Outcome.FAILED)

    def _send(self, rows: Sequence[AttemptRow]) -> None:
        try:
            self._request(rows)
        except UnavailableError:
            # It may have taken effect. The next reading will show.
            self._reading.is_partial = True
        except (RefusedError, InputError) as error:
            if "already running" in str(error):
                self._reading.is_partial = True
            else:
                self._refused(rows, error)
        else:
            names = listed([row.name for row in rows])
            why = _WHY[Reason(self._rows[rows[0].key].reason)]
            self._finish(rows, RerunState.ASKED, None, f"Ran {names} again: {why}.")

    def _request(self, rows: Sequence[AttemptRow]) -> None:
        first, api, head = rows[0], self._repo.api, self._subject.head
        assert first.run and first.job
        if self._reading.buildkite and is_on_buildkite(first):
            cache_drop(head, build_memo(first.run))
            with self._repo.context.database.write() as session:
                save_head(session, head, memo=head.memo)
            self._reading.buildkite.retry(first.run, first.job)
        elif self._are_all_that_failed(rows):
            # This also brings back the jobs that their failure cancelled.
            actions.rerun_failed_jobs(api, first.run)
        else:
            actions.rerun_job(api, first.job)

    def _refused(self, rows: Sequence[AttemptRow], error: RefusedError | InputError) -> None:
        reason = error.reason if isinstance(error, RefusedError) else error.cause
        if isinstance(error, RefusedError) and error.status == httpx.codes.LOCKED:
            # A dry run. The rerun is still to be done when that ends.
            with self._repo.context.database.write() as session:
                for row in rows:
                    session.execute(delete(RerunRow).filter_by(**self._own, attempt_key=row.key))
            for row in rows:
                self._rows[row.key].state, self._rows[row.key].refusal = RerunState.REFUSED, reason
        else:
            self._finish(rows, RerunState.REFUSED, reason, f"A rerun was refused: {reason}")

    def _finish(
        self, rows: Sequence[AttemptRow], state: RerunState, refusal: str | None, outcome: str
    ) -> None:
        with self._repo.context.transaction() as tx:
            for row in rows:
                rerun = self._rows[row.key]
                rerun.state, rerun.refusal = state, refusal
                tx.session.merge(rerun)
            tx.record(self._repo.id, FEATURE, self._subject.title, outcome)
