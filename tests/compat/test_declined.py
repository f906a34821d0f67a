"""What stays closed once a person has closed a compat pull request."""

import pytest

from backline.features.compat.policy import ProposalHistory
from backline.julia.version import parse_version
from backline.planning.compat.findings import Edit, Finding, Kind, State, Want
from backline.planning.compat.proposal import ProposedFinding


def needed(upstream, version, bound):
    target = Want(upstream, upstream, parse_version(version))
    edit = Edit("Project.toml", "Backend", "1", bound)
    return Finding(Kind.STRANDED, State.NEEDED, "", target, edits=(edit,))


@pytest.mark.parametrize(
    ("later", "stays_closed"),
    [
        (("Compiler", "1.2.0", "1, 3"), True),
        (("Compiler", "2.0.0", "1, 2"), False),
        (("Arrays", "5.0.0", "1, 2"), True),
        (("Backend", "2.0.0", "1, 2"), True),
        (("Backend", "3.0.0", "1, 3"), False),
    ],
)
def test_only_a_newer_series_or_another_change_comes_back(later, stays_closed):
    history = ProposalHistory(declined=[ProposedFinding.of(needed("Compiler", "1.1.0", "1, 2"))])
    assert history.rules_out(needed(*later)) == stays_closed
