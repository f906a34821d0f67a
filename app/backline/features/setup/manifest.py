"""The manifest from which GitHub creates the App."""

import re
from dataclasses import dataclass

from backline.errors import InputError
from backline.features.setup.addresses import public_address_fault
from backline.features.setup.permissions import PERMISSIONS, events
from backline.service.feature import Features
from backline.settings import web_address
from backline.store.base import Json

MAX_NAME = 34
RETURN_PATH = "/setup/created"
SIGN_IN_PATH = "/auth/callback"
# A manifest with events needs a hook address even if the hook is off. This one is GitHub's own,
# so that switching the hook on by mistake sends nothing to a stranger.
NO_WEBHOOK_PATH = "/backline/no-webhook-yet"


@dataclass(frozen=True)
class Choices:
    organisation: str
    """Empty for the personal account of whoever is signed in."""
    name: str
    public_url: str
    """Empty if GitHub cannot reach us yet."""
    is_public: bool = False


def checked(choices: Choices, github_url: str) -> Choices:
    """Tidied, and with a name. Refuses here what GitHub would refuse on a page of its own."""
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
    if public_url and (fault := public_address_fault(public_url, github_url)):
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
