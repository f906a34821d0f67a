"""The part of a repository that people talk in: issues, pull requests, comments, releases."""

from dataclasses import dataclass

from tests.standin.errors import Refused, check_length, found, invalid
from tests.standin.payloads import issues as payloads
from tests.standin.world.base import atomic
from tests.standin.world.issues import Comment, Issue
from tests.standin.world.pulls import PullRequest


@dataclass(eq=False)
class Label:
    id: int
    name: str
    color: str = "ededed"
    description: str | None = None


@dataclass(eq=False)
class Milestone:
    id: int
    number: int
    title: str


@dataclass(eq=False)
class Release:
    id: int
    author: object
    created_at: int
    tag_name: str
    target_commitish: str
    name: str | None = None
    body: str | None = None
    draft: bool = False
    prerelease: bool = False
    make_latest: str = "true"


class Tracker:
    def __init__(self):
        self.issues = []
        self.has_issues = self.shows_edit_history = True
        self.labels = {}
        self.milestones = []
        self.commit_comments = []
        self.releases = []

    @property
    @atomic
    def pulls(self):
        return [issue for issue in self.issues if issue.is_pull]

    @property
    def open_pulls(self):
        return [pull for pull in self.pulls if pull.state == "open"]

    def issue(self, number):
        return found(next((i for i in self.issues if str(i.number) == str(number)), None))

    def pull(self, number):
        issue = self.issue(number)
        return found(issue if issue.is_pull else None)

    @atomic
    def open_issue(self, title, body=None, by="maintainer"):
        issue = Issue(self, title, body, by)
        self.issues.append(issue)
        issue.announce("opened", by)
        return issue

    @atomic
    def open_pull(self, head, base=None, *, title=None, body=None, draft=False, by="maintainer"):
        """`head` is a branch, or `owner:branch` for one in a fork."""
        owner, _, branch = head.rpartition(":")
        network = [self, *(repo for repo in self.github.repositories if repo.parent is self)]
        owner = (owner or self.owner.login).lower()
        source = next((repo for repo in network if repo.owner.login.lower() == owner), None)
        if source is None or branch not in source.branches:
            raise invalid("PullRequest", field="head")
        pull = PullRequest(self, branch if title is None else title, body, by)
        pull.start(source, branch, base or self.default_branch, draft)
        self.issues.append(pull)
        pull.announce("opened", by)
        return pull

    @atomic
    def propose(self, title, *changes, base=None, branch=None, by="maintainer", **options):
        """A new branch with one commit for each dict of files, and its pull request."""
        branch = branch or f"change-{len(self.issues) + 1}"
        start = base or self.default_branch
        for position, files in enumerate(changes, 1):
            message = title if len(changes) == 1 else f"{title}, part {position}"
            start = self.commit(message, files, branch=branch, start=start, by=by)
        return self.open_pull(branch, base, title=title, by=by, **options)

    @atomic
    def create_label(self, name, **details):
        if name.lower() not in self.labels:
            check_length("Label", "name", name, 50)
            self.labels[name.lower()] = Label(self.github.next_id(), name, **details)
        return self.labels[name.lower()]

    @atomic
    def create_milestone(self, title):
        self.milestones.append(Milestone(self.github.next_id(), len(self.milestones) + 1, title))
        return self.milestones[-1]

    @atomic
    def comment_on_commit(self, revision, body, by="maintainer"):
        if not self.commit_comments_enabled:
            raise Refused(403, "Commit comments are disabled for this repository.")
        comment = Comment(self, body, by, sha=self.existing_sha(revision))
        self.commit_comments.append(comment)
        self.announce(
            "commit_comment",
            by,
            lambda: {"action": "created", "comment": payloads.commit_comment(comment)},
        )
        return comment

    @atomic
    def create_release(self, tag_name, target_commitish=None, by="maintainer", **details):
        if any(other.tag_name == tag_name and not other.draft for other in self.releases):
            raise invalid("Release", field="tag_name", code="already_exists")
        target = target_commitish or self.default_branch
        if not self.sha(target):
            raise invalid("Release", field="target_commitish")
        check_length("Release", "body", details.get("body"), 125_000)
        github = self.github
        release = Release(
            github.next_id(), github.user(by), github.now(), tag_name, target, **details
        )
        self.releases.append(release)
        if not release.draft:
            self.publish_release(release, by)
        return release

    @atomic
    def publish_release(self, release, by="maintainer"):
        release.draft = False
        if release.tag_name not in self.tags:
            self.tag(release.tag_name, release.target_commitish, by)
        self.announce(
            "release",
            by,
            lambda: {"action": "published", "release": payloads.release(self, release)},
        )
