"""Taking back, after a lost database, our open pull requests and the requests that have none yet.

The first plan finds nothing new, so without this nothing would look after them.
"""

from itertools import takewhile

from backline.features.compat.apply import load_and_plan
from backline.features.compat.config import CompatConfig
from backline.features.compat.proposals import FEATURE, Proposals, findings_met_by, requests_in
from backline.github.pull_details import recently_updated
from backline.service import comments
from backline.service.commands.request import Request
from backline.service.feature import History
from backline.service.managed_pull import feature_of, is_numbered
from backline.service.repo import Repo


def restore_unmet(request: Request, line: str) -> None:
    """From the copy in a command's answer, unless a pull request has been opened since."""
    repo, answer = request.repo, comments.find(request.repo, request.number, request.reply_key)
    if not answer or not answer.created_at or not (unmet := requests_in(answer.body or "")):
        return
    since, head = answer.created_at, repo.config(CompatConfig).branch_prefix + line
    for pull in takewhile(lambda each: each.updated_at >= since, recently_updated(repo.api, "all")):
        # By its branch too, as a person may have retargeted it.
        is_for_line = pull.base.ref == line or is_numbered(pull.head.ref, head)
        if is_for_line and pull.created_at >= since and feature_of(repo, pull) == FEATURE:
            return
    proposals = Proposals(repo)
    row = proposals.live(line)
    row.asks = unmet
    proposals.save(row)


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
            row.subjects, row.decorated = met, True
            row.asks = requests_in(own[line].body or "")
            proposals.record_state(row)
