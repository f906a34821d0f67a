"""The page renders the bot's templates, so each must work with whatever may be stored."""

import pytest
from sqlalchemy import update

from backline.store.tables.backport import BackportRow, BackportState
from backline.store.tables.core import CommandRow, JobRow
from backline.web.markdown import as_html
from tests.service.fixtures import on_sqlite_alone
from tests.store.test_released import RELEASED, restore
from tests.web import crowd
from tests.web.site import OPERATOR, commands_in, open_site, text_of


@pytest.mark.parametrize("stored", ["1", "2"])
def test_what_an_earlier_version_stored_is_shown_without_guesses(stored, tmp_path):
    url = restore(RELEASED / stored, tmp_path / "old.db")
    with open_site(tmp_path / "data", database_url=url) as site:
        get, own = site.visitor(headers=OPERATOR).get, "/repositories/orbital/Orbit.jl"
        assert "/backport release-1.4 --draft" in commands_in(get(f"{own}/lines/release-1.4"))
        merged = get("/api/v1/pull-requests?state=merged").json()["items"]
        assert merged
        for pull in merged:
            shown = text_of(get(f"{own}/pulls/{pull['number']}"), "timeline")
            assert "By whom is not known" in shown and "Status not known" in shown


@on_sqlite_alone
def test_only_a_backport_that_needs_a_person_has_a_next_step(site):
    crowd.populate(site.context, [6])
    own, advised = BackportRow.pull_number.is_(None), {}
    for state in BackportState:
        with site.context.database.write() as session:
            session.execute(update(BackportRow).where(own).values(state=state))
        path = f"/api/v1/repositories/{crowd.name_of(6)}/pulls/{1000 + crowd.PULLS}/timeline"
        steps = site.visitor().get(path).json()
        [step] = [each for each in steps if crowd.BRANCHES[2] in each["title"]]
        advised |= {state: step["next_step"]} if step["next_step"] else {}
    assert set(advised) == {"waiting", "conflict", "failed", "closed"}
    assert "`/backline retry`" in advised["failed"]


@on_sqlite_alone
def test_a_change_that_does_not_apply_to_the_line_is_not_said_to_be_there(site):
    crowd.populate(site.context, [3])
    with site.context.database.write() as session:
        session.execute(update(BackportRow).values(state="already", report={"is_moot": True}))
    shown = text_of(site.visitor().get(f"/repositories/{crowd.name_of(3)}/pulls/1100"), "timeline")
    assert "nothing to do" in shown and "already there" not in shown


def test_a_failed_command_is_retried_in_its_own_thread(site):
    crowd.populate(site.context, [0])
    with site.context.database.write() as session:
        about = {"author": "ada", "calls": [], "received_at": site.context.clock()}
        thread = {"repository_id": crowd.FIRST_ID, "number": 77, "on_pull_request": True}
        session.add(CommandRow(comment_id=5, **about, **thread))
        session.execute(update(JobRow).filter_by(state="failed").values(comment_id=5))
    items = site.visitor().get("/api/v1/attention?topic=stopped").json()["items"]
    [job] = [each for each in items if each["about"] == "job"]
    assert job["thread"] == 77 and "`/backline retry`" in job["next_step"]


def test_markdown_brings_no_markup_or_image_of_its_own():
    html = as_html("> [!CAUTION]\n> <b>a</b> ![b](/c) [d](javascript:e) `<i>` `/release <u>`")
    assert "<strong>Caution.</strong>" in html and html.count("Copy</button>") == 1
    assert [tag for tag in ("<b>", "<i>", "<u>", "<img", '"javascript') if tag in html] == []
