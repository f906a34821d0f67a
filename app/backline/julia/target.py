"""`NAME@VERSION`, as people type it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from backline.errors import InputError
from backline.julia.bounds import ANY, VersionSet
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Package
from backline.julia.stdlibs import stdlib_names
from backline.julia.version import Version, parse_version

_TARGET = re.compile(r"(\w{1,200})(?:\.jl)?(?:@=?v?([0-9][\w.+-]{0,100}))?")


@dataclass(frozen=True)
class Target:
    """As for Pkg, "1.2" means the newest 1.2.x, and no version at all the newest."""

    name: str
    version: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Target":
        match = _TARGET.fullmatch(text.strip())
        try:
            if match and (match[2] is None or parse_version(match[2])):
                return cls(match[1], match[2])
        except ValueError:
            pass
        raise InputError(text[:80], "is not NAME@VERSION, such as GPUCompiler@1.23.1")

    @classmethod
    def parse_each(cls, texts: Iterable[str]) -> list["Target"]:
        """Without repeats. Two versions of one package cannot be installed together."""
        targets: dict[str, Target] = {}
        for target in map(cls.parse, texts):
            if targets.setdefault(target.name, target) != target:
                raise InputError(target.name, "is named with two versions; give one")
        return list(targets.values())

    def __str__(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name

    @property
    def allowed(self) -> VersionSet:
        if self.version is None:
            return ANY
        written = re.split(r"[+-]", self.version)[0].count(".") + 1
        return VersionSet.prefixed(parse_version(self.version).triple[:written])

    def uuid(self, catalog: Catalog, projects: Iterable[Project]) -> str:
        """Our own project files say which package a name means; failing that, the registries."""
        for project in projects:
            if uuid := project.uuid if project.name == self.name else project.uuid_of(self.name):
                return uuid
        stdlibs = (uuid for uuid, name in stdlib_names().items() if name == self.name)
        return next(stdlibs, None) or catalog.find(self.name).uuid

    def newest_in(self, package: Package) -> Version:
        matching = [version for version in package.versions if self.allowed.admits(version)]
        if matching:
            written = parse_version(self.version) if self.version else None
            is_exact = written in matching and str(written) == self.version and written.build
            return written if written and is_exact else matching[-1]
        if any(map(self.allowed.admits, package.releases)):
            raise InputError(str(self), "is yanked, so it can never be installed")
        newest = f"; the newest is {package.versions[-1]}" if package.versions else ""
        raise InputError(str(self), f"is not a registered version{newest}")
