"""A repository: its branches and settings, and what follows when a ref moves."""

import re

from tests.standin.errors import Refused
from tests.standin.payloads import accounts, commits
from tests.standin.world.actions import Actions
from tests.standin.world.base import atomic, seconds
from tests.standin.world.checks import Checks
from tests.standin.world.git import ZERO, Git
from tests.standin.world.rules import Protection
from tests.standin.world.tracker import Tracker

ROLES = {"maintain": "write", "triage": "read"}


class Repository(Tracker, Checks):
    def __init__(self, github, full_name, private, default_branch, source):
        self.github = github
        self.id = github.next_id()
        owner, self.name = full_name.split("/")
        self.owner = github.user(owner, "Organization")
        self.private = private
        self.archived = False
        self.parent = None
        self.former_names = []
        self.roles = {"maintainer": "admin"}
        self.protections = []
        self.allow_auto_merge = True
        self.merge_methods = ["merge", "squash", "rebase"]
        self.commit_comments_enabled = True
        self.created_at = self.pushed_at = github.now()
        self.git = Git(github.folder / f"{self.id}.git")
        self.default_branch = self.git.create(default_branch, source)
        self.refs = self.git.refs() if source else {}
        self.actions = Actions(self)
        Tracker.__init__(self)
        Checks.__init__(self)

    def __repr__(self):
        return f"<Repository {self.full_name}>"

    @property
    def full_name(self):
        return f"{self.owner.login}/{self.name}"

    @property
    def html_url(self):
        return f"{self.github.url}/{self.full_name}"

    @property
    def clone_url(self):
        return f"{self.html_url}.git"

    @property
    def api_url(self):
        return f"{self.github.api_url}/repos/{self.full_name}"

    @property
    def installation(self):
        return next((i for i in self.github.installations if self in i.repositories), None)

    @property
    def branches(self):
        return self._refs_under("refs/heads/")

    @property
    def tags(self):
        return self._refs_under("refs/tags/")

    @atomic
    def _refs_under(self, prefix):
        return {r.removeprefix(prefix): sha for r, sha in self.refs.items() if r.startswith(prefix)}

    @atomic
    def sha(self, revision=None):
        """The commit that a branch, tag or other revision names, or None."""
        revision = revision or self.default_branch
        return self.refs.get(f"refs/heads/{revision}") or self.git.resolve(f"{revision}^{{commit}}")

    def existing_sha(self, revision):
        if sha := self.sha(revision):
            return sha
        raise Refused(422, f"No commit found for SHA: {revision}")

    def read(self, path, ref=None):
        """A file's text with its line endings untouched, or None."""
        ref = ref or self.default_branch
        content = self.git.read(self.branches.get(ref, ref), path)
        return None if content is None else content.decode()

    def files(self, ref=None):
        listed = self.git.run("ls-tree", "-rz", "--name-only", ref or self.default_branch)
        return listed.split("\0")[:-1]

    def log(self, revisions=None):
        return self.git.log(revisions or self.default_branch, "--")

    @atomic
    def commit(self, message, files=None, *, branch=None, start=None, by="maintainer", date=None):
        """Commit on `start`, else the branch's tip, else the default branch's, and push it."""
        branch = branch or self.default_branch
        parent = self.existing_sha(start) if start else self.branches.get(branch) or self.sha()
        author = self.github.user(by).signature(seconds(date))
        sha = self.git.write_commit(f"refs/heads/{branch}", parent, message, files or {}, author)
        self.refs_moved(by, self.refs | {f"refs/heads/{branch}": sha})
        return sha

    @atomic
    def set_ref(self, ref, sha, by="maintainer"):
        self.git.run("update-ref", *([ref, sha] if sha else ["-d", ref]))
        self.refs_moved(by)

    def create_branch(self, branch, start=None, by="maintainer"):
        self.set_ref(f"refs/heads/{branch}", self.existing_sha(start), by)

    def force_push(self, branch, to, by="maintainer"):
        self.set_ref(f"refs/heads/{branch}", self.existing_sha(to), by)

    def delete_branch(self, branch, by="maintainer"):
        self.set_ref(f"refs/heads/{branch}", None, by)

    def tag(self, name, at=None, by="maintainer"):
        self.set_ref(f"refs/tags/{name}", self.existing_sha(at), by)

    @atomic
    def push(self, source, *refspecs, by="maintainer"):
        """Force-push `branch` or `from:to` from a local repository; by default, everything."""
        specs = [spec if ":" in spec else f"{spec}:{spec}" for spec in refspecs]
        everything = ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"]
        self.git.run(
            "fetch", "-qf", "--no-tags", getattr(source, "path", source), *(specs or everything)
        )
        self.refs_moved(by)

    @atomic
    def merge_branch(self, source, into, by="maintainer"):
        """A merge commit pushed to `into`, as the "Update branch" button makes."""
        parents = [self.existing_sha(into), self.existing_sha(source)]
        tree = self.git.merged_tree(*parents)
        if tree is None:
            raise Refused(409, "Merge conflict")
        person = self.github.user(by).signature()
        message = f"Merge branch '{source}' into {into}"
        sha = self.git.commit_tree(tree, parents, message, person, person)
        self.set_ref(f"refs/heads/{into}", sha, by)
        return sha

    def refs_moved(self, by, refs=None):
        before, self.refs = self.refs, refs or self.git.refs()
        for ref in sorted(before.keys() | self.refs.keys()):
            old, new = before.get(ref, ZERO), self.refs.get(ref, ZERO)
            if old != new:
                self.pushed_at = self.github.now()
                self._announce_ref(ref, old, new, self.github.user(by))
                for repo in filter(None, (self, self.parent)):
                    for pull in repo.open_pulls:
                        pull.follow(self, ref, by)

    def _announce_ref(self, ref, old, new, pusher):
        self.announce("push", pusher, lambda: commits.push(self, ref, old, new, pusher))
        if ZERO in (old, new):
            payload = {
                "ref": re.sub("^refs/(heads|tags)/", "", ref),
                "ref_type": "tag" if ref.startswith("refs/tags/") else "branch",
                "pusher_type": "user",
            }
            if old == ZERO:
                payload |= {"master_branch": self.default_branch, "description": None}
            self.announce("create" if old == ZERO else "delete", pusher, lambda: payload)

    def announce(self, event, by, describe):
        """Send a webhook if the App would get it. `describe` runs only then."""
        self.actions.notice(event, self.github.user(by), describe)
        installation = self.installation
        if installation and self.github.webhooks.wanted(event, installation):
            payload = {
                "repository": accounts.repository(self),
                "sender": accounts.user(self.github.user(by)),
                "installation": {"id": installation.id, "node_id": f"I_{installation.id}"},
            }
            if self.owner.type == "Organization":
                payload["organization"] = accounts.organization(self.owner)
            self.github.webhooks.send(event, payload | describe())

    @atomic
    def grant(self, login, role):
        """`role` is admin, maintain, write, triage, read, or None to take access away."""
        user = self.github.user(login)
        self.roles[user.login] = role
        return user

    def role_of(self, user):
        if user is self.owner:
            return "admin"
        open_to_all = not self.private and user.type == "User"
        return self.roles.get(user.login) or ("read" if open_to_all else "none")

    def permission_of(self, user):
        role = self.role_of(user)
        return ROLES.get(role, role)

    @atomic
    def protect(self, pattern, **rules):
        self.protections.append(Protection(pattern, **rules))

    def protections_of(self, branch):
        return [rule for rule in self.protections if rule.applies_to(branch)]

    @atomic
    def rename(self, name, by="maintainer"):
        changes = {"repository": {"name": {"from": self.name}}}
        self.former_names.append(self.full_name.lower())
        self.name = name
        self._announce_change("renamed", by, changes=changes)

    @atomic
    def transfer(self, owner, by="maintainer"):
        if self.installation:
            self.installation.announce_repositories("removed", self, by)
        if self.owner.type == "Organization":
            previous = {"organization": accounts.organization(self.owner)}
        else:
            previous = {"user": accounts.user(self.owner)}
        self.former_names.append(self.full_name.lower())
        self.owner = self.github.user(owner, "Organization")
        if self.installation:
            self.installation.announce_repositories("added", self, by)
        self._announce_change("transferred", by, changes={"owner": {"from": previous}})

    @atomic
    def set_private(self, private, by="maintainer"):
        self.private = private
        self._announce_change("privatized" if private else "publicized", by)

    @atomic
    def set_archived(self, archived, by="maintainer"):
        self.archived = archived
        self._announce_change("archived" if archived else "unarchived", by)

    @atomic
    def set_default_branch(self, branch, by="maintainer"):
        changes = {"default_branch": {"from": self.default_branch}}
        self.git.run("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        self.default_branch = branch
        self._announce_change("edited", by, changes=changes)

    @atomic
    def fork(self, by="contributor"):
        name = f"{self.github.user(by).login}/{self.name}"
        fork = self.github.create_repository(name, source=self.git, private=self.private)
        fork.parent = self
        return fork

    @atomic
    def delete(self, by="maintainer"):
        self._announce_change("deleted", by)
        if self.installation:
            self.installation.announce_repositories("removed", self, by)
        self.github.repositories.remove(self)
        for pull in self.parent.pulls if self.parent else []:
            if pull.head_repo is self:
                pull.head_repo = None
                pull.close(by)

    def _announce_change(self, action, by, **more):
        self.announce("repository", by, lambda: {"action": action, **more})
