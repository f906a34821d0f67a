"""What has been taken over from other tools' workflows, and what could not be."""

from dataclasses import dataclass, field

import tomlkit

from backline.features.catalog import FEATURES
from backline.service.config import examine
from backline.store.base import Json

EXPRESSION = "${{"
COMPUTED = "its value is known only when the workflow runs"


@dataclass
class Imported:
    tables: Json = field(default_factory=dict)
    """Always a valid configuration."""
    origins: dict[str, str] = field(default_factory=dict)
    """By dotted key, the file and option that it came from."""
    registries: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def set(self, key: str, value: str | bool | list[str], origin: str) -> None:
        """A list joins an earlier one. Of two other values the first stays."""
        table, name = key.split(".")
        earlier = self.tables.get(table, {}).get(name)
        if isinstance(value, list):
            value = list(dict.fromkeys([*(earlier or ()), *value]))
        elif earlier not in (None, value):
            self.skip(origin, f"it contradicts {self.origins[key]}")
            return
        tables = self.tables | {table: self.tables.get(table, {}) | {name: value}}
        if problems := examine(tomlkit.dumps(tables).encode(), FEATURES.config).problems:
            self.skip(origin, problems[0])
        else:
            self.tables = tables
            self.origins.setdefault(key, origin)

    def skip(self, origin: str, reason: str) -> None:
        self.note(f"{origin} was not taken over: {reason}.")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
