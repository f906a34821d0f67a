"""Where a repository is, to compare with the address that the registry has for its packages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from backline.planning.release.gate import Caveat

_ADDRESS = re.compile(
    r"(?:(?:https?|ssh|git)://(?:[^/]*@)?|[^/@:]+@)(?P<host>[^/:@]+)(?::\d+(?=/))?[/:]"
    r"/?(?P<path>[^?#]+?)(?:\.git)?/*"
)
_MEND = "Registrator refuses that until a pull request to the registry has changed Package.toml."


class Location(Protocol):
    @property
    def is_private(self) -> bool: ...

    def address_faults(self, name: str, registered: str) -> Iterator[str | Caveat]: ...


@dataclass(frozen=True)
class OnGitHub:
    """What the App knows. Registrator compares the clone URL letter for letter."""

    github_url: str
    full_name: str
    is_private: bool

    def address_faults(self, name: str, registered: str) -> Iterator[str | Caveat]:
        # `github_url` may be a proxy, while registries name github.com itself.
        urls = [f"{host}/{self.full_name}.git" for host in (self.github_url, "https://github.com")]
        if registered not in urls:
            yield f"{name} is registered at {registered}, not at {urls[0]}. {_MEND}"


@dataclass(frozen=True)
class Remotes:
    """What a clone knows: addresses that people typed, in any protocol and case."""

    urls: tuple[str, ...] = ()
    is_private: bool = False

    def address_faults(self, name: str, registered: str) -> Iterator[str | Caveat]:
        addresses = list(dict.fromkeys(filter(None, map(_host_and_path, self.urls))))
        expected = _host_and_path(registered)
        if not addresses or expected is None:
            yield Caveat(f"No remote shows whether the repository is still at {registered}.")
        elif not any(_is_same(each, expected) for each in addresses):
            remotes = " or ".join("/".join(each) for each in addresses)
            yield (
                f"{name} is registered at {registered}, not at {remotes}. {_MEND} "
                "If this is a clone of a fork, add the original as a remote."
            )


def _host_and_path(url: str) -> tuple[str, str] | None:
    """Without credentials. None for a local path."""
    found = _ADDRESS.fullmatch(url)
    return (found["host"], found["path"]) if found else None


def _is_same(remote: tuple[str, str], registered: tuple[str, str]) -> bool:
    host, path = (part.lower() for part in remote)
    # A host without a dot is an alias from the user's SSH configuration.
    is_same_host = "." not in host or registered[0].lower() in host
    return is_same_host and path == registered[1].lower()
