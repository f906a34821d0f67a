"""A registry as a repository, and the files that a registration changes in it."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

import tomlkit


@dataclass(eq=False)
class Submission:
    """One version of one package, as Registrator read it."""

    repo: object
    commit: str
    subdir: str
    tree: str
    project: dict
    notes: str
    pull: object = None

    @property
    def name(self):
        return self.project["name"]

    @property
    def version(self):
        return self.project["version"]


class Registry:
    def __init__(self, github, folder, name):
        self._folder, self._published = Path(folder), {}
        self.repo = github.create_repository(name, self._news())
        self.url = self.repo.clone_url
        self.submissions = {}
        """The latest for each pull request's number."""
        self._tables = {}

    def publish(self):
        """Commit what has changed in the folder: other people's registrations."""
        self.repo.commit("New versions", self._news())

    def versions(self, uuid):
        return self.table(uuid, "Versions")

    def names(self):
        """By UUID."""
        return {uuid: row["name"] for uuid, row in self._table("Registry.toml")["packages"].items()}

    def table(self, uuid, file):
        """One of a package's files, such as "Package". Empty if there is none."""
        known = self._table("Registry.toml")["packages"].get(uuid)
        return self._table(f"{known['path']}/{file}.toml") if known else {}

    def entry(self, uuid, file, version):
        """What a file of version ranges, such as "Compat", says of one version."""
        sections = self.table(uuid, file).items()
        return {k: v for key, rows in sections if admits(key, version) for k, v in rows.items()}

    def pull_for(self, name):
        return [each.pull for each in self.submissions.values() if each.name == name][-1]

    def changes_for(self, submission):
        project, index = submission.project, self._table("Registry.toml")
        name, uuid, compat = project["name"], project["uuid"], project.get("compat", {})
        entry = index["packages"].get(uuid, {"name": name, "path": f"{name[0].upper()}/{name}"})
        folder, files = entry["path"], {}
        if uuid not in index["packages"]:
            files["Registry.toml"] = index | {"packages": index["packages"] | {uuid: entry}}
            about = {"name": name, "uuid": uuid, "repo": submission.repo.clone_url}
            files[f"{folder}/Package.toml"] = about | (
                {"subdir": submission.subdir} if submission.subdir else {}
            )
        deps, weak = project.get("deps", {}), project.get("weakdeps", {})
        sections = {
            "Versions": {"git-tree-sha1": submission.tree},
            "Deps": deps,
            "Compat": {n: ranges(text) for n, text in compat.items() if n in {*deps, "julia"}},
            "WeakDeps": weak,
            "WeakCompat": {n: ranges(text) for n, text in compat.items() if n in weak},
        }
        for file, section in sections.items():
            if section:
                path = f"{folder}/{file}.toml"
                files[path] = self._table(path) | {submission.version: section}
        return {path: tomlkit.dumps(table) for path, table in files.items()}

    def _news(self):
        found = (path for path in self._folder.rglob("*") if path.is_file())
        files = {str(path.relative_to(self._folder)): path.read_bytes() for path in found}
        news = {path: text for path, text in files.items() if self._published.get(path) != text}
        self._published = files
        return news

    def _table(self, path):
        key = (self.repo.sha(), path)
        if key not in self._tables:
            self._tables[key] = tomllib.loads(self.repo.read(path, key[0]) or "")
        return self._tables[key]


def ranges(compat):
    """A project's `[compat]` entry in the registry's syntax."""
    return [_range(item.strip()) for item in compat.split(",")]


def numbers(version):
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def admits(registry_ranges, version):
    """Whether a range such as "1.2-3", or any in a list, holds the version."""
    if not isinstance(registry_ranges, str):
        return any(admits(each, version) for each in registry_ranges)
    ends, found = registry_ranges.split("-"), numbers(version)
    lower, upper = numbers(ends[0]), numbers(ends[-1])
    return lower <= found and found[: len(upper)] <= upper


def _range(item):
    if " - " in item:
        return item.replace(" ", "")
    operator, version = re.fullmatch(r"(\^|~|=|>=|≥|<|)\s*v?([\d.]+)", item).groups()
    parts = version.split(".")
    if operator == "<":
        *head, last = numbers(re.sub(r"(\.0)+$", "", version))
        return "0-" + ".".join(map(str, (*head, last - 1)))
    if operator == "=":
        return ".".join([*parts, "0", "0"][:3])
    if operator in (">=", "≥"):
        return f"{version}-*"
    kept = next((n for n, part in enumerate(parts, 1) if part != "0"), len(parts))
    return f"{version}-{'.'.join(parts[: max(kept, 2) if operator == '~' else kept])}"
