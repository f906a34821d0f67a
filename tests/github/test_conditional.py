import random
from contextlib import closing

import httpx
import pytest

from backline.clock import SYSTEM_CLOCK
from backline.github.cache import AnswerCache, StoredAnswer
from backline.github.client import GitHubApp
from backline.github.errors import ApiVersionError, RefusedError
from backline.github.quota import ReadThrottle
from backline.priority import Priority, running_as
from tests.standin.world.accounts import private_key


@pytest.fixture
def app(github):
    how = {"clock": SYSTEM_CLOCK, "throttles_reads": True}
    with closing(GitHubApp(github.app.id, private_key(), github.api_url, **how)) as app:
        yield app


def branch_names(installation):
    return [each["name"] for each in installation.repository("acme/Widget.jl").pages("/branches")]


def statuses(github):
    return [request.status for request in github.requested("GET", "*/branches")]


def test_an_unchanged_answer_is_free_even_with_a_new_token(github, installation):
    assert branch_names(installation) == branch_names(installation) == ["main"]
    installation.forget_token()
    assert branch_names(installation) == ["main"]
    assert statuses(github) == [200, 304, 304]
    assert len(github.tokens) == 2


def test_a_change_is_seen_at_once_whatever_max_age_allows(repo, installation):
    branch_names(installation)
    repo.create_branch("new")
    assert branch_names(installation) == ["main", "new"]


def test_a_stored_answer_is_not_served_once_access_is_lost(repo, installation):
    branch_names(installation)
    repo.set_private(True)
    repo.installation.remove(repo)
    with pytest.raises(RefusedError, match="404"):
        branch_names(installation)


def test_installations_do_not_share_the_answer_for_one_address(github, app, repo):
    installation = app.installation(repo.installation.id)
    github.create_repository("other/Secret.jl", {"a.txt": "1\n"})
    other = app.installation(github.install("other").id)
    for each in (installation, other, installation, other):
        each.api.get("/installation/repositories")
    asked = github.requested("GET", "/installation/repositories")
    assert [request.status for request in asked] == [200, 200, 304, 304]


def test_background_reads_stay_under_the_secondary_limit():
    throttle, now, sent_at = ReadThrottle(), 1000.0, []
    for _ in range(5000):
        now += throttle.reserve(now)
        sent_at.append(now)
    assert sent_at[50] == 1000
    assert min(late - early for early, late in zip(sent_at, sent_at[801:], strict=False)) > 60
    assert now - 1000 < 500


def test_only_background_reads_are_throttled(app, repo, monkeypatch):
    installation, pauses = app.installation(repo.installation.id), []
    monkeypatch.setattr(ReadThrottle, "reserve", lambda _self, _now: pauses.append(0) or 0)
    for priority, expected in ((Priority.COMMAND, 0), (Priority.BACKGROUND, 1)):
        with running_as(priority):
            branch_names(installation)
        assert len(pauses) == expected


def test_later_pages_are_followed_from_a_304(github, repo, installation):
    github.page_cap = 2
    for name in "ab":
        repo.create_branch(name)
    assert branch_names(installation) == branch_names(installation) == ["a", "b", "main"]
    assert statuses(github) == [200, 200, 304, 304]


def test_a_page_that_appears_behind_a_full_one_is_found(repo, installation):
    issue, api = repo.open_issue("Busy"), installation.repository("acme/Widget.jl")
    for number in range(100):
        issue.comment(str(number))
    assert len(list(api.pages("/issues/1/comments"))) == 100
    issue.comment("last")
    assert len(list(api.pages("/issues/1/comments"))) == 101


def answer(body, etag='"opaque"'):
    request = httpx.Request("GET", "http://127.0.0.1/", headers={"Authorization": "Bearer old"})
    return StoredAnswer.of(
        httpx.Response(200, content=body, headers={"etag": etag}, request=request)
    )


def test_an_etag_made_some_other_way_is_sent_back_as_it_came():
    assert answer(b"[]").etag_for(httpx.Headers({"Authorization": "Bearer new"})) == '"opaque"'


def test_the_cache_drops_the_least_recently_used_beyond_its_size():
    cache, large = AnswerCache(max_bytes=25_000), answer(random.Random(1).randbytes(10_000))
    for key in "aab":
        cache.put(key, large)
    cache.get("a")
    cache.put("c", large)
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]


def test_what_is_gone_is_told_from_an_api_version_that_has_ended(github, installation):
    api = installation.repository("acme/Widget.jl")
    github.faults.fail("GET", "*/pulls/1", 410, message="This issue was deleted")
    assert api.find("/pulls/1") is None
    github.faults.fail("GET", "*/pulls/1", 410, message="This API version is no longer supported")
    with pytest.raises(ApiVersionError):
        api.find("/pulls/1")
    github.ended_versions.add("2022-11-28")
    with pytest.raises(ApiVersionError, match=r"version 2022-11-28 .* Upgrade Backline"):
        api.find("/pulls/1")
    installation.forget_token()
    with pytest.raises(ApiVersionError):
        installation.token()
