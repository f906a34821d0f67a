"""Creating the App from a manifest, and installing it, as a person does in a browser.

The one App of the stand-in takes on the manifest's permissions, events and webhook.
`registration(github)` holds the `manifest` and its `owner`. Set its `gives_secret` to False, and
the App is created with a null `webhook_secret`.
"""

import json
import secrets
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.standin.errors import Refused
from tests.standin.messages import redirect
from tests.standin.payloads import accounts
from tests.standin.routes.signin import sign_in
from tests.standin.routing import Routes, created
from tests.standin.webhooks import PERMISSION_FOR

routes = Routes()
pages = Routes("web")

CODE_SECONDS = 3600
KEYS = {"name", "url", "hook_attributes", "redirect_url", "callback_urls", "setup_url"}
KEYS |= {"description", "public", "default_events", "default_permissions"}
ALWAYS_SENT = {"installation", "installation_repositories", "github_app_authorization"}


@dataclass
class Registration:
    manifest: dict | None = None
    owner: str | None = None
    code: str | None = None
    expires_at: int = 0
    gives_secret: bool = True


def registration(github):
    return github.extras.setdefault("registration", Registration())


def _faults(manifest):
    yield from (f"{key} is not a permitted key" for key in manifest.keys() - KEYS)
    hook = manifest.get("hook_attributes", {})
    if "url" not in manifest or "url" not in hook:
        yield "url wasn't supplied"
    if len(manifest.get("name", "")) > 34:
        yield "Name cannot be longer than 34 characters"
    if hook.get("active", True) and urlsplit(hook.get("url", "")).hostname == "localhost":
        yield "Hook url is not supported because it isn't reachable over the public Internet"
    for event in manifest.get("default_events", ()):
        if event in ALWAYS_SENT:
            yield f"Default events unsupported: {event}"
        elif PERMISSION_FOR.get(event, "metadata") not in manifest.get("default_permissions", {}):
            yield f"Default events are not supported by permissions: {event}"


@pages.post("/settings/apps/new")
@pages.post("/organizations/{org}/settings/apps/new")
def create(call):
    manifest = json.loads(dict(parse_qsl(call.request.content.decode()))["manifest"])
    if faults := list(_faults(manifest)):
        call.github.violations.extend(faults)
        raise Refused(422, "The configuration does not appear to be a valid GitHub App manifest.")
    state = registration(call.github)
    state.manifest, state.owner = manifest, call.parameters.get("org", "maintainer")
    state.code, state.expires_at = secrets.token_hex(20), call.github.now() + CODE_SECONDS
    answer = urlencode({"code": state.code, "state": call.query.get("state", "")})
    return redirect(f"{manifest['redirect_url']}?{answer}")


@routes.post("/app-manifests/{code}/conversions", "code")
def convert(call):
    github, state = call.github, registration(call.github)
    if call["code"] != state.code or github.now() >= state.expires_at:
        raise Refused(404, "Not Found")
    state.code, app = None, github.app
    app.permissions = dict(state.manifest["default_permissions"])
    app.events = list(state.manifest["default_events"])
    if not state.gives_secret:
        app.webhook_secret = ""
    credentials = {
        "pem": app.private_key,
        "webhook_secret": app.webhook_secret or None,
        "client_secret": sign_in(github).client_secret,
    }
    return created(accounts.app(github, app.slug) | credentials)


@pages.get("/apps/{slug}/installations/new")
def install(call):
    """The person chooses all of the owner's repositories."""
    state = registration(call.github)
    installation = call.github.install(state.owner)
    query = urlencode({"installation_id": installation.id, "setup_action": "install"})
    return redirect(f"{state.manifest['setup_url']}?{query}")
