"""`.github/backline.toml`. Each feature declares its own tables as `Section`s."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from inspect import isclass
from typing import ClassVar, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from backline import tomlfile
from backline.errors import InputError
from backline.paths import CONFIG_FILE
from backline.phrases import did_you_mean
from backline.store.base import Json
from backline.store.tables.core import RepositoryRow

DEFAULTS_REPOSITORY = ".github"
MAX_PROBLEMS = 20
MAX_QUOTED = 80
_IN_TOML_TERMS = {
    "list_type": 'should be a list, such as ["one", "two"]',
    "bool_type": "should be true or false, without quotes",
    "int_type": "should be a whole number, without quotes",
    "dict_type": "should be a table",
    "model_type": "should be a table",
}


class Section(BaseModel):
    """One table. Give every field a default: all of the file is optional."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)
    table: ClassVar[str]

    @classmethod
    def stored_in(cls, repository: RepositoryRow) -> Self:
        """The last valid version of the table. Fetches nothing, and ignores a broken file."""
        return cls.model_validate((repository.config or {}).get(cls.table, {}))

    @classmethod
    def alone_in(cls, tables: Json) -> Self:
        """From a parsed file. Other features' tables are not checked, so they cannot fail it."""
        own = {
            name: values
            for name, values in tables.items()
            if name in cls.model_fields or did_you_mean(name[:MAX_QUOTED], [cls.table])
        }
        return cls.model_validate(_tables_or_raise(_examine_tables(own, [cls])).get(cls.table, {}))


@dataclass
class Examined:
    tables: Json = field(default_factory=dict)
    """Only what the file sets."""
    problems: list[str] = field(default_factory=list)


def holds_defaults(full_name: str) -> bool:
    return full_name.partition("/")[2].lower() == DEFAULTS_REPOSITORY


def config_paths(full_name: str) -> tuple[str, ...]:
    """The first that exists counts. In a repository named `.github`, people expect the top too."""
    return (CONFIG_FILE, "backline.toml") if holds_defaults(full_name) else (CONFIG_FILE,)


def read_config(content: bytes, sections: Sequence[type[Section]]) -> Json:
    return _tables_or_raise(examine(content, sections))


def merged(defaults: Json, own: Json, sections: Sequence[type[Section]]) -> Json:
    """Key by key. Two valid files may still contradict each other."""
    if not defaults:
        return own
    return _tables_or_raise(_examine_tables(_overlaid(defaults, own), sections))


def examine(content: bytes, sections: Sequence[type[Section]]) -> Examined:
    """All that is wrong with a file, so that it can all be corrected at once."""
    try:
        return _examine_tables(tomlfile.parse_limited(content, CONFIG_FILE), sections)
    except InputError as error:
        return Examined(problems=[error.cause])


def _overlaid(under: Json, over: Json) -> Json:
    shared = [k for k in over if isinstance(over[k], dict) and isinstance(under.get(k), dict)]
    return under | over | {key: _overlaid(under[key], over[key]) for key in shared}


def _tables_or_raise(examined: Examined) -> Json:
    if examined.problems:
        raise InputError(CONFIG_FILE, examined.problems[0])
    return examined.tables


def _examine_tables(tables: Json, sections: Sequence[type[Section]]) -> Examined:
    known, found = {section.table: section for section in sections}, Examined()
    for name, values in tables.items():
        room = MAX_PROBLEMS - len(found.problems)
        if room <= 0:
            break
        if name not in known:
            found.problems.append(_unknown([name], known, sections))
        elif not isinstance(values, dict):
            found.problems.append(f"{name} must be a table, written [{name}]")
        else:
            try:
                section = known[name].model_validate(values)
                found.tables[name] = section.model_dump(mode="json", exclude_unset=True)
            except ValidationError as error:
                found.problems += [
                    _problem(e, known[name], sections) for e in error.errors()[:room]
                ]
    found.problems = list(dict.fromkeys(found.problems))
    return found


def _problem(error: ErrorDetails, section: type[Section], sections: Sequence[type[Section]]) -> str:
    path = [part for part in error["loc"] if isinstance(part, str)]
    if error["type"] == "extra_forbidden":
        return _unknown([section.table, *path], _keys_at(section, path[:-1]), sections)
    cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{_dotted([section.table, *path])}: {_IN_TOML_TERMS.get(error['type'], cause)}"


def _keys_at(section: type[Section], path: Sequence[str]) -> Collection[str]:
    """The keys of a table within a table. A name of the user's choosing is passed over."""
    for part in path:
        if declared := section.model_fields.get(part):
            kinds = (declared.annotation, *get_args(declared.annotation))
            section = next((k for k in kinds if isclass(k) and issubclass(k, Section)), section)
    return section.model_fields


def _unknown(
    path: Sequence[str], nearby: Collection[str], sections: Sequence[type[Section]]
) -> str:
    name = path[-1][:MAX_QUOTED]
    homes = " or ".join(f"[{each.table}]" for each in sections if name in each.model_fields)
    hint = f"; it belongs under {homes}" if homes else did_you_mean(name, nearby)
    return f"unknown key {_dotted(path)!r}{hint}"


def _dotted(path: Sequence[str]) -> str:
    return ".".join(part[:MAX_QUOTED] for part in path)


class CommitsConfig(Section):
    table = "commits"

    sign_off: bool = False
