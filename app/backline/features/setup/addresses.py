"""Web addresses that are well formed and still cannot work. Each fault says what to give."""

import ipaddress
import re
from urllib.parse import urlsplit

from backline.settings import GITHUB_COM

_LABEL = re.compile(r"(?!-)[\w-]{1,63}(?<!-)")
_NUMERIC_LABEL = re.compile(r"[0-9]+|0x[0-9a-f]*")
_LONGEST_HOST = 253
_NEVER_ROUTED = (".localhost", ".invalid", ".localdomain")
_PRIVATE_DOMAINS = (".local", ".internal", ".lan", ".home", ".corp", ".home.arpa")
_GITHUB_COM_HOSTS = ("github.com", "www.github.com", "api.github.com")


def public_address_fault(url: str, github_url: str) -> str | None:
    """Why Backline cannot be served at `url`, which `web_address` has accepted."""
    parts, github = urlsplit(url), urlsplit(github_url)
    host = (parts.hostname or "").rstrip(".")
    if parts.path:
        return (
            f"has the path {parts.path}, but Backline's pages and sign-in work only at the root "
            "of a host. Give it a host of its own, such as https://backline.example.org"
        )
    if host in _GITHUB_COM_HOSTS or (host, parts.port) == (github.hostname, github.port):
        return "is GitHub's own. Give the address at which Backline is served"
    if not _is_reachable(host, is_enterprise=github_url != GITHUB_COM):
        return "GitHub cannot reach it. Give the address of a proxy or tunnel"
    return None


def github_address_fault(url: str) -> str | None:
    """Why `url` is neither github.com nor the home of an Enterprise Server."""
    parts = urlsplit(url)
    if parts.hostname in _GITHUB_COM_HOSTS and url != GITHUB_COM:
        return f"would be taken for an Enterprise Server. Give {GITHUB_COM}"
    if parts.path:
        return f"has the path {parts.path}. Give {parts.scheme}://{parts.netloc}"
    return None


def _is_reachable(host: str, *, is_enterprise: bool) -> bool:
    """Whether GitHub can send a webhook there. Enterprise Server may share a network with us."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        if not _is_host_name(host) or f".{host}".endswith(_NEVER_ROUTED):
            return False
        return is_enterprise or ("." in host and not host.endswith(_PRIVATE_DOMAINS))
    address = getattr(address, "ipv4_mapped", None) or address
    if address.is_loopback or address.is_unspecified or address.is_link_local:
        return False
    return not address.is_multicast and (is_enterprise or address.is_global)


def _is_host_name(host: str) -> bool:
    """A last label that is a number makes it a short or mistyped IP address, such as 127.1."""
    labels = host.split(".")
    is_well_formed = len(host) <= _LONGEST_HOST and all(map(_LABEL.fullmatch, labels))
    return is_well_formed and not _NUMERIC_LABEL.fullmatch(labels[-1])
