"""What `doctor` says of signing keys and of repositories' rules for commits."""

from tests.install.test_doctor import doctor  # noqa: F401
from tests.service.world import CONFIG, LINE
from tests.support.signing import MachineUser

CHECKS = {"signed commits", "signing key", "signing account", "DCO"}


def test_each_step_towards_signed_commits_is_named(world, doctor, tmp_path):  # noqa: F811
    def ills(**settings):
        return {check: said for check, said in doctor(**settings).items() if check in CHECKS}

    robot = MachineUser(world.github, tmp_path, is_registered=False)
    world.github.install("acme")
    assert ills() == {}
    world.repo.protect("release-*", ruleset=True, signed=True)
    [said] = ills().values()
    assert said.startswith(f"failed: required by acme/Widget.jl ({LINE})")
    assert "BACKLINE_SIGNING_KEY_FILE" in said and "BACKLINE_COMMITTER_EMAIL" in said

    assert ills(**robot.settings)["signing account"].startswith("warning: not checked")
    address = "backline[bot]@users.noreply.github.com"
    assert "cannot hold a key" in ills(committer_email=address)["signing account"]
    address = robot.account.signature().email
    assert robot.public_key in ills(committer_email=address)["signing account"]
    assert (
        "does not have"
        in ills(committer_email="nobody@users.noreply.github.com")["signing account"]
    )
    robot.account.add_signing_key(robot.public_key)
    assert ills(committer_email=address) == {}
    assert "not an OpenSSH" in ills(signing_key_file=tmp_path / "signing_key.pub")["signing key"]


def test_a_dco_check_is_named_until_sign_off_is_configured(world, doctor):  # noqa: F811
    world.repo.protect(LINE, required_checks=("DCO",))
    other = world.github.create_repository("acme/other", {".github/dco.yml": "{}\n"})
    world.github.install("acme")
    said = doctor()["DCO"]
    assert "acme/Widget.jl" in said and "acme/other" in said and "sign_off = true" in said

    world.github.create_repository("acme/.github", {"backline.toml": "commits.sign_off = true"})
    assert "DCO" not in doctor()
    other.commit("Opt out", {CONFIG: "[compat]\nmove = true\n[commits]\nsign_off = false\n"})
    assert "checked by acme/other (main), and" in doctor()["DCO"]
