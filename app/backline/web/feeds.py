"""The activity as an Atom feed."""

import re
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Request, Response

from backline.store.tables.core import ActivityRow
from backline.web import urls
from backline.web.access import View, Visitor
from backline.web.api import core
from backline.web.rendering import origin

router = APIRouter(tags=["badges and feeds"])

ENTRIES = 50
_NEVER = datetime.fromtimestamp(0, UTC)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class AtomResponse(Response):
    media_type = "application/atom+xml"


@router.get("/feed.atom", response_class=AtomResponse)
def feed(request: Request, view: Visitor) -> AtomResponse:
    return _feed(view, "Backline", origin(request), "/activity", "/feed.atom")


@router.get(urls.REPOSITORY + "/feed.atom", response_class=AtomResponse)
def repository_feed(request: Request, named: urls.RequestedRepository) -> AtomResponse:
    view, row = named
    title = f"Backline: {row.full_name}"
    return _feed(view, title, origin(request), urls.repository(row), urls.feed(row))


def _feed(view: View, title: str, home: str, page: str, own: str) -> AtomResponse:
    # A feed reader shows an entry only once, so leave it out until its outcome is known.
    finished = core.activity(view).where(ActivityRow.outcome.is_not(None))
    rows = view.session.execute(finished.limit(ENTRIES)).all()
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = max((row.at for row, _ in rows), default=_NEVER)
    _add(root, id=home + own, title=title, updated=updated.isoformat())
    _add(SubElement(root, "author"), name="Backline")
    SubElement(root, "link", rel="self", href=home + own)
    SubElement(root, "link", href=home + page)
    for row, repository in rows:
        entry = SubElement(root, "entry")
        # Not the row id: gaps in the ids would reveal activity in hidden repositories.
        identity = uuid5(NAMESPACE_URL, ascii((repository.id, row.at, row.cause, row.outcome)))
        heading = f"{repository.full_name}: {row.cause}"
        _add(entry, id=identity.urn, title=heading, updated=row.at.isoformat(), content=row.outcome)
        SubElement(entry, "link", href=home + urls.repository(repository))
    return AtomResponse(tostring(root, "utf-8", xml_declaration=True))


def _add(parent: Element, **texts: str | None) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = _NOT_IN_XML.sub("\ufffd", text or "")
