"""Source pull requests, and the commits that each stands for."""

from collections.abc import Callable
from datetime import timedelta
from itertools import takewhile

from backline.errors import InputError
from backline.features.backport.records import Records
from backline.git.commits import changed_paths, read_commit
from backline.git.repository import Repository
from backline.github.errors import UnavailableError
from backline.github.pull_details import DetailedPull, get_detailed_pull, pulls_that_merged
from backline.planning.backport.changes import MergedPull, Series
from backline.planning.backport.facts import PullStage
from backline.planning.backport.messages import pull_number
from backline.planning.backport.picker import Options, Picker
from backline.planning.backport.report import Report, report_of
from backline.planning.backport.results import Outcome
from backline.service.repo import Repo
from backline.store.tables.backport import SourceDetails, SourceRow

# How long after a merge GitHub may not yet know which commits it brought.
INDEX_DELAY = timedelta(minutes=10)
# GitHub lists no more of a pull request's commits, so a count from here on may be short.
MAX_COUNTED = 250
# Asking GitHub about this many costs no more than confirming a guess.
FEW_COMMITS = 3


class Sources:
    def __init__(self, repo: Repo, records: Records) -> None:
        self._repo, self._records = repo, records
        self._series: dict[str, Series] = {}

    def read(self, number: int) -> SourceRow:
        """As GitHub shows it now."""
        pull = get_detailed_pull(self._repo.api, number)
        source = self._records.source(number)
        if pull:
            source = source or SourceRow(
                repository_id=self._repo.id, number=number, membership={}, triggers={}, remarks=[]
            )
            _copy(pull, source, self._repo.row.full_name.partition("/")[0])
        elif source is None:
            raise InputError(f"#{number}", "is not a pull request of this repository")
        elif source.state == PullStage.OPEN:
            # GitHub hides the pull requests of an account that it has flagged.
            source.state = PullStage.CLOSED
        self._records.save(source)
        return source

    def stored(self, number: int) -> SourceRow:
        return self._records.source(number) or self.read(number)

    def series(self, source: SourceRow) -> Series:
        name = f"#{source.number}"
        if name not in self._series:
            self._series[name] = self._merged(source) if source.merge_commit else self._open(source)
        return self._series[name]

    def paths(self, source: SourceRow) -> set[str]:
        return {
            path
            for change in self.series(source).changes
            for path in changed_paths(
                self._repo.git, change.base.tree if change.base else None, change.commit.tree
            )
        }

    def find_on(
        self, source: SourceRow, commit: str, claimed: frozenset[str] = frozenset()
    ) -> Report | None:
        """The pick that shows `commit` to have the source's change, if it has.

        `claimed` are commits whose pull request says that it backports the source.
        """
        options = Options(search_seconds=0, claimed=claimed)
        with Picker(self._repo.git) as picker:
            result = picker.pick(self.series(source), commit, options)
        return report_of(result) if result.outcome is Outcome.ALREADY else None

    def included(self, name: str) -> Series:
        """What `--with NAME` stands for. It must have been merged, and so reviewed."""
        if name.startswith("#"):
            source = self._records.source(int(name[1:]))
            if source is None or not source.merge_commit:
                source = self.read(int(name[1:]))
            if not source.merge_commit:
                raise InputError(name, "is not merged, so it cannot be included")
            return self.series(source)
        git = self._repo.git
        sha = git.commit_of(name)
        if not (sha and git.run("for-each-ref", "--count=1", "--contains", sha, "refs/heads").text):
            raise InputError(name, "is not a commit on any branch of this repository")
        with Picker(git) as picker:
            return picker.commits(sha)

    def _open(self, source: SourceRow) -> Series:
        self._repo.fetch_heads([(source.number, source.head_sha)])
        head = self._repo.git.commit_of(source.head_sha) or f"refs/pull/{source.number}/head"
        with Picker(self._repo.git) as picker:
            return picker.open_pull(source.number, base=f"refs/heads/{source.base}", head=head)

    def _merged(self, source: SourceRow) -> Series:
        assert source.merge_commit is not None
        if not self._repo.git.commit_of(source.merge_commit):
            # It was merged since our fetch, or into a branch that is gone.
            self._repo.fetch([f"+{source.merge_commit}:refs/pull/{source.number}/merged"])
        answers = dict(source.membership)

        def belongs(sha: str) -> bool:
            if sha not in answers:
                numbers = [pull.number for pull in pulls_that_merged(self._repo.api, sha)]
                if not numbers and not any(answers.values()):
                    self._require_indexed(source)
                answers[sha] = source.number in numbers
            return answers[sha]

        size = self._size(source, belongs)
        with Picker(self._repo.git) as picker:
            pull = MergedPull(source.number, source.merge_commit, source.head_sha, belongs, size)
            series = picker.merged_pull(pull)
        if answers != source.membership:
            source.membership = answers
            self._records.save(source)
        return series

    def _size(self, source: SourceRow, belongs: Callable[[str], bool]) -> int | None:
        """An upper bound on the commits that it landed. A tight one saves requests."""
        git, count = self._repo.git, source.details.commits or MAX_COUNTED
        last = read_commit(git, str(source.merge_commit))
        limit = count if count < MAX_COUNTED else None
        is_one_commit = len(last.parents) > 1 or pull_number(last.subject) == source.number
        if count <= FEW_COMMITS or is_one_commit:
            return limit
        self._repo.fetch_heads([(source.number, source.head_sha)])
        if git.commit_of(source.head_sha):
            base = source.details.base_commit
            guess = max(1, _guess_landed(git, last.sha, source.head_sha, base))
            if limit is None or guess < limit:
                oldest, before = (git.commit_of(f"{last.sha}~{n}") for n in (guess - 1, guess))
                if (guess == 1 or belongs(str(oldest))) and not (before and belongs(before)):
                    return guess
        return limit

    def _require_indexed(self, source: SourceRow) -> None:
        """Retry until GitHub lists its commits, or a rebase merge would be taken for a squash."""
        assert source.merge_commit and source.merged_at
        last = read_commit(self._repo.git, source.merge_commit)
        is_fresh = self._repo.context.clock() - source.merged_at < INDEX_DELAY
        could_be_rebased = pull_number(last.subject) != source.number
        if is_fresh and could_be_rebased and not pulls_that_merged(self._repo.api, last.sha):
            raise UnavailableError(f"GitHub does not yet list the commits of #{source.number}")


def _copy(pull: DetailedPull, source: SourceRow, owner: str) -> None:
    source.title, source.body, source.url = pull.title, pull.body or "", pull.html_url
    source.author, source.base, source.head_sha = pull.author, pull.base.ref, pull.head.sha
    source.state, source.merged_at = pull.outcome, pull.merged_at
    # Before the merge, that is a throw-away test merge.
    source.merge_commit = pull.merge_commit_sha if pull.merged_at else None
    source.details = SourceDetails(
        labels=tuple(label.name for label in pull.labels),
        reviewers=(
            *(account.login for account in pull.requested_reviewers or ()),
            *(f"{owner}/{team.slug}" for team in pull.requested_teams or ()),
        ),
        assignees=tuple(account.login for account in pull.assignees or ()),
        milestone=pull.milestone.number if pull.milestone else None,
        commits=pull.commits,
        base_commit=pull.base.sha,
    )


def _guess_landed(git: Repository, merge: str, head: str, base: str | None) -> int:
    """How many first-parent commits, ending in `merge`, a pull request put on its base branch.

    `base` is where that branch stood before, if known.
    """
    if merge == head:
        span = (merge, "--not", base or merge, "--")
        return int(git.run("rev-list", "--count", "--first-parent", "--ignore-missing", *span).text)
    # A rebase makes new commits, each with the author and the author's date of its original.
    authorship = "--format=%ae %at"
    own = git.run("log", authorship, head, "--not", merge, "--").text.splitlines()
    newest = git.run("log", authorship, "--first-parent", f"--max-count={len(own)}", merge, "--")
    return sum(1 for _ in takewhile(set(own).__contains__, newest.text.splitlines()))
