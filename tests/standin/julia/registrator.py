"""Registrator's comment bot. It is as easily set off as the real one, so that tests can tell."""

import hashlib
import posixpath
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from tests.standin.julia.registry import Submission, numbers, ranges

LOGIN = "JuliaRegistrator"
_MENTION = re.compile(f"@{LOGIN}(.*)", re.IGNORECASE)
_ARGUMENT = re.compile(r"(\w+)\s*=\s*[\"']?([^\s,\"')]*)")
_NOTES = re.compile(r"(?:release|patch) notes:(.*)", re.IGNORECASE | re.DOTALL)
_STDLIB_TABLE = Path(__file__).parents[3] / "app/backline/julia/stdlibs.toml"
_STDLIBS = tomllib.loads(_STDLIB_TABLE.read_text())["uuids"]


class _Error(Exception):
    pass


@dataclass(eq=False)
class Trigger:
    """A text that mentions Registrator: a comment, an edit of one, or a new issue."""

    source: object
    body: str

    @property
    def arguments(self):
        return dict(_ARGUMENT.findall(_MENTION.search(self.body)[1]))

    @property
    def commit(self):
        return getattr(self.source, "sha", None)

    @property
    def thread(self):
        return None if self.commit else getattr(self.source, "issue", self.source)


class Registrator:
    def __init__(self, github, registry):
        self.github, self.registry = github, registry
        self.triggers = []
        """All that `answer` has seen, whether or not it obeyed."""
        self.silent = False
        """As after an internal exception, or where its App is not installed."""
        self.errors = {}
        """By package, the error that its next request gets."""
        self._seen = set()

    def answer(self):
        with self.github.lock:
            for trigger in list(self._new_triggers()):
                self.triggers.append(trigger)
                if not self.silent and not trigger.source.repo.private:
                    self._reply(trigger, self._handle(trigger))

    def _new_triggers(self):
        for repo in self.github.repositories:
            comments = (comment for issue in repo.issues for comment in issue.comments)
            for source in (*repo.issues, *comments, *repo.commit_comments):
                for edition, body in enumerate([*getattr(source, "history", ()), source.body]):
                    if (source.id, edition) not in self._seen and source.author != LOGIN:
                        self._seen.add((source.id, edition))
                        if _MENTION.search(body or ""):
                            yield Trigger(source, body)

    def _reply(self, trigger, text):
        if trigger.commit:
            trigger.source.repo.comment_on_commit(trigger.commit, text, LOGIN)
        else:
            trigger.thread.comment(text, LOGIN)

    def _handle(self, trigger):
        repo, user = trigger.source.repo, trigger.source.user
        is_collaborator = user.type == "User" and repo.roles.get(user.login)
        if not (is_collaborator or user.login == "github-actions[bot]"):
            return f"**Register Failed**\n@{user.login}, you are no collaborator on {repo.name}."
        try:
            return self._submit(self._read(trigger), user.login)
        except _Error as error:
            return f"Error while trying to register: {error}"

    def _read(self, trigger):
        repo, arguments = trigger.source.repo, trigger.arguments
        if not re.match(r"\s+register\b", _MENTION.search(trigger.body)[1]):
            raise _Error("Action not recognized")
        if trigger.thread and trigger.thread.is_pull:
            raise _Error("Comments on pull requests do not trigger a registration")
        commit, subdir = (
            trigger.commit or repo.sha(arguments.get("branch")),
            arguments.get("subdir", ""),
        )
        files = (posixpath.join(subdir, f"{prefix}Project.toml") for prefix in ("Julia", ""))
        text = commit and next(filter(None, (repo.read(file, commit) for file in files)), None)
        if not text or subdir.endswith("/"):
            raise _Error("File (Julia)Project.toml not found")
        notes = found[1].strip() if (found := _NOTES.search(trigger.body)) else ""
        tree = repo.git.resolve(f"{commit}:{subdir}")
        return Submission(repo, commit, subdir, tree, tomllib.loads(text), notes)

    def _submit(self, submission, author):
        name, version, uuid = submission.name, submission.version, submission.project["uuid"]
        registry, known = self.registry.repo, self.registry.versions(uuid)
        tag = "-".join(filter(None, (posixpath.basename(submission.subdir), f"v{version}")))
        if name in self.errors:
            raise _Error(self.errors.pop(name))
        if refusal := next(_refusals(submission, self.registry), None):
            raise _Error(refusal)
        if tag in submission.repo.tags and submission.repo.sha(tag) != submission.commit:
            raise _Error(f"Tag with name `{tag}` already exists and points to a different commit")
        digest = hashlib.sha256(submission.repo.clone_url.encode()).hexdigest()[:10]
        branch = f"registrator-{name.lower()}-{uuid[:8]}-v{version}-{digest}"
        title = f"New {'version' if known else 'package'}: {name} v{version}"
        details = f"UUID: {uuid}\nRepo: {submission.repo.clone_url}\nTree: {submission.tree}"
        files, body = self.registry.changes_for(submission), _describe(submission, author)
        pull = next((each for each in registry.open_pulls if each.head == branch), None)
        registry.commit(
            f"{title}\n\n{details}", files, branch=branch, start=registry.sha(), by=LOGIN
        )
        if pull:
            pull.edit(LOGIN, body=body)
        submission.pull = pull or registry.open_pull(branch, title=title, body=body, by=LOGIN)
        submission.pull.label(*_labels(version, known), by=LOGIN)
        self.registry.submissions[submission.pull.number] = submission
        link = f"[{registry.full_name}/{submission.pull.number}]({submission.pull.html_url})"
        return (
            f"Registration pull request {'updated' if pull else 'created'}: {link}\n\n"
            f"Once it is merged, tag the commit:\n\n```\ngit tag {tag} {submission.commit}\n```"
        )


def _refusals(submission, registry):
    """Registrator's checks of the project file, then those of RegistryTools, in their order."""
    project, name, version = submission.project, submission.name, submission.version
    names, known = registry.names(), registry.versions(project["uuid"])
    if "-" in version:
        yield "Pre-release version not allowed"
    if version == "0.0.0":
        yield "Package version must be greater than 0.0.0"
    if names.get(project["uuid"], name) != name:
        yield "Changing package names not supported yet"
    if project["uuid"] not in names and name in names.values():
        yield "Changing UUIDs is not allowed"
    # This GitHub stands in for github.com, so it answers to both addresses.
    urls = (submission.repo.clone_url, f"https://github.com/{submission.repo.full_name}.git")
    if registry.table(project["uuid"], "Package").get("repo", urls[0]) not in urls:
        yield "Changing package repo URL not allowed"
    if version in known:
        yield f"Version {version} already exists"
    if known and numbers(version) < numbers(least := min(known, key=numbers)):
        yield f"Version {version} less than least existing version {least}"
    yield from _dependency_refusals(project, names)


def _dependency_refusals(project, names):
    name, compat = project["name"], project.get("compat", {})
    extras = {n: uuid for n, uuid in project.get("extras", {}).items() if n in compat}
    for other, uuid in (extras | project.get("weakdeps", {}) | project.get("deps", {})).items():
        if other == name:
            yield f"Package {name} mentions itself in `[deps]`"
        elif names.get(uuid, other) != other:
            yield f"UUID {uuid} refers to package '{names[uuid]}' in registry"
        elif uuid not in names and _STDLIBS.get(other) != uuid:
            yield f"Package '{other}' with UUID: {uuid} not found in registry or stdlib"
    if any(numbers(each.split("-")[0]) < (0, 7) for each in ranges(compat.get("julia", "1"))):
        yield "Julia version < 0.7 not allowed in `[compat]`"


def _describe(submission, author):
    fields = {
        "Registering package": submission.name,
        "Repository": submission.repo.html_url,
        "Subdirectory": submission.subdir,
        "Created by": f"@{author}",
        "Version": f"v{submission.version}",
        "Commit": submission.commit,
    }
    lines = [f"- {key}: {value}" for key, value in fields.items() if value]
    if submission.notes:
        fenced = ("`" * 5, submission.notes, "`" * 5)
        lines += ["<!-- BEGIN RELEASE NOTES -->", *fenced, "<!-- END RELEASE NOTES -->"]
    return "\n".join(lines)


def _labels(version, known):
    major, minor, patch = version.split(".", 2)
    if not known:
        return ["new package"]
    kind = "patch" if patch != "0" else "minor" if minor != "0" else "major"
    is_breaking = kind == "major" or (major == "0" and (kind == "minor" or minor == "0"))
    return [f"{kind} release", *(["BREAKING"] if is_breaking else [])]
