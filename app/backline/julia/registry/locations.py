"""Telling the kinds of registry location apart, and reading the ones that need no git."""

from pathlib import Path

from backline import tomlfile
from backline.errors import InputError
from backline.julia.registry.files import INDEX_FILE, FolderFiles, MemoryFiles
from backline.paths import user_path

GENERAL_URL = "https://github.com/JuliaRegistries/General.git"


def plain_files(location: str) -> FolderFiles | MemoryFiles | None:
    """The files of a folder (a clone's work tree too) or a tarball; None if it takes git."""
    path = plain_path(location)
    if path is None:
        return None
    if path.is_dir():
        return FolderFiles(path)
    from backline.julia.registry.tarball import read_tarball

    return read_tarball(path)


def plain_path(location: str) -> Path | None:
    """The folder or tarball that `location` means; None for a git address or a bare clone."""
    path = user_path(location)
    if (path / INDEX_FILE).is_file():
        return path
    if path.is_file():
        return _follow_stub(path) if path.suffix == ".toml" else path
    if (path / "HEAD").is_file() or (path / ".git").exists():
        return None
    if path.is_dir():
        raise InputError(location, f"is not a registry: it has no {INDEX_FILE}")
    if ":" not in location:
        raise InputError(location, "does not exist")
    return None


def _follow_stub(path: Path) -> Path:
    """Beside each tarball in a depot, Pkg keeps a NAME.toml that points to it."""
    if path.name == INDEX_FILE:
        return path.parent
    tarball = tomlfile.parse_limited(path.read_bytes(), str(path)).get("path")
    if not isinstance(tarball, str):
        raise InputError(str(path), "is not a registry: it has no `path` to a tarball")
    return path.parent / tarball
