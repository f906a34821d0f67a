"""Whatever a person can set or type is in the docs, and the docs name nothing that is gone."""

import json
import re
import tomllib

import jsonschema
import typer

from backline.cli.main import COMMANDS, build_app
from backline.features.catalog import FEATURES
from backline.features.setup.config_check import json_schema
from backline.features.setup.permissions import PERMISSIONS, events
from backline.service.config import examine
from backline.settings import PREFIX, Settings
from tests.install.processes import ROOT

PAGES = {path: path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
SCHEMA = json_schema(FEATURES.config)
FLAG = r"--[a-z][a-z-]*"


def page(name):
    return PAGES[ROOT / "docs" / name]


def row_names(text):
    """What stands in code in the first cell of any table row."""
    cells = re.findall(r"^\| (.*?) \|", text, re.MULTILINE)
    return {name for cell in cells for name in re.findall("`(.*?)`", cell)}


def keys(schema=SCHEMA, path=()):
    if "$ref" in schema:
        yield from keys(SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]], path)
    elif "properties" in schema:
        for name, inner in schema["properties"].items():
            yield from keys(inner, (*path, name))
    elif "$ref" in (schema.get("additionalProperties") or {}):
        yield from keys(schema["additionalProperties"], (*path, "NAME"))
    else:
        yield ".".join(path)


def flags_by_command(command, name="backline"):
    flags = {flag for each in command.params for flag in each.opts if flag.startswith("--")}
    inner = getattr(command, "commands", {})
    if flags or not inner:
        yield name, flags
    for word, each in inner.items():
        yield from flags_by_command(each, f"{name} {word}")


def test_every_setting_has_a_row_and_no_page_names_another():
    settings = {PREFIX + name.upper() for name in Settings.model_fields}
    everything = "\n".join(PAGES.values())
    rows = "\n".join(re.findall(r"^\|.*", everything, re.MULTILINE))
    assert settings - set(re.findall(rf"{PREFIX}[A-Z_]+", rows)) == set()
    assert set(re.findall(rf"\b{PREFIX}(?!TEST_)[A-Z_]+", everything)) - settings == set()


def test_every_configuration_key_has_a_row():
    assert {name for name in row_names(page("configuration.md")) if "." in name} == set(keys())
    tables = "|".join(SCHEMA["properties"])
    assert set(re.findall(rf"`((?:{tables})\.\w+)`", page("migrating.md"))) <= set(keys())


def test_every_command_line_has_a_row_with_its_flags():
    usages = [name for name in row_names(page("commands.md")) if name.startswith("backline ")]
    documented = {
        re.match(r"backline(?: [a-z]+)*", usage)[0]: set(re.findall(FLAG, usage))
        for usage in usages
    }
    assert documented == dict(flags_by_command(typer.main.get_command(build_app(COMMANDS))))


def test_every_comment_command_has_a_row():
    usages = [f"{name} " for name in row_names(page("commands.md")) if name.startswith("/")]
    in_comments = page("commands.md").partition("## On the command line")[0]
    for command in FEATURES.commands.values():
        assert any(usage.startswith(f"/{command.name} ") for usage in usages), command.usage
        assert set(re.findall(FLAG, command.arguments)) <= set(re.findall(FLAG, in_comments))
    assert all(
        usage.startswith(tuple(f"/{name} " for name in FEATURES.commands)) for usage in usages
    )


def test_every_permission_and_event_is_explained():
    rows = re.findall(r"^\| ([\w ]+: (?:read|write)) \|.*?\|(.*?)\|", page("security.md"), re.M)
    assert {name for name, _ in rows} == set(map(str, PERMISSIONS))
    assert {e for _, cell in rows for e in re.findall("`(.*?)`", cell)} == set(events(FEATURES))


def test_the_published_schema_is_current():
    assert json.loads((ROOT / "docs/backline.schema.json").read_text()) == SCHEMA, "run make schema"


def test_the_examples_pass_both_the_check_and_the_schema():
    blocks = [b for text in PAGES.values() for b in re.findall(r"```toml\n(.*?)```", text, re.S)]
    ours = [block for block in blocks if "uuid" not in block and "[deps]" not in block]
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert ours and not validator.is_valid({"compat": {"lables": []}})
    for block in ours:
        assert examine(block.encode(), FEATURES.config).problems == []
        validator.validate(tomllib.loads(block))


def anchors(text):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", text, flags=re.S), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    for path, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / file).resolve() if file else path
            assert target.exists(), f"{path.name}: {file}"
            assert not anchor or anchor in anchors(target.read_text()), f"{path.name}: #{anchor}"


def test_every_source_file_that_contributors_are_sent_to_exists():
    files = [
        f"/{path.relative_to(ROOT)}" for f in ("app", "tests") for path in (ROOT / f).rglob("*.py")
    ]
    named = re.findall(r"`([a-z_/]+\.py)`", page("architecture.md") + page("contributing.md"))
    assert named and [n for n in named if not any(f.endswith(f"/{n}") for f in files)] == []
