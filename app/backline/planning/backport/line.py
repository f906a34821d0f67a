"""Applying changes to one line, as trees: nothing is committed here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from backline.git.commits import Commit
from backline.git.merge import Merger
from backline.git.sandbox import Sandbox
from backline.planning.backport.changes import Change
from backline.planning.backport.conflicts import describe_conflicts
from backline.planning.backport.patches import is_bookkeeping
from backline.planning.backport.presence import History
from backline.planning.backport.reconcile import reconcile
from backline.planning.backport.resolutions import set_aside
from backline.planning.backport.results import Evidence, Outcome, Pick, Resolution, Rule, Sign
from backline.planning.backport.trial import Patches, Trial


@dataclass(frozen=True)
class Step:
    """One change's result. `tree` is the line's tree after it, and `before` the one before."""

    change: Change
    pick: Pick
    tree: str
    before: str

    def with_pick(self, pick: Pick) -> "Step":
        return replace(self, pick=pick)


class Line:
    def __init__(
        self,
        sandbox: Sandbox,
        merger: Merger,
        tip: Commit,
        claimed: Collection[str] = (),
        resolutions: Sequence[Resolution] = (),
    ) -> None:
        self._sandbox, self._merger, self.tip = sandbox, merger, tip
        self._claimed, self._resolutions = claimed, resolutions
        self.patches = Patches(sandbox)
        self._histories: dict[str | None, History] = {}

    def apply(
        self,
        changes: Sequence[Change],
        *,
        past_conflicts: bool = False,
        finish: Callable[[Step], Step] = lambda step: step,
    ) -> list[Step]:
        """`finish` may replace each step before the next one builds on it."""
        steps: list[Step] = []
        for change in changes:
            tree = steps[-1].tree if steps else self.tip.tree
            steps.append(finish(self.step(change, tree, self._history(changes[0]))))
            if steps[-1].pick.outcome is Outcome.CONFLICT and not past_conflicts:
                break
        return steps

    def merge(self, change: Change, tree: str) -> Step:
        """Apply a change to `tree`, without asking whether the line's history has it."""
        return self._with_resolutions(self._trial(change, tree))

    def step(self, change: Change, tree: str, history: History) -> Step:
        """Apply a change to `tree`, unless `history` shows that the line has it."""
        trial = self._trial(change, tree)
        evidence = history.find(trial)
        if evidence and not history.is_lost(trial, str(evidence.commit)):
            return Step(change, replace(_already(change), evidence=evidence), tree, tree)
        step = self._with_resolutions(trial)
        return step.with_pick(replace(step.pick, evidence=step.pick.evidence or evidence))

    def _with_resolutions(self, trial: Trial) -> Step:
        change, before = trial.change, trial.trees.ours
        rest = set_aside(self._sandbox, change, before, self._resolutions)
        if not rest.places:
            return Step(change, *self._reconcile(trial), before)
        pick, tree = self._reconcile(self._trial(rest.change, before))
        if rest.taken:
            tree = self._sandbox.write_entries(tree, rest.taken)
        outcome = Outcome.CONFLICT if pick.conflicts else Outcome.RECONCILED
        pick = replace(pick, outcome=outcome, places=(*rest.places, *pick.places), evidence=None)
        return Step(change, pick, tree, before)

    def _reconcile(self, trial: Trial) -> tuple[Pick, str]:
        """git's merge, with the rules applied where it conflicts or is wrong."""
        merge, before, already = trial.as_git, trial.trees.ours, _already(trial.change)
        # `merge=union` drops a change that only removes lines. Treat that as the conflict it is.
        if merge.is_clean and merge.tree == before:
            merge = trial.merge
        if merge.is_clean and merge.tree == before:
            return already, before
        result = reconcile(self._sandbox, self._merger, trial.trees, merge, trial.merge.unmerged)
        pick = replace(already, evidence=None, places=result.places, warnings=result.warnings)
        if merge.is_clean and result.tree in (merge.tree, before):
            # Where a rule's fix would leave nothing of the change, git's result stands.
            warnings = (*result.warnings, *result.fixed)
            return replace(pick, outcome=Outcome.CLEAN, places=(), warnings=warnings), merge.tree
        if result.left:
            return pick.conflicting(result.conflicts), result.tree
        if result.tree != before:
            return replace(pick, outcome=Outcome.RECONCILED), result.tree
        rules = {place.rule for place in result.places}
        has_code = not all(map(is_bookkeeping, trial.source_paths))
        if has_code and rules.isdisjoint({Rule.WHITE_SPACE, Rule.VERSION}):
            # The code is in place, and the changelog has nothing to gain.
            return already, before
        if rules <= {Rule.PROJECT}:
            return replace(already, places=result.places), before
        # Leaving out all that a commit does is not the same as having it.
        conflicts = describe_conflicts((file, None) for file in merge.unmerged)
        return replace(pick, places=()).conflicting(conflicts), merge.tree

    def _trial(self, change: Change, tree: str) -> Trial:
        return Trial(self._sandbox, self._merger, self.patches, change, tree)

    def _history(self, oldest: Change) -> History:
        base = oldest.base.sha if oldest.base else None
        if base not in self._histories:
            self._histories[base] = History(
                self._sandbox, self._merger, self.tip, base, self._claimed
            )
        return self._histories[base]


def _already(change: Change) -> Pick:
    commit = change.commit
    return Pick(commit.sha, commit.subject, Outcome.ALREADY, evidence=Evidence(Sign.NO_CHANGE))
