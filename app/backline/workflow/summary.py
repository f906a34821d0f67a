"""What a run did, and what is left for a person."""

from textwrap import indent
from typing import NamedTuple

from pydantic import BaseModel
from sqlalchemy import func, select

from backline.errors import InputError
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.core import ActivityRow, JobRow, JobState, PullRow, RegistryRow
from backline.web.access import View
from backline.web.api import attention
from backline.web.api.attention import Matter
from backline.web.open_items import Topic
from backline.workflow.one_pass import Pass

MAX_ITEMS = 50
_REBUILT = (
    "There was no saved state, so it was built from what GitHub shows."
    " Findings that are there already wait for a command."
)


class _Entry(NamedTuple):
    text: str
    url: str | None = None
    step: Markdown | None = None


class Activity(BaseModel):
    cause: str
    outcome: str | None


class OpenedPull(BaseModel):
    number: int
    title: str
    url: str


class Summary(BaseModel):
    repository: str
    rebuilt: bool
    saved: bool
    overtaken: bool
    opened: list[OpenedPull]
    activity: list[Activity]
    attention: list[Matter]
    errors: list[str]
    """Of this run's jobs that have failed for good, and of registries that cannot be read."""
    postponed: list[str]
    """Why a job is left for a later run to try again."""

    def markdown(self, github_url: str) -> Markdown:
        sections = self._sections(github_url)
        return render("workflow/summary.md", repository=self.repository, sections=sections)

    def text(self, github_url: str) -> str:
        lines = []
        for heading, entries in self._sections(github_url).items():
            lines += [heading, *(f"  {' '.join(each.text.split())}" for each in entries)]
        return "\n".join(lines)

    def _sections(self, github_url: str) -> dict[str, list[_Entry]]:
        done = [
            *([_Entry(_REBUILT)] if self.rebuilt else []),
            *(_Entry(f"Opened #{each.number}: {each.title}", each.url) for each in self.opened),
            *(_Entry(f"{each.cause}: {each.outcome or 'waiting.'}") for each in self.activity),
            *([_Entry("Another run has taken over the rest.")] if self.overtaken else []),
        ]
        home = f"{github_url}/{self.repository}"
        sections = {
            "This run": done or [_Entry("Nothing new.")],
            "Failed": list(map(_Entry, self.errors)),
            "Left for a later run": list(map(_Entry, self.postponed)),
            "Needs a person": [_entry_for(item, home) for item in self.attention],
        }
        return {heading: entries for heading, entries in sections.items() if entries}


def stopped_by(repository: str, error: InputError) -> Markdown:
    """The summary of a run that could not start, or could not save."""
    sections = {"Stopped until this is mended": [_Entry(str(error))]}
    return render("workflow/summary.md", repository=repository, sections=sections)


def _entry_for(item: Matter, home: str) -> _Entry:
    title = f"{item.branch}: {item.title}" if item.branch else item.title
    text = f"{title.rstrip('.')} ({item.status}). {item.detail or ''}".strip()
    # A step may be several blocks, which must stay inside their list item.
    step = Markdown(indent(f"\n\n{item.next_step}", "  ")) if item.next_step else None
    return _Entry(text, f"{home}/pull/{item.number}" if item.number else None, step)


def summarise(done: Pass) -> Summary:
    began_at = done.began_at.replace(microsecond=0)
    with done.context.database.read() as session:
        view = View(done.context, session, (), is_operator=True)
        urgent = [
            row
            for topic in (Topic.STOPPED, Topic.PERSON)
            for row in session.execute(attention.listed(view, topic).limit(MAX_ITEMS))
        ]
        activity = select(ActivityRow).where(ActivityRow.id > done.last_activity)
        opened = select(PullRow).where(PullRow.opened_at >= began_at, PullRow.feature != "ci")
        failed = select(JobRow.error).where(
            JobRow.state == JobState.FAILED, JobRow.finished_at >= began_at
        )
        unread = select(func.printf("%s %s", RegistryRow.url, RegistryRow.error)).where(
            RegistryRow.error.is_not(None), RegistryRow.url.in_(done.context.registries.sources)
        )
        waiting = select(JobRow.identity).filter_by(state=JobState.WAITING)
        postponed = select(JobRow.error).where(
            JobRow.state == JobState.RETRIED, JobRow.identity.in_(waiting)
        )
        return Summary(
            repository=done.repository.full_name,
            rebuilt=done.is_rebuilt,
            saved=done.has_saved,
            overtaken=done.is_overtaken,
            opened=[
                OpenedPull.model_validate(row, from_attributes=True)
                for row in session.scalars(opened.order_by(PullRow.number))
            ],
            activity=[
                Activity.model_validate(row, from_attributes=True)
                for row in session.scalars(activity.order_by(ActivityRow.id))
            ],
            attention=[entry.item for entry in attention.entries(view, urgent)],
            errors=sorted({*filter(None, session.scalars(failed)), *session.scalars(unread)}),
            postponed=sorted(set(filter(None, session.scalars(postponed)))),
        )
