import pytest

from backline.github import tokens
from backline.github.errors import RefusedError, UnavailableError

DENIED = "Resource not accessible by integration"
BRANCHES = "/repos/acme/Widget.jl/branches"


@pytest.fixture
def brief_replication(monkeypatch):
    monkeypatch.setattr(tokens, "REPLICATION_SECONDS", 0.5)


@pytest.mark.parametrize(("status", "message"), [(401, "Bad credentials"), (403, DENIED)])
def test_a_new_token_is_kept_until_github_has_learnt_of_it(github, installation, status, message):
    github.faults.fail("GET", BRANCHES, status, message=message, times=2)
    assert installation.api.get(BRANCHES)
    assert len(github.tokens) == 1


def test_a_new_token_that_stays_refused_is_a_passing_fault_only_once(
    github, installation, brief_replication
):
    github.faults.fail("GET", BRANCHES, 403, message=DENIED, times=None)
    with pytest.raises(UnavailableError):
        installation.api.get(BRANCHES)
    assert len(github.tokens) == 1
    with pytest.raises(RefusedError):
        installation.api.get(BRANCHES)
    assert len(github.tokens) == 2


def test_a_missing_permission_costs_no_wait_and_no_token_until_it_is_granted(
    github, repo, installation
):
    repo.installation.set_permissions(contents=None)
    for _ in range(3):
        with pytest.raises(RefusedError, match="needs contents=read"):
            installation.api.get(BRANCHES)
    assert (len(github.requested("GET", BRANCHES)), len(github.tokens)) == (3, 1)
    repo.installation.set_permissions(contents="read")
    assert installation.api.get(BRANCHES)


def test_git_waits_for_a_new_token_too(github, installation):
    refusals = [tokens.GitRefusedError("Permission denied to backline[bot]", "contents=write")]

    def push(token):
        if refusals:
            raise refusals.pop()
        return token

    assert [installation.tokens.use(push)] == list(github.tokens)
