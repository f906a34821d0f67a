"""Issues and comments. A pull request is an issue too."""

from dataclasses import dataclass

from tests.standin.errors import Refused, check_length, invalid
from tests.standin.payloads import accounts
from tests.standin.payloads import issues as payloads
from tests.standin.world.base import atomic

KEPT_REVISIONS = 100


@dataclass(eq=False)
class Reaction:
    id: int
    user: object
    content: str
    created_at: int


@dataclass(eq=False)
class Event:
    id: int
    issue: object
    kind: str
    actor: object
    created_at: int
    details: dict


@dataclass(eq=False)
class Revision:
    """Set `body` to None to delete it from the history, and `editor` to delete the account."""

    id: int
    editor: object
    at: int
    body: str | None


class Reactable:
    """Something that a person wrote."""

    def __init__(self, repo, body, by):
        self.github = repo.github
        self.repo = repo
        self.id = self.github.next_id()
        self.user = self.github.user(by)
        self.body = body
        self.created_at = self.updated_at = self.github.now()
        self.reacted = []

    @property
    def author(self):
        return self.user.login

    @property
    def reactions(self):
        return [reaction.content for reaction in self.reacted]

    @atomic
    def react(self, content, by="maintainer"):
        user = self.github.user(by)
        for reaction in self.reacted:
            if (reaction.user, reaction.content) == (user, content):
                return reaction
        self.reacted.append(Reaction(self.github.next_id(), user, content, self.github.now()))
        return self.reacted[-1]


class Comment(Reactable):
    def __init__(self, repo, body, by, issue=None, sha=None):
        _check_comment(body)
        super().__init__(repo, body, by)
        self.issue = issue
        self.sha = sha
        self.history = []

    def __repr__(self):
        return f"<Comment by {self.author}: {self.body!r}>"

    @atomic
    def edit(self, body, by=None):
        _check_comment(body)
        self.history.append(self.body)
        self.body, self.updated_at = body, self.github.now()
        self.announce("edited", by, changes={"body": {"from": self.history[-1]}})

    @atomic
    def delete(self, by=None):
        (self.issue.comments if self.issue else self.repo.commit_comments).remove(self)
        self.announce("deleted", by)

    def announce(self, action, by, **more):
        def describe():
            about = {"issue": payloads.issue(self.issue), "comment": payloads.comment(self)}
            return {"action": action, **about, **more}

        if self.issue:
            self.issue.updated_at = self.github.now()
            self.repo.announce("issue_comment", by or self.user, describe)


def _check_comment(body):
    if not body.strip():
        raise invalid("IssueComment", "Body cannot be blank", "data", "unprocessable")
    check_length("IssueComment", "body", body)


class Issue(Reactable):
    is_pull = False
    is_deleted = False

    def __init__(self, repo, title, body, by):
        _check_text(title, body)
        super().__init__(repo, body or None, by)
        self.number = len(repo.issues) + 1
        self.title = title
        self.state = "open"
        self.closed_at = None
        self.locked = False
        self.labels = []
        self.assignees = []
        self.milestone = None
        self.comments = []
        self.events = []
        self.revisions = []

    def __repr__(self):
        return f"<#{self.number} {self.state} {self.title!r}>"

    @property
    def html_url(self):
        return f"{self.repo.html_url}/{'pull' if self.is_pull else 'issues'}/{self.number}"

    @property
    @atomic
    def app_comments(self):
        """Backline's, as the App or as a workflow."""
        bots = (self.github.app.bot, *([self.repo.actions.bot] if self.repo.actions.is_on else ()))
        return [comment for comment in self.comments if comment.user in bots]

    @atomic
    def comment(self, body, by="maintainer"):
        comment = Comment(self.repo, body, by, issue=self)
        self.comments.append(comment)
        comment.announce("created", by)
        return comment

    @atomic
    def edit(self, by="maintainer", **texts):
        """Change `title` or `body`."""
        _check_text(texts.get("title", self.title), texts.get("body"))
        changed = [key for key, text in texts.items() if text != getattr(self, key)]
        changes = {key: {"from": getattr(self, key) or ""} for key in changed}
        for key in changed:
            setattr(self, key, texts[key] or None)
        if "body" in changes:
            self._keep_revision(changes["body"]["from"], by)
        if "title" in changes:
            self.record("renamed", by, rename=changes["title"] | {"to": self.title})
        if changes:
            self.announce("edited", by, changes=changes)

    def _keep_revision(self, old_body, by):
        """The original enters the history with the first edit, and is never dropped."""
        github = self.github
        if not self.revisions:
            self.revisions.append(Revision(github.next_id(), self.user, self.created_at, old_body))
        revision = Revision(github.next_id(), github.user(by), github.now(), self.body or "")
        self.revisions.append(revision)
        del self.revisions[1 : -(KEPT_REVISIONS - 1)]

    @atomic
    def tick(self, text, by="maintainer"):
        """Click the one box whose line holds `text`: tick it, or clear it."""
        lines = self.body.split("\n")
        [at] = [
            n for n, line in enumerate(lines) if line[:5] in ("- [ ]", "- [x]") and text in line
        ]
        lines[at] = f"- [{'x' if lines[at][3] == ' ' else ' '}]{lines[at][5:]}"
        self.edit(by, body="\n".join(lines))

    @atomic
    def delete(self, by="maintainer"):
        self.announce("deleted", by)
        self.is_deleted = True

    @atomic
    def label(self, *names, by="maintainer"):
        for label in [self.repo.create_label(name) for name in names]:
            if label.name not in self.labels:
                self.labels.append(label.name)
                self._label_changed("labeled", label, by)

    @atomic
    def unlabel(self, name, by="maintainer"):
        label = self.repo.labels.get(name.lower())
        if label is None or label.name not in self.labels:
            raise Refused(404, "Label does not exist")
        self.labels.remove(label.name)
        self._label_changed("unlabeled", label, by)

    def _label_changed(self, action, label, by):
        self.record(action, by, label={"name": label.name, "color": label.color})
        self.announce(action, by, label=payloads.label(self.repo, label))

    @atomic
    def assign(self, *logins, by="maintainer"):
        for user in map(self.github.user, logins):
            if user.login not in self.assignees:
                self.assignees.append(user.login)
                self._assignee_changed("assigned", user, by)

    @atomic
    def unassign(self, *logins, by="maintainer"):
        for login in logins:
            if login in self.assignees:
                self.assignees.remove(login)
                self._assignee_changed("unassigned", self.github.user(login), by)

    def _assignee_changed(self, action, user, by):
        assignee, assigner = accounts.user(user), accounts.user(self.github.user(by))
        self.record(action, by, assignee=assignee, assigner=assigner)
        self.announce(action, by, assignee=assignee)

    @atomic
    def set_milestone(self, milestone, by="maintainer"):
        previous, self.milestone = self.milestone, milestone
        if previous is not milestone:
            action, subject = ("milestoned", milestone) if milestone else ("demilestoned", previous)
            self.record(action, by, milestone={"title": subject.title})
            self.announce(action, by, milestone=payloads.milestone(self.repo, subject))

    @atomic
    def close(self, by="maintainer"):
        if self.state == "open":
            self.state, self.closed_at = "closed", self.github.now()
            self.record("closed", by)
            self.announce("closed", by)

    @atomic
    def reopen(self, by="maintainer"):
        if self.state == "closed":
            self.state, self.closed_at = "open", None
            self.record("reopened", by)
            self.announce("reopened", by)

    def record(self, kind, by, **details):
        github = self.github
        self.events.append(
            Event(github.next_id(), self, kind, github.user(by), github.now(), details)
        )

    def announce(self, action, by, **more):
        self.updated_at = self.github.now()
        self.repo.announce(
            "issues", by, lambda: {"action": action, "issue": payloads.issue(self), **more}
        )


def _check_text(title, body):
    if not (title or "").strip():
        raise invalid("Issue", field="title", code="missing_field")
    check_length("Issue", "title", title, 256)
    check_length("Issue", "body", body)
