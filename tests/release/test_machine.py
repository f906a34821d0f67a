import html
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import TypeAdapter

from backline.cli.registries import open_catalog
from backline.git.repository import Repository
from backline.julia.registrator import Registration
from backline.julia.registry.registry import Release as Entry
from backline.planning.lines.survey import survey
from backline.planning.release.facts import (
    Attempt,
    Cause,
    Comment,
    Facts,
    RegistrationMethod,
    RegistryPull,
    Release,
    Status,
    new_attempt,
    prepare_release,
    registered_in,
)
from backline.planning.release.machine import (
    Announce,
    Dispatch,
    HandOver,
    Phase,
    PostComment,
    decide,
)
from backline.planning.release.plan import plan_release
from tests.release.support import BRANCH, package

COMMIT = "c" * 40
NAMES = (["Core"], [f"Lib{n}" for n in range(9)], ["Tools", "Solver", "Net"], ["Top"])


def registration(name):
    folder = "." if name == "Top" else f"lib/{name.lower()}"
    return Registration(name, "12345678-", "1.2.3", folder, f"tree-{name}", "- Fix", name == "Top")


RELEASE = Release(COMMIT, tuple(tuple(map(registration, wave)) for wave in NAMES))
PACKAGES = {each.name: each for each in RELEASE.registrations}


class World:
    """A commit's comments, Registrator and a registry. The clock moves only when it is told to."""

    def __init__(self, way=RegistrationMethod.MACHINE_USER):
        self.way, self.now = way, datetime(2027, 1, 1, tzinfo=UTC)
        self.attempt = Attempt(self.now)
        self.comments, self.pulls, self.registered, self.tags = [], {}, {}, {}

    def decide(self):
        seen = (self.comments, list(self.pulls.values()), self.registered, self.tags)
        return decide(Facts(RELEASE, self.attempt, self.way, self.now, *seen))

    def step(self, *, remember=True, limit=None):
        decision = self.decide()
        for action in decision.actions[:limit]:
            self.carry_out(action)
        if remember:
            self.attempt = decision.attempt
        return decision

    def carry_out(self, action):
        if isinstance(action, PostComment):
            self.say("machine", action.body)
        elif isinstance(action, Dispatch):
            self.say("github-actions[bot]", PACKAGES[action.package].comment, can_write=False)
        elif isinstance(action, HandOver):
            for block in action.blocks.values():
                assert "@" not in block
                pasted = html.unescape(re.sub("<.*?>", "", block))
                self.say("maintainer", pasted.replace("\n", "\r\n"))

    def say(self, author, body, *, can_write=True):
        self.comments.append(Comment(len(self.comments) + 1, author, body, self.now, "", can_write))

    def commands(self, name):
        return [c for c in self.comments if c.body.splitlines()[0] == PACKAGES[name].command]

    def accept(self, name):
        old = self.pulls.get(name)
        verb = "updated" if old and not old.closed_at else "created"
        if verb == "created":
            title, body = f"New version: {name} v1.2.3", f"- Commit: {COMMIT}"
            self.pulls[name] = RegistryPull(len(self.comments), title, "", body, "url", self.now)
        link = f"[JuliaRegistries/General/{self.pulls[name].number}](url)"
        self.say("JuliaRegistrator", f"Registration pull request {verb}: {link}")

    def refuse(self, why="Error while trying to register: no"):
        self.say("JuliaRegistrator", why)

    def change(self, name, **fields):
        self.pulls[name] = replace(self.pulls[name], **fields)

    def merge(self, name):
        self.change(name, merged=True, closed_at=self.now)
        self.registered[name] = Entry(f"tree-{name}", False)

    def wait(self, **span):
        self.now += timedelta(**span)

    def retry(self):
        self.attempt = new_attempt(self.now, self.comments, "a retry")


@pytest.mark.parametrize("way", RegistrationMethod)
@pytest.mark.parametrize("crashes", [False, True])
def test_fourteen_packages_each_get_one_command_in_their_wave(way, crashes):
    world = World(way)
    for number, wave in enumerate(NAMES, 1):
        if crashes:
            world.step(remember=False, limit=2)
        assert world.step(remember=not crashes).wave == number
        for name in reversed(wave):
            assert world.step().actions == ()
            world.accept(name)
        for name in wave:
            assert world.step().actions == ()
            world.merge(name)
    assert [len(world.commands(name)) for name in PACKAGES] == [1] * 14
    assert world.step().actions == (Announce(),)
    assert (world.step().phase, world.step().actions) == (Phase.AWAITING_TAGS, ())
    world.wait(hours=2)
    assert (world.step().phase, world.step().tags) == (Phase.DONE, (("v1.2.3", "missing"),))
    world.tags["v1.2.3"] = COMMIT
    assert world.step().tags == (("v1.2.3", "present"),)


@pytest.mark.parametrize(("tree", "state"), [("tree-Core", "present"), ("other", "elsewhere")])
def test_a_subdirectorys_tag_must_hold_the_registered_tree(tree, state):
    now = datetime(2027, 1, 1, tzinfo=UTC)
    facts = Facts(
        Release(COMMIT, ((PACKAGES["Core"],),)),
        Attempt(now),
        RegistrationMethod.BY_HAND,
        now,
        registered={"Core": Entry("tree-Core", False)},
        tags={"Core-v1.2.3": "d" * 40},
        tagged_trees={"Core-v1.2.3": tree},
    )
    assert decide(facts).tags == (("Core-v1.2.3", state),)


def fail(world, cause):
    if cause is Cause.ERROR:
        return world.refuse("Error while trying to register: say @JuliaRegistrator register")
    if cause is Cause.SILENCE:
        return world.wait(minutes=20)
    world.accept("Core")
    world.wait(hours=3 if cause is Cause.NOT_MERGED else 0.1)
    changes = {
        Cause.CLOSED: {"closed_at": world.now},
        Cause.AUTOMERGE: {"statuses": (Status("automerge/decision", "failure", world.now),)},
        Cause.BLOCKING_COMMENT: {"comments": (Comment(1, "outsider", "Why?", world.now),)},
        Cause.OTHER_COMMIT: {"body": f"- Commit: {'d' * 40}"},
    }
    return world.change("Core", **changes.get(cause, {}))


@pytest.mark.parametrize("way", RegistrationMethod)
@pytest.mark.parametrize(
    ("cause", "commands"),
    [
        (Cause.ERROR, 2),
        (Cause.SILENCE, 2),
        (Cause.CLOSED, 2),
        (Cause.AUTOMERGE, 2),
        (Cause.OTHER_COMMIT, 2),
        (Cause.BLOCKING_COMMENT, 1),
        (Cause.NOT_MERGED, 1),
    ],
)
def test_each_failure_stops_it_until_a_retry(way, cause, commands):
    world = World(way)
    world.step()
    fail(world, cause)
    [report] = world.step().actions
    assert (report.stop.cause, report.stop.package) == (cause, "Core")
    assert "@JuliaRegistrator" not in report.stop.detail
    if cause is Cause.BLOCKING_COMMENT:
        world.change("Core", comments=(Comment(1, "outsider", "Why? [noblock]", world.now),))
    assert (world.step().phase, world.step().actions) == (Phase.STOPPED, ())
    world.retry()
    assert [world.step().phase for _ in range(3)] == [Phase.REGISTERING] * 3
    assert len(world.commands("Core")) == commands
    world.accept("Core")
    world.merge("Core")
    assert world.step().wave == 2


@pytest.mark.parametrize(
    ("author", "bodies", "labels", "blocks"),
    [
        (
            "outsider",
            ["Fine [no block]", "[NoBlock]", "[Merge Approved]", "> [noblock]"],
            (),
            False,
        ),
        ("outsider", ["noblock"], (), True),
        ("outsider", ["[no-block]"], (), True),
        ("outsider", ["Why?", "[noblock]"], (), True),
        ("github-actions[bot]", ["Another workflow's remark"], (), True),
        ("outsider", ["Why?"], ("Override AutoMerge: ignore blocking comments",), False),
        ("outsider", [], (), False),
    ],
)
def test_comments_block_exactly_as_automerge_has_it(author, bodies, labels, blocks):
    world = World()
    world.step()
    world.accept("Core")
    comments = tuple(Comment(n, author, body, world.now) for n, body in enumerate(bodies))
    stale = Status("automerge/comments", "failure", world.now)
    world.change("Core", comments=comments, labels=labels, statuses=(stale,))
    assert world.step().phase is (Phase.STOPPED if blocks else Phase.REGISTERING)


def test_a_retry_asks_again_only_for_the_package_that_failed():
    world = World()
    world.registered["Core"] = Entry("tree-Core", False)
    world.step()
    for name in NAMES[1]:
        world.refuse() if name == "Lib4" else world.accept(name)
    assert world.step().attempt.stop.package == "Lib4"
    world.retry()
    assert [action.package for action in world.step().actions] == ["Lib4"]
    world.refuse()
    assert world.step().phase is Phase.STOPPED


def test_strangers_can_neither_stand_in_for_us_nor_stop_us():
    world = World()
    world.say("outsider", PACKAGES["Core"].comment, can_write=False)
    assert len(world.step().actions) == 1
    world.refuse("**Register Failed**\n@outsider, it looks like you have no rights")
    world.say("outsider", "Error while trying to register: no", can_write=False)
    assert world.step().phase is Phase.REGISTERING
    world.refuse("**Register Failed**\n@machine, it looks like you have no rights")
    assert world.step().phase is Phase.STOPPED


@pytest.mark.parametrize(
    ("way", "minutes"), [(RegistrationMethod.RELAY, 30), (RegistrationMethod.BY_HAND, 7 * 24 * 60)]
)
def test_a_command_that_is_never_posted(way, minutes):
    world = World(way)
    world.step(limit=0)
    world.now += timedelta(minutes=minutes - 1)
    assert world.step().actions == ()
    world.now += timedelta(minutes=1)
    assert world.step().attempt.stop.cause is Cause.NOT_POSTED


def test_a_wrong_tree_in_any_wave_stops_it_before_anything_is_asked():
    world = World()
    world.registered["Top"] = Entry("another", False)
    assert (world.step().attempt.stop.cause, world.comments) == (Cause.WRONG_TREE, [])


def test_cancelled():
    world = World()
    world.attempt = replace(world.attempt, cancelled=True)
    assert (world.step().phase, world.comments) == (Phase.CANCELLED, [])


def test_from_a_plan_to_a_stored_release_to_the_registry(single):
    commit = single.commit("Fix (#4)", package("Top", "1.2.3") | {"fix.jl": ""})
    with Repository.open(single.repo.path) as repository:
        found = survey(repository)
        plan = plan_release(found, open_catalog([str(single.registry.path)]), BRANCH)
    stored = TypeAdapter(Release)
    release = stored.validate_json(stored.dump_json(prepare_release(plan, found.tags)))
    now = datetime.now(UTC)
    facts = Facts(release, Attempt(now), RegistrationMethod.MACHINE_USER, now)
    body = "@JuliaRegistrator register\n\nRelease notes:\n\n## Changes\n\n- Fix (#4, by Maintainer)"
    assert decide(facts).actions == (PostComment("Top", commit, body),)
    single.register("Top", "1.2.3")
    registered = registered_in(open_catalog([str(single.registry.path)]), release)
    assert decide(replace(facts, registered=registered)).actions == (Announce(),)


def test_a_command_that_someone_deletes_is_not_posted_again():
    world = World()
    world.step()
    world.comments.clear()
    assert world.step().actions == ()
    world.wait(minutes=20)
    assert "no longer on the commit" in world.step().attempt.stop.detail
