import subprocess

import pytest

from tests.install.processes import ROOT
from tests.support.shared import program


@pytest.mark.full
def test_actionlint_passes_the_projects_workflows():
    workflows = list(ROOT.glob(".github/workflows/*.yml"))
    done = subprocess.run([program("actionlint"), *workflows], capture_output=True, text=True)
    assert workflows and (done.returncode, done.stdout) == (0, "")
