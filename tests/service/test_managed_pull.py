"""The rules that every kind of pull request of ours obeys."""

import re
from types import SimpleNamespace

import pytest
from sqlalchemy import delete

from backline.features.backport.feature import BACKPORT
from backline.features.ci.feature import CI
from backline.features.compat.feature import COMPAT
from backline.features.release.feature import RELEASE
from backline.github.pulls import Pull
from backline.service import comments
from backline.service.managed_pull import is_own
from backline.service.markdown import Markdown
from backline.service.repo import open_repo
from backline.store.tables.backport import BranchRow
from backline.store.tables.ci import ControlRow
from backline.store.tables.compat import ProposalRow
from backline.store.tables.core import CommentRow
from backline.store.tables.release import ReleaseRow
from tests.service.features import only, running
from tests.service.interruptions import uninterrupted
from tests.service.world import LINE, widget
from tests.standin.errors import Refused
from tests.standin.faults import Disconnect

pytestmark = uninterrupted

OPENING = ("POST", "/repos/*/pulls")


class Kind:
    """One kind of pull request: how to ask for it, and which ones the service is looking after."""

    config = None

    def __init__(self, world):
        self.world, self.repo, self.faults = world, world.repo, world.github.faults
        self.thread = world.repo.propose("Mend it", {"src/mend.jl": "1\n"})
        self.thread.merge()

    def install(self):
        self.service = self.world.install(self.config, features=only(self.feature))

    def ask(self):
        return self.service.ask(self.thread, self.command)

    def disturb(self):
        """Give the service every reason to rebuild or close its pull request."""
        self.repo.commit("Move on", {"src/mend.jl": "2\n"}, branch=LINE)
        self.service.advance(3600)

    @property
    def pulls(self):
        return self.repo.pulls[1:]


class Single(Kind):
    feature, command = BACKPORT, f"/backport {LINE}"

    @property
    def managed(self):
        return [row.number for row in self.service.rows(BranchRow, BranchRow.state == "open")]


class Batch(Single):
    config = f'[backport]\nbatch = ["{LINE}"]'


class Compat(Kind):
    feature, command = COMPAT, f"/compat {LINE} Compiler@2"

    @property
    def managed(self):
        return [row.number for row in self.service.rows(ProposalRow, ProposalRow.state == "open")]


class Release(Kind):
    feature, command = RELEASE, f"/release {LINE}"

    def install(self):
        tree = self.repo.git.resolve(f"{LINE}:")
        self.world.registry.register(
            "Widget", "1.0.0", {"Compiler": "1", "Backend": "1"}, tree=tree
        )
        self.repo.commit("Mend a leak", {"src/leak.jl": "1\n"}, branch=LINE)
        super().install()

    @property
    def managed(self):
        return [row.pull for row in self.service.rows(ReleaseRow, ReleaseRow.pull.is_not(None))]


class Control(Kind):
    feature, command = CI, f"/backline baseline {LINE}"

    @property
    def managed(self):
        return [row.number for row in self.service.rows(ControlRow, ControlRow.state == "running")]


@pytest.fixture(params=[Single, Batch, Compat, Release, Control], ids=lambda k: k.__name__.lower())
def kind(request, world):
    return request.param(world)


@pytest.mark.full
def test_a_persons_pull_request_from_our_branch_is_not_adopted(kind):
    def open_it_first(request):
        kind.repo.open_pull(request.body["head"], LINE, title="Mine", body=request.body["body"])
        raise Disconnect

    kind.install()
    kind.faults.before(*OPENING, open_it_first)
    kind.ask()
    theirs = kind.pulls[0]
    head = theirs.head_sha
    assert theirs.number not in kind.managed
    kind.disturb()
    assert (theirs.title, theirs.state, theirs.head_sha) == ("Mine", "open", head)


@pytest.mark.full
def test_one_that_was_closed_before_it_was_recorded_is_found_whatever_the_clocks_say(kind):
    def close_it(_request):
        kind.pulls[0].close()
        kind.repo.delete_branch(kind.pulls[0].head)
        raise Disconnect

    kind.install()
    kind.service.skip_quietly(3 * 3600)
    kind.faults.after(*OPENING, close_it)
    kind.ask()
    kind.service.sweep()
    assert [pull.state for pull in kind.pulls] == ["closed"]
    assert kind.managed == []


@pytest.mark.full
def test_a_retargeted_one_is_left_to_the_person(kind):
    kind.repo.create_branch("experiment", LINE)
    kind.install()
    kind.ask()
    [pull] = kind.pulls
    head = pull.head_sha
    assert kind.managed == [pull.number]
    pull.retarget("experiment")
    kind.service.settle()
    assert kind.managed == []
    kind.disturb()
    assert [(each.state, each.head_sha) for each in kind.pulls] == [("open", head)]


@pytest.mark.full
def test_a_persons_commits_are_never_lost(kind):
    kind.install()
    kind.ask()
    [pull] = kind.pulls
    theirs = pull.commit("Adapt it", {"src/mine.jl": "1\n"})
    kind.disturb()
    assert (pull.state, kind.repo.sha(pull.head)) == ("open", theirs)


@pytest.mark.full
def test_it_is_opened_where_github_has_no_drafts(kind):
    def refuse_a_draft(request):
        if request.body["draft"]:
            refused.append(request)
            raise Refused(422, "Draft pull requests are not supported in this repository.")

    refused, is_draft = [], type(kind) in (Single, Compat)
    if is_draft:
        # The backport conflicts, and so does the compat edit's port.
        port = widget("2.0.0", Compiler="2", Backend="2") | {"src/mend.jl": "ported\n"}
        kind.world.registry.register("Compiler", "2.1.0", {"Backend": "2"})
        kind.repo.commit("Port to Backend 2", port)
        kind.repo.commit("Diverge", {"src/mend.jl": "the line's\n"}, branch=LINE)
        kind.config = "[backport]\ndraft_on_conflict = true"
        kind.command = kind.command.replace("Compiler@2", "Backend@2")
    kind.install()
    kind.faults.before(*OPENING, refuse_a_draft, times=None)
    kind.ask()
    [pull] = kind.pulls
    assert (kind.managed, pull.state, bool(refused)) == ([pull.number], "open", is_draft)


@pytest.mark.parametrize("marker", ["kept", pytest.param("absent", marks=pytest.mark.full)])
def test_it_is_adopted_after_the_database_is_lost(kind, databases, marker):
    kind.install()
    kind.ask()
    [pull] = kind.pulls
    kind.service.stop()
    if marker == "absent":
        # As it was before pull requests had one.
        pull.edit(body=re.sub("<!-- backline:pull .*? -->", "", pull.body))
    kind.service.start(database_url=databases.prepared())
    kind.ask()
    assert (kind.pulls, kind.managed, pull.state) == ([pull], [pull.number], "open")
    assert not any("a person" in each.body for each in pull.app_comments)


@pytest.mark.full
def test_a_declined_compat_edit_is_not_repeated_from_an_older_database(world):
    service = world.install(features=only(COMPAT))
    [pull] = world.strand()
    pull.close()
    world.repo.delete_branch(pull.head)
    service.settle()
    with service.context.database.write() as session:
        session.execute(delete(ProposalRow))
    world.repo.commit("Move on", {"src/fix.jl": "1\n"}, branch=LINE)
    service.settle()
    assert world.repo.pulls == [pull]
    assert "Opened #2" in service.ask(pull, f"/compat {LINE}")


@pytest.mark.full
def test_what_compat_was_asked_for_survives_a_lost_database(world, databases):
    kind = Compat(world)
    kind.install()
    kind.ask()
    kind.service.stop()
    kind.service.start(database_url=databases.prepared())
    assert world.strand() == kind.pulls
    assert kind.pulls[0].read("Project.toml").count('"1, 2"') == 2


@pytest.mark.full
def test_an_unrecorded_control_run_of_older_content_is_replaced(world, databases):
    kind = Control(world)
    kind.install()
    kind.ask()
    kind.service.stop()
    world.repo.commit("Move on", {"src/fix.jl": "1\n"}, branch=LINE)
    kind.service.start(database_url=databases.prepared())
    kind.ask()
    old, new = kind.pulls
    assert (old.state, kind.managed, new.read("src/fix.jl")) == ("closed", [new.number], "1\n")
    assert old.head not in world.repo.branches


@running()
def test_a_comment_is_found_without_the_database_and_a_copy_is_not_taken_for_it(world):
    def say(text):
        with service.context.database.write() as session:
            session.execute(delete(CommentRow))
        with open_repo(service.context, world.repo.id) as repo:
            comments.say(repo, thread.number, "status", Markdown(text))

    thread, service = world.thread(), world.install()
    marker = comments.marker_for("status")
    copies = [thread.comment(marker), thread.comment(f"> {marker}", by="echo[bot]")]
    say("One")
    say("Two")
    assert [each.body for each in thread.app_comments] == [f"Two\n\n{marker}"]
    assert [each.body for each in copies] == [marker, f"> {marker}"]


APP, ACTIONS, PERSON = "backline[bot]", "github-actions[bot]", "maintainer"
MARKED = "Text\n\n<!-- backline:pull compat 0123 -->"
UNMARKED_COMPAT = "Backline keeps this pull request up to date until someone else pushes to it."
UNMARKED_CONTROL = "Backline closes it and deletes its branch when the checks have finished."


@pytest.mark.parametrize(
    ("login", "author", "body", "expected"),
    [
        (APP, APP, None, True),
        (APP, PERSON, MARKED, False),
        (APP, ACTIONS, MARKED, True),
        (ACTIONS, ACTIONS, MARKED, True),
        (ACTIONS, ACTIONS, "Opened by CompatHelper", False),
        (ACTIONS, APP, UNMARKED_COMPAT, True),
        (ACTIONS, APP, UNMARKED_CONTROL, True),
        (ACTIONS, APP, "<!-- backline:backport end -->", True),
        (ACTIONS, "dependabot[bot]", "Bumps a dependency", False),
        (PERSON, PERSON, MARKED, True),
        (PERSON, PERSON, "My own work", False),
        (PERSON, "stranger", MARKED, False),
    ],
)
def test_whose_pull_request_it_is(login, author, body, expected):
    end = {"ref": "branch", "sha": "0"}
    fields = {"number": 1, "state": "open", "head": end, "base": end, "created_at": 0}
    pull = Pull.model_validate(fields | {"user": {"login": author}, "body": body})
    assert is_own(SimpleNamespace(app=SimpleNamespace(login=login)), pull) is expected
