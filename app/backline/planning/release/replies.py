"""Pairing Registrator's replies with the commands on a commit. A reply does not name its own."""

from dataclasses import dataclass

from backline.julia.registrator import (
    PullLink,
    linked_pull,
    mentions_registrator,
    requested_folder,
)
from backline.planning.release.facts import Comment, Facts

_NO_RIGHTS = "**Register Failed**"


@dataclass(frozen=True)
class Exchange:
    command: Comment
    reply: Comment | None = None

    @property
    def link(self) -> PullLink | None:
        return linked_pull(self.reply.body) if self.reply else None


def read_exchanges(facts: Facts) -> dict[str, Exchange]:
    """By folder, the latest command. Replies that can be placed are; the rest go in order."""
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
            is_refusal = comment.body.lstrip().startswith(_NO_RIGHTS)
            names_ours = any(f"@{each.author.lower()}" in named for each in ours)
            if not (is_refusal and strangers and not names_ours):
                replies.append(comment)
        elif mentions_registrator(comment.body) and not comment.is_trusted:
            strangers.add(comment.author)
    return replies
