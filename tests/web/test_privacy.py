"""Nothing that an outsider is sent depends on a private repository."""

from contextlib import closing

import httpx
import pytest
from sqlalchemy import update

from backline.store.tables.core import JobRow, RepositoryRow
from backline.web.app import create_app
from tests.service.world import LINE
from tests.web import crowd
from tests.web.site import OPERATOR, every_route, log_in, on_a_known_port

# Every other route must show the operator something of the private repository. If a new one does
# not, give its table rows in crowd.py.
ABOUT_NO_REPOSITORY = {
    "/healthz",
    "/readyz",
    "/openapi.json",
    "/auth/callback",
    "/api/v1/registries",
}
SECRET = 60


def paths_for(app, full_name, branch, key, number):
    owner, name = full_name.split("/")
    about = {"branch": branch, "key": key, "number": number, "upstream": crowd.rollout_of(SECRET)}
    paths = every_route(app, owner=owner, name=name, **about)
    # It answers with a new random state each time, and reads no table.
    paths.remove("/auth/sign-in")
    return paths


def answers(client, paths):
    found = {path: client.get(path) for path in paths}
    return {path: (it.status_code, it.text, dict(it.headers)) for path, it in found.items()}


def test_an_outsider_is_sent_the_same_bytes_with_or_without_a_private_repository(site):
    name = crowd.name_of(SECRET)
    routes = paths_for(site.app, name, crowd.BRANCHES[1], crowd.STRANDED, crowd.PULLS)
    filters = f"repository={name}", f"q={name}", "show=stopped&topic=stopped&axis=Julia"
    paths = [
        *routes,
        *(
            f"{path}?{query}"
            for path in routes
            for query in filters
            if "/api" not in path or query == filters[0]
        ),
    ]
    crowd.populate(site.context, [1])
    outsiders = [(site.visitor(), paths), (site.visitor("outsider"), routes)]
    operator = site.visitor(headers=OPERATOR)
    before, for_operator = [answers(*each) for each in outsiders], answers(operator, routes)

    crowd.populate(site.context, [SECRET], private=True)
    site.app.state.counters.webhooks.labels("queued").inc()

    assert [answers(*each) for each in outsiders] == before
    changed = answers(operator, routes)
    assert {path for path in routes if changed[path] == for_operator[path]} == ABOUT_NO_REPOSITORY
    assert (
        site.visitor(headers={"Authorization": "Bearer guess"}).get("/metrics").status_code == 401
    )


def test_a_job_of_the_whole_service_keeps_its_error_for_the_operator(site):
    crowd.populate(site.context, [0])
    with site.context.database.write() as session:
        session.execute(update(JobRow).values(repository_id=None, error="acme/Secret is away"))
        session.execute(update(RepositoryRow).values(private=True))
    paths = ["/", "/activity", "/attention?topic=stopped", "/api/v1/jobs", "/api/v1/attention"]
    for _, text, _ in answers(site.visitor(), paths).values():
        assert "backport.pick" in text and "Secret" not in text
    assert all("Secret" in it[1] for it in answers(site.visitor(headers=OPERATOR), paths).values())
    assert site.visitor().get("/api/v1/jobs").json()["total"] == 1


@pytest.mark.full
def test_a_repository_that_turns_private_is_at_once_for_its_readers_alone(world, github):
    service = world.install(**on_a_known_port(github))
    [pull] = world.strand()
    world.repo.grant("reader", "read")
    paths = paths_for(
        create_app(service.context), "acme/Widget.jl", LINE, "stranded:Compiler@1.1.0", pull.number
    )

    def visitor(login):
        client = httpx.Client(base_url=service.url, trust_env=False, verify=False)
        assert log_in(client, github, login).status_code == 303
        return closing(client)

    def telling(client):
        told = answers(client, paths).items()
        return {path for path, (_, text, _) in told if "Widget" in text or LINE in text}

    with visitor("reader") as reader, visitor("outsider") as outsider:
        public = telling(service.http)
        assert len(public) > 15

        # The webhook alone hides it: the job that asks GitHub has not had its answer yet.
        with github.faults.delay("GET", "/installation/repositories", 1):
            world.repo.set_private(True)
            github.webhooks.wait()
            assert service.api("repositories") == []
        service.settle()
        assert (telling(service.http), telling(outsider), telling(reader)) == (set(), set(), public)

        world.repo.roles.pop("reader")
        service.advance(121)
        assert telling(reader) == set()
