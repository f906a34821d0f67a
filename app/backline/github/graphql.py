"""GitHub's GraphQL API, for the little that REST lacks."""

from typing import Any

from backline.github.client import Api
from backline.github.errors import RefusedError, UnavailableError


def graphql(api: Api, api_url: str, name: str, document: str, **variables: object) -> Any:
    """The answer's `data`. `name` is what an error calls the request."""
    # On Enterprise Server it lies beside the REST API's /v3, not below it.
    address = f"{api_url.removesuffix('/v3')}/graphql"
    answer = Api(api.send).write("POST", address, query=document, variables=variables)
    if errors := answer.get("errors"):
        reason = "; ".join(str(each.get("message")) for each in errors)
        if not any(each.get("type") for each in errors):
            # A refusal has a type. A time-out has none.
            raise UnavailableError(f"GitHub did not answer {name}: {reason}")
        raise RefusedError(name, 422, reason)
    return answer["data"]
