"""Repositories that require signed commits, or run a DCO check."""

import pytest

from backline.features.backport.feature import BACKPORT
from backline.features.ci.feature import CI
from backline.features.compat.feature import COMPAT
from backline.features.release.feature import RELEASE
from backline.features.setup.feature import SETUP
from tests.service import releasing
from tests.service.backport.project import NEW, OLD, Project, text
from tests.service.ci import wait
from tests.service.features import only, running
from tests.service.test_ports import port, share_code
from tests.service.world import CONFIG, LINE
from tests.standin.dco import check_dco
from tests.standin.errors import Refused
from tests.support.signing import EMAIL, MachineUser

SIGN_OFF = "[commits]\nsign_off = true\n"
OURS = f"Signed-off-by: backline[bot] <{EMAIL}>"


@pytest.fixture
def robot(github, tmp_path):
    return MachineUser(github, tmp_path)


def require_signatures(repo, pattern="**"):
    repo.protect(pattern, ruleset=True, signed=True, allow_force_push=True, allow_deletion=True)


def restart(service, **settings):
    service.settle()
    service.stop()
    service.start(**settings)


def notice(pull, word):
    [comment] = [each for each in pull.app_comments if word in "".join([*each.history, each.body])]
    return comment.body


def obeys_both_rules(robot, pull):
    sign_offs = [line for c in pull.commits for line in c.message.split("\n") if "-off-by" in line]
    is_only_ours = sign_offs == [OURS] * len(pull.commits)
    return robot.has_signed(pull) and is_only_ours and check_dco(pull).state == "success"


@pytest.mark.full
def test_a_backport_a_batch_and_a_draft_are_signed_and_adopted_after_a_lost_answer(
    github, start_service, robot
):
    project = Project(github, lambda **more: start_service(**more, **robot.settings))
    repo = project.repo
    repo.create_branch("release-3.0")
    repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    fix = project.merged("Fix", {"a.txt": text(l3="new")}, {"c": "c"}, method="rebase", by="ann")
    require_signatures(repo)
    service = project.install(f'batch = ["{NEW}"]\ndraft_on_conflict = true\n{SIGN_OFF}')
    lost = github.faults.disconnect("POST", "*/git-receive-pack", after=True, times=3)
    service.ask(fix, "/backport 1.0 2.0 3.0")

    pulls = project.backports()
    assert sorted((pull.head, pull.draft) for pull in pulls) == [
        (f"backport-1-to-{OLD}", True),
        ("backport-1-to-release-3.0", False),
        (f"backports-{NEW}", False),
    ]
    for pull in pulls:
        assert obeys_both_rules(robot, pull)
        assert [c.author for c in pull.commits] == [c.author for c in fix.commits]
    moves = [delivery.payload["after"] for delivery in github.webhooks.sent("push")]
    assert lost.hits == 3 and sorted(moves) == sorted(pull.head_sha for pull in pulls)


def test_a_refused_push_says_what_to_set_and_goes_through_once_it_is(
    github, start_service, tmp_path
):
    robot = MachineUser(github, tmp_path, is_registered=False)
    project = Project(github, start_service)
    fix = project.merged("Fix", {"c": "c"})
    require_signatures(project.repo)
    service = project.install()
    said = project.ask(fix, "/backport 2.0").replace("\\", "")
    assert "must set BACKLINE_SIGNING_KEY_FILE" in said and "BACKLINE_COMMITTER_EMAIL" in said

    restart(service, **robot.settings)
    assert "must add the public half" in project.ask(fix, "/backline retry")
    robot.account.add_signing_key(robot.public_key)
    service.sweep()
    [backport] = project.backports()
    assert robot.has_signed(backport) and "-off-by" not in backport.commits[0].message


@pytest.mark.full
def test_rules_that_block_only_the_merge_are_explained_and_a_retry_meets_them(
    github, start_service, robot
):
    project = Project(github, start_service)
    fix = project.merged("Fix", {"c": "c"}, by="ann")
    require_signatures(project.repo, NEW)
    service = project.install("auto_merge = true", only(BACKPORT, CI, SETUP))
    backport, unruled = project.backport(fix), project.backport(fix, OLD)
    assert check_dco(backport).state == "action_required"
    service.settle()
    assert "SIGNING_KEY_FILE" in notice(backport, "signed commits").replace("\\", "")
    assert "sign_off = true" in notice(backport, "Signed-off-by").replace("\\", "")
    assert "1 check needs action" in notice(backport, "needs action")
    assert unruled.app_comments == []
    [advised] = [each["next_step"] for each in service.api("attention") if each["next_step"]]
    assert "signed commits" in advised and "Signed-off-by" in advised
    with pytest.raises(Refused, match="verified signatures"):
        backport.merge()

    unruled.commit("Adapt it", {"d": "d"})
    persons = unruled.head_sha
    restart(service, **robot.settings)
    project.repo.commit("Sign off", {CONFIG: f"[backport]\nauto_merge = true\n{SIGN_OFF}"})
    service.ask(unruled, "/backline retry")
    service.ask(backport, "/backline retry")
    assert obeys_both_rules(robot, backport) and unruled.head_sha == persons
    service.settle()
    assert "no longer" in notice(backport, "signed commits")
    assert "No check fails now" in notice(backport, "Signed-off-by")
    assert not any(each["next_step"] for each in service.api("attention"))

    # GitHub cannot sign a rebase, and a squash would lose the author.
    wait(service, 61)
    assert backport.merged and backport.head_sha in backport.landed
    assert project.repo.git.commit(backport.head_sha).author.name == "ann"


def test_a_key_that_github_does_not_know_is_reported_until_it_does(github, start_service, tmp_path):
    robot = MachineUser(github, tmp_path, is_registered=False)
    project = Project(github, lambda **more: start_service(**more, **robot.settings))
    fix = project.merged("Fix", {"c": "c"})
    require_signatures(project.repo, NEW)
    service = project.install(features=only(BACKPORT, SETUP))
    backport = project.backport(fix)
    head, said = backport.head_sha, notice(backport, "signed commits")
    assert "`unknown_key`" in said and "must add the public half" in said

    robot.account.add_signing_key(robot.public_key)
    service.ask(backport, "/backline retry")
    assert "no longer" in notice(backport, "signed commits") and backport.head_sha == head


@running(COMPAT, CI)
@pytest.mark.full
def test_a_compat_pull_request_with_its_port_and_a_control_run_obey_both_rules(world, robot):
    share_code(world)
    port(world)
    service = world.install()
    [pull] = world.strand()
    assert not robot.has_signed(pull)

    require_signatures(world.repo)
    world.repo.commit("Sign off", {CONFIG: SIGN_OFF})
    restart(service, **robot.settings)
    service.ask(pull, "/backline retry")
    assert obeys_both_rules(robot, pull) and pull.commits[0].author.name == "porter"
    head = pull.head_sha
    service.skip_quietly(5)
    service.ask(pull, "/backline retry")
    assert world.compat_pulls == [pull] and pull.head_sha == head

    service.ask(pull, f"/backline baseline {LINE}")
    control = world.repo.pulls[-1]
    assert "Control run" in control.title and obeys_both_rules(robot, control)


@pytest.mark.full
def test_a_release_obeys_both_rules_and_spares_a_person_who_shares_the_address(
    github, start_service, tmp_path, robot
):
    scene = releasing.Releasing(github, tmp_path / "registry")
    scene.fix()
    service = scene.install(start_service, only(CI, RELEASE)).service
    scene.ask()
    [pull] = [each for each in scene.repo.open_pulls if each.base == releasing.LINE]
    require_signatures(scene.repo)
    scene.configure(SIGN_OFF)
    restart(service, **robot.settings)
    service.ask(pull, "/backline retry")
    assert obeys_both_rules(robot, pull)

    restart(service, committer_email=github.user("maintainer").signature().email)
    persons = pull.commit("Reword", {"NEWS.md": "Mine\n"})
    scene.fix("Another fix")
    service.ask(pull, "/backline retry")
    assert pull.head_sha == persons
