import pytest

from backline.errors import InputError
from backline.features.setup.manifest import Choices, checked, github_url_problem
from backline.settings import GITHUB_COM

ENTERPRISE = "https://git.example.org"


@pytest.mark.parametrize(
    ("address", "github", "cause"),
    [
        ("https://example.org/backline", GITHUB_COM, "has the path /backline"),
        ("https://host/backline/webhook/", ENTERPRISE, "has the path /backline"),
        ("https://github.com", GITHUB_COM, "GitHub's own"),
        (ENTERPRISE, ENTERPRISE, "GitHub's own"),
        ("https://example.org?x=1", GITHUB_COM, "plain web address"),
        ("https://example.org:99999", GITHUB_COM, "plain web address"),
        ("https://*.example.org", GITHUB_COM, "cannot reach"),
        ("https://bot..example.org", GITHUB_COM, "cannot reach"),
        ("https://nas.home.arpa", GITHUB_COM, "cannot reach"),
        ("http://127.1", ENTERPRISE, "cannot reach"),
        ("http://[::ffff:127.0.0.1]", ENTERPRISE, "cannot reach"),
        ("http://224.0.1.1", GITHUB_COM, "cannot reach"),
    ],
)
def test_setup_refuses_an_address_that_cannot_work(address, github, cause):
    with pytest.raises(InputError) as refusal:
        checked(Choices("acme", "", address), github)
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    ("address", "github", "kept"),
    [
        ("https://bot.example.org/webhook/", GITHUB_COM, "https://bot.example.org"),
        ("https://bücher.example.org:8443/", GITHUB_COM, "https://bücher.example.org:8443"),
        ("http://backline.corp", ENTERPRISE, "http://backline.corp"),
        (f"{ENTERPRISE}:8443", ENTERPRISE, f"{ENTERPRISE}:8443"),
    ],
)
def test_setup_takes_any_host_that_github_can_reach(address, github, kept):
    assert checked(Choices("acme", "", address), github).public_url == kept


def test_githubs_address_is_its_home_page():
    for wrong in ("https://api.github.com", "https://github.com/acme", f"{ENTERPRISE}/api/v3"):
        assert "Give https://" in github_url_problem(wrong)
    assert github_url_problem(GITHUB_COM) is github_url_problem(ENTERPRISE) is None
