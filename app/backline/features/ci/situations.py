"""Gathering everything that a commit's verdict depends on."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.features.ci import last_release, resolver_check, stored_attempts
from backline.features.ci.config import CiConfig
from backline.features.ci.facts import Facts
from backline.features.ci.heads import Subject
from backline.features.ci.registrations import registered_since_green
from backline.github.checks import required_checks
from backline.planning.ci.causes import standing
from backline.planning.ci.checks import Attempt, Outcome, histories, matches
from backline.planning.ci.situation import Situation
from backline.service.repo import Repo
from backline.store.tables.ci import AttemptKind, AttemptRow

REQUIRED = "required"


def load_situation(
    repo: Repo,
    subject: Subject,
    rows: Sequence[AttemptRow],
    facts: Facts,
    logged: Sequence[AttemptRow],
    release: last_release.Released | None,
) -> Situation:
    """Without reruns. Only the logs of `logged` count, whatever was read on the way here."""
    head, pull, policy = subject.head, subject.pull, CiConfig.stored_in(repo.row).policy
    shown = {row.key for row in logged}
    own = tuple(
        one if row.key in shown else replace(one, log=None)
        for row in stored_attempts.counted(rows)
        for one in [stored_attempts.as_attempt(row)]
    )
    newest = [standing(history)[-1] for history in histories(own).values()]
    failed = [one for one in newest if one.has_failed]
    required = _required(repo, subject, rows)
    with repo.context.database.read() as session:
        base = last_release.results(session, repo.id, release) if release else None
        if pull:
            base = _base(session, subject) if failed else ()
        else:
            required -= _only_for_pull_requests(session, subject) - {one.name for one in own}
    resolved = resolver_check.resolve(repo, subject, failed)
    # What is said of a whole Buildkite build holds for its jobs.
    builds = {row.name for row in rows if row.kind == AttemptKind.STATUS and row.run}
    advisory = [f"{name}/*" for name in sorted(builds) if matches(name, policy.advisory)]
    situation = Situation(
        branch=head.branch,
        pushed_at=head.seen_at,
        now=repo.context.clock(),
        attempts=own,
        base=base,
        release=release.name if release else None,
        required=tuple(sorted(required)),
        draft=bool(pull and pull.draft),
        draft_skips_jobs=facts.draft_skips_jobs,
        markers=facts.markers,
        registrations=resolved.registrations,
        resolution=resolved.resolution,
        bumps=resolver_check.with_julias(repo, subject, facts.bumps, newest),
        policy=replace(policy, advisory=(*policy.advisory, *advisory)),
    )
    return replace(situation, registered=registered_since_green(repo, situation))


def _required(repo: Repo, subject: Subject, rows: Sequence[AttemptRow]) -> set[str]:
    if subject.control:
        return set()
    branch = subject.head.branch
    names = set(subject.remembered(REQUIRED, branch, lambda: required_checks(repo.api, branch)))
    told = stored_attempts.told_by_their_jobs(rows)
    builds = {row.run for row in told if row.name in names}
    jobs = {row.name for row in rows if row.run in builds and row.outcome == Outcome.FAILED}
    return (names | jobs) - {row.name for row in stored_attempts.latest(rows) if row in told}


def _base(session: Session, subject: Subject) -> tuple[Attempt, ...]:
    head = subject.head
    history = stored_attempts.line_history(session, head.repository_id, head.branch)
    others = (other for other in history if other.sha != head.sha)
    return tuple(one for other in others for one in stored_attempts.attempts_on(session, other))


def _only_for_pull_requests(session: Session, subject: Subject) -> set[str]:
    """Checks that reported on merged pull requests, and never on a commit of the line."""
    head = subject.head
    history = stored_attempts.line_history(session, head.repository_id, head.branch)
    names = select(AttemptRow.name).filter_by(repository_id=head.repository_id).distinct()

    def on(shas: list[str]) -> set[str]:
        return set(session.scalars(names.where(AttemptRow.sha.in_(shas))))

    commits = [other.sha for other in history if other.on_line_at]
    return on([other.sha for other in history if not other.on_line_at]) - on(commits)
