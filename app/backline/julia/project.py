"""A Project.toml, checked as Pkg checks it."""

import codecs
import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from backline import tomlfile
from backline.caching import cached_property
from backline.errors import InputError
from backline.julia.bounds import ANY, VersionSet, parse_compat
from backline.julia.version import Version, parse_version

PROJECT_FILE_NAMES = ("JuliaProject.toml", "Project.toml")
"""Where a folder has both, the first wins."""

_UUID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


class Bound(NamedTuple):
    """One `[compat]` entry of ours."""

    file: str
    name: str
    uuid: str
    text: str
    allowed: VersionSet


@dataclass(frozen=True, eq=False)
class Project:
    file: str
    content: bytes = field(repr=False)
    name: str | None
    uuid: str | None
    version: Version | None
    deps: Mapping[str, str]
    weakdeps: Mapping[str, str]
    extras: Mapping[str, str]
    """Each of these three maps names to UUIDs."""
    compat: Mapping[str, str]
    test_target: tuple[str, ...]
    source_paths: Mapping[str, str]
    """For `[sources]` with a path: that folder, relative to the same root as `file`."""
    source_urls: Mapping[str, str]
    members: tuple[str, ...]
    """The folders that `[workspace]` lists, relative to the same root as `file`."""

    @cached_property
    def folder(self) -> str:
        return posixpath.dirname(self.file) or "."

    @property
    def is_package(self) -> bool:
        return self.name is not None and self.uuid is not None

    @property
    def julia(self) -> VersionSet:
        return parse_compat(self.compat["julia"]) if "julia" in self.compat else ANY

    def warnings(self, unregistered: Collection[str] = ()) -> list[str]:
        """`unregistered` has the UUIDs of dependencies that no registry could supply."""
        found = [
            f"{self.file}: {name} is taken from the registry, not from its [sources] address."
            for name in self.source_urls
            if self.uuid_of(name) not in unregistered
        ]
        if self.content.startswith(codecs.BOM_UTF8):
            found.append(f"{self.file}: starts with a byte-order mark, which Julia 1.10 rejects.")
        return found

    def uuid_of(self, name: str) -> str | None:
        return self.deps.get(name) or self.weakdeps.get(name) or self.extras.get(name)

    def bound(self, name: str) -> Bound | None:
        return self._bounds.get(name)

    def bounds(self) -> list[Bound]:
        """Every entry but `julia`."""
        return list(self._bounds.values())

    @cached_property
    def _bounds(self) -> dict[str, Bound]:
        return {
            name: Bound(self.file, name, uuid, text, parse_compat(text))
            for name, text in self.compat.items()
            if (uuid := self.uuid_of(name))
        }


class BrokenProjectError(InputError):
    """A project file that Pkg would refuse, with what its text still tells of whose it is."""

    def __init__(self, source: str, cause: str, content: bytes = b"") -> None:
        super().__init__(source, cause)
        # Without the zero bytes, UTF-16 reads well enough.
        text = content.replace(b"\0", b"").decode("ascii", "ignore")
        name = re.search(r"""(?m)^[ \t]*name[ \t]*=[ \t]*["'](\w{1,99})""", text)
        uuid = re.search(rf"""(?m)^[ \t]*uuid[ \t]*=[ \t]*["']?({_UUID.pattern})""", text)
        self.folder = posixpath.dirname(source) or "."
        self.name = name[1] if name else posixpath.basename(self.folder).removesuffix(".jl")
        self.uuid = uuid[1].lower() if uuid else None
        self.mentioned = frozenset(match[0].lower() for match in _UUID.finditer(text))

    def is_meant_by(self, project: Project, name: str) -> bool:
        """Whether it may be this dependency of another project."""
        is_same = project.uuid_of(name) == self.uuid if self.uuid else name == self.name
        return is_same or project.source_paths.get(name) == self.folder


def is_project_file(path: str) -> bool:
    return posixpath.basename(path) in PROJECT_FILE_NAMES


def parse_project(content: bytes, file: str) -> Project:
    try:
        document = tomlfile.parse_limited(content, file)
        project = _read(document, content, file)
        _check_names(project, _table(document, "targets"))
    except InputError as error:
        raise BrokenProjectError(file, error.cause, content) from None
    except ValueError as error:
        raise BrokenProjectError(file, str(error), content) from None
    return project


def _read(document: dict[str, Any], content: bytes, file: str) -> Project:
    def beside(path: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(file), path.replace("\\", "/")))

    name, uuid, version = (_text(document.get(key), key) for key in ("name", "uuid", "version"))
    sources = {key: _table(_table(document, "sources"), key) for key in _table(document, "sources")}
    paths = {key: _text(source.get("path"), f"[sources] {key}") for key, source in sources.items()}
    return Project(
        file=file,
        content=content,
        name=name,
        uuid=None if uuid is None else _uuid(uuid, "uuid"),
        version=None if version is None else _version(version),
        deps=_uuids(document, "deps"),
        weakdeps=_uuids(document, "weakdeps"),
        extras=_uuids(document, "extras"),
        compat=_compat(_table(document, "compat")),
        test_target=_texts(_table(document, "targets").get("test", []), "[targets] test"),
        source_paths={key: beside(path) for key, path in paths.items() if path is not None},
        source_urls={key: str(source["url"]) for key, source in sources.items() if "url" in source},
        members=tuple(
            map(beside, _texts(_table(document, "workspace").get("projects", []), "[workspace]"))
        ),
    )


def _check_names(project: Project, targets: dict[str, Any]) -> None:
    named = [("[compat]", name) for name in project.compat if name != "julia"]
    for target, names in targets.items():
        named += [("[targets]", name) for name in _texts(names, f"[targets] {target}")]
    for section, name in named:
        if project.uuid_of(name) is None:
            raise ValueError(
                f"{section} names {name}, which is not in [deps], [weakdeps] or [extras]"
            )
    for section, uuids in (("deps", project.deps), ("weakdeps", project.weakdeps)):
        if len(set(uuids.values())) < len(uuids):
            raise ValueError(f"two entries of [{section}] have the same UUID")


def _compat(table: dict[str, Any]) -> dict[str, str]:
    for name, entry in table.items():
        if not isinstance(entry, str):
            # Unquoted, 1.10 would read as 1.1.
            raise ValueError(f'[compat] {name} must be text in quotes, such as "1.10"')
        try:
            parse_compat(entry)
        except ValueError as error:
            raise ValueError(f'[compat] {name} = "{entry[:80]}": {error}') from None
    return table


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key, {})
    if not isinstance(value, dict):
        raise ValueError(f"{key} must be a table")
    return value


def _text(value: object, what: str) -> str | None:
    if value is not None and not isinstance(value, str):
        raise ValueError(f"{what} must be text in quotes")
    return value


def _texts(value: object, what: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"{what} must be a list of text in quotes")
    return tuple(value)


def _uuid(value: object, what: str) -> str:
    if not isinstance(value, str) or not _UUID.fullmatch(value):
        raise ValueError(f"{what} = {str(value)[:80]!r} is not a UUID")
    return value.lower()


def _uuids(document: dict[str, Any], section: str) -> dict[str, str]:
    entries = _table(document, section).items()
    return {name: _uuid(value, f"[{section}] {name}") for name, value in entries}


def _version(text: str) -> Version:
    try:
        return parse_version(text)
    except ValueError as error:
        raise ValueError(f"version: {error}") from None
