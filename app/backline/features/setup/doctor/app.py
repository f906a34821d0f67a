"""The App: its key, its permissions, its installations and its webhook."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from backline.credentials import APP_FILE
from backline.features.setup.doctor.results import Result, failed, warning
from backline.features.setup.manifest import NO_WEBHOOK_PATH
from backline.features.setup.permissions import (
    OPTIONAL_EVENT,
    OPTIONAL_PERMISSIONS,
    AppPermission,
    events,
    lacking,
    surplus,
)
from backline.github import apps
from backline.github.client import Api
from backline.github.errors import RefusedError
from backline.github.installations import InstallationInfo, list_installations
from backline.github.webhooks import Attempt, list_attempts
from backline.phrases import counted, listed
from backline.service.feature import Features
from backline.settings import Settings

RECENT = 100

_SETTINGS = "In the App's settings on GitHub"
_PERMISSIONS = f"{_SETTINGS}, under “Permissions & events”"
_SET_SECRET = (
    f"{_SETTINGS}, set the webhook's secret to Backline's: BACKLINE_WEBHOOK_SECRET, "
    f"or else webhook_secret in {APP_FILE} in the data folder."
)
_DELIVERY_REMEDIES = {
    401: f"The secrets differ. {_SET_SECRET}",
    404: "The webhook's address must end in /webhook, and the proxy must pass that on.",
    405: "The webhook's address must end in /webhook.",
    413: "Let the proxy accept bodies of 25 MB.",
    **dict.fromkeys((301, 302, 307, 308), "GitHub follows no redirect. Give it the final address."),
}
_UNREACHED = "Check that Backline runs, and that GitHub can reach it with a valid certificate."


def check_key_file(path: Path) -> Result:
    if path.stat().st_mode & 0o004:
        return warning("key", f"every user can read {path}", f"Run: chmod 600 {path}")
    return Result("key", str(path))


def check_app(api: Api, settings: Settings, features: Features) -> Iterator[Result]:
    try:
        app = apps.get_app(api)
    except RefusedError as error:
        remedy = (
            f"Check that the key is one of App {settings.app_id}'s on {settings.github_url}, "
            "and that this machine's clock is right."
        )
        yield failed("App", error, remedy)
        return
    yield Result("App", f"{app.slug}, on {settings.github_url}")
    yield _permissions("permissions", app.permissions, f"{_PERMISSIONS}, grant them.")
    if extra := surplus(app.permissions):
        yield warning("permissions", f"not needed: {listed(extra)}", f"{_PERMISSIONS}, drop them.")
    yield _events(app, features)
    yield from _installations(app, list_installations(api), settings)
    yield from _webhook(api, settings)


def _permissions(check: str, granted: Mapping[str, str], remedy: str) -> Result:
    if not (needs := lacking(granted)):
        optional = _with_purposes(lacking(granted, OPTIONAL_PERMISSIONS))
        left_out = f"; optional and not granted: {optional}" if optional else ""
        return Result(check, f"has every permission that it needs{left_out}")
    found = f"lacks {_with_purposes(needs)}"
    return (failed if any(need.is_required for need in needs) else warning)(check, found, remedy)


def _with_purposes(needs: Sequence[AppPermission]) -> str:
    return listed([f"{need} (to {need.purpose})" for need in needs])


def _events(app: apps.App, features: Features) -> Result:
    # Writing checks subscribes an App to these.
    implied = ("check_run", "check_suite") if app.permissions.get("checks") == "write" else ()
    missing = [name for name in events(features) if name not in (*app.events, *implied)]
    remedy = f"{_PERMISSIONS}, subscribe to them."
    if set(missing) - {OPTIONAL_EVENT}:
        return failed("events", f"lacks {listed(missing)}", remedy)
    if missing and app.permissions.get("issues") == "write":
        found = f"lacks {OPTIONAL_EVENT}, so a box ticked on a dashboard waits for the next sweep"
        return warning("events", found, remedy)
    return Result("events", "is subscribed to all that it needs")


def _installations(
    app: apps.App, grants: Sequence[InstallationInfo], settings: Settings
) -> Iterator[Result]:
    install = f"Install it at {app.html_url}/installations/new"
    owners = {grant.owner.lower() for grant in grants}
    for name in settings.organisations:
        if name.lower() not in owners:
            yield warning(f"installation {name}", "is allowed, but there is none", install)
    if not grants and not settings.organisations:
        yield failed("installations", "there are none", install)
    for grant in grants:
        check = f"installation {grant.owner}"
        if not settings.serves(grant.owner):
            yield warning(check, "is ignored", "To serve it, add it to BACKLINE_ORGANISATIONS.")
        elif grant.suspended_at:
            yield warning(check, "is suspended", f"Unsuspend it at {grant.html_url}")
        else:
            remedy = f"Once the App asks for them, an owner approves at {grant.html_url}"
            yield _permissions(check, grant.permissions, remedy)


def _webhook(api: Api, settings: Settings) -> Iterator[Result]:
    hook, wanted = apps.get_webhook(api), f"{settings.public_url or 'https://HOST'}/webhook"
    address = hook.url
    if not address or address.endswith(NO_WEBHOOK_PATH):
        remedy = f"{_SETTINGS}, set the webhook's address to {wanted} and tick “Active”."
        yield failed("webhook", "is off, so commands wait for the next sweep", remedy)
        return
    if settings.public_url and address != wanted:
        remedy = f"{_SETTINGS}, change it to {wanted}, or correct BACKLINE_PUBLIC_URL."
        yield warning("webhook", f"goes to {address}", remedy)
    else:
        yield Result("webhook", f"goes to {address}")
    if not hook.secret:
        yield failed("webhook secret", "GitHub has none, so webhooks are refused", _SET_SECRET)
    yield judge_deliveries(list(islice(list_attempts(api), RECENT)))


def judge_deliveries(attempts: Sequence[Attempt]) -> Result:
    """`attempts` are newest first. A failure that a redelivery made good does not count."""
    if not attempts:
        remedy = (
            f"Comment “/backline help” on a pull request. {_SETTINGS}, “Active” must be ticked."
        )
        return warning("deliveries", "GitHub has sent none lately", remedy)
    arrived = {attempt.guid for attempt in attempts if attempt.arrived}
    lost = [attempt for attempt in attempts if attempt.guid not in arrived]
    if not lost:
        return Result("deliveries", f"{counted(len(arrived), 'recent webhook')} arrived")
    count, last = len({attempt.guid for attempt in lost}), lost[0]
    found = (
        f"{count} of {counted(count + len(arrived), 'recent webhook')} failed, "
        f"the last at {last.delivered_at:%Y-%m-%d %H:%M} UTC: {last.status}"
    )
    if attempts[0].arrived:
        remedy = "They arrive again now, and Backline fetches the lost ones from GitHub by itself."
        return warning("deliveries", found, remedy)
    return failed("deliveries", found, _DELIVERY_REMEDIES.get(last.status_code, _UNREACHED))
