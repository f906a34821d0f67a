"""The App, its installations, tokens and deliveries, and users."""

from tests.standin.errors import Refused, found
from tests.standin.messages import Response
from tests.standin.payloads import accounts
from tests.standin.payloads.accounts import stamp
from tests.standin.routing import REPO, Routes, created
from tests.standin.world.accounts import covers
from tests.standin.world.base import by_id

routes = Routes()
REDELIVERY_WINDOW = 3 * 24 * 3600


@routes.get("/app", "jwt")
def get_app(call):
    github = call.github
    count = {"installations_count": len(github.installations)}
    return accounts.app(github, github.app.slug) | count


@routes.get("/rate_limit", None)
def get_rate_limit(call):
    (used, reset), limit = call.quota()
    core = {"limit": limit, "remaining": limit - used, "used": used, "reset": reset}
    return {"resources": {"core": core, "search": core}, "rate": core}


@routes.get("/app/installations", "jwt")
def list_installations(call):
    return call.page(call.github.installations, accounts.installation)


def _installation(call):
    return found(by_id(call.github.installations, call["installation_id"]))


@routes.get("/app/installations/{installation_id}", "jwt")
def get_installation(call):
    return accounts.installation(_installation(call))


@routes.get(REPO + "/installation", "jwt")
def get_repository_installation(call):
    return accounts.installation(found(call.repo.installation))


@routes.get("/orgs/{org}/installation", "jwt")
def get_organization_installation(call):
    account = call.github.find_user(call["org"])
    matching = (i for i in call.github.installations if i.account is account)
    return accounts.installation(found(next(matching, None)))


@routes.post("/app/installations/{installation_id}/access_tokens", "jwt")
def create_token(call):
    installation = _installation(call)
    if installation.suspended_at:
        raise Refused(403, "This installation has been suspended")
    wanted = call.body.get("permissions") or {}
    if not all(covers(installation.permissions.get(k), level) for k, level in wanted.items()):
        raise Refused(422, "The permissions requested are not granted to this installation.")
    repositories = _narrowed(installation, call.body)
    token = call.github.tokens[installation.token(wanted, repositories)]
    everything = installation.selected is None and not repositories
    listed = {"repositories": list(map(accounts.repository, repositories))} if repositories else {}
    return created(
        {
            "token": token.text,
            "expires_at": stamp(token.expires_at),
            "permissions": token.permissions,
            "repository_selection": "all" if everything else "selected",
            **listed,
        }
    )


def _narrowed(installation, body):
    keys = [name.lower() for name in body.get("repositories", [])] + body.get("repository_ids", [])
    known = {
        key: repo for repo in installation.repositories for key in (repo.id, repo.name.lower())
    }
    if len(keys) > 500 or not known.keys() >= set(keys):
        raise Refused(
            422,
            "There is at least one repository that does not exist or is not accessible to the"
            " parent installation.",
        )
    return [known[key] for key in keys] or None


def _installation_token(call):
    if call.token.installation is None:
        raise Refused(403, "You must authenticate with an installation access token.")
    return call.token


@routes.delete("/installation/token", "token")
def revoke_token(call):
    _installation_token(call).expires_at = 0


@routes.get("/installation/repositories", "token")
def list_repositories(call):
    token = _installation_token(call)
    reached = [repo for repo in token.installation.repositories if token.reaches(repo)]
    return call.counted("repositories", reached, accounts.repository)


@routes.get("/users/{username}")
def get_user(call):
    return accounts.profile(found(call.github.find_user(call["username"])))


@routes.get("/user", "token")
def get_own_user(call):
    if call.token.app_slug:
        raise Refused(403, "Resource not accessible by integration")
    return accounts.profile(call.user)


@routes.get("/app/hook/config", "jwt")
def get_hook_config(call):
    target = call.github.webhooks.target
    url = target if isinstance(target, str) else ""
    secret = {"secret": "********"} if call.github.app.webhook_secret else {}
    return {"url": url, "content_type": "json", "insecure_ssl": "0", **secret}


@routes.patch("/app/hook/config", "jwt")
def update_hook_config(call):
    app = call.github.app
    app.webhook_secret = call.body.get("secret", app.webhook_secret)
    return get_hook_config(call)


def _recent_deliveries(github):
    oldest = github.now() - REDELIVERY_WINDOW
    return [d for d in reversed(github.webhooks.deliveries) if d.delivered_at >= oldest]


def _delivery(delivery):
    copied = ("id", "guid", "event", "redelivery", "status", "status_code")
    return {
        **{key: getattr(delivery, key) for key in copied},
        "delivered_at": stamp(delivery.delivered_at),
        "duration": 0.01,
        "action": delivery.payload.get("action"),
        "installation_id": delivery.payload.get("installation", {}).get("id"),
        "repository_id": delivery.payload.get("repository", {}).get("id"),
    }


@routes.get("/app/hook/deliveries", "jwt")
def list_deliveries(call):
    cursor = int(call.query.get("cursor", f"v1_{2**63}").removeprefix("v1_"))
    low, high = {"success": (200, 399), "failure": (400, 599), None: (0, 599)}[
        call.query.get("status")
    ]
    rest = [
        d for d in _recent_deliveries(call.github) if d.id < cursor and low <= d.status_code <= high
    ]
    page = rest[: call.per_page]
    if len(rest) > len(page):
        call.headers["link"] = call.link("next", cursor=f"v1_{page[-1].id}")
    return [_delivery(delivery) for delivery in page]


@routes.get("/app/hook/deliveries/{delivery_id}", "jwt")
def get_delivery(call):
    delivery = found(by_id(_recent_deliveries(call.github), call["delivery_id"]))
    headers = {"X-GitHub-Delivery": delivery.guid, "X-GitHub-Event": delivery.event}
    return _delivery(delivery) | {
        "request": {"headers": headers, "payload": delivery.payload},
        "response": {"headers": {}, "payload": ""},
    }


@routes.post("/app/hook/deliveries/{delivery_id}/attempts", "jwt")
def redeliver(call):
    call.github.webhooks.repeat(found(by_id(_recent_deliveries(call.github), call["delivery_id"])))
    return Response(202, {})
