"""The default branch's changes that a line lacks, best first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from backline.errors import InputError
from backline.git.commits import Commit, changed_paths, read_commit, read_log
from backline.git.repository import Repository
from backline.git.sandbox import Sandbox, ScratchSandbox
from backline.phrases import counted
from backline.planning.backport import messages
from backline.planning.backport.presence import MAX_HISTORY
from backline.planning.backport.results import Outcome, Size
from backline.planning.candidates import scoring
from backline.planning.candidates.examination import Examination, Examiner, LineState
from backline.planning.candidates.habits import Habits, learn, nearby_lines
from backline.planning.candidates.links import Link, Relation, find_links
from backline.planning.candidates.mainline import Entry, Index, first_parents, read_entries
from backline.planning.candidates.traits import traits_of
from backline.planning.lines.branches import LineRules

#: Of a line that is further behind, only the newest changes are ranked unless all are asked for.
MAX_CHANGES = 1000
#: The picker's rules are tried on the best this many that may need them. The rest keep git's word.
MAX_RECONCILED = 20
#: How many are offered in one command.
OFFERED = 10
APPLIES: dict[str, str] = {
    Outcome.CLEAN: "applies",
    Outcome.RECONCILED: "applies once reconciled",
    Outcome.CONFLICT: "conflicts",
}


@dataclass(frozen=True)
class FollowUp:
    """A change that the line took, and that a candidate reverts or fixes."""

    relation: Relation
    commit: str
    pull: int | None
    #: The line's commit that brought it.
    backport: str
    #: A clause about the candidate.
    reason: str


@dataclass(frozen=True)
class Candidate:
    commit: str
    title: str
    pull: int | None
    outcome: Outcome
    size: Size
    score: float
    reasons: tuple[str, ...]
    follows: tuple[FollowUp, ...] = ()
    fixed_by: tuple[str, ...] = ()
    """Later commits that say that they fix it."""

    @property
    def tier(self) -> int:
        """It counts before the score: follow-ups come first, and among them reverts."""
        order = list(Relation)
        return min((order.index(each.relation) for each in self.follows), default=len(order))

    @property
    def is_likely(self) -> bool:
        return bool(self.follows) or self.score > scoring.ORDINARY


@dataclass(frozen=True)
class Memory:
    """What a later ranking of the same line need not work out again."""

    tip: str = ""
    fork: str = ""
    examinations: dict[str, Examination] = field(default_factory=dict)
    habits: Habits = field(default_factory=Habits)


@dataclass(frozen=True)
class Ranking:
    candidates: tuple[Candidate, ...]
    #: Every change since the fork, newest first.
    changes: tuple[str, ...]
    memory: Memory

    @property
    def unranked(self) -> int:
        """How many older changes were beyond the limit."""
        return len(self.changes) - len(self.memory.examinations)


@dataclass(frozen=True)
class KnownPull:
    """What git cannot tell: labels, and the number of a pull request that was rebased."""

    number: int
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    branch: str
    default_branch: str
    #: Every branch's commit.
    tips: Mapping[str, str]
    rules: LineRules = field(default_factory=LineRules)
    limit: int | None = MAX_CHANGES
    #: By merge commit.
    pulls: Mapping[str, KnownPull] = field(default_factory=dict)

    @property
    def nearby_tips(self) -> dict[str, str]:
        """Of the line, and of the others that its ranking learns from."""
        others = self.tips.keys() - {self.default_branch}
        return {name: self.tips[name] for name in nearby_lines(self.branch, others, self.rules)}


def rank(repository: Repository, question: Question, memory: Memory | None = None) -> Ranking:
    memory, tips = memory or Memory(), question.tips
    source, tip = tips[question.default_branch], read_commit(repository, tips[question.branch])
    if question.branch == question.default_branch:
        raise InputError(question.branch, "is the default branch; name a release line")
    with ScratchSandbox(repository) as sandbox:
        chain = first_parents(sandbox, source, tip.sha)
        fork = sandbox.commit_of(f"{chain[-1]}^") if chain else source
        if fork is None or (chain and chain[-1] in repository.shallow_commits()):
            raise InputError(question.branch, f"shares no history with {question.default_branch}")
        entries = [_numbered(e, question) for e in read_entries(sandbox, chain[: question.limit])]
        landed = read_log(sandbox, f"--max-count={MAX_HISTORY}", tip.sha, f"^{fork}")
        line = _line_state(tip, fork, landed, Index(entries))
        examiner = Examiner(sandbox, line)
        found = examiner.examine(entries, _still_valid(sandbox, memory, line, landed))
        lines = question.nearby_tips
        habits = memory.habits if memory.habits.lines == lines else learn(sandbox, source, lines)
        by_git = _best_first(_candidates(question, line, entries, found, habits))
        doubtful = [each.commit for each in by_git if found[each.commit].may_be_reconciled]
        tried = set(doubtful[:MAX_RECONCILED])
        for entry in entries:
            if entry.sha in tried and found[entry.sha].picked is None:
                found[entry.sha] = replace(found[entry.sha], picked=examiner.pick(entry))
    picked = (_with_outcome(c, found[c.commit].picked) if c.commit in tried else c for c in by_git)
    lacked = _best_first(each for each in picked if each.outcome is not Outcome.ALREADY)
    return Ranking(lacked, tuple(chain), Memory(tip.sha, fork, found, habits))


def _best_first(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    return tuple(sorted(candidates, key=lambda each: (each.tier, -each.score)))


def _with_outcome(candidate: Candidate, picked: Outcome | None) -> Candidate:
    outcome = picked or candidate.outcome
    gain = scoring.weight_of(outcome) - scoring.weight_of(candidate.outcome)
    return replace(candidate, outcome=outcome, score=round(candidate.score + gain, 3))


def _numbered(entry: Entry, question: Question) -> Entry:
    known = question.pulls.get(entry.sha)
    return replace(entry, change=replace(entry.change, pull=known.number)) if known else entry


def _line_state(tip: Commit, fork: str, landed: Sequence[Commit], index: Index) -> LineState:
    picks = (commit for commit in landed if not messages.reverted_commits(commit.message))
    picked = {entry.sha: each.sha for each in picks for entry in index.picked_by(each)}
    sources = {commit: index.likely_sources(commit) for commit in landed if len(commit.parents) < 2}
    resembled = {entry.sha: commit.sha for commit, each in sources.items() for entry in each}
    unexplained = [commit for commit, each in sources.items() if not each]
    return LineState(tip, fork, picked, resembled, unexplained)


def _still_valid(
    sandbox: Sandbox, memory: Memory, line: LineState, landed: Sequence[Commit]
) -> dict[str, Examination]:
    """The examinations of changes whose files the line has not touched since."""
    if memory.fork != line.fork or memory.tip not in {line.fork, *(each.sha for each in landed)}:
        return {}
    touched = set(changed_paths(sandbox, read_commit(sandbox, memory.tip).tree, line.tip.tree))
    return {
        sha: found
        for sha, found in memory.examinations.items()
        if not touched or (touched.isdisjoint(found.paths) and not found.misses_a_file)
    }


def _candidates(
    question: Question,
    line: LineState,
    entries: Sequence[Entry],
    found: Mapping[str, Examination],
    habits: Habits,
) -> Iterator[Candidate]:
    """Newest first."""
    lacked = {each.sha: each for each in entries if found[each.sha].outcome is not Outcome.ALREADY}
    mends, mended_by = defaultdict[str, list[Link]](list), defaultdict[str, list[Link]](list)
    for link in find_links(entries, found):
        mends[link.later.sha].append(link)
        mended_by[link.earlier.sha].append(link)
    for sha, entry in reversed(lacked.items()):
        own, known = found[sha], question.pulls.get(sha)
        follows = tuple(filter(None, (_follow_up(link, found) for link in mends[sha])))
        factors = [
            *scoring.of_traits(traits_of(entry, own.paths), habits, entry),
            *scoring.of_likeness(line.resembled.get(sha)),
            *scoring.of_examination(own),
            *scoring.of_other_lines(question.branch, habits.taken_by.get(sha, ())),
            *scoring.of_labels(question.branch, known.labels if known else ()),
            *scoring.of_later_changes(mended_by[sha]),
            *scoring.of_earlier_changes(x for x in mends[sha] if x.earlier.sha in lacked),
        ]
        reasons = (*(f"it {each.reason}" for each in follows), *scoring.explain(factors))
        score = scoring.total(factors)
        fixes = tuple(each.later.sha for each in mended_by[sha] if each.relation is Relation.FIXES)
        yield Candidate(
            sha, entry.title, entry.pull, own.outcome, own.size, score, reasons, follows, fixes
        )


def _follow_up(link: Link, found: Mapping[str, Examination]) -> FollowUp | None:
    earlier = link.earlier
    if (backport := found[earlier.sha].backport) is None:
        return None
    rewritten = counted(found[link.later.sha].rewrites.get(earlier.sha, 0), "line")
    verb = {
        Relation.REVERTS: "reverts",
        Relation.FIXES: "says that it fixes",
        Relation.FOLLOWS: "says that it follows up on",
        Relation.REWRITES: f"looks like a fix to {rewritten} of",
    }[link.relation]
    reason = f"{verb} {earlier.name}, which was backported as {backport[:9]}"
    return FollowUp(link.relation, earlier.sha, earlier.pull, backport, reason)
