"""What the pages, the API, the badges and the feed say of a made-up organisation."""

import re
from dataclasses import replace
from datetime import timedelta
from xml.etree import ElementTree

from sqlalchemy import update

from backline.planning.compat.proposal import ProposedFinding
from backline.service.dry_run import WithheldError
from backline.store.tables.compat import FindingRow, PlanRow, ProposalRow
from backline.store.tables.core import ActivityRow, CommandRow, JobRow, PullRow, RegistryRow
from backline.store.tables.release import ReleaseRow
from tests.web import crowd
from tests.web.site import OPERATOR, counting_queries, every_route, pages_of, text_of

OWN = f"/repositories/{crowd.name_of(0)}"
ATOM = "{http://www.w3.org/2005/Atom}"


def routes(site):
    owner, name = crowd.name_of(0).split("/")
    about = {"branch": crowd.BRANCHES[1], "key": crowd.STRANDED, "number": crowd.PULLS}
    paths = every_route(site.app, owner=owner, name=name, **about)
    return [path for path in paths if not path.startswith(("/auth/", "/openapi"))]


def test_each_page_answers_its_question(site):
    crowd.populate(site.context, [0, 1, 3])
    get, pages = site.visitor(headers=OPERATOR).get, pages_of(0)

    home = get("/")
    assert "did you mean labels?" in text_of(home, "stopped")
    assert "/compat release-2.4 KernelCompiler@1.7.1" in text_of(home, "person")
    assert "Blocked by DeviceArrays" in text_of(home, "waiting")
    assert "Once the registry merges KernelCompiler 1.7.1" in text_of(home, "expected")
    statuses = [each["status"] for each in get("/api/v1/attention?topic=person").json()["items"]]
    assert statuses == ["needed", "conflict", "failing", "ready"]

    def listed(query):
        return re.findall(r"\w+(?=\.jl)", text_of(get(f"/?{query}"), "repositories"))

    assert listed("") == ["Lattice", "Meshes", "Orbit"]
    assert listed("q=ORBITAL+mesh") == ["Meshes"] and listed("q=%25") == []
    assert listed("q=kernelcompiler") == listed("show=stopped") == ["Orbit"]
    assert listed("show=open") == listed("show=waiting") == ["Lattice", "Orbit"]

    line = get(pages["line"])
    assert "Wave 1 Core registered Wave 2 Tools in review" in text_of(line, "releases")
    assert "Julia 1.11 should work, untested" in text_of(line, "support")
    assert re.search("backport of #1100.*CI failing", text_of(line, "open"))
    assert "KernelCompiler 1.7.1" in text_of(line, "pending")
    assert "/release release-3.0" in text_of(get(f"{OWN}/lines/release-3.0"), "unreleased")

    finding = get(pages["finding"])
    assert "Adapt to Codegen 10" in text_of(finding, "port")
    assert "changes its answer" in text_of(finding, "follow-ups")
    assert "Autodiff 0.14.0" in text_of(finding, "waiting")
    assert "See how release-2.4 stands now" in text_of(get(pages["finding"] + "0"))

    steps = "/backport.*#1001 Merged into main.*Opened.*CI passing.*Merged.*Released in v2.4.2"
    assert re.search(steps, text_of(get(f"{OWN}/pulls/1"), "timeline"))
    assert "Evaluated: 3 == 4" in text_of(get(pages["pull request"]), "checks")
    assert "these files conflict: src/launch.jl" in text_of(get(pages["backport source"]))

    assert "GitHub answered 502" in text_of(get("/activity"), "failed")
    registrations = text_of(get("/activity?kind=registration&q=4.99"))
    assert registrations.count("was registered") == 1 and "/backport" not in registrations


def test_a_finding_stops_asking_once_its_pull_request_is_open_or_declined(site):
    crowd.populate(site.context, [4])
    get, name = site.visitor().get, crowd.name_of(4)

    def standing():
        asking = [each["about"] for each in get("/api/v1/attention").json()["items"]]
        badge = ElementTree.fromstring(get(f"/repositories/{name}/badges/release-2.4.svg").text)
        return "finding" in asking, badge.get("aria-label")

    def propose(state, key):
        about = {
            "repository_id": crowd.FIRST_ID + 4,
            "line": "release-2.4",
            "asks": [],
            "pushed": [],
        }
        subjects = [ProposedFinding(key, None, None, ())]
        with site.context.database.write() as session:
            session.add(ProposalRow(**about, number=7, state=state, subjects=subjects))

    propose("open", crowd.STRANDED + "0")
    assert standing() == (True, "release-2.4: update needed")
    propose("open", crowd.STRANDED)
    assert standing() == (False, "release-2.4: update in review")
    propose("declined", crowd.STRANDED)
    assert standing() == (False, "release-2.4: update declined")
    assert "release-2.4 declined" in text_of(get("/"), "repositories")
    for state, message in {"blocked": "blocked upstream", "optional": "nothing needed"}.items():
        with site.context.database.write() as session:
            session.execute(update(FindingRow).filter_by(key=crowd.STRANDED).values(state=state))
        assert standing() == (False, f"release-2.4: {message}")


def test_a_repository_that_has_not_been_read_is_not_called_well(site):
    crowd.populate(site.context, [9])
    get = site.visitor().get
    with site.context.database.write() as session:
        session.execute(update(PullRow).values(state="merged"))
    assert "Nothing needs a person" in get("/").text and "Not planned" not in get("/").text
    with site.context.database.write() as session:
        session.execute(update(PlanRow).values(planned_at=None))
    assert "Nothing needs a person" not in get("/").text and "yet: 1 of 1" in get("/").text


def test_a_command_comes_before_what_it_caused(site):
    crowd.populate(site.context, [3])
    now, about = site.context.clock(), {"repository_id": crowd.FIRST_ID + 3, "number": 1001}
    with site.context.database.write() as session:
        session.execute(update(ActivityRow).values(at=now))
        comment = {"comment_id": 1, "on_pull_request": True, "author": "maintainer", "calls": []}
        session.add(CommandRow(**about, **comment, received_at=now - timedelta(days=365)))
    steps = site.visitor().get(f"/api/v1/repositories/{crowd.name_of(3)}/pulls/1/timeline").json()
    assert steps[0]["title"] == "maintainer on #1001: /backport release-2.4"


def test_a_dry_run_and_a_dead_worker_are_plain_to_see(site):
    crowd.populate(site.context, [4])
    context, long_ago = site.context, site.context.clock() - timedelta(hours=2)
    assert not re.search("overdue|would open", site.visitor().get("/").text)
    with context.database.write() as session:
        session.execute(update(JobRow).values(state="waiting"))
        session.add(RegistryRow(url=next(iter(context.registries.sources)), read_at=long_ago))
        session.execute(
            update(ReleaseRow).values(state="stopped", problem=str(WithheldError("tag")))
        )
    dry = context.settings.model_copy(update={"dry_run": True})
    site.app.state.context = replace(context, settings=dry)
    home = text_of(site.visitor().get("/"))
    assert "Registry General is overdue" in home and "100 jobs overdue" in home
    assert "Backline changes nothing" in home and "would open a pull request" in home
    assert "Dry run: would tag." in text_of(site.visitor().get("/"), "expected")
    metrics = site.visitor().get("/metrics").text
    assert "backline_jobs_overdue 100" in metrics and "backline_workers 0" in metrics


def test_a_release_asks_for_a_person_only_when_it_cannot_go_on_by_itself(site):
    crowd.populate(site.context, [3])

    def topic(state, way=None, problem=None, stage="in-review", tags=(), item="pending", key="ci"):
        gate = [{"key": key, "title": "CI", "state": item, "evidence": []}]
        waves = [{"wave": 1, "name": "Core", "version": "2.4.2", "stage": stage, "url": ""}]
        values = {"gate": gate, "waves": waves, "tags": dict(tags), "problem": problem}
        with site.context.database.write() as session:
            session.execute(update(ReleaseRow).values(state=state, way=way, **values))
        [matter] = site.visitor().get("/api/v1/attention").json()["items"]
        return matter["topic"]

    assert topic("checking") == topic("registering", "relay", key="manual:Test") == "waiting"
    assert topic("checking", key="manual:Test", item="passed") == "waiting"
    assert topic("registering", "by-hand") == "waiting"
    assert topic("checking", key="manual:Test") == topic("checking", item="failed") == "person"
    assert topic("registering", "by-hand", stage="asked") == "person"
    assert topic("done", tags={"v2.4.2": "missing"}) == "person"
    assert (topic("drafted"), topic("stopped")) == ("person", "stopped")
    assert {topic(each, problem="Refused") for each in ("proposed", "checking")} == {"stopped"}


def test_outside_text_stays_text_on_every_route(site):
    crowd.populate(site.context, [0], taint="\"'><img src=x>\x1b")
    get = site.visitor().get
    for path in [*routes(site), *pages_of(0).values(), "/?q=%22><img+src=x>"]:
        response = get(path)
        assert response.status_code == 200, path
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "no-store" in response.headers["cache-control"]
        if "json" not in response.headers["content-type"]:
            assert not re.search('<img src=x|href="javascript', response.text), path
    feed = ElementTree.fromstring(get(f"{OWN}/feed.atom").content)
    entries = feed.findall(f"{ATOM}entry")
    assert len({entry.findtext(f"{ATOM}id") for entry in entries}) == 50
    assert entries[0].findtext(f"{ATOM}title").endswith("release-2.4\"'><img src=x>\ufffd")
    assert all(re.match("(# .... )?backline_", line) for line in get("/metrics").text.splitlines())


def test_a_bad_address_gets_a_page_that_says_so(site):
    crowd.populate(site.context, [0])
    get = site.visitor().get
    missing = ["/nowhere", "/repositories/a%00/b", f"{OWN}/lines/%00", f"{OWN}/pulls/999"]
    missing += [f"{OWN}/findings/none/x", f"{OWN}/badges/none.svg", "/repositories/~ff/x"]
    for path in missing:
        assert (get(path).status_code, "Not found" in get(path).text) == (404, True), path
    for path in ("/?page=0", "/activity?q=%00", f"{OWN}/pulls/{10**30}", "/attention?topic=x"):
        assert (get(path).status_code, "did not work" in get(path).text) == (422, True), path
    assert get(OWN.upper().replace("REPOSITORIES", "repositories")).status_code == 200


def test_every_list_can_be_walked_a_page_at_a_time(site):
    crowd.populate(site.context, [0, 1])
    with site.context.database.write() as session:
        session.execute(update(FindingRow).values(score=1))
    get = site.visitor(headers=OPERATOR).get
    for path in filter(re.compile("/api/v1/[^/]*$").match, routes(site)):
        whole = get(path, params={"per_page": 500}).json()
        walked, following = [], f"{path}?per_page={max(1, whole['total'] // 2 - 1)}"
        while following:
            answer = get(following).json()
            walked, following = walked + answer["items"], answer["next"]
        assert walked == whole["items"] and len(walked) == whole["total"] > 0, path
    for path, time in (("pull-requests", "opened_at"), ("backports", "updated_at")):
        times = [each[time] for each in get(f"/api/v1/{path}").json()["items"]]
        assert times == sorted(times, reverse=True)
    metrics = get("/metrics").text
    for name, path in (("pull_requests", "pull-requests"), ("backports", "backports")):
        assert get(f"/api/v1/{path}?state=open").json()["total"] == 4
        assert f'backline_{name}{{state="open"}} 4.0' in metrics


def test_no_route_takes_more_queries_for_more_repositories(site):
    get, paths = site.visitor().get, [*routes(site), *pages_of(0).values()]

    def queries(path):
        with counting_queries(site) as statements:
            get(path).raise_for_status()
        return len(statements)

    crowd.populate(site.context, [0])
    few = {path: queries(path) for path in paths}
    crowd.populate(site.context, [4, 5, 6, 12])
    assert {path: queries(path) for path in paths} == few
    assert 0 < max(few.values()) <= 18
