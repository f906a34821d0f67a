"""The page renders the bot's templates, so each must work with whatever may be stored."""

import pytest
from sqlalchemy import select, update

from backline.planning.backport.facts import BackportState
from backline.planning.ci.diagnosis import Cause, Diagnosis
from backline.planning.ci.verdict import headline
from backline.planning.compat.findings import Finding, Kind, LinePlan, State
from backline.service import markdown
from backline.store.tables.backport import BackportRow
from backline.store.tables.ci import HeadRow
from backline.store.tables.compat import FindingRow, LineRow
from backline.store.tables.core import AdviceRow, CommandRow, JobRow, PullRow
from backline.store.tables.release import ReleaseRow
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


@pytest.mark.parametrize("stored", ["1", "2"])
def test_old_lines_and_findings_are_read_with_every_key_that_is_stored_today(stored, tmp_path):
    line = LinePlan("release-1.0", "0" * 40, None, None, True, "").as_json().keys() - {"findings"}
    finding = Finding(Kind.BEHIND, State.OPTIONAL, "").as_json().keys()
    url = restore(RELEASED / stored, tmp_path / "old.db")
    with (
        open_site(tmp_path / "data", database_url=url) as site,
        site.context.database.read() as session,
    ):
        for column, keys in ((LineRow.details, line), (FindingRow.details, finding)):
            rows = session.scalars(select(column)).all()
            assert rows and [key for key in keys for row in rows if key not in row] == []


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


def test_advice_is_shown_until_the_pull_request_has_another_head(site):
    crowd.populate(site.context, [2])
    get, number = site.visitor().get, crowd.PULLS - 1
    page = f"/repositories/{crowd.name_of(2)}/pulls/{number}"

    def asking():
        [item] = [it for it in get("/api/v1/attention").json()["items"] if it["number"] == number]
        return item["topic"], item["next_step"], commands_in(get(page))

    with site.context.database.write() as session:
        head = session.get(PullRow, (crowd.FIRST_ID + 2, number)).head_sha
        about = {"repository_id": crowd.FIRST_ID + 2, "number": number, "head_sha": head}
        session.add(AdviceRow(**about, key="a", markdown="Sign."))
        session.add(AdviceRow(**about, key="b", markdown="`/backline retry`"))
    assert asking() == ("person", "Sign.\n\n`/backline retry`", ["/backline retry"])
    with site.context.database.write() as session:
        session.execute(update(AdviceRow).values(head_sha="0" * 40))
    assert asking() == ("waiting", None, [])


@on_sqlite_alone
def test_a_timeline_gives_the_next_step_of_the_release_that_it_waits_for(site):
    crowd.populate(site.context, [10])
    with site.context.database.write() as session:
        under_way = update(ReleaseRow).filter_by(state="registering")
        failed = {"key": "ci", "title": "CI is acceptable", "state": "failed", "evidence": []}
        session.execute(under_way.values(state="checking", gate=[failed]))
    get = site.visitor().get
    [release] = get("/api/v1/releases?state=checking").json()["items"]
    steps = get(f"/api/v1/repositories/{crowd.name_of(10)}/pulls/91/timeline").json()
    assert release["next_step"] and steps[-1]["next_step"] == release["next_step"]


def test_nothing_is_running_on_a_commit_that_is_no_longer_followed(site):
    crowd.populate(site.context, [2])
    get, running = site.visitor().get, [Diagnosis("GPU", Cause.RUNNING, ())]
    sentence = headline([*running, Diagnosis("Docs", Cause.NEW, ())], "line", flaky=0, passed=0)
    with site.context.database.write() as session:
        session.execute(update(HeadRow).filter_by(state="failing").values(summary=sentence))
        sha = session.get(PullRow, (crowd.FIRST_ID + 2, crowd.PULLS - 1)).head_sha

    def unfinished():
        [verdict] = get(f"/api/v1/verdicts?sha={sha}").json()["items"]
        return verdict["followed"], verdict["state"], verdict["checks"][0]["cause"]

    def failing():
        return text_of(get(f"/repositories/{crowd.name_of(2)}/pulls/{crowd.PULLS}"), "timeline")

    assert unfinished() == (True, "pending", "running") and "1 check still running" in failing()
    with site.context.database.write() as session:
        session.execute(update(PullRow).values(state="closed"))
    assert unfinished() == (False, "unknown", "unknown") and "1 check had not finished" in failing()


def test_outside_text_that_looks_like_an_alert_or_a_list_stays_as_it_is():
    assert "&gt; [!NOTE]\nSo" in as_html(markdown.block("> [!NOTE]\nSo"))
    for text in ("1. Mend it", "12) Mend it"):
        assert as_html(markdown.text(text)) == f"<p>{text}</p>\n"


def test_markdown_brings_no_markup_or_image_of_its_own():
    html = as_html("> [!CAUTION]\n> <b>a</b> ![b](/c) [d](javascript:e) `<i>` `/release <u>`")
    assert "<strong>Caution.</strong>" in html and html.count("Copy</button>") == 1
    assert [tag for tag in ("<b>", "<i>", "<u>", "<img", '"javascript') if tag in html] == []
