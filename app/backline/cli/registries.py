"""The `--registry` option."""

from collections.abc import Sequence
from typing import Annotated

import typer

from backline.cli.settings import configured_registries, git_timeout
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.locations import GENERAL_URL, plain_files
from backline.julia.registry.registry import Registry
from backline.paths import data_dir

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


def _open(location: str) -> Registry:
    if files := plain_files(location):
        return Registry(files)
    from backline.julia.registry.source import RegistrySource

    # Not the service's cache: `forget_except` would delete states that the service still needs.
    source = RegistrySource(location, data_dir() / "clones" / "registries", timeout=git_timeout())
    state = source.poll()
    source.forget_except([state])
    return source.open(state)
