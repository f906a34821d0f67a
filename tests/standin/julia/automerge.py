"""AutoMerge: its verdict on each registry pull request, and its periodic merging."""

import re

from tests.standin.julia import guidelines

LOGIN = "github-actions[bot]"
MERGER = "JuliaTagBot"
OVERRIDE_LABEL = "Override AutoMerge: ignore blocking comments"
VERSION_WAIT = 15 * 60
PACKAGE_WAIT = 3 * 24 * 3600


class AutoMerge:
    def __init__(self, github, registry):
        self.github, self.registry = github, registry
        self.objections = {}
        """By package, a rule that it breaks for as long as the entry is there."""
        self.version_wait = VERSION_WAIT
        self._reviewed = set()

    def review(self):
        """Each submission is judged once, so one that came too early stays failed."""
        with self.github.lock:
            for submission in self._open():
                pull = submission.pull
                if submission not in self._reviewed:
                    self._reviewed.add(submission)
                    fault = next(self._faults(submission), None)
                    self._report(pull, "automerge/decision", fault)
                    pull.comment(f"{fault or 'All guidelines are met.'} [noblock]", LOGIN)
                fault = "A comment blocks the merge." if _is_blocked(pull) else None
                outcome = self.registry.repo.outcomes(pull.head_sha).get("automerge/comments")
                if outcome != (fault is None):
                    self._report(pull, "automerge/comments", fault)

    def merge(self):
        """Whatever has passed and has waited long enough, by GitHub's clock."""
        with self.github.lock:
            for pull in (submission.pull for submission in self._open()):
                wait = PACKAGE_WAIT if "new package" in pull.labels else self.version_wait
                is_due = self.github.now() >= pull.created_at + wait and not _is_blocked(pull)
                if is_due and self.registry.repo.outcomes(pull.head_sha).get("automerge/decision"):
                    pull.merge("squash", by=MERGER)

    def _open(self):
        return [each for each in self.registry.submissions.values() if each.pull.state == "open"]

    def _report(self, pull, context, fault):
        state = "failure" if fault else "success"
        self.registry.repo.report_status(pull.head_sha, context, state, description=fault, by=LOGIN)

    def _faults(self, submission):
        if submission.name in self.objections:
            yield self.objections[submission.name]
        yield from guidelines.faults(submission, self.registry)


def _is_blocked(pull):
    if OVERRIDE_LABEL in pull.labels:
        return False
    return any(not re.search(r"(?i)\[(no ?block|merge approved)]", c.body) for c in pull.comments)
