"""What each change of a series comes to on one line. Trees only: nothing is committed here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from backline.git.commits import Commit
from backline.git.merge import Merger
from backline.git.sandbox import Sandbox
from backline.planning.backport.changes import Change
from backline.planning.backport.patches import is_bookkeeping
from backline.planning.backport.presence import History
from backline.planning.backport.reconcile import reconcile
from backline.planning.backport.results import Evidence, Outcome, Pick, Rule, Sign


@dataclass(frozen=True)
class Step:
    """`tree` is the line's tree after the change."""

    change: Change
    pick: Pick
    tree: str


class Line:
    def __init__(
        self, sandbox: Sandbox, merger: Merger, tip: Commit, claimed: Collection[str] = ()
    ) -> None:
        self._sandbox, self._merger, self.tip, self._claimed = sandbox, merger, tip, claimed
        self._histories: dict[str | None, History] = {}

    def apply(self, changes: Sequence[Change], *, past_conflicts: bool = False) -> list[Step]:
        steps: list[Step] = []
        for change in changes:
            tree = steps[-1].tree if steps else self.tip.tree
            steps.append(self._step(change, tree, self._history(changes[0])))
            if steps[-1].pick.outcome is Outcome.CONFLICT and not past_conflicts:
                break
        return steps

    def _step(self, change: Change, tree: str, history: History) -> Step:
        trial = history.trial(change, tree)
        trees, merge, strict = trial.trees, trial.as_git, trial.merge
        # Keeping both sides may come to dropping the change, as when it only removes lines.
        if merge.is_clean and merge.tree == tree:
            merge = strict
        evidence = history.find(trial)
        pick = Pick(change.commit.sha, change.commit.subject, Outcome.ALREADY, evidence=evidence)
        if evidence and not history.is_lost(trial, str(evidence.commit)):
            return Step(change, pick, tree)
        if merge.is_clean and merge.tree == tree:
            return Step(change, replace(pick, evidence=Evidence(Sign.NO_CHANGE)), tree)
        settled = reconcile(self._sandbox, self._merger, trees, merge, strict.unmerged)
        if merge.is_clean and settled.tree in (merge.tree, tree):
            # Where mending would leave nothing of the change, git's result stands.
            warnings = (*settled.warnings, *settled.mended)
            return Step(change, replace(pick, outcome=Outcome.CLEAN, warnings=warnings), merge.tree)
        pick = replace(pick, places=settled.places, warnings=settled.warnings)
        if not settled.left and settled.tree != tree:
            return Step(change, replace(pick, outcome=Outcome.RECONCILED), settled.tree)
        if not settled.left and not all(map(is_bookkeeping, trial.source_paths)):
            # The code is in place, and the changelog has nothing to gain.
            return Step(change, replace(pick, evidence=Evidence(Sign.NO_CHANGE), places=()), tree)
        if not settled.left and all(place.rule is Rule.PROJECT for place in settled.places):
            return Step(change, replace(pick, evidence=Evidence(Sign.NO_CHANGE)), tree)
        if not settled.left:
            # Leaving out all that a commit does is not the same as having it.
            paths = tuple(file.path for file in merge.unmerged)
            pick = replace(pick, outcome=Outcome.CONFLICT, conflicts=paths, places=())
            return Step(change, pick, merge.tree)
        paths = tuple(dict.fromkeys(file.path for file in settled.left))
        return Step(change, replace(pick, outcome=Outcome.CONFLICT, conflicts=paths), settled.tree)

    def _history(self, oldest: Change) -> History:
        base = oldest.base.sha if oldest.base else None
        if base not in self._histories:
            self._histories[base] = History(
                self._sandbox, self._merger, self.tip, base, self._claimed
            )
        return self._histories[base]
