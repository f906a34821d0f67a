"""The HTML pages, all read-only. List a new page below."""

from fastapi import APIRouter

from backline.web.pages import activity, finding, line, organisation, pull, repository, rollout

router = APIRouter(include_in_schema=False)
for _page in (organisation, repository, line, finding, pull, rollout, activity):
    router.include_router(_page.router)
