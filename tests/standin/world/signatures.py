"""Verifying an SSH signature as GitHub does: against the keys of the committer's account."""

import tempfile
from pathlib import Path


def account_with(github, email):
    """The account that has verified this address."""
    owners = (a for a in github.accounts.values() if email.lower() in a.addresses)
    return next(owners, None)


def verification(repo, commit):
    """GitHub's `reason`, which is `valid` for a verified commit. Real git is the judge."""
    headers = repo.git.run("cat-file", "commit", commit.sha).partition("\n\n")[0]
    if "\ngpgsig " not in headers:
        return "unsigned"
    account = account_with(repo.github, commit.committer.email)
    if account is None:
        return "no_user"
    with tempfile.TemporaryDirectory() as folder:
        signers = Path(folder, "allowed_signers")
        signers.write_text("".join(f"{account.login} {key}\n" for key in account.signing_keys))
        setting = f"gpg.ssh.allowedSignersFile={signers}"
        done = repo.git.call("-c", setting, "verify-commit", commit.sha)
    if done.returncode == 0:
        return "valid"
    return "unknown_key" if b'Good "git" signature' in done.stderr else "invalid"


def all_verified(repo, commits):
    return all(verification(repo, commit) == "valid" for commit in commits)
