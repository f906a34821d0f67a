"""Project files merged by key, and the Manifests that go with them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backline.git.text_merge import Versions
from backline.julia.bounds import parse_compat
from backline.julia.manifest import stale_manifests
from backline.julia.project_merge import merge_bound, merge_project
from backline.planning.backport.results import Outcome, Rule, VersionChange


def dep(name):
    return f'{name} = "{ord(name[0]):08d}-0000-0000-0000-000000000000"\n'


def project(version="1.0.0", deps="AC", name="Top", **compat):
    head = f'name = "{name}"\nuuid{dep(name)[len(name) :]}version = "{version}"\n'
    bounds = "".join(f'{key} = "{text}"\n' for key, text in compat.items())
    return f"{head}\n[deps]\n{''.join(map(dep, deps))}" + (
        f"\n[compat]\n{bounds}" if bounds else ""
    )


def manifest(**versions):
    entries = (f'\n[[deps.{name}]]\nversion = "{version}"\n' for name, version in versions.items())
    return 'julia_version = "1.10.4"\nmanifest_format = "2.0"\n' + "".join(entries)


def merged(*texts, siblings=None):
    result = merge_project(Versions(*(text.encode() for text in texts)), siblings or {})
    return result and result.content.decode()


@pytest.mark.parametrize(
    ("base", "line", "source", "expected"),
    [
        ("0.15.1, 0.16", "0.15.1, 0.16, 0.17", "0.16.2", "0.16.2, 0.17"),
        ("0.16.2", "0.16.2, 0.17", "0.17", "0.17"),
        ("2", "1", "2, 3", "1, 3"),
        ("1.4", "1.2", "1.10", "1.10"),
        ("1.2", "1.5", "1.4", "1.5"),
        ("2", "1", "2.3", "2.3"),
        ("1, 2", "2", "1.1, 2", "2"),
        ("1, 2", "1", "1, 2.3", "1"),
        ("1, 2", "1.4, 2", "2", "2"),
        ("~4.1", "~4.1.2", "4", "4.1.2"),
        ("4", "4.0.2", "~4.1", "~4.1"),
        ("1", "1,2", "1, 3", "1,2,3"),
        (None, "1, 2", "2.1", "2.1"),
    ],
)
def test_bounds(base, line, source, expected):
    assert merge_bound(base, line, source) == expected


ENTRIES = st.dictionaries(st.integers(1, 4), st.integers(0, 2), min_size=1).map(
    lambda floors: ", ".join(f"{major}.{minor}" for major, minor in sorted(floors.items()))
)


@given(ENTRIES, ENTRIES, ENTRIES)
def test_a_merged_bound_invents_nothing_and_carries_a_raised_floor(base, line, source):
    was, ours, theirs, result = map(
        parse_compat, (base, line, source, merge_bound(base, line, source))
    )
    assert result.intersection(ours.union(theirs)) == result
    assert theirs.floor <= was.floor or result.floor >= theirs.floor


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_only_the_changed_keys_change(saved):
    def commented(text):
        return saved("# Ours\n" + text.replace('A = "1', "A   = '1").replace('.5"', ".5' # why"))

    base, source = project("2.0.0", A="1.2"), project("2.1.0", "ABC", A="1.2, 2", B="3")
    line = commented(project("1.9.3", A="1.5", julia="1.6"))
    expected = line.replace("1.5' # why", "1.5, 2' # why" + saved('\nB = "3"').lstrip("\ufeff"))
    expected = expected.replace("C = ", saved(dep("B")).lstrip("\ufeff") + "C = ")
    assert merged(base, line, source) == expected


def test_compat_is_created():
    assert merged(project(A="0.7"), project(), project(A="0.8")) == project(A="0.8")


def test_a_file_in_which_no_key_differs_gets_no_note_for_review():
    line, source = project(A="2") + "# Ours\n", project(A="2")
    versions = Versions(*(text.encode() for text in (project(A="1"), line, source)))
    result = merge_project(versions, {})
    assert (result.content, result.notes) == (line.encode(), ())


def test_no_bound_is_left_without_its_dependency():
    assert merged(project(A="1"), project(deps="C"), project(A="2")) == project(deps="C")
    line = project(A="1", C="1")
    assert merged(project(), line, project(deps="C")) == project(deps="C", C="1")


def test_siblings_stay_pinned_to_the_line():
    base, source = project(A="=2.0.0"), project("1.1.0", A="=2.1.0", C="=2.1.0")
    result = merged(base, project(A="=1.9.0"), source, siblings={"A": "1.9.0", "C": "1.9.1"})
    assert result == project(A="=1.9.0", C="=1.9.1")


def test_lists_merge_by_item():
    texts = [project(deps="ABC") + f"\n[targets]\ntest = {names}\n" for names in ('["A"]',) * 4]
    for index, names in enumerate(['"A", "B"', '"A", "C"', '"A", "B", "C"'], 1):
        texts[index] = texts[index].replace('"A"]', names + "]")
    assert merged(*texts[:3]) == texts[3]


@pytest.mark.parametrize("line", [project(name="Other"), "not = toml = at all"])
def test_what_no_rule_covers_is_a_conflict(line):
    assert merged(project(), line, project(name="Third")) is None


def test_every_package_keeps_its_version_once_one_conflicts(scene):
    def both(top, sub, **compat):
        sibling = project(sub, "", name="A")
        return {"Project.toml": project(top, A=f"={sub}", **compat), "lib/A/Project.toml": sibling}

    line = both("1.0.1", "1.0.0", C="1") | {"Manifest.toml": manifest(A="1.0.0", C="1.0.0")}
    source, onto = scene.fork(both("1.0.0", "1.0.0", C="1"), line, both("2.0.0", "2.0.0", C="1.2"))
    backport = scene.pick(source, onto)
    assert backport.outcome is Outcome.RECONCILED
    assert scene.git("diff", "--name-only", onto, backport.commit) == "Project.toml"
    assert scene.text(backport.commit, "Project.toml") == project("1.0.1", A="=1.0.0", C="1.2")
    assert {place.rule for place in backport.places} == {Rule.PROJECT}
    assert [place.line for place in backport.places] == [3, 10, 11, 3]
    (stale,) = backport.stale_manifests
    assert (stale.path, stale.julia) == ("Manifest.toml", "1.10")
    assert "C 1.0.0" in stale.reason


def test_a_change_to_comments_alone_is_not_lost(scene):
    def commented(version):
        return {"Project.toml": project(version).replace("version", "# why\nversion")}

    base, line = ({"Project.toml": project(version)} for version in ("1.0.0", "1.0.1"))
    backport = scene.pick(*scene.fork(base, line, commented("1.0.0")))
    assert scene.text(backport.commit, "Project.toml") == commented("1.0.1")["Project.toml"]


@pytest.mark.parametrize(
    "added",
    [
        '\n[sources]\nA = {path = "lib/A"} # why\n',
        '\n[sources.A]\npath = "lib/A"\n',
        '\n[workspace]\nprojects = [\n    "docs",\n    "test",\n]\n',
    ],
)
def test_new_tables_are_spelled_as_in_the_source(added):
    assert merged(project(), project("0.9.0"), project() + added) == project("0.9.0") + added


def test_a_file_without_a_final_newline():
    result = merged(project(C="1"), project(C="2").rstrip(), project(A="1", C="1"))
    assert result.rstrip() == project(A="1", C="2").rstrip()


def test_a_version_bump_alone(scene):
    sides = ({"Project.toml": project(version)} for version in ("1.0.0", "1.0.1", "2.0.0"))
    source, onto = scene.fork(*sides)
    assert scene.pick(source, onto).outcome is Outcome.ALREADY
    clean = scene.pick(source, f"{onto}^")
    assert clean.version_changes == (VersionChange("Project.toml", "1.0.0", "2.0.0"),)


@pytest.mark.parametrize(("lines", "expected"), [("1.0.1", "1.2.0"), ("1.3.0", "1.3.0")])
def test_a_manifest_entry_is_taken_whole_unless_it_is_a_downgrade(scene, lines, expected):
    base, line, source = ({"Manifest.toml": manifest(A=one)} for one in ("1.1.0", lines, "1.2.0"))
    backport = scene.pick(*scene.fork(base, line, source | {"code": "1"}))
    assert scene.text(backport.commit, "Manifest.toml") == manifest(A=expected)
    assert [stale.path for stale in backport.stale_manifests] == ["Manifest.toml"]


def test_which_manifests_are_stale():
    tracking = manifest(A="1.0.0") + '\n[[deps.Top]]\npath = ".."\n'
    before = {
        "Project.toml": project(A="1"),
        "Manifest-v1.11.toml": manifest(A="1.0.0"),
        "my docs/Manifest.toml": tracking,
        "other/Manifest.toml": manifest(A="1.0.0"),
        "broken/Manifest.toml": "[",
    }
    manifests = [path for path in before if "Manifest" in path]

    def stale(changes):
        trees = ({k: v.encode() for k, v in files.items()} for files in (before, before | changes))
        return stale_manifests(manifests, changes, *(tree.get for tree in trees))

    root, docs = stale({"Project.toml": project(A="1, 2")})
    assert (root.path, root.julia) == ("Manifest-v1.11.toml", "1.11")
    assert docs.command.startswith("julia --project='my docs' -e ")
    assert stale({"Project.toml": "# A comment\n" + project(A="1")}) == ()
    refreshed = stale({"Project.toml": project(A="2"), root.path: manifest(A="2.0.0")})
    assert [one.path for one in refreshed] == [docs.path]
