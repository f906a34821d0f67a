"""The DCO app (github.com/dcoapp/app) with its default settings, which allow no remediation."""

import re

from tests.standin.world.signatures import account_with

_SIGN_OFF = re.compile(r"(?im)^Signed-off-by: (.*) <(.*)>\s*$")
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[a-z0-9-]+(\.[a-z0-9-]+)+", re.IGNORECASE)


def check_dco(pull):
    """Report the check `DCO` on the pull request's head, and return it."""
    faults = [f"{c.sha[:7]}: {fault}" for c in pull.commits if (fault := _fault(pull.github, c))]
    state = "action_required" if faults else "success"
    summary = "\n".join(faults) or "Every commit is signed off."
    return pull.repo.report_check(pull.head_sha, "DCO", state, app="dco", summary=summary)


def _fault(github, commit):
    """Merges and bots' commits are exempt. The sign-off may be the author's or the committer's."""
    account = account_with(github, commit.author.email)
    if len(commit.parents) > 1 or (account and account.type == "Bot"):
        return None
    if not (sign_offs := _SIGN_OFF.findall(commit.message)):
        return "no sign-off"
    if not _ADDRESS.fullmatch(commit.author.email or commit.committer.email):
        return "the author's address is not valid"
    people = (commit.author, commit.committer)
    names, emails = {p.name.lower() for p in people}, {p.email.lower() for p in people}
    if not any(name.lower() in names and email.lower() in emails for name, email in sign_offs):
        return "no sign-off is the author's or the committer's"
    return None
