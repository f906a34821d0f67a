"""The manifest from which GitHub creates the App, and the validation of what goes into it."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from backline.errors import InputError
from backline.features.setup.permissions import PERMISSIONS, events
from backline.service.feature import Features
from backline.settings import GITHUB_COM, web_address
from backline.store.base import Json

MAX_NAME = 34
RETURN_PATH = "/setup/created"
SIGN_IN_PATH = "/auth/callback"
# A manifest with events needs a hook address even if the hook is off. This one is GitHub's own,
# so that switching the hook on by mistake sends nothing to a stranger.
NO_WEBHOOK_PATH = "/backline/no-webhook-yet"

_LABEL = re.compile(r"(?!-)[\w-]{1,63}(?<!-)")
_NUMERIC_LABEL = re.compile(r"[0-9]+|0x[0-9a-f]*")
_LONGEST_HOST = 253
_NEVER_ROUTED = (".localhost", ".invalid", ".localdomain")
_PRIVATE_DOMAINS = (".local", ".internal", ".lan", ".home", ".corp", ".home.arpa")
_GITHUB_COM_HOSTS = ("github.com", "www.github.com", "api.github.com")


@dataclass(frozen=True)
class Choices:
    organisation: str
    """Empty for the personal account of whoever is signed in."""
    name: str
    public_url: str
    """Empty if GitHub cannot reach us yet."""
    is_public: bool = False


def checked(choices: Choices, github_url: str) -> Choices:
    """Normalise the choices, default the name, and refuse what GitHub would refuse later."""
    organisation = choices.organisation.strip().removeprefix(f"{github_url}/").strip("@/")
    if not re.fullmatch(r"[\w-]{0,39}", organisation, re.ASCII):
        raise InputError("Organisation", "must be its name on GitHub, such as JuliaGPU")
    name = choices.name.strip() or f"Backline {organisation}".strip()[:MAX_NAME]
    if len(name) > MAX_NAME or not name.isprintable():
        raise InputError("Name", f"must be at most {MAX_NAME} printable characters")
    public_url = choices.public_url.strip().rstrip("/").removesuffix("/webhook")
    try:
        public_url = public_url and web_address(public_url)
    except ValueError as error:
        raise InputError("Public address", str(error)) from None
    if public_url and (fault := public_url_problem(public_url, github_url)):
        raise InputError("Public address", f"{fault}, or leave it empty")
    return Choices(organisation, name, public_url, choices.is_public)


def form_address(choices: Choices, github_url: str) -> str:
    owner = f"/organizations/{choices.organisation}" if choices.organisation else ""
    return f"{github_url}{owner}/settings/apps/new"


def manifest(choices: Choices, features: Features, *, origin: str, github_url: str) -> Json:
    """`origin` is where the browser reaches us now, which need not be public."""
    home = choices.public_url or origin
    hook = f"{home}/webhook" if choices.public_url else github_url + NO_WEBHOOK_PATH
    return {
        "name": choices.name,
        "description": "Keeps older release lines alive.",
        "url": home,
        "public": choices.is_public,
        "hook_attributes": {"url": hook, "active": bool(choices.public_url)},
        "redirect_url": origin + RETURN_PATH,
        "setup_url": f"{home}/",
        "callback_urls": [home + SIGN_IN_PATH],
        "default_permissions": {need.key: need.level for need in PERMISSIONS},
        "default_events": events(features),
    }


def public_url_problem(url: str, github_url: str) -> str | None:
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


def github_url_problem(url: str) -> str | None:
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
