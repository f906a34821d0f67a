"""Reusing the backport of a change that another line has, where the change itself does not fit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from backline.git.commits import Commit, read_commit
from backline.git.merge import Merger
from backline.git.repository import Repository
from backline.git.sandbox import Sandbox
from backline.planning.backport import messages
from backline.planning.backport.changes import Change, change_of
from backline.planning.backport.line import Line, Step
from backline.planning.backport.markers import remaining_markers
from backline.planning.backport.presence import History
from backline.planning.backport.results import Neighbour, Outcome, Pick, PickWarning, Place, Rule
from backline.planning.backport.review import Reviewer
from backline.planning.lines.branches import LineRules

#: How many other lines' backports of one change are tried.
MAX_NEIGHBOURS = 5
_GUESSES = {Rule.ADJACENT, Rule.DELETION, Rule.WHITE_SPACE, Rule.MOVED_CODE}
# Such as `v255-stable`, `7-1-stable`, `REL_16_STABLE`, `openssl-3.0`, `rel_2_0`, `release-1.2.x`.
_LINE_NAME = re.compile(
    r"(?i)(rel_|v)?[\d._x-]*(stable|lts|maint(enance)?)([/_-]?v?[\d._x-]+)?"
    r"|([a-z]+[/_-])?v?\d+(\.(\d+|x)){1,2}([_-](branch|release|line))?|rel(_\d+){1,3}"
)


def line_tips(repository: Repository) -> dict[str, str]:
    """The tips of a clone's branches that are named like release lines, for `other_lines`.

    Any other branch may hold an experiment, or an earlier form of the change.
    """
    return {
        name: ref.commit
        for name, ref in repository.branches().items()
        if LineRules().precedence(name) is not None or _LINE_NAME.fullmatch(name)
    }


def doubts(picks: Sequence[Pick]) -> tuple[bool, int, bool]:
    """How far a result is from one to trust, for comparing two. All false: nothing to improve."""
    return (
        any(pick.outcome is Outcome.CONFLICT for pick in picks),
        sum(len(pick.warnings) for pick in picks),
        any(place.rule in _GUESSES for pick in picks for place in pick.places),
    )


class Neighbours:
    """`other_lines` has the tip of each branch in which to look for backports."""

    def __init__(
        self, sandbox: Sandbox, merger: Merger, line: Line, other_lines: Mapping[str, str]
    ) -> None:
        self._sandbox, self._merger, self._line = sandbox, merger, line
        self._branches = {tip: name for name, tip in other_lines.items() if tip != line.tip.sha}
        self._patches, self._reviewer = line.patches, Reviewer(sandbox, line.patches)

    def improve(self, step: Step) -> Step:
        """`step` reviewed, or in its place the same change from another line, if that is better."""
        step = self._reviewer.with_warnings(step)
        found = self._find(step.change) if self._branches and any(doubts([step.pick])) else ()
        return self.better([step], step.change, found) or self._reviewer.with_diffs(step)

    def better(
        self, steps: Sequence[Step], change: Change, neighbours: Sequence[Neighbour]
    ) -> Step | None:
        """One step for `change`, to take the place of `steps`, if a neighbour's backport does."""
        own = doubts([step.pick for step in steps])
        if not any(own):
            return None
        tried = (self._try(each, steps[0].before) for each in neighbours[:MAX_NEIGHBOURS])
        best = min(filter(None, tried), key=lambda step: doubts([step.pick]), default=None)
        if best is None or best.tree == steps[-1].tree:
            return None
        # On a tie a person's work beats a rule's guess, but not git's own result.
        is_clean = all(step.pick.outcome is Outcome.CLEAN for step in steps)
        if doubts([best.pick]) > own or (is_clean and doubts([best.pick])[:2] == own[:2]):
            return None
        assert best.pick.via
        conflicts = [path for step in steps for path in step.pick.conflicts]
        places = self._adaptations(change, best.change, best.pick.via.branch, conflicts)
        pick = replace(
            best.pick,
            source=change.commit.sha,
            subject=change.commit.subject,
            places=(*places, *best.pick.places),
            evidence=steps[-1].pick.evidence,
            warnings=(*best.pick.warnings, *_adapted_twice(best.pick.places, best.pick.via)),
        )
        return self._reviewer.with_diffs(replace(best, change=change, pick=pick))

    def _try(self, neighbour: Neighbour, tree: str) -> Step | None:
        change = change_of(self._sandbox, neighbour.commit)
        if neighbour.base:
            change = replace(change, base=read_commit(self._sandbox.origin, neighbour.base))
        # A draft is committed with its conflict markers.
        if not change.base or remaining_markers(self._sandbox, change.base.sha, neighbour.commit):
            return None
        step = self._line.merge(change, tree)
        if step.pick.outcome is Outcome.CONFLICT or step.tree == tree:
            return None
        pick = replace(step.pick, outcome=Outcome.RECONCILED, via=neighbour)
        return self._reviewer.with_warnings(step.with_pick(pick))

    def _adaptations(
        self, source: Change, backport: Change, branch: str, conflicts: Sequence[str]
    ) -> list[Place]:
        """The files in which the backport differs from the source."""
        wanted, made = self._patches.of(source), self._patches.of(backport)
        places = []
        for path in sorted(wanted.paths | made.paths):
            ours, theirs = wanted.only({path}), made.only({path})
            if not theirs.hunks:
                detail = f"left out, as in the backport to {branch}"
            elif not ours.has_lines_of(theirs):
                detail = f"adapted as in the backport to {branch}"
            else:
                continue
            places.append(Place(path, Rule.NEIGHBOUR, detail))
        detail = f"placed as in the backport to {branch}"
        paths = conflicts or sorted(made.paths)[:1]
        return places or [Place(path, Rule.NEIGHBOUR, detail) for path in dict.fromkeys(paths)]

    def _find(self, change: Change) -> list[Neighbour]:
        """The backports that the other lines still have, from the line nearest to the target."""
        found: dict[str, Neighbour] = {}
        base = change.base.sha if change.base else None
        tips = {tip for tip in self._tips_that_mention(change) if not self._is_own(tip, change)}
        for tip in self._nearest_first(tips):
            commit = read_commit(self._sandbox.origin, tip)
            history = History(self._sandbox, self._merger, commit, base)
            trial = history.trial(change, commit.tree)
            landed = (evidence := history.find(trial)) and evidence.commit
            is_backport = landed and _is_only(read_commit(self._sandbox.origin, landed), change)
            if landed and is_backport and not history.is_lost(trial, landed):
                found[landed] = Neighbour(self._branches[tip], landed)
        return list(found.values())

    def _is_own(self, tip: str, change: Change) -> bool:
        """Whether the branch only continues the target's own line."""
        target, is_ancestor = self._line.tip.sha, self._sandbox.is_ancestor
        return is_ancestor(target, tip) and not is_ancestor(target, change.commit.sha)

    def _tips_that_mention(self, change: Change) -> set[str]:
        """One process rules out most lines, where reading each one's history would take many."""
        source = change.commit
        hints = [source.sha[:7], messages.title(messages.headline(source.message))]
        hints += [f"#{change.pull}"] if change.pull else []
        revisions = [*self._branches, f"^{source.sha}", f"^{self._line.tip.sha}", ""]
        log = self._sandbox.run(
            *("log", "--stdin", "--source", "--format=%S", "--fixed-strings"),
            *(f"--grep={hint[:200]}" for hint in hints if hint and "\0" not in hint),
            stdin="\n".join(revisions).encode(),
        )
        return self._branches.keys() & log.text.split()

    def _nearest_first(self, tips: set[str]) -> list[str]:
        """By the number of commits that only one of the two lines has."""

        def distance(tip: str) -> tuple[int, str]:
            count = self._sandbox.run("rev-list", "--count", f"{tip}...{self._line.tip.sha}")
            return int(count.text), tip

        return sorted(tips, key=distance)[:MAX_NEIGHBOURS] if len(tips) > 1 else list(tips)


def _adapted_twice(places: Sequence[Place], via: Neighbour) -> list[PickWarning]:
    """One person's adaptation with a rule's guess on top is two steps from what was reviewed."""
    reason = f"neither the change nor its backport to {via.branch} fits here as it is"
    paths = dict.fromkeys(place.path for place in places if place.rule in _GUESSES)
    return [PickWarning(path, reason) for path in paths]


def _is_only(commit: Commit, change: Change) -> bool:
    """Whether a commit that brought the change is a backport of it alone, and not a batch."""
    source = change.commit
    if commit.sha == source.sha or messages.lists_other_pulls(commit.message, source.message):
        return False
    own, theirs = (messages.title(messages.headline(each.message)) for each in (source, commit))
    origins = set(messages.origins(commit.message)) - set(messages.origins(source.message))
    is_declared = change.pull and messages.names_as_backport(commit.subject, change.pull)
    is_sole_origin = len(origins) == 1 and source.sha.startswith(tuple(origins))
    return own == theirs or is_sole_origin or bool(is_declared and not origins)
