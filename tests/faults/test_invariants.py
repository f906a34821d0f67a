import pytest

from tests.faults.invariants import is_dbos_missing_its_database


@pytest.mark.parametrize(
    ("files", "error", "is_excused"),
    [
        (["dbos/_scheduler.py", "backline/store/database.py"], "OperationalError", True),
        (["dbos/_scheduler.py"], "KeyError", False),
        (["dbos/_core.py", "backline/service/jobs/runner.py"], "OperationalError", False),
        (["uvicorn/server.py", "backline/web/app.py"], "OperationalError", False),
    ],
)
def test_only_dbos_may_print_that_the_database_is_away(files, error, is_excused):
    frames = "".join(f'  File "/lib/{file}", line 1\n' for file in files)
    entry = f"Traceback (most recent call last):\n{frames}{error}: no"
    assert is_dbos_missing_its_database(entry) == is_excused
