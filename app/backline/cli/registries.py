"""The `--registry` option."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from backline.cli.settings import configured_registries, git_timeout
from backline.errors import InputError
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.files import RegistryFiles
from backline.julia.registry.locations import GENERAL_URL, plain_files
from backline.julia.registry.registry import Registry
from backline.paths import data_dir

if TYPE_CHECKING:
    from backline.julia.registry.source import RegistrySource

RegistryOption = Annotated[
    list[str] | None,
    typer.Option(
        "--registry",
        metavar="REGISTRY",
        help="A git URL, a clone, a folder or Pkg's tarball; may repeat. "
        "Default: BACKLINE_REGISTRIES, else General.",
    ),
]


def open_catalog(locations: Sequence[str] | None) -> Catalog:
    chosen = locations or configured_registries() or [GENERAL_URL]
    return Catalog([_open(location) for location in dict.fromkeys(chosen)])


def pull_request_files(location: str, number: int) -> RegistryFiles:
    """A registry as one of its pull requests would leave it."""
    from backline.git.command import GitError

    try:
        return _source(location).pull_request(number)
    except GitError as error:
        raise InputError(location, f"has no pull request {number}: {error.detail}") from None


def _open(location: str) -> Registry:
    if files := plain_files(location):
        return Registry(files)
    source = _source(location)
    state = source.poll()
    source.forget_except([state])
    return source.open(state)


def _source(location: str) -> "RegistrySource":
    from backline.julia.registry.source import RegistrySource

    # Not the service's cache: `forget_except` would delete states that the service still needs.
    return RegistrySource(location, data_dir() / "clones" / "registries", timeout=git_timeout())
