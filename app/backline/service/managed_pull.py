"""A branch and pull request that Backline manages: a backport, compat edit, release or control run.

A feature stores `head`, `number` and `pushed` in its own row, and builds a `ManagedPull` from them
in each job:

    managed.load() or managed.reserve()    its pull request, if it has one by now
    managed.push(commit, record)
    managed.open(title, body)              or `update`, or `close`

Every step is idempotent. The stored values only save requests: without them, a pull request is
recognised by its author and a marker in its description, and a commit by its committer.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count

from backline.git.command import GitError
from backline.github import pulls
from backline.github.errors import RefusedError
from backline.github.pulls import NewPull, Pull
from backline.github.token_client import ACTIONS_LOGIN
from backline.service import markdown, pushing
from backline.service.activity import record_refusal
from backline.service.comments import could_be_ours
from backline.service.core.branches import delete_afterwards, delete_if_unused
from backline.service.core.pulls import builds_on
from backline.service.digests import digest
from backline.service.repo import Repo

KEPT_PUSHES = 20
_START_CI = (
    "CI does not start by itself on what a workflow's own token pushes: approve its runs, or close"
    " and reopen this pull request. To spare yourself that, give Backline's action a `token`."
)
_FEATURE = re.compile(r"^<!-- backline:pull (\w+) \w+ -->\r?$", re.MULTILINE)

# The two sentences identify compat and control pull requests from before they had a marker.
_SIGNATURE = re.compile(
    r"^<!-- backline:"
    r"|Backline keeps this pull request up to date until someone else pushes to it"
    r"|^Backline closes it and deletes its branch when the checks have finished",
    re.MULTILINE,
)


class PullState(StrEnum):
    OPEN = "open"
    MERGED = "merged"
    CLOSED = "closed"
    RETARGETED = "retargeted"
    """A person changed its base. It brings nothing to the line now, and is theirs to finish."""


def is_own(repo: Repo, pull: Pull) -> bool:
    """Whether Backline opened it, judged from GitHub alone."""
    if pull.user is None or not could_be_ours(repo, pull.user):
        return False
    # Only an App's account is ours alone. Other workflows share Actions', and a person has theirs.
    is_our_app = pull.author == repo.app.login != ACTIONS_LOGIN and pull.user.is_bot
    return is_our_app or _SIGNATURE.search(pull.body or "") is not None


def feature_of(repo: Repo, pull: Pull) -> str | None:
    """The feature that opened it, by its marker. None if it is not ours."""
    found = _FEATURE.findall(pull.body or "")
    return found[-1] if found and is_own(repo, pull) else None


@dataclass
class ManagedPull:
    """Its methods update `head`, `number` and `pushed`. The feature stores them."""

    repo: Repo
    feature: str
    base: str
    head: str
    """The branch. Before `reserve`, the name that is wanted."""
    number: int | None = None
    pushed: list[str] = field(default_factory=list)
    """The tips that we pushed, newest last. If empty, commits are judged by their committer."""
    key: str | None = None
    """What it is for, in terms that outlive the database, such as the comment that asked.

    A pull request with the same key is adopted even if it is closed, so that it is not repeated.
    """
    known: Collection[int | None] = ()
    """The pull requests of the feature's other rows, which are never adopted."""
    pull: Pull | None = field(default=None, init=False)
    """As GitHub last showed it to this object."""
    _has_foreign_pull: bool = field(default=False, init=False)

    @property
    def marker(self) -> str:
        """`open` and `update` add it to a description that lacks it."""
        return f"<!-- backline:pull {self.feature} {digest(self.base, self.key)} -->"

    @property
    def state(self) -> PullState | None:
        """None until a pull request has been loaded or opened."""
        if self.pull is None:
            return None
        is_retargeted = self.pull.base.ref != self.base
        return PullState.RETARGETED if is_retargeted else PullState(self.pull.outcome)

    @property
    def tip(self) -> str | None:
        """Where the branch is, counting this job's pushes. None if it does not exist."""
        ref = self.repo.branches.get(self.head)
        return ref.commit if ref else None

    @property
    def has_foreign_commits(self) -> bool:
        """Whether somebody else has pushed to the branch, or opened a pull request from it."""
        if self.tip is None:
            return False
        if self._has_foreign_pull:
            return True
        return self.tip not in self.pushed if self.pushed else not self._is_our_work(self.tip)

    def load(self) -> Pull | None:
        """Read the pull request, or adopt one from `head` that was opened but never recorded."""
        if self.number is not None:
            return self._remember(pulls.get_pull(self.repo.api, self.number))
        history = self._pulls_from(self.head) if self.pushed or self.key or self.tip else []
        adopted = self._adopt_any(history)
        self._has_foreign_pull = not adopted and any(pull.state == "open" for pull in history)
        return adopted

    def reserve(self, *, taken: Collection[str] = (), spent: Collection[str] = ()) -> Pull | None:
        """Set `head` to the first of NAME, NAME-2, ... whose use loses nobody's work.

        If one of those names has our pull request already, that is adopted and returned.
        `taken` are names that other rows hold. `spent` are tips that may be overwritten.
        """
        wanted, self.pushed, self._has_foreign_pull = self.head, [], False
        names = [branch for branch in self.repo.branches if is_numbered(branch, wanted)]
        if self.key:
            # A closed one may have lost its branch.
            names.append(next(n for n in _numbered(wanted) if n not in names and n not in taken))
        history = {name: self._pulls_from(name) for name in names if name not in taken}
        if adopted := self._adopt_any([pull for found in history.values() for pull in found]):
            return adopted
        self.head = next(
            name
            for name in _numbered(wanted)
            if name not in taken and self._is_free(name, history.get(name, []), spent)
        )
        self.pushed = [self.tip] if self.tip else []
        return None

    def push(self, commit: str, record: Callable[[], object] = lambda: None) -> None:
        """Move the branch, with a lease. Somebody else's commits can only be added to.

        `record` must store `pushed`. It is called first, so that after a crash the tip is known
        to be ours. A branch that somebody else has pushed to stays theirs.
        """
        tip = self.tip
        if tip and self.has_foreign_commits:
            if not self.repo.git.is_ancestor(tip, commit):
                raise GitError("push", f"{self.head} has somebody else's commits")
        else:
            earlier = [each for each in self.pushed or filter(None, [tip]) if each != commit]
            self.pushed = [*earlier[-KEPT_PUSHES:], commit]
        record()
        if tip != commit:
            pushing.push(self.repo, commit, self.head, expected=tip)

    def open(self, title: str, body: str, *, draft: bool = False) -> Pull:
        """Where GitHub has no drafts, it is opened as an ordinary one: see the result's `draft`.

        Raises `RefusedError` if somebody else has opened one from our branch.
        """
        new = NewPull(self.head, self.base, title, self._marked(body), draft)
        try:
            pull = pulls.open_pull(self.repo.api, new)
        except RefusedError as refusal:
            # Some plans have no drafts in private repositories.
            if not draft or "draft" not in refusal.reason.lower():
                raise
            pull = pulls.open_pull(self.repo.api, replace(new, draft=False))
        if not self._is_own(pull):
            reason = f"{pull.author} has already opened #{pull.number} from {self.head}"
            raise RefusedError(f"POST {self.repo.api.prefix}/pulls", 422, reason)
        return self._remember(pull)

    def update(self, *, title: str | None = None, body: str | None = None) -> Pull:
        """Write the given texts. Leave out one that has not changed, to keep a person's edits."""
        assert self.number is not None
        texts = {"title": title, "body": body and self._marked(body)}
        if fields := {name: text for name, text in texts.items() if text is not None}:
            return self._remember(pulls.edit_pull(self.repo.api, self.number, **fields))
        return self._remember(pulls.get_pull(self.repo.api, self.number))

    def set_draft(self, draft: bool) -> None:
        assert self.number is not None
        pulls.set_draft(self.repo.api, self.repo.context.settings.api_url, self.number, draft)

    def set_draft_if_allowed(self, draft: bool) -> None:
        """A refusal is shown on the activity page, and stops nothing."""
        try:
            self.set_draft(draft)
        except RefusedError as refusal:
            record_refusal(self.repo, self.feature, f"The draft state of #{self.number}", refusal)

    def close(self, *, keep_branch: bool = False) -> Pull | None:
        """Close it if it is open and still targets the line, and then delete its branch."""
        pull = self.pull or self.load()
        if not keep_branch:
            # Enqueued first: after a crash, our own close cannot be told from a person's.
            self.delete_branch_later()
        if pull and self.state is PullState.OPEN:
            return self._remember(pulls.edit_pull(self.repo.api, pull.number, state="closed"))
        return pull

    def delete_branch(self) -> bool:
        """False if it stays: it holds somebody's work, or an open pull request needs it.

        Raises `PushRefusedError` if a rule forbids it.
        """
        tip = self._disposable_tip()
        return delete_if_unused(self.repo, self.head, tip) if tip else self.tip is None

    def delete_branch_later(self) -> None:
        """As `delete_branch`, in a job of its own that follows this one."""
        if tip := self._disposable_tip():
            delete_afterwards(self.repo, self.head, tip)

    def _adopt(self, pull: Pull) -> Pull:
        """Take over a pull request of ours that no row records."""
        self._remember(pull)
        if not self.pushed and self.tip and self._is_our_work(self.tip):
            self.pushed = [self.tip]
        return pull

    def _disposable_tip(self) -> str | None:
        if self.state is PullState.RETARGETED:
            return None
        if self.pull and self.state is PullState.MERGED:
            return self.tip if self.tip == self.pull.head.sha else None
        return None if self.has_foreign_commits else self.tip

    def _remember(self, pull: Pull) -> Pull:
        self.pull, self.number, self.head = pull, pull.number, pull.head.ref
        return pull

    def _marked(self, body: str) -> str:
        body = body if self.marker in body else markdown.body(body, self.marker)
        needs_note = self.repo.app.login == ACTIONS_LOGIN and _START_CI not in body
        noted = f"{body}\n\n{_START_CI}"
        return noted if needs_note and len(noted) <= markdown.MAX_BODY else body

    def _pulls_from(self, name: str) -> list[Pull]:
        """Into any base, so that a retargeted one is seen."""
        return pulls.pulls_from(self.repo.api, name, state="all")

    def _adopt_any(self, candidates: list[Pull]) -> Pull | None:
        open_first = sorted(candidates, key=lambda pull: (pull.state != "open", -pull.number))
        found = next(filter(self._is_this_one, open_first), None)
        return self._adopt(found) if found else None

    def _is_this_one(self, pull: Pull) -> bool:
        if pull.number in self.known or not self._is_own(pull):
            return False
        return (
            (pull.state == "open" and pull.base.ref == self.base)
            or (self.key is not None and self.marker in (pull.body or ""))
            or self._holds_our_push(pull)
        )

    def _is_own(self, pull: Pull) -> bool:
        """A recorded push identifies one whose marker a person has edited out."""
        if is_own(self.repo, pull):
            return True
        return pull.author == self.repo.app.login and self._holds_our_push(pull)

    def _holds_our_push(self, pull: Pull) -> bool:
        return bool(self.pushed) and builds_on(self.repo, pull, self.pushed)

    def _is_free(self, name: str, history: list[Pull], spent: Collection[str]) -> bool:
        ref = self.repo.branches.get(name)
        if ref is None:
            return True
        if any(pull.state == "open" for pull in history):
            return False
        # A closed pull request can be reopened only while its branch is unchanged.
        was_proposed = any(pull.head.sha == ref.commit for pull in history)
        return ref.commit in spent or (not was_proposed and self._is_our_work(ref.commit))

    def _is_our_work(self, tip: str) -> bool:
        """Whether we committed all that the base lacks. Authors do not tell: picks keep theirs."""
        line = self.repo.branches.get(self.base)
        fork = line.commit if line else self.pull.base.sha if self.pull else None
        span = ("--ignore-missing", tip, "--not", *filter(None, [fork]), "--")
        committers = set(self.repo.git.run("log", "--format=%cn", *span).text.splitlines())
        ours = {self.repo.identity.name}
        if self.pull and self.pull.user and self.pull.user.is_bot:
            # The App that opened it, before the repository moved to another account of ours.
            ours |= {self.pull.author} - {ACTIONS_LOGIN}
        return bool(committers) and committers <= ours


def is_numbered(branch: str, name: str) -> bool:
    """Whether it is called NAME or NAME-<number>."""
    return re.fullmatch(rf"{re.escape(name)}(-\d+)?", branch) is not None


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))
