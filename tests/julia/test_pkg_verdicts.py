"""Every answer that was recorded from Julia's own Pkg, against ours."""

import json

import pytest
import tomlkit

from backline.julia.bounds import parse_compat, parse_ranges
from backline.julia.registry.locations import plain_files
from backline.julia.version import parse_version
from tests.support.cli import backline
from tests.support.gitrepo import write_files
from tests.support.packages import uuid_of
from tests.support.shared import shared
from tests.support.validity import Checker

pytestmark = pytest.mark.full


def recorded(name):
    cases = [json.loads(row) for row in shared(f"julia/{name}").read_text().splitlines()]
    assert cases
    return cases


@pytest.mark.parametrize(
    ("file", "key", "parse"),
    [
        ("compat-specs.jsonl", "spec", parse_compat),
        ("registry-ranges.jsonl", "range", parse_ranges),
    ],
)
def test_bounds_are_read_as_pkg_reads_them(file, key, parse):
    for case in recorded(file):
        if case["ok"]:
            allowed = parse(case[key])
            ours = {probe: allowed.admits(parse_version(probe)) for probe in case["members"]}
            assert ours == case["members"], case[key]
        else:
            with pytest.raises(ValueError, match=r"version|component"):
                parse(case[key])


def write_case(folder, case):
    project = {key: case[key] for key in ("deps", "weakdeps", "extras", "compat") if key in case}
    if not case.get("anonymous"):
        project |= {"name": "Root", "uuid": uuid_of("Root"), "version": "1.0.0"}
    write_files(folder, {"Project.toml": tomlkit.dumps(project)})
    return folder


def check_cases(cases, registry, julia, tmp_path):
    cases = [case for case in cases if case["julia"] == julia]
    folders = [write_case(tmp_path / str(n), case) for n, case in enumerate(cases)]
    result = backline("resolve", *folders, "--julia", julia, "--registry", registry, "--json")
    answers = [json.loads(row) for row in result.stdout.splitlines()]
    assert [answer["project"] for answer in answers] == list(map(str, folders))
    checker = Checker(plain_files(str(registry)).read)
    for case, answer in zip(cases, answers, strict=True):
        assert answer["ok"] == case["ok"], (case.get("label") or case["id"], answer)
        if answer["ok"]:
            checker.check(case, answer["versions"])
        else:
            assert answer.get("explanation") or answer["error"]
    return cases, answers


@pytest.mark.parametrize("julia", ["1.6.5", "1.10.4", "1.12.5"])
def test_rule_probes_give_pkgs_versions(julia, tmp_path):
    probes, registry = recorded("rule-probes/cases.jsonl"), shared("julia/rule-probes/registry")
    for case, answer in zip(*check_cases(probes, registry, julia, tmp_path), strict=True):
        assert answer["versions"] == case.get("versions", {}), case["label"]


@pytest.mark.parametrize("julia", ["1.6.5", "1.10.4", "1.12.5"])
def test_cases_on_general_give_pkgs_verdict_and_a_valid_solution(julia, tmp_path):
    general = shared("julia/general.tar.xz")
    cases, answers = check_cases(recorded("resolve-cases.jsonl"), general, julia, tmp_path)
    solved = [
        (c["versions"], a["versions"]) for c, a in zip(cases, answers, strict=True) if c["ok"]
    ]
    # Pkg's search is heuristic, so where two choices compete it may settle them otherwise.
    assert sum(theirs == ours for theirs, ours in solved) >= 0.8 * len(solved)
