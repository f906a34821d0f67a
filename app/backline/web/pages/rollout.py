"""The list of rollouts, and one rollout with its picture."""

from fastapi import APIRouter, Request, Response
from sqlalchemy import func

from backline.store.base import AnyText
from backline.store.tables.impact import RolloutRow
from backline.web import urls, wave_diagram
from backline.web.access import Visitor
from backline.web.api import impact
from backline.web.paging import PageNumber, fetch_slice
from backline.web.rendering import render

router = APIRouter()

ROLLOUTS_PER_PAGE = 20


@router.get("/rollouts")
def all_rollouts(request: Request, view: Visitor, page: PageNumber = 1) -> Response:
    part = fetch_slice(view, impact.rollouts(view), page, ROLLOUTS_PER_PAGE)
    return render(request, "rollouts.html", part=part, rollouts=impact.with_steps(view, part.rows))


@router.get("/rollouts/{upstream}")
def rollout(request: Request, view: Visitor, upstream: str) -> Response:
    name, _, target = upstream.partition("@")
    wanted = func.lower(RolloutRow.name, type_=AnyText) == name.lower(), RolloutRow.target == target
    rows = view.session.execute(impact.rollouts(view).where(*wanted).limit(1)).all()
    if not rows:
        raise urls.not_found("rollout")
    [found] = impact.with_steps(view, rows)
    pictures = {"wide": wave_diagram.across(found), "upright": wave_diagram.upright(found)}
    return render(request, "rollout.html", rollout=found, pictures=pictures)
