"""Our own parsers, on text that is nearly right. `--hypothesis-profile=long` tries much more."""

import codecs
import json
import tomllib
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from backline import tomlfile
from backline.ci_logs.summary import LogSummary
from backline.errors import InputError
from backline.features.backport.arguments import MAX_TARGETS, read_arguments
from backline.features.catalog import FEATURES
from backline.git.diffs import Edit, split_lines
from backline.git.text_merge import Versions
from backline.julia.bounds import parse_compat, parse_ranges
from backline.julia.manifest_merge import merge_manifest
from backline.julia.project import parse_project
from backline.julia.project_merge import merge_project
from backline.julia.version import Version, parse_version
from backline.planning.backport.rules.changelog import merge_changelog
from backline.planning.backport.rules.placement import Placement
from backline.planning.ci.log_formats import read_log
from backline.service import markdown
from backline.service.commands.parser import MAX_CALLS, Call, parse
from backline.service.config import examine
from backline.toml_editing import with_values
from tests.support.packages import project_toml, uuid_of

COMMANDS = ("backport", "compat")
LOGS = [path.read_bytes() for path in sorted(Path(__file__).parents[1].glob("ci/logs/*.log"))]
PROJECT = project_toml(
    "Ours", "1.2.3", {"A": "1.2", "B": "0.3, 0.4"}, extras={"Test": "1"}
).encode()
MANIFEST = b'[[deps.A]]\ndeps = ["B"]\nversion = "1.2.0"\n\n[[deps.B]]\nversion = "0.3.0"\n'
CHANGELOG = (
    b"# Changes\n\n## Unreleased\n\n### Fixed\n\n- One\n\n## [1.0.0] - 2020-01-01\n\n- Two\n"
)
CONFIG = b'[compat]\nignore = ["A"]\nmax_open = 2\n[release]\nway = "relay"\nmanual = ["Tried"]\n'


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.characters(), max_size=14).map("".join)


@st.composite
def damaged(draw, original):
    content = draw(original)
    for _ in range(draw(st.integers(0, 4))):
        start, source = (draw(st.integers(0, len(content))) for _ in range(2))
        patch = draw(st.binary(max_size=4) | st.just(content[source : source + 40]))
        content = content[:start] + patch + content[start + draw(st.integers(0, 40)) :]
    return content


NUMBERS = made_of(*"0129..,-+~^=<*v ", ">=", "≥", " - ", ", ", "1.2", "4294967296", "rc", "0x")
PROSE = made_of(*"`*_[]<>#@|\\\n\r ", "```", "/backport ", "6.2", "> ", "#1", "@JuliaRegistrator")


@given(NUMBERS)
def test_a_version_is_refused_or_survives_printing(text):
    try:
        version = parse_version(text)
    except ValueError:
        return
    assert parse_version(str(version)) == version


@given(NUMBERS, st.sampled_from([parse_compat, parse_ranges]))
def test_a_bound_is_refused_or_gives_ordered_intervals(text, read):
    with suppress(ValueError):
        allowed = read(text)
        ends = [end for interval in allowed.intervals for end in interval]
        assert ends == sorted(set(ends))
        assert allowed.is_empty or allowed.admits(Version(*allowed.floor))
        assert not allowed.admits(Version(*allowed.ceiling))


@given(PROSE)
def test_a_command_is_heard_whatever_follows_and_never_from_a_quote(text):
    calls = parse(f"/compat 1.0\n\n{text}", COMMANDS)
    assert calls[0] == Call("compat", ("1.0",)) and len(calls) <= MAX_CALLS + 1
    lines = text.replace("\r", "\n").split("\n")
    assert parse("\n".join(f"> {line}" for line in lines), COMMANDS) == []


@given(made_of(" 6.2", " 5.11", " main", " --with", " --cancel", " #1", " to", *" =,`#-"))
def test_backports_words_are_refused_or_name_only_what_was_written(text):
    for call in parse(f"/backport {text}", COMMANDS):
        with suppress(InputError):
            targets = read_arguments(call.words, ["main", "release-6.2"]).targets
            assert len(targets) <= MAX_TARGETS
            assert all(word in " ".join(call.words) and word[:2] != "--" for word in targets)


@given(PROSE)
def test_escaped_text_adds_no_markup_and_calls_nobody(text):
    shown = f"Said: {markdown.text(text)}"
    [inline] = [token for token in MarkdownIt().parse(shown) if token.type == "inline"]
    assert {token.type for token in inline.children} == {"text"}
    for form in (markdown.text, markdown.code, markdown.block, markdown.title):
        assert "@juliaregistrator" not in form(text).lower()
    assert parse(f"{markdown.block(text)}\n\n{markdown.code(text)}", COMMANDS) == []


@given(damaged(st.sampled_from(LOGS)), st.integers(1, 300))
def test_a_log_reads_alike_in_any_pieces_and_can_be_stored(log, size):
    summary = read_log([log])
    assert read_log(log[start : start + size] for start in range(0, len(log), size)) == summary
    assert LogSummary.from_json(json.loads(json.dumps(summary.as_json()))) == summary


@given(damaged(st.just(PROJECT)))
def test_a_project_file_is_read_as_the_standard_library_does_or_refused_by_name(content):
    try:
        project = parse_project(content, "lib/Project.toml")
    except InputError as error:
        assert str(error).startswith("lib/Project.toml: ")
    else:
        with suppress(tomllib.TOMLDecodeError):  # It knows only TOML 1.0.
            assert project.compat == tomllib.loads(content.decode("utf-8-sig")).get("compat", {})


@given(damaged(st.just(PROJECT)), damaged(st.just(PROJECT)))
def test_a_merge_of_project_files_gives_up_or_keeps_the_lines_version(line, source):
    if merged := merge_project(Versions(PROJECT, line, source), {}):
        before, after = (tomllib.loads(text.decode("utf-8-sig")) for text in (line, merged.content))
        assert "version" not in before or after["version"] == before["version"]


@given(damaged(st.just(MANIFEST)), damaged(st.just(MANIFEST.replace(b"1.2.0", b"1.3.0"))))
def test_a_merge_of_manifests_keeps_the_lines_file_or_all_its_packages(line, source):
    content = merge_manifest(Versions(MANIFEST, line, source)).content
    if content != line:
        before, after = (tomlfile.parse(text, "Manifest").get("deps") for text in (line, content))
        assert set(before or ()) <= set(after or ())


@given(damaged(st.just(CHANGELOG)), st.integers(0, CHANGELOG.count(b"\n")))
def test_a_merge_of_changelogs_gives_up_or_adds_the_entry_and_loses_nothing(line, place):
    base, entry = split_lines(CHANGELOG), b"- A new entry\n"
    source = b"".join([*base[:place], entry, *base[place:]])
    versions, edits = Versions(CHANGELOG, line, source), [Edit(place, place, (entry,))]
    if merged := merge_changelog(versions, edits, Placement(versions, None)):
        before, after = ([t.strip() for t in split_lines(c)] for c in (line, merged.content))
        remaining = iter(after)
        assert all(text in remaining for text in before) and after.count(entry.strip()) == 1


@given(damaged(st.just(CONFIG)))
def test_a_configuration_is_faulted_or_read_in_full(content):
    examined = examine(content, FEATURES.config)
    if not examined.problems:
        written = tomlfile.parse(content, "backline.toml")
        assert {t: set(keys) for t, keys in examined.tables.items()} == {
            t: set(keys) for t, keys in written.items()
        }


@given(st.lists(st.tuples(st.integers(1, 40), st.booleans()), min_size=1, max_size=4))
def test_nesting_is_limited_however_it_is_written(layers):
    """Each layer is a dotted key, whose value is an inline table or an array of one."""
    text = "a = 1"
    for parts, is_in_array in layers:
        value = f"[{{ {text} }}]" if is_in_array else f"{{ {text} }}"
        text = f"{'.'.join('a' * parts)} = {value}"
    is_too_deep = sum(map(sum, layers)) > tomlfile.MAX_NESTING
    with pytest.raises(InputError, match="nests deeper") if is_too_deep else nullcontext():
        tomlfile.parse_limited(text.encode(), "Project.toml")


@st.composite
def saved_somehow(draw):
    """One project, in any of TOML's spellings."""
    quote, equals = draw(st.sampled_from("\"'")), draw(st.sampled_from(["=", " = ", "\t=  "]))
    key_quote = draw(st.sampled_from(["", '"', "'"]))

    def pair(key, value):
        return f"{key_quote}{key}{key_quote}{equals}{quote}{value}{quote}"

    top, sections = [pair("name", "Ours"), pair("uuid", uuid_of("Ours")), 'authors = ["Zoë"]'], []
    tables = {"deps": {"Über": uuid_of("A"), "B": uuid_of("B")}, "compat": {"B": "1", "julia": "1"}}
    if not key_quote:
        del tables["deps"]["Über"]
    for name in draw(st.permutations(list(tables))):
        pairs = [pair(*item) for item in tables[name].items()]
        match draw(st.sampled_from(["section", "inline", "dotted"])):
            case "section":
                sections += [f'[ {name} ] # B = "1"', *pairs, ""]
            case "inline":
                top.append(f"{name} = {{ {', '.join(pairs)} }}")
            case "dotted":
                top += [f"{name}.{each}" for each in pairs]
    ending, indent = draw(st.sampled_from(["\n", "\r\n"])), draw(st.sampled_from(["", "  "]))
    text = ending.join(indent + line for line in top + sections) + draw(
        st.sampled_from(["", ending])
    )
    return draw(st.sampled_from([b"", codecs.BOM_UTF8])) + text.encode()


@given(saved_somehow())
def test_a_project_file_reads_and_is_edited_alike_however_it_was_saved(content):
    project = parse_project(content, "Project.toml")
    assert (project.compat, project.deps["B"]) == ({"B": "1", "julia": "1"}, uuid_of("B"))
    is_warned = any("Julia 1.10 rejects" in warning for warning in project.warnings())
    assert is_warned == content.startswith(codecs.BOM_UTF8)
    edited = with_values(content, {("compat", "B"): "1, 2"}, "Project.toml")
    assert parse_project(edited, "Project.toml").compat == {"B": "1, 2", "julia": "1"}
    assert edited.replace(b"1, 2", b"1") == content
