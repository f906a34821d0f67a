"""Finding a change in a pull request that was not made for the request, so as not to repeat it."""

import re
from itertools import islice
from posixpath import basename

from backline.features.backport.picking import find_in
from backline.features.backport.work import Work
from backline.git.commits import changed_paths, read_commit
from backline.github import pulls
from backline.github.pull_details import recently_updated
from backline.github.pulls import Pull
from backline.planning.backport import messages
from backline.store.tables.backport import BackportRow, BackportState, BranchRow, SourceRow

MAX_LISTED = 100
MAX_COMPARED = 30
_CLAIM = r"(?:manual\w* )?(?:back-?port|cherry[ -]pick)\w*(?: of| for| from)?"


def is_elsewhere(work: Work, row: BackportRow, own: BranchRow | None) -> bool:
    """If so, the row is changed to say where."""
    source = work.sources.stored(row.number)
    if row.target not in work.open_pulls:
        listed = recently_updated(work.repo.api, "open", base=row.target)
        work.open_pulls[row.target] = list(islice(listed, MAX_LISTED))
    others = [pull for pull in work.open_pulls[row.target] if not own or pull.number != own.number]
    others = sorted(others, key=lambda pull: not _is_likely(pull, source))[:MAX_COMPARED]
    work.repo.fetch_heads([(pull.number, pull.head.sha) for pull in others])
    found = next((pull for pull in others if _holds(work, pull, source)), None)
    if found:
        row.state, row.problem = BackportState.ELSEWHERE, None
        row.branch_id, row.pull_number = None, found.number
    return found is not None


def was_merged_elsewhere(work: Work, row: BackportRow) -> bool:
    """Whether the pull request that held it has put it on the line. If so, the row says that."""
    if row.state != BackportState.ELSEWHERE or row.pull_number is None:
        return False
    pull = pulls.get_pull(work.repo.api, row.pull_number)
    if not pull.merged_at or not pull.merge_commit_sha or pull.base.ref != row.target:
        return False
    git, source = work.repo.git, work.sources.stored(row.number)
    landed = pull.merge_commit_sha
    if not (git.commit_of(landed) and git.is_ancestor(landed, work.tip_of(row.target))):
        # It may have been merged since this job fetched.
        line = f"refs/heads/{row.target}"
        work.repo.fetch([f"+{line}:{line}"])
        work.tips[row.target] = read_commit(git, line).sha
    work.repo.fetch_heads([(pull.number, pull.head.sha)])
    tip = work.tip_of(row.target)
    if not git.commit_of(landed) or not git.is_ancestor(landed, tip):
        return False
    claimed = _landed_by(work, pull, landed) if _claims(work, pull, source) else frozenset()
    # The line must have got it from this merge, and must have it still.
    if not all(find_in(work, source, commit, claimed) for commit in {landed, tip}):
        return False
    row.state, row.landed, row.released_in = BackportState.MERGED, landed, None
    return True


def says_it_backports(pull: Pull, source: SourceRow) -> bool:
    """By naming this very pull request. Two may share a title."""
    named = rf"(?:#{source.number}|{re.escape(source.url)})\b"
    claim = rf"(?im)^[^\w\n]*{_CLAIM} {named}"
    title = messages.title(pull.title)
    is_titled = title == messages.title(source.title) and f"(#{source.number})" in pull.title
    return is_titled or bool(re.search(claim, f"{title}\n{pull.body or ''}"))


def _is_likely(pull: Pull, source: SourceRow) -> bool:
    """Worth comparing first."""
    has_title = messages.title(pull.title) == messages.title(source.title)
    return has_title or f"#{source.number}" in pull.title or says_it_backports(pull, source)


def _claims(work: Work, pull: Pull, source: SourceRow) -> bool:
    """Ours say what they hold in their commits, and may quote anything in their descriptions."""
    return pull.author != work.repo.app.login and says_it_backports(pull, source)


def _holds(work: Work, pull: Pull, source: SourceRow) -> bool:
    git = work.repo.git
    head = git.commit_of(pull.head.sha)
    fork = head and git.merge_base(head, work.tip_of(pull.base.ref))
    if not head or not fork:
        return False
    # This only saves picks: a shared file name proves nothing.
    theirs = changed_paths(git, read_commit(git, fork).tree, read_commit(git, head).tree)
    is_related = not set(map(basename, work.sources.paths(source))).isdisjoint(
        map(basename, theirs)
    )
    is_claimed = _claims(work, pull, source)
    # One that was opened against the wrong base holds everything, and will not be merged.
    if not (is_related or is_claimed) or git.is_ancestor(str(source.merge_commit), head):
        return False
    claimed = git.run("rev-list", f"{fork}..{head}").text.split() if is_claimed else ()
    return find_in(work, source, head, frozenset(claimed)) is not None


def _landed_by(work: Work, pull: Pull, last: str) -> frozenset[str]:
    """Its merge or squash, and the copies of its commits that a rebase made."""
    git = work.repo.git
    fork = git.merge_base(pull.head.sha, f"{last}^")
    if not fork:
        return frozenset([last])

    def commits(tip: str) -> dict[str, str]:
        rows = git.run("log", "--format=%H %ae %at %s", f"{fork}..{tip}").text.split("\n")
        return dict(row.split(" ", 1) for row in rows if row)

    own = set(commits(pull.head.sha).values())
    return frozenset([last, *(sha for sha, made in commits(last).items() if made in own)])
