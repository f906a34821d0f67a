"""The addresses in the settings, and the Buildkite token."""

from collections.abc import Iterator

from backline.buildkite.client import SCOPES, granted_scopes
from backline.errors import InputError
from backline.features.setup.addresses import github_address_fault, public_address_fault
from backline.features.setup.doctor.results import Result, failed, warning
from backline.github.errors import UnavailableError
from backline.phrases import listed
from backline.settings import Settings


def check_addresses(settings: Settings) -> Iterator[Result]:
    if fault := github_address_fault(settings.github_url):
        yield failed(
            "GitHub's address", f"{settings.github_url}: {fault}", "Correct BACKLINE_GITHUB_URL."
        )
    url = settings.public_url
    # A warning only: without webhooks the sweep still finds commands.
    if url and (fault := public_address_fault(url, settings.github_url)):
        yield warning("public address", f"{url}: {fault}", "Correct BACKLINE_PUBLIC_URL.")


def check_buildkite(settings: Settings) -> Iterator[Result]:
    if settings.buildkite_token is None:
        return
    try:
        granted = granted_scopes(
            settings.buildkite_api_url, settings.buildkite_token.get_secret_value()
        )
    except InputError as error:
        yield failed("Buildkite", error.cause, "Set BACKLINE_BUILDKITE_TOKEN to a current token.")
    except UnavailableError as error:
        yield failed(
            "Buildkite", error, f"Check that this machine can reach {settings.buildkite_api_url}."
        )
    else:
        if missing := [
            f"{scope} (to {use})" for scope, use in SCOPES.items() if scope not in granted
        ]:
            remedy = f"Add the scopes at {settings.buildkite_url}/user/api-access-tokens"
            yield warning("Buildkite", f"the token lacks {listed(missing)}", remedy)
        else:
            yield Result("Buildkite", "the token has every scope")
