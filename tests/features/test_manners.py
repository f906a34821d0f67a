from backline.features.compat.policy import History, Subject, unasked
from backline.julia.version import parse_version
from backline.planning.compat.findings import Finding, Kind, State, Want


def needed(version):
    return Finding(Kind.BEHIND, State.NEEDED, "", Want("uuid", "A", parse_version(version)))


def test_a_close_holds_until_a_newer_series():
    findings = [needed(version) for version in ("0.3.0", "0.3.9", "0.4.0")]
    history = History(declined=[Subject.of(findings[0])])
    assert unasked(findings, [finding.key for finding in findings], history) == findings[2:]
