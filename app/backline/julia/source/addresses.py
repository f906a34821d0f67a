"""Checks a registry's repository URL before it is cloned.

Anyone can register a package, so only plain https URLs of public hosts are allowed.
"""

import ipaddress
import re
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from backline.git.command import Remote

Resolver = Callable[[str], Sequence[str]]
"""From a host's name to its IP addresses. May raise `OSError`."""

# Strict, so that git and curl cannot parse a different host from it than we do.
_HTTPS = re.compile(
    r"https://(?P<host>[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})*|\[[0-9a-f:.]+\])"
    r"(?::(?P<port>[1-9][0-9]{0,4}))?/[\w.~+%/-]*",
    re.IGNORECASE | re.ASCII,
)
_NUMBER = re.compile(r"[0-9]+|0x[0-9a-f]*")
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")

_Address = ipaddress.IPv4Address | ipaddress.IPv6Address


@dataclass(frozen=True)
class Refusal:
    reason: str


@dataclass(frozen=True)
class PinnedRemote(Remote):
    """git connects to the addresses that were checked, follows no redirect, and sends no login."""

    pin: str = ""

    def config(self) -> dict[str, str]:
        return {
            # Keyed by the address, which outranks any setting of the operator's for its host.
            f"http.{self.url}.followRedirects": "false",
            f"http.{self.url}.extraHeader": "",
            f"http.{self.url}.curloptResolve": self.pin,
            "http.followRedirects": "false",
            "credential.helper": "",
        }


def system_resolver(host: str) -> list[str]:
    return [str(row[4][0]) for row in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def check_address(
    url: str, resolve: Resolver, *, allow_private: bool = False
) -> PinnedRemote | Refusal:
    match = _HTTPS.fullmatch(url) if len(url) < 1000 else None
    if match is None or (port := int(match["port"] or 443)) > 65535:
        return Refusal("its address in the registry is not a plain https one")
    host = match["host"].lower()
    is_literal = host.startswith("[") or bool(_NUMBER.fullmatch(host.rpartition(".")[2]))
    try:
        found = [host.strip("[]")] if is_literal else _look_up(host, resolve)
        addresses = list(dict.fromkeys(map(ipaddress.ip_address, found)))
    except (OSError, ValueError):
        addresses = []
    if not addresses:
        return Refusal(f"its host, {host}, has no usable address")
    if not allow_private and not all(map(_is_public, addresses)):
        return Refusal(f"its host, {host}, is private, loopback or link-local")
    listed = ",".join(f"[{each}]" if each.version == 6 else str(each) for each in addresses)
    return PinnedRemote(url, pin="" if is_literal else f"{host}:{port}:{listed}")


def _look_up(host: str, resolve: Resolver) -> Sequence[str]:
    # curl answers for these names itself.
    return ["127.0.0.1", "::1"] if host.rpartition(".")[2] == "localhost" else resolve(host)


def _is_public(address: _Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return _is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)
