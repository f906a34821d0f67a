"""One command, as its handler sees it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from backline.errors import InputError
from backline.github.errors import RefusedError
from backline.github.installations import may_write
from backline.planning.lines.branch_lookup import NoSuchBranchError, find_branch
from backline.planning.lines.line import Line
from backline.service.activity import record_refusal
from backline.service.commands.parser import MAX_CALLS, Call, Obstacle
from backline.service.comments import say_if_allowed, say_on_commit
from backline.service.lines import survey_lines
from backline.service.lines_config import LinesConfig
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.core import CommandRow

OVERTAKEN = "a later command has settled this"


@dataclass(frozen=True)
class Request:
    repo: Repo
    number: int
    """The pull request or issue that was commented on."""
    on_pull_request: bool
    comment_id: int
    author: str
    words: tuple[str, ...]
    """What follows the command's name."""
    reply_key: str
    written_at: datetime
    is_alone: bool
    """The command has its line to itself."""

    def find_branch(self, word: str, branches: Collection[str] | None = None) -> str:
        """The branch that `word` names, among `branches` or else all of the repository's."""
        self.repo.read_config_once()
        rules = LinesConfig.stored_in(self.repo.row).rules
        try:
            return find_branch(word, self.repo.branches if branches is None else branches, rules)
        except NoSuchBranchError:
            line = self.find_line(word)
        if line.tag:
            cause = f"has only the tag {line.tag}; /backport or /compat can create its branch"
            raise InputError(word, cause)
        return line.branch

    def find_line(self, word: str) -> Line:
        """Like `find_branch`, but it may be a line that has only a tag."""
        return survey_lines(self.repo).find(word)

    def reply(self, content: Markdown) -> None:
        if not self.reply_in_thread(content):
            self.reply_elsewhere(content)

    def reply_elsewhere(self, content: Markdown) -> None:
        """A maintainer is mentioned on the default branch's tip. A repeat changes nothing."""
        repo = self.repo
        if not may_write(repo.api, self.author):
            return
        if tip := repo.branches.get(repo.default_branch or ""):
            text = render("commands/elsewhere.md", request=self, content=content)
            try:
                say_on_commit(repo, tip.commit, self.reply_key, text)
            except RefusedError as error:
                # Commit comments can be switched off.
                record_refusal(repo, "comment", f"An answer to #{self.number}, on a commit", error)

    def reply_in_thread(self, content: Markdown) -> bool:
        """A repeat edits the same comment. False if GitHub refuses, as it does in most issues."""
        return say_if_allowed(self.repo, self.number, self.reply_key, content)

    def as_at_first_attempt(self, value: str) -> str:
        """What the first attempt at this command passed. A retry finds its work partly done."""
        with self.repo.context.database.write() as session:
            row = session.get_one(CommandRow, self.comment_id)
            if row.at_first_attempt is None:
                row.at_first_attempt = value
            return row.at_first_attempt

    def overtaken_by(self, name: str, *, anywhere: bool = False) -> list[Call]:
        """Maintainers' later calls of that command which have run already, here or `anywhere`.

        A retry or a lost webhook makes a command late, and it must not undo the last word.
        """
        later = select(CommandRow).filter_by(repository_id=self.repo.id, may_write=True)
        later = later.where(CommandRow.comment_id > self.comment_id)
        with self.repo.context.database.read() as session:
            rows = session.scalars(later if anywhere else later.filter_by(number=self.number))
            done = [call for row in rows for call in calls_of(row)[: min(row.handled, MAX_CALLS)]]
        return [call for call in done if call.name == name and call.obstacle is None]


def calls_of(row: CommandRow) -> list[Call]:
    return [
        Call(
            call["name"],
            tuple(call["words"]),
            call["is_alone"],
            Obstacle(call["obstacle"]) if call.get("obstacle") else None,
        )
        for call in row.calls
    ]
