"""SSH keys made by ssh-keygen, and signatures judged by git."""

import shutil
import subprocess

from tests.support.shared import unavailable

EMAIL = "robot@acme.example"


def make_key(path, kind="ed25519", passphrase=""):
    """Writes the private key to `path`, and returns the public one."""
    if shutil.which("ssh-keygen") is None:
        unavailable("ssh-keygen is absent")
    size = ("-b", "2048") if kind == "rsa" else ()
    options = ("-q", "-t", kind, *size, "-N", passphrase, "-a", "1", "-C", "")
    subprocess.run(["ssh-keygen", *options, "-f", path], check=True)
    return path.with_name(f"{path.name}.pub").read_text().strip()


def is_signed_by(git_dir, commit, public_key, scratch):
    (signers := scratch / "allowed_signers").write_text(f"anybody {public_key}\n")
    git = ("git", "-C", git_dir, "-c", f"gpg.ssh.allowedSignersFile={signers}")
    return subprocess.run([*git, "verify-commit", commit], capture_output=True).returncode == 0


class MachineUser:
    """An account of the stand-in's with a verified address, and a key that it may register."""

    def __init__(self, github, folder, *, is_registered=True):
        self.account, self._folder = github.user("acme-robot"), folder
        self.account.emails.append(EMAIL)
        self.public_key = make_key(folder / "signing_key")
        self.settings = {"signing_key_file": folder / "signing_key", "committer_email": EMAIL}
        if is_registered:
            self.account.add_signing_key(self.public_key)

    def has_signed(self, pull):
        commits, git_dir = pull.commits, pull.repo.git.path
        return bool(commits) and all(
            is_signed_by(git_dir, commit.sha, self.public_key, self._folder) for commit in commits
        )
