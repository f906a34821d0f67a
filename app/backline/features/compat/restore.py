"""Taking our open pull requests back after a lost database.

The first plan finds nothing new, so without this they would be left to go stale.
"""

from dataclasses import asdict

from backline.features.compat.apply import load_and_plan
from backline.features.compat.proposals import FEATURE, findings_met_by, requests_in
from backline.service.feature import History
from backline.service.managed_pull import feature_of
from backline.service.repo import Repo


def restore(repo: Repo, history: History) -> None:
    own = {pull.base.ref: pull for pull in history.open_pulls if feature_of(repo, pull) == FEATURE}
    if not own:
        return
    plans, proposals = load_and_plan(repo)
    for line in own.keys() & repo.branches.keys():
        row = proposals.live(line)
        row.head = own[line].head.ref
        managed = proposals.pull_of(row)
        if managed.load():
            met = findings_met_by(repo, plans.plan_of(line), managed.tip)
            row.subjects, row.decorated = [asdict(each) for each in met], True
            row.asks = [asdict(each) for each in requests_in(own[line].body or "")]
            proposals.record_state(row)
