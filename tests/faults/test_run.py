import pytest

from tests.faults.run import open_run
from tests.faults.trouble import WRITES, EachOnce
from tests.standin import GitHub


# The run notices by itself when it is stuck, and says on what.
@pytest.mark.timeout(600)
def test_nothing_is_lost_or_repeated_among_faults(postgres, tmp_path, record_property):
    with (
        # The service tests hold the same requests against GitHub's description.
        GitHub(tmp_path / "github", validate=False) as github,
        open_run(github, tmp_path, EachOnce, seed=1, postgres=postgres, is_brief=True) as run,
    ):
        record_property("full disk", run.disk.name)
        broken = run.play(at_once=3, is_enough=lambda: True)
    print(run.summary(), *broken, sep="\n")
    assert broken == []
    assert all(run.trouble.counts[f"kill after {write}"] for write in WRITES)
