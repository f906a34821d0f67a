"""Picking a request's change, and keeping an account of what that came to."""

from dataclasses import asdict, replace

from backline.features.backport.work import Work
from backline.git.commits import changed_paths, read_commit
from backline.github.pull_details import pulls_that_merged
from backline.planning.backport import by_hand
from backline.planning.backport.headings import is_changelog
from backline.planning.backport.picker import Options, Picker
from backline.planning.backport.results import Backport, Outcome, Prerequisite, Rule
from backline.service.digests import digest
from backline.store.base import Json
from backline.store.tables.backport import BackportRow, BackportState, SourceRow


def pick(work: Work, row: BackportRow, onto: str, *, markers: bool = False) -> Backport:
    """The same row on the same commit gives the same commits."""
    # The search is slow. On a line that has merely moved, one that found nothing is not repeated.
    was_in_vain = row.tried and row.report.get("conflicts") and not row.report["prerequisites"]
    options = Options(
        tuple(work.sources.included(name) for name in row.including),
        markers,
        0 if was_in_vain else Options.search_seconds,
    )
    committer = replace(work.repo.identity, date=f"@{int(row.due_at.timestamp())} +0000")
    with Picker(work.repo.git, committer) as picker:
        return picker.pick(work.sources.series(work.sources.stored(row.number)), onto, options)


def find_in(
    work: Work, source: SourceRow, commit: str, claimed: frozenset[str] = frozenset()
) -> Backport | None:
    """The pick that shows `commit` to have the source's change, if it has.

    `claimed` are commits whose pull request says that it backports the source.
    """
    options = Options(search_seconds=0, claimed=claimed)
    with Picker(work.repo.git) as picker:
        result = picker.pick(work.sources.series(source), commit, options)
    return result if result.outcome is Outcome.ALREADY else None


def attempt(source: SourceRow, *tips: str | None) -> str:
    """Equal for as long as picking again could tell nothing new."""
    return digest(source.merge_commit or (source.base, source.head_sha), tips)


def still_merges(work: Work, tip: str, target: str) -> bool:
    """Without a conflict, and without putting an entry under a release that was made meanwhile."""
    git = work.repo.git
    merge = ("merge-tree", "--write-tree", "--allow-unrelated-histories", tip, target)
    if git.run(*merge, accept=(0, 1)).status:
        return False
    if not (fork := git.merge_base(tip, target)):
        return True
    old, *sides = (read_commit(git, commit).tree for commit in (fork, tip, target))
    if not all(any(map(is_changelog, changed_paths(git, old, side))) for side in sides):
        return True
    with Picker(git) as picker:
        series = picker.open_pull(0, base=target, head=tip)
        result = picker.pick(series, target, Options(search_seconds=0))
    return not any(place.rule is Rule.CHANGELOG for place in result.places)


def mark_already(row: BackportRow, result: Backport) -> None:
    evidence = [each.evidence.commit for each in result.picks if each.evidence]
    landed = next(filter(None, reversed(evidence)), None)
    if landed != row.landed:
        row.landed, row.released_in = landed, None
    row.state, row.problem = BackportState.ALREADY, None
    # With no commit to name, `places` say what the line keeps instead, such as its own version.
    row.report = {"outcome": result.outcome, "is_moot": not landed and bool(result.places)}
    row.branch_id = row.pull_number = None


def report(work: Work, row: BackportRow, result: Backport, start: str | None = None) -> Json:
    """`start` is the branch on which a person would finish it, if not the target."""
    source, start = work.sources.stored(row.number), start or row.target
    # A clone of one branch would not otherwise get `origin/START`, nor an included commit.
    tracking = f"+refs/heads/{start}:refs/remotes/origin/{start}"
    included = (work.sources.included(name).changes[-1].commit.sha for name in row.including)
    fetch = [tracking, source.merge_commit or f"pull/{source.number}/head", *included]
    branch = f"manual-{row.number}-to-{row.target}"
    steps = by_hand.commands(result, start=f"origin/{start}", branch=branch, fetch=fetch)
    steps.append(f"# Then push the branch, and open a pull request against {start}.")
    return {
        "outcome": result.outcome,
        "onto": result.onto,
        "picks": [
            {
                "source": each.source,
                "subject": each.subject,
                "outcome": each.outcome,
                "earlier": each.evidence and each.evidence.commit,
                "is_moot": each.outcome is Outcome.ALREADY and bool(each.places),
            }
            for each in result.picks
        ],
        "conflicts": list(result.conflicts),
        "prerequisites": [_named(work, each) for each in result.prerequisites],
        "by_hand": steps if result.conflicts else [],
        "places": [asdict(place) for place in result.places],
        "warnings": [asdict(warning) for warning in result.warnings],
        "repeats": [each.source for each in result.repeats],
        "stale_manifests": [asdict(manifest) for manifest in result.stale_manifests],
        "version_changes": [asdict(change) for change in result.version_changes],
    }


def needs_review(report: Json) -> bool:
    doubts = ("places", "warnings", "repeats", "stale_manifests", "version_changes")
    return report.get("outcome") != Outcome.CLEAN or any(report.get(key) for key in doubts)


def _named(work: Work, needed: Prerequisite) -> Json:
    """`name` is for `--with`. It is a pull request only if that is exactly what was tried."""
    pull = next(iter(pulls_that_merged(work.repo.api, needed.commit)), None)
    is_whole = pull and (pull.number, pull.merge_commit_sha) == (needed.pull, needed.commit)
    return {
        "name": f"#{needed.pull}" if is_whole else needed.commit[:12],
        "pull": pull and pull.number,
        "commit": needed.commit,
        "subject": needed.subject,
        "size": str(needed.size),
    }
