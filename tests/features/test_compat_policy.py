"""Which findings get a compat pull request without a command."""

import pytest

from backline.features.compat.policy import (
    ProposalHistory,
    StoredFinding,
    automatic_findings,
    new_after_upgrade,
)
from backline.features.compat.proposals import requests_in, requests_line
from backline.julia.version import parse_version
from backline.planning.compat.findings import Finding, Kind, State, Want
from backline.planning.compat.proposal import CompatRequest, ProposedFinding


def needed(version):
    return Finding(Kind.BEHIND, State.NEEDED, "", Want("uuid", "A", parse_version(version)))


def test_a_close_holds_until_a_newer_series():
    findings = [needed(version) for version in ("0.3.0", "0.3.9", "0.4.0")]
    history = ProposalHistory(declined=[ProposedFinding.of(findings[0])])
    assert (
        automatic_findings(findings, [finding.key for finding in findings], history) == findings[2:]
    )


def finding(state, *blockers):
    subject = {"kind": "stranded", "upstream": "Compiler", "version": "1.1.0"}
    return subject | {"state": state, "blockers": list(blockers), "pending": []}


@pytest.mark.parametrize("has_changed", [False, True])
@pytest.mark.parametrize("earlier", [[], [StoredFinding(finding("blocked", "Arrays"), False)]])
def test_a_hidden_or_unblocked_finding_is_new_only_if_something_moved(earlier, has_changed):
    new = new_after_upgrade({"root": finding("needed")}, earlier, has_changed=has_changed)
    assert ("root" in new) == has_changed


def test_a_blocker_that_still_blocks_a_side_package_shows_that_nothing_changed():
    now = {"root": finding("needed"), "side": finding("blocked", "Arrays")}
    earlier = [StoredFinding(finding("blocked", "Arrays"), True)]
    assert "root" not in new_after_upgrade(now, earlier, has_changed=True)


@pytest.mark.parametrize("was_new", [False, True])
def test_a_side_package_inherits_from_the_finding_that_it_was_part_of(was_new):
    now = {"root": finding("needed"), "side": finding("needed")}
    earlier = [StoredFinding(finding("needed"), was_new)]
    assert ("side" in new_after_upgrade(now, earlier, has_changed=not was_new)) == was_new


def test_requests_are_read_back_from_a_description_unless_they_are_damaged():
    request = CompatRequest("maintainer", "Compiler@2", move=True)
    line = requests_line([request])
    assert requests_in(f"Text\r\n\r\n{line}\r\nMore") == [request]
    assert requests_in(line.replace("%7D", "")) == []
    assert requests_in(requests_line([CompatRequest("maintainer", "A@@")])) == []
