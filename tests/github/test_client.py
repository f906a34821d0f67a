import itertools
import time
from contextlib import closing
from datetime import timedelta
from email.utils import formatdate

import httpx
import pytest

from backline.buildkite.client import Buildkite
from backline.clock import SYSTEM_CLOCK
from backline.github.actions import job_log
from backline.github.client import GitHubApp
from backline.github.errors import RateLimitedError, RefusedError, SuspendedError, UnavailableError
from tests.standin.world.accounts import private_key

API = "http://127.0.0.1:1"


@pytest.fixture
def api(respx_mock):
    token = {"token": "ghs_secret", "expires_at": "2999-01-01T00:00:00.123Z"}
    respx_mock.post(f"{API}/app/installations/1/access_tokens", name="mint").respond(
        201, json=token
    )
    with closing(GitHubApp(1, private_key(), API, clock=SYSTEM_CLOCK)) as app:
        yield app.installation(1).api


def test_a_suspension_is_no_rate_limit_whatever_the_headers_say(api, respx_mock):
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3000)}
    refusal = httpx.Response(
        403, headers=spent, json={"message": "This installation has been suspended"}
    )
    respx_mock.get(f"{API}/x").mock(refusal)
    minted = respx_mock["mint"].return_value
    respx_mock["mint"].mock(side_effect=[minted, refusal])
    with pytest.raises(SuspendedError):
        api.get("/x")


def test_a_failed_write_is_sent_once(api, respx_mock):
    refusal = httpx.Response(
        422, json={"message": "Invalid", "errors": [{"message": "No commits"}]}
    )
    route = respx_mock.post(f"{API}/x").mock(
        side_effect=[httpx.Response(502), httpx.ReadTimeout(""), refusal]
    )
    for error, words in [
        (UnavailableError, "502"),
        (UnavailableError, "Timeout"),
        (RefusedError, "No commits"),
    ]:
        with pytest.raises(error, match=words):
            api.write("POST", "/x")
    assert route.call_count == 3


@pytest.mark.parametrize(
    ("limit", "seconds"), [("primary", 300), ("secondary", 7), ("unmarked", 60)]
)
def test_a_rate_limit_says_how_long_and_stops_further_requests(api, respx_mock, limit, seconds):
    primary = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 300)}
    headers = {"primary": primary, "secondary": {"retry-after": "7"}}.get(limit)
    route = respx_mock.get(f"{API}/x").respond(403, headers=headers, json={"message": "rate limit"})
    for _ in range(2):
        with pytest.raises(RateLimitedError) as raised:
            api.get("/x")
        assert raised.value.seconds == pytest.approx(seconds, abs=5)
    assert route.call_count == 1


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [({"RateLimit-Reset": "3", "RateLimit-User-Reset": "17"}, 18), ({"RateLimit-Reset": "?"}, 61)],
)
def test_buildkites_rate_limit_is_waited_out_too(respx_mock, headers, seconds):
    respx_mock.get(url__startswith=API).respond(429, headers=headers)
    pauses = []
    with (
        Buildkite(API, "token", "acme/Widget.jl", lambda *_: None, pauses.append) as buildkite,
        pytest.raises(RateLimitedError, match=f"Buildkite's .* waiting {seconds} s"),
    ):
        buildkite.builds("acme/widget", "0" * 40)
    assert pauses == [seconds]


def test_a_revoked_token_is_replaced_and_every_page_has_the_version(api, respx_mock):
    first = httpx.Response(
        200, json=[1], headers={"link": '<http://127.0.0.1:2/x?page=2>; rel="next"'}
    )
    route = respx_mock.get(f"{API}/x").mock(
        side_effect=[first, httpx.Response(401), httpx.Response(200, json=[2])]
    )
    assert list(api.pages("/x")) == [1, 2]
    assert respx_mock["mint"].call_count == 2
    assert {call.request.headers["x-github-api-version"] for call in route.calls} == {"2022-11-28"}


def test_a_limit_of_unknown_length_is_waited_out_longer_each_time(respx_mock):
    token = {"token": "ghs_secret", "expires_at": "2999-01-01T00:00:00Z"}
    respx_mock.post(f"{API}/app/installations/1/access_tokens").respond(201, json=token)
    respx_mock.post(f"{API}/x").respond(429, headers={"retry-after": "Fri, 1 Jan 2100 00:00 GMT"})
    days = (SYSTEM_CLOCK() + timedelta(days=number) for number in itertools.count())
    with closing(GitHubApp(1, private_key(), API, clock=lambda: next(days))) as app:
        for seconds in (60, 120, 240):
            with pytest.raises(RateLimitedError, match=f"waiting {seconds} s"):
                app.installation(1).api.write("POST", "/x")


def test_a_refusal_that_breaks_off_is_a_passing_fault_in_a_download_too(api, respx_mock):
    class BrokenOff(httpx.SyncByteStream):
        def __iter__(self):
            raise httpx.ReadError("")

    respx_mock.get(f"{API}/actions/jobs/1/logs").mock(httpx.Response(502, stream=BrokenOff()))
    with pytest.raises(UnavailableError, match="ReadError"), job_log(api, "1"):
        pass


def test_what_only_looks_like_success_is_not_taken_for_it(api, respx_mock):
    respx_mock.post(f"{API}/old").respond(301, headers={"location": f"{API}/new"})
    respx_mock.get(f"{API}/new").respond(json=[])
    with pytest.raises(UnavailableError, match="redirected"):
        api.write("POST", "/old")
    route = respx_mock.post(f"{API}/graphql").respond(json={"errors": [{"type": "RATE_LIMITED"}]})
    with pytest.raises(RateLimitedError):
        api.write("POST", "/graphql", query="caf\udce9")
    assert b'"caf?"' in route.calls.last.request.content


def test_a_clock_that_is_set_back_prolongs_no_rate_limit_and_fools_no_cursor(respx_mock):
    token = {"token": "ghs_secret", "expires_at": "2999-01-01T00:00:00Z"}
    respx_mock.post(f"{API}/app/installations/1/access_tokens").respond(201, json=token)
    answer = httpx.Response(200, headers={"date": formatdate(usegmt=True)}, json={})
    limited = httpx.Response(429, headers={"retry-after": "600"})
    respx_mock.get(f"{API}/x").mock(side_effect=[answer, limited, answer])
    error = timedelta(hours=8)
    with closing(GitHubApp(1, private_key(), API, clock=lambda: SYSTEM_CLOCK() + error)) as app:
        api = app.installation(1).api
        api.get("/x")
        assert abs(app.now() - SYSTEM_CLOCK()) < timedelta(minutes=1)
        with pytest.raises(RateLimitedError):
            api.get("/x")
        error = timedelta()
        assert api.get("/x") == {}
