"""Labels of a pull request."""

from urllib.parse import quote

from backline.github.client import Api
from backline.github.errors import RefusedError


def remove_label(repository: Api, number: int, name: str) -> None:
    """Safe to repeat."""
    try:
        repository.write("DELETE", f"/issues/{number}/labels/{quote(name, safe='')}")
    except RefusedError as error:
        if error.status != 404:
            raise
