"""Registrations whose registry pull request is still open."""

import copy

import pytest

from backline.features.compat import load
from backline.features.compat.apply import review
from backline.features.compat.pending import poll_pending, read_pending
from tests.service.interruptions import uninterrupted
from tests.service.world import LINE, widget
from tests.support.gitrepo import GitRepo


class HostedRegistry:
    """The world's registry on the stand-in, in an organisation where the App is not installed."""

    def __init__(self, world):
        self.folder = world.registry
        self.clone = GitRepo(self.folder.path)
        self.clone.commit("The registry")
        self.repo = world.github.create_repository("registries/Example", source=self.clone)

    def propose(self, name, version, deps, *, files=None):
        """Opens the registry pull request, or replaces its commit, as Registrator does."""
        branch, registered = f"registrator-{name}-{version}", copy.deepcopy(self.folder.packages)
        self.clone.git("checkout", "-q", "-B", branch, "main")
        self.folder.register(name, version, deps)
        self.clone.commit(f"New version: {name} v{version}", files)
        self.repo.push(self.clone, branch)
        self.clone.switch("main")
        self.folder.packages = registered
        found = (pull for pull in self.repo.open_pulls if pull.head == branch)
        title = f"New version: {name} v{version}"
        return next(found, None) or self.repo.open_pull(branch, "main", title=title)


@pytest.fixture
def registry(world):
    hosted = HostedRegistry(world)
    world.install(registries=[hosted.repo.clone_url])
    yield hosted
    assert not [write for write in world.github.writes if "registries/Example" in write.path]


def early(world):
    world.service.run(poll_pending())
    return [each for each in world.service.api("findings") if each["pending"]]


def test_the_finding_is_shown_early_and_acted_on_only_once_it_is_merged(world, registry):
    first = registry.propose("Backend", "3.0.0", {}, files={"B/Backend/Compat.toml": "not toml ["})
    registration = registry.propose("Compiler", "1.1.0", {"Backend": "2"})
    [finding] = early(world)
    assert (finding["kind"], finding["state"]) == ("stranded", "needed")
    assert [each["url"] for each in finding["pending"]] == [
        f"{world.github.url}/registries/Example/pull/2"
    ]
    assert [line["error"] for line in world.service.api("lines")] == [None]

    asked = len(world.github.requests)
    early(world)
    assert [request.status for request in world.github.requests[asked:]] == [304]

    # The first closes once its page is read, so ours slides onto that page unseen.
    world.github.page_cap = 1
    world.github.faults.after("GET", "/repos/registries/*/pulls", lambda _: first.close())
    assert (early(world), first.state) == ([finding], "closed")
    world.github.page_cap = 100

    theirs = world.repo.propose("Move", widget(Compiler="1.1", Backend="2"), base=LINE)
    reply = world.service.ask(theirs, f"/compat {LINE}")
    assert f"Ask now with `/compat {LINE} Compiler@1.1.0`" in reply
    [check] = [run for run in world.repo.latest_checks(theirs.head_sha) if "compat" in run.name]
    assert (check.state, check.title) == ("neutral", "Waits for the registration of Compiler 1.1.0")
    assert "/registries/Example/pull/2" in check.summary
    theirs.close()
    assert world.compat_pulls == []

    registration.merge("squash")
    assert early(world) == []
    [pull] = world.compat_pulls
    assert "still pending" not in pull.body


def test_a_version_that_is_pending_is_not_said_to_install_today(world, registry):
    registry.propose("Compiler", "1.1.0", {"Backend": "1"})
    reply = world.service.ask(world.thread(), f"/compat {LINE} Compiler@1.1.0")
    assert "/registries/Example/pull/1), which is not registered yet." in reply


@uninterrupted
@pytest.mark.full
def test_what_a_command_opened_is_closed_for_the_true_reason(world, registry):
    # Only the named version is believed, so the emptied file changes nothing.
    emptied = {"B/Backend/Versions.toml": ""}
    registration = registry.propose("Compiler", "1.1.0", {"Backend": "2"}, files=emptied)
    assert "Opened" in world.service.ask(world.thread(), f"/compat {LINE} Compiler@1.1.0")
    [pull] = world.compat_pulls
    assert "/registries/Example/pull/1" in pull.body and "still pending" in pull.body
    assert 'Backend = "1, 2"' in pull.read("Project.toml")

    registry.propose("Compiler", "1.1.0", {"Backend": "1-2"})
    early(world)
    assert pull.state == "closed"
    assert "Compiler 1.1.0 no longer calls for this change" in pull.app_comments[-1].body

    registry.propose("Compiler", "1.1.0", {"Backend": "2"})
    world.service.ask(pull, f"/compat {LINE} Compiler@1.1.0")
    [pull] = world.compat_pulls
    registration.close()
    assert early(world) == []
    assert pull.state == "closed"
    assert "no registry pull request for it is open" in pull.app_comments[-1].body


@uninterrupted
@pytest.mark.full
def test_it_outlives_a_failed_fetch_and_a_merge_in_the_middle_of_a_plan(
    world, registry, monkeypatch
):
    registration = registry.propose("Compiler", "1.1.0", {"Backend": "2"})
    world.service.ask(world.thread(), f"/compat {LINE} Compiler@1.1.0")
    [pull] = world.compat_pulls

    registry.propose("Compiler", "1.1.0", {"Backend": "2"}, files={"README.md": "Again\n"})
    outage = world.github.faults.fail("POST", "/registries/*/git-upload-pack", times=2)
    early(world)
    assert outage.hits == 2 and world.compat_pulls == [pull]

    def snapshot_then_merge(context, **options):
        monkeypatch.undo()
        taken = load.snapshot(context, **options)
        registration.merge("squash")
        read_pending(context)
        return taken

    monkeypatch.setattr(load, "snapshot", snapshot_then_merge)
    world.service.run(review(world.repo.id))
    assert world.compat_pulls == [pull] and "still pending" not in pull.body
