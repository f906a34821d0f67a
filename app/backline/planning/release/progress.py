"""How far one package's registration has come, by the registry and Registrator's replies."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from backline.julia.registrator import (
    IGNORE_COMMENTS_LABEL,
    NO_RIGHTS_REPLY,
    NON_BLOCKING_MARKERS,
    PullLink,
    Registration,
    linked_pull,
    mentions_registrator,
    requested_folder,
    stated_commit,
)
from backline.phrases import counted
from backline.planning.release.facts import (
    Cause,
    Comment,
    Facts,
    RegistrationMethod,
    RegistryPull,
    Stop,
)
from backline.planning.release.quoting import for_text_file

REPLY_WAIT = timedelta(minutes=20)
RELAY_WAIT = timedelta(minutes=30)
BY_HAND_WAIT = timedelta(days=7)
MERGE_WAIT = timedelta(hours=3)
NEW_PACKAGE_WAIT = timedelta(days=4)


@dataclass(frozen=True)
class Exchange:
    command: Comment
    reply: Comment | None = None

    @property
    def link(self) -> PullLink | None:
        return linked_pull(self.reply.body) if self.reply else None


def read_exchanges(facts: Facts) -> dict[str, Exchange]:
    """The latest command for each folder, with Registrator's reply to it.

    A reply does not say which command it answers. One that links a known pull request is matched by
    that, and the others are matched in order.
    """
    comments = sorted(facts.comments, key=lambda comment: comment.id)
    folders = {t: each.folder for each in facts.release.registrations for t in each.pull_titles}
    by_pull = {pull.number: folders.get(pull.title, "") for pull in facts.pulls}
    commands = {
        comment: folder
        for comment in comments
        if comment.is_trusted and (folder := requested_folder(comment.body))
    }
    answers: dict[Comment, Comment] = {}
    unplaced = []
    for reply in _replies_to_ours(comments, commands):
        link = linked_pull(reply.body)
        if link and link.number in by_pull:
            for command, folder in commands.items():
                if folder == by_pull[link.number] and command.id < reply.id:
                    answers.setdefault(command, reply)
        else:
            unplaced.append(reply)
    for reply in unplaced:
        latest = {folder: each for each, folder in commands.items() if each.id < reply.id}
        waiting = [each for each in latest.values() if each not in answers]
        if waiting:
            answers[min(waiting, key=lambda command: command.id)] = reply
    return {folder: Exchange(each, answers.get(each)) for each, folder in commands.items()}


def _replies_to_ours(comments: list[Comment], ours: dict[Comment, str]) -> list[Comment]:
    """Anyone can comment on a commit and be refused. That must not stop a release."""
    replies, strangers = [], set[str]()
    for comment in comments:
        if comment.is_reply:
            named = {word.strip(",.:") for word in comment.body.lower().split()}
            is_refusal = comment.body.lstrip().startswith(NO_RIGHTS_REPLY)
            names_ours = any(f"@{each.author.lower()}" in named for each in ours)
            if not (is_refusal and strangers and not names_ours):
                replies.append(comment)
        elif mentions_registrator(comment.body) and not comment.is_trusted:
            strangers.add(comment.author)
    return replies


class Stage(StrEnum):
    WAITING = "waiting"
    """To be asked for, once its wave is due."""
    ASKED = "asked"
    """The relay or the maintainer has yet to post the command."""
    POSTED = "posted"
    IN_REVIEW = "in-review"
    MERGED = "merged"
    """But not yet seen in the registry."""
    REGISTERED = "registered"
    FAILED = "failed"


@dataclass(frozen=True)
class Progress:
    name: str
    stage: Stage
    url: str = ""
    """The registry pull request, else the command."""
    stop: Stop | None = None


class Tracker:
    def __init__(self, facts: Facts, package: Registration, exchange: Exchange | None) -> None:
        self._facts = facts
        self._package = package
        self._exchange = exchange
        self._label = f"{package.name} {package.version}"
        self._since = facts.attempt.started_at
        # Post a second command only if the first one dates from before this attempt.
        self._may_ask = exchange is None or exchange.command.id <= facts.attempt.last_comment

    def progress(self) -> Progress:
        pull = self._pull()
        if entry := self._facts.registered.get(self._package.name):
            if entry.tree != self._package.tree:
                trees = f"tree {entry.tree}, not {self._package.tree}"
                return self._failed(Cause.WRONG_TREE, f"{self._label} is registered with {trees}.")
            if entry.yanked:
                return self._failed(Cause.YANKED, f"{self._label} has been yanked.")
            return Progress(self._package.name, Stage.REGISTERED, pull.url if pull else "")
        found = self._from_pull(pull) if pull else self._from_reply()
        return found or self._unposted()

    def _pull(self) -> RegistryPull | None:
        """The one that Registrator's reply links, else a live one for this commit."""
        package, link = self._package, self._exchange.link if self._exchange else None
        found = []
        for pull in self._facts.pulls:
            if pull.title not in package.pull_titles and not pull.branch.startswith(
                package.pull_branch
            ):
                continue
            is_ours = stated_commit(pull.body) in (None, self._facts.release.commit)
            is_fresh = self._exchange and pull.created_at > self._exchange.command.created_at
            is_live = pull.merged or pull.closed_at is None
            if (link and link.number == pull.number) or (is_ours and (is_live or is_fresh)):
                found.append((is_live, pull.number, pull))
        return max(found, key=lambda each: each[:2])[2] if found else None

    def _from_pull(self, pull: RegistryPull) -> Progress | None:
        if pull.closed_at and not pull.merged:
            if self._may_ask and pull.closed_at <= self._since:
                return None
            detail = f"The registry pull request for {self._label} was closed without merging."
            return self._failed(Cause.CLOSED, detail, pull.url)
        if pull.merged:
            detail = f"{self._label} was merged, but has not appeared in the registry"
            return self._await_merge(Stage.MERGED, pull.closed_at or self._since, detail, pull.url)
        if (commit := stated_commit(pull.body)) not in (None, self._facts.release.commit):
            detail = f"The registry pull request for {self._label} now registers commit {commit}."
            return None if self._may_ask else self._failed(Cause.OTHER_COMMIT, detail, pull.url)
        return self._from_open_pull(pull)

    def _from_open_pull(self, pull: RegistryPull) -> Progress | None:
        if comment := _blocking_comment(pull):
            detail = (
                f"A comment by {comment.author} blocks the merge of {self._label}. "
                "Editing [noblock] into that comment lifts the block."
            )
            return self._failed(Cause.BLOCKING_COMMENT, detail, pull.url)
        decision = {status.context: status for status in pull.statuses}.get("automerge/decision")
        if decision and decision.state in ("failure", "error"):
            if self._may_ask and decision.at <= self._since:
                return None
            # After a second command, the first verdict stands until AutoMerge has run again.
            if decision.at > self._since or not self._is_repeat():
                detail = f"AutoMerge will not merge {self._label}. {decision.description}"
                return self._failed(Cause.AUTOMERGE, detail, pull.url)
        detail = f"The registry pull request for {self._label} has not been merged"
        is_new = pull.title.startswith("New package")
        return self._await_merge(Stage.IN_REVIEW, pull.created_at, detail, pull.url, is_new=is_new)

    def _is_repeat(self) -> bool:
        reply = self._exchange.reply if self._exchange else None
        return bool(self._facts.attempt.last_comment) and not (reply and " created: " in reply.body)

    def _from_reply(self) -> Progress | None:
        if self._exchange is None:
            return None
        command, reply, link = self._exchange.command, self._exchange.reply, self._exchange.link
        if reply and link:
            detail = f"The registry pull request for {self._label} has not been merged"
            return self._await_merge(Stage.IN_REVIEW, reply.created_at, detail, link.url)
        if reply:
            if reply.id <= self._facts.attempt.last_comment:
                return None
            detail = f"Registrator refused {self._label}: {reply.body}"
            return self._failed(Cause.ERROR, detail, reply.url)
        limit = REPLY_WAIT
        if self._may_ask and command.created_at + limit <= self._since:
            return None
        detail = (
            f"Registrator has not answered for {self._label} in {_duration_text(limit)}. "
            "Its App must be installed, and the repository public."
        )
        stop = self._stop(Cause.SILENCE, detail, command.url)
        return self._until(Stage.POSTED, command.created_at + limit, stop)

    def _unposted(self) -> Progress:
        facts, asked = self._facts, self._facts.attempt.asked.get(self._package.name)
        if asked is None:
            return Progress(self._package.name, Stage.WAITING)
        if facts.method is RegistrationMethod.RELAY:
            limit = RELAY_WAIT
            detail = (
                f"The relay workflow has not posted the command for {self._label} in "
                f"{_duration_text(limit)}. It must be on the default branch, with Actions enabled."
            )
        elif facts.method is RegistrationMethod.MACHINE_USER:
            # Whoever deleted or changed it would not want it posted again.
            limit = REPLY_WAIT
            detail = f"The command for {self._label} was posted, but is no longer on the commit."
        else:
            limit = BY_HAND_WAIT
            detail = f"Nobody has posted the command for {self._label} in {_duration_text(limit)}."
        return self._until(Stage.ASKED, asked + limit, self._stop(Cause.NOT_POSTED, detail))

    def _await_merge(
        self, stage: Stage, start: datetime, detail: str, url: str, *, is_new: bool = False
    ) -> Progress:
        limit = NEW_PACKAGE_WAIT if is_new else MERGE_WAIT
        posted = self._exchange.command.created_at if self._exchange else start
        stop = self._stop(Cause.NOT_MERGED, f"{detail} in {_duration_text(limit)}.", url)
        return self._until(stage, max(start, posted, self._since) + limit, stop)

    def _until(self, stage: Stage, deadline: datetime, stop: Stop) -> Progress:
        if self._facts.now >= deadline:
            return Progress(self._package.name, Stage.FAILED, stop.url, stop=stop)
        return Progress(self._package.name, stage, stop.url)

    def _failed(self, cause: Cause, detail: str, url: str = "") -> Progress:
        return Progress(self._package.name, Stage.FAILED, url, stop=self._stop(cause, detail, url))

    def _stop(self, cause: Cause, detail: str, url: str = "") -> Stop:
        return Stop(cause, self._package.name, for_text_file(detail), url)


def _blocking_comment(pull: RegistryPull) -> Comment | None:
    """The comments decide, as AutoMerge's status lags behind them. A later success overrules."""
    if IGNORE_COMMENTS_LABEL in pull.labels:
        return None
    status = {each.context: each for each in pull.statuses}.get("automerge/comments")
    for comment in pull.comments:
        is_marked = any(marker in comment.body.lower() for marker in NON_BLOCKING_MARKERS)
        is_accepted = status and status.state == "success" and status.at > comment.created_at
        if not (is_marked or is_accepted):
            return comment
    return None


def _duration_text(span: timedelta) -> str:
    seconds = int(span.total_seconds())
    units = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
    return next(counted(seconds // size, unit) for size, unit in units if seconds % size == 0)
