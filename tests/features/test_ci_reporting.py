from unittest.mock import Mock

from backline.features.ci.reporting import explain
from backline.store.tables.ci import HeadRow


def test_checks_of_which_the_same_is_said_share_one_sentence():
    alike = {"cause": "unknown", "evidence": ["It has no log."], "url": None, "base": None}
    alike |= {"failures": [], "registrations": [], "blockers": []}
    checks = [alike | {"name": f"job {n}"} for n in range(12)]
    head = HeadRow(sha="a" * 40, summary="12 unknown", verdict={"checks": checks})
    said = explain(Mock(scalar=lambda _query: None), head)
    assert "**job 8**, **job 9** and 2 more: It has no log.\n" in said
