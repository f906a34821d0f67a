"""Pull requests: following their branches, and merging as GitHub does."""

from dataclasses import dataclass

from tests.standin.errors import Refused, invalid
from tests.standin.payloads import accounts
from tests.standin.payloads import pulls as payloads
from tests.standin.world.base import atomic
from tests.standin.world.git import Signature
from tests.standin.world.issues import Issue
from tests.standin.world.signatures import all_verified


@dataclass(frozen=True)
class AutoMerge:
    user: object
    method: str
    title: str | None = None
    message: str | None = None


@dataclass(frozen=True)
class Review:
    id: int
    user: object
    state: str
    commit: str


class PullRequest(Issue):
    is_pull = True

    def start(self, head_repo, head, base, draft):
        self.head_repo, self.head_owner, self.head = head_repo, head_repo.owner, head
        self.draft = draft
        self.merged_at = self.merged_by = self.merge_commit_sha = self.auto_merge = None
        self.landed = []
        self.reviewers = []
        self.team_reviewers = []
        self.approvals = set()
        self.reviews = []
        self.computing_mergeable = False
        self._known = {}
        self._fetch_head()
        self._check_base(base)
        self.base = base
        self._publish_head()

    @property
    def merged(self):
        return self.merged_at is not None

    @property
    def head_label(self):
        return f"{self.head_owner.login}:{self.head}"

    @property
    def commits(self):
        span = f"{self.base_sha}..{self.head_sha}"
        return self._once(span, lambda: self.repo.git.log("--topo-order", span))

    @property
    def changes(self):
        git, base, head = self.repo.git, self.base_sha, self.head_sha
        return self._once(
            ("changes", base, head), lambda: git.changes(git.merge_base(base, head) or base, head)
        )

    @property
    @atomic
    def test_merge(self):
        """The throw-away merge of an open pull request. None on a conflict."""
        parents = (self.repo.branches[self.base], self.head_sha)
        sha = self._once(parents, lambda: self._merge_commit(parents, "Test merge", self.user))
        if sha != self._known.get("published"):
            ref = f"refs/pull/{self.number}/merge"
            self.repo.git.run("update-ref", *([ref, sha] if sha else ["-d", ref]))
            self._known["published"] = sha
        return sha

    @property
    def mergeable_state(self):
        if self.state != "open" or self.computing_mergeable:
            return "unknown"
        if not self.test_merge:
            return "dirty"
        if self._unmet_rule():
            return "blocked"
        return "clean" if all(self.repo.outcomes(self.head_sha).values()) else "unstable"

    def _once(self, key, compute):
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def _fetch_head(self):
        self.head_sha = self.head_repo.branches[self.head]
        if self.head_repo is not self.repo:
            self.repo.git.run("fetch", "-q", "--no-tags", self.head_repo.git.path, self.head_sha)

    def _publish_head(self):
        self.base_sha = self.repo.branches[self.base]
        self.repo.git.run("update-ref", f"refs/pull/{self.number}/head", self.head_sha)

    def _check_base(self, base):
        if base not in self.repo.branches:
            raise invalid("PullRequest", field="base")
        for other in self.repo.open_pulls:
            if other is not self and (other.head_label, other.base) == (self.head_label, base):
                raise invalid(
                    "PullRequest", f"A pull request already exists for {self.head_label}."
                )
        common = self.repo.git.merge_base(self.repo.branches[base], self.head_sha)
        if common is None:
            message = f"The {self.head} branch has no history in common with {base}"
            raise invalid("PullRequest", message)
        if common == self.head_sha:
            raise invalid("PullRequest", f"No commits between {base} and {self.head}")

    def follow(self, repo, ref, by):
        """React to a ref that moved in the base repository or a fork."""
        is_head = repo is self.head_repo and ref == f"refs/heads/{self.head}"
        is_base = repo is self.repo and ref == f"refs/heads/{self.base}"
        if self.merged or not (is_head or is_base):
            return
        if ref not in repo.refs or self.base not in self.repo.branches:
            self.close(by)
            self.record("head_ref_deleted" if is_head else "base_ref_deleted", by)
        elif is_head:
            self._synchronize(by)
        elif repo.git.is_ancestor(self.head_sha, repo.refs[ref]):
            self._mark_merged(self.head_sha, self.base_sha, by)
            self.close(by)

    def _synchronize(self, by):
        before = self.head_sha
        self._fetch_head()
        self._publish_head()
        if not self.repo.git.is_ancestor(before, self.head_sha):
            self.record("head_ref_force_pushed", by, commit_id=self.head_sha)
        self.announce("synchronize", by, before=before, after=self.head_sha)
        if not self.commits:  # GitHub closes a pull request that a push has emptied.
            self.close(by)

    def commit(self, message, files=None, **options):
        return self.head_repo.commit(message, files, branch=self.head, **options)

    def read(self, path):
        return self.repo.read(path, self.head_sha)

    @atomic
    def retarget(self, base, by="maintainer"):
        if self.state != "open":
            message = "Cannot change the base branch of a closed pull request."
            raise invalid("PullRequest", message, "base", "invalid")
        if base != self.base:
            self._check_base(base)
            changes = {"base": {"ref": {"from": self.base}, "sha": {"from": self.base_sha}}}
            self.base = base
            self._publish_head()
            self.record("base_ref_changed", by)
            self.announce("edited", by, changes=changes)

    @atomic
    def close(self, by="maintainer"):
        self.auto_merge = None
        super().close(by)

    @atomic
    def reopen(self, by="maintainer"):
        if self.state == "closed":
            if reason := self._why_not_reopen():
                raise invalid("PullRequest", f"state cannot be changed. {reason}", "state")
            self._fetch_head()
            self._check_base(self.base)
            self._publish_head()
            super().reopen(by)

    def _why_not_reopen(self):
        if self.merged:
            return "The pull request has been merged."
        if self.head_repo is None:
            return "The repository that submitted this pull request has been deleted."
        tip = self.head_repo.branches.get(self.head)
        if tip is None:
            return f"The {self.head} branch has been deleted."
        if not self.head_repo.git.is_ancestor(self.head_sha, tip):
            return f"The {self.head} branch was force-pushed or recreated."
        return None

    @atomic
    def set_draft(self, draft, by="maintainer"):
        if draft != self.draft:
            self.draft, self.auto_merge = draft, None
            self.record("convert_to_draft" if draft else "ready_for_review", by)
            self.announce("converted_to_draft" if draft else "ready_for_review", by)

    @atomic
    def request_review(self, *logins, by="maintainer"):
        for user in map(self.github.user, logins):
            if user.login not in self.reviewers:
                self.reviewers.append(user.login)
                self.announce("review_requested", by, requested_reviewer=accounts.user(user))

    def approve(self, by="maintainer"):
        self.review("APPROVED", by)

    @atomic
    def review(self, state, by="maintainer"):
        """`state` is APPROVED, CHANGES_REQUESTED, COMMENTED or DISMISSED. It ends their request."""
        user = self.github.user(by)
        self.reviews.append(Review(self.github.next_id(), user, state, self.head_sha))
        self.reviewers = [login for login in self.reviewers if login != user.login]
        if state == "APPROVED":
            self.approvals.add(user.login)
        elif state != "COMMENTED":
            self.approvals.discard(user.login)
        self.merge_if_due()

    def merge_if_due(self):
        wish = self.auto_merge
        if wish and self.mergeable_state in ("clean", "unstable"):
            self.merge(wish.method, title=wish.title, message=wish.message, by=wish.user)

    def _unmet_rule(self):
        outcomes = self.repo.outcomes(self.head_sha)
        for rule in self.repo.protections_of(self.base):
            for name in rule.required_checks:
                if not outcomes.get(name):
                    state = "failing" if outcomes.get(name) is False else "expected"
                    return f'Required status check "{name}" is {state}.'
            if rule.signed and not all_verified(self.repo, self.commits):
                return "Commits must have verified signatures."
            if len(self.approvals) < rule.approvals:
                return (
                    f"At least {rule.approvals} approving review is required by reviewers with"
                    " write access."
                )
        return None

    @atomic
    def merge(self, method="squash", *, title=None, message=None, by="maintainer"):
        """`method` is squash, rebase, merge, or fast-forward for a push of the head to the base."""
        if self.state != "open" or not self.test_merge:
            raise Refused(405, "Pull Request is not mergeable")
        if self.draft:
            raise Refused(405, "Pull Request is still a draft")
        if reason := self._unmet_rule():
            raise Refused(405, reason)
        if method == "rebase" and any(rule.signed for rule in self.repo.protections_of(self.base)):
            raise Refused(
                405,
                "Base branch requires signed commits."
                " Rebase merges cannot be automatically signed by GitHub",
            )
        before = self.repo.branches[self.base]
        sha = self._land(method, before, title, message, self.github.user(by))
        if sha is None:
            raise Refused(405, "This branch can't be rebased")
        self._mark_merged(sha, before, by)
        self.repo.set_ref(f"refs/heads/{self.base}", sha, by)
        self.close(by)
        return sha

    def _land(self, method, base, title, message, merger):
        git = self.repo.git
        if method == "fast-forward":
            return self.head_sha if git.is_ancestor(base, self.head_sha) else None
        if method == "rebase":
            committer = Signature(merger.login, "noreply@github.com", self.github.now())
            return git.rebase(self.head_sha, base, committer)
        source = self.head_label.replace(":", "/")
        subject, body = {
            "merge": (f"Merge pull request #{self.number} from {source}", self.title),
            "squash": self._squash_message(),
        }[method]
        text = f"{title or subject}\n\n{body if message is None else message}"
        if method == "merge":
            return self._merge_commit((base, self.head_sha), text, merger)
        return self._merge_commit((base,), text, self.user)

    def _squash_message(self):
        messages = [commit.message for commit in self.commits if len(commit.parents) == 1]
        if len(messages) == 1:
            subject, _, body = messages[0].partition("\n")
            return f"{subject} (#{self.number})", body.strip()
        return f"{self.title} (#{self.number})", "\n\n".join(f"* {text}" for text in messages)

    def _merge_commit(self, parents, message, author):
        git, pair = self.repo.git, (parents[0], self.head_sha)
        tree = self._once(("tree", *pair), lambda: git.merged_tree(*pair))
        committer = Signature("GitHub", "noreply@github.com", self.github.now())
        return tree and git.commit_tree(tree, parents, message, author.signature(), committer)

    def _mark_merged(self, sha, previous_base, by):
        self.merged_at, self.merged_by = self.github.now(), self.github.user(by)
        self.merge_commit_sha = sha
        self.landed = self.repo.git.run("rev-list", "--reverse", f"{previous_base}..{sha}").split()
        self.record("merged", by, commit_id=sha)

    def announce(self, action, by, **more):
        self.updated_at = self.github.now()
        about = {"action": action, "number": self.number, **more}
        self.repo.announce(
            "pull_request", by, lambda: about | {"pull_request": payloads.announced(self, action)}
        )
