"""Check events are only hints: their order, number and loss change nothing."""

import os
import random

import pytest

from tests.service.ci import failing, own_checks, verdict
from tests.service.interruptions import uninterrupted
from tests.service.world import LINE

SEEDS = range(int(os.environ.get("BACKLINE_TEST_CI_SEEDS", "2")))
LOGS = (None, failing("old"), failing("old", "new"))


def draw_history(rng):
    """Each attempt of each check, interleaved. Reruns are off: they would change GitHub itself."""
    names = ["job a", "job b", "job c", "status a", "status b", "codecov/patch"]
    outcomes = ("pending", "success", "failure", "failure")
    return [(rng.choice(names), rng.choice(outcomes), rng.choice(LOGS)) for _ in range(14)]


def report(repo, sha, name, state, log):
    if name.startswith("job"):
        repo.report_job(sha, name, state.replace("pending", "in_progress"), log=log)
    else:
        repo.report_status(sha, name, state)


def gist(service, repo, pull):
    found = verdict(service, pull.head_sha)
    checks = [(c["name"], c["cause"], c["evidence"], c["failures"]) for c in found["checks"]]
    check = own_checks(repo, pull.head_sha)[-1]
    return found["state"], found["sentence"], checks, found["passed"], check.state, check.title


@pytest.mark.full
def test_any_order_repetition_or_loss_ends_in_the_same_verdict_after_a_sweep(world):
    repo, webhooks = world.repo, world.github.webhooks
    repo.report_job(LINE, "job a", "failure", log=failing("old"))
    repo.report_job(LINE, "job b")
    repo.report_status(LINE, "status a")
    service, sentences = world.install("[ci]\nreruns = 0\n"), set()
    for seed in SEEDS:
        rng = random.Random(seed)
        history = draw_history(rng)
        pulls = [repo.propose(f"{seed} {n}", {"a": f"{seed} {n}"}, base=LINE) for n in range(3)]
        orderly, jumbled, silent = pulls
        with webhooks.held():
            for step in history:
                report(repo, orderly.head_sha, *step)
        service.settle()
        expected = gist(service, repo, orderly)

        for steps in (history[:7], history[7:]):
            webhooks.hold()
            for step in steps:
                report(repo, jumbled.head_sha, *step)
            held = list(webhooks.pending)
            arrived = rng.sample(held, rng.randrange(len(held)))
            webhooks.release(arrived)
            for delivery in rng.choices(arrived, k=2) if arrived else ():
                webhooks.repeat(delivery, new_id=rng.random() < 0.5)
            service.settle()
        webhooks.hold()
        for step in history:
            report(repo, silent.head_sha, *step)
        webhooks.release([])

        service.sweep()
        assert [gist(service, repo, pull) for pull in pulls] == [expected] * 3, f"seed {seed}"
        sentences.add(expected[1])
        for pull in pulls if seed != SEEDS[-1] else ():
            pull.close()
    assert len(sentences) > len(SEEDS) / 2


@uninterrupted
@pytest.mark.full
def test_a_thousand_events_cost_at_most_twenty_requests(world):
    github, repo = world.github, world.repo
    service = world.install('[ci]\ncomment = "all"\n', ci_delay_seconds=600)
    pull = repo.propose("Mend it", {"a.jl": "1"}, base=LINE)
    service.settle()
    requests, deliveries = len(github.requests), len(github.webhooks.deliveries)
    names = [f"test {number}" for number in range(100)]
    for name in names:
        repo.report_check(pull.head_sha, name, "queued", app="some-ci")
    service.advance(300)
    for state in ("pending", "failure"):
        for name in names[:20]:
            repo.report_status(pull.head_sha, f"status/{name}", state)
    for name in names:
        repo.report_check(pull.head_sha, name, "success", app="some-ci")
    service.advance(301)
    assert len(github.requests) == requests, "the burst has not paused yet"
    sent = github.webhooks.deliveries[deliveries:]
    github.webhooks.repeat(*(sent * 5)[: 1000 - len(sent)], new_id=True)
    service.settle()
    assert len(github.webhooks.deliveries) - deliveries == 1000

    service.advance(601)
    assert verdict(service, pull.head_sha)["sentence"] == "20 failures of unknown cause"
    cost = github.requests[requests:]
    assert len(cost) <= 20
    [comment] = pull.app_comments
    assert "and 10 more" in comment.body
