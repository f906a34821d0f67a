"""Commits that are signed and signed off, with real git and ssh-keygen as the judges."""

from codecs import BOM_UTF8
from dataclasses import replace

import pytest

from backline.errors import InputError
from backline.git.commits import read_commit
from backline.git.repository import Identity, Repository
from backline.git.signing import read_signing_key
from tests.support.gitrepo import GitRepo
from tests.support.signing import EMAIL, is_signed_by, make_key

BOT = Identity("backline[bot]", EMAIL, "@1700000000 +0000")
AUTHOR = Identity("Zoë", "zoe@example.org", "@1600000000 +0200")
OURS = f"Signed-off-by: backline[bot] <{EMAIL}>\n"


@pytest.fixture
def git(tmp_path):
    clone = GitRepo(tmp_path / "clone")
    clone.commit("Start", {"a.txt": "1\n"})
    with Repository.open(clone.path) as repository:
        yield repository


def write(git, committer, message="Fix\n"):
    head = read_commit(git, "HEAD")
    return git.write_commit(head.tree, [head.sha], message, committer, AUTHOR)


@pytest.mark.parametrize("kind", ["ed25519", "rsa"])
def test_a_signature_verifies_keeps_the_author_and_repeats_exactly(git, tmp_path, kind):
    public, other = make_key(tmp_path / "key", kind), make_key(tmp_path / "other")
    key = read_signing_key(tmp_path / "key")
    sha = write(git, replace(BOT, signing_key=key))
    assert key.public == public and is_signed_by(git.git_dir, sha, public, tmp_path)
    assert not is_signed_by(git.git_dir, sha, other, tmp_path)
    assert (read_commit(git, sha).author, read_commit(git, sha).message) == (AUTHOR, "Fix\n")
    assert write(git, replace(BOT, signing_key=read_signing_key(tmp_path / "key"))) == sha

    assert key.is_named_in(git.commit_object(sha).content)
    assert not read_signing_key(tmp_path / "other").is_named_in(git.commit_object(sha).content)
    assert not key.is_named_in(git.commit_object(write(git, BOT)).content)
    assert "PRIVATE" not in repr(key)


def test_a_key_signs_the_same_however_it_was_saved_or_mounted(git, tmp_path):
    make_key(path := tmp_path / "key")
    expected = write(git, replace(BOT, signing_key=read_signing_key(path)))
    path.write_bytes(BOM_UTF8 + path.read_bytes().strip().replace(b"\n", b"\r\n"))
    path.chmod(0o444)
    assert write(git, replace(BOT, signing_key=read_signing_key(path))) == expected


def test_a_key_that_cannot_serve_is_refused_with_its_name_and_the_cause(tmp_path, monkeypatch):
    make_key(tmp_path / "good")
    make_key(tmp_path / "random", "ecdsa")
    make_key(tmp_path / "locked", passphrase="a passphrase")
    (tmp_path / "pgp").write_text("-----BEGIN PGP PRIVATE KEY BLOCK-----\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    for name, cause in {
        "absent": "cannot be read",
        "random": "neither an Ed25519 nor an RSA key",
        "locked": "without a passphrase",
        "good.pub": "not an OpenSSH private key",
        "pgp": "not an OpenSSH private key",
        "good": "install openssh-client",
    }.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_signing_key(tmp_path / name)


PICKED = "Fix\n\nSigned-off-by: Zoë <zoe@example.org>\n(cherry picked from commit 1234567)\n"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("docs: fix", f"docs: fix\n\n{OURS}"),
        (PICKED, PICKED + OURS),
        (f"Fix\n\n{OURS}", f"Fix\n\n{OURS}"),
        ("Fix\n\n---\nA rule above.\n", f"Fix\n\n---\nA rule above.\n\n{OURS}"),
    ],
)
def test_the_sign_off_is_the_committers_own_and_comes_last(git, message, expected):
    sha = write(git, replace(BOT, signs_off=True), message)
    assert read_commit(git, sha).message == expected
