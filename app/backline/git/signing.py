"""The SSH key with which git signs our commits."""

import base64
import shutil
import tempfile
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from backline.errors import InputError

MAX_KEY_BYTES = 65_536
_HOW_TO_MAKE_ONE = "make one with: ssh-keygen -t ed25519 -N '' -f FILE"


@dataclass(frozen=True)
class SigningKey:
    private: bytes = field(repr=False)
    public: str
    """`TYPE BASE64`, as GitHub lists it."""

    def is_named_in(self, commit: bytes) -> bool:
        """Whether a raw commit's signature names this key. It is not verified."""
        headers = commit.partition(b"\n\n")[0]
        armoured = headers.partition(b"-----BEGIN SSH SIGNATURE-----")[2].partition(b"-----")[0]
        return base64.b64decode(self.public.split()[1]) in base64.b64decode(armoured + b"==")

    @contextmanager
    def git_config(self) -> Iterator[dict[str, str]]:
        """The settings under which `--gpg-sign` uses this key.

        git gets a private copy, because ssh-keygen refuses a file that the group can read,
        as a mounted secret often is, or that has CRLF line endings.
        """
        with tempfile.NamedTemporaryFile(prefix="backline-key-") as copy:
            copy.write(self.private)
            copy.flush()
            yield {
                "gpg.format": "ssh",
                "gpg.ssh.program": "ssh-keygen",
                "user.signingKey": copy.name,
            }


def read_signing_key(path: Path) -> SigningKey:
    """Only Ed25519 and RSA: their signatures are deterministic, so a retry gives the same hash."""
    # Imported here, because the command line needs `Repository` and never signs.
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization as formats
    from cryptography.hazmat.primitives.asymmetric import ed25519, rsa

    try:
        with path.open("rb") as file:
            content = file.read(MAX_KEY_BYTES).removeprefix(BOM_UTF8)
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}") from None
    try:
        key = formats.load_ssh_private_key(content.replace(b"\r\n", b"\n"), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        cause = f"is not an OpenSSH private key without a passphrase; {_HOW_TO_MAKE_ONE}"
        raise InputError(str(path), cause) from None
    if not isinstance(key, ed25519.Ed25519PrivateKey | rsa.RSAPrivateKey):
        raise InputError(str(path), f"is neither an Ed25519 nor an RSA key; {_HOW_TO_MAKE_ONE}")
    if shutil.which("ssh-keygen") is None:
        raise InputError(str(path), "git needs ssh-keygen to sign with it; install openssh-client")
    private = key.private_bytes(
        formats.Encoding.PEM, formats.PrivateFormat.OpenSSH, formats.NoEncryption()
    )
    public = key.public_key().public_bytes(formats.Encoding.OpenSSH, formats.PublicFormat.OpenSSH)
    return SigningKey(private, public.decode())
