import pytest

from backline.julia.project import parse_project
from backline.julia.workspace import Workspace
from backline.planning.ci.situation import raised_bounds
from tests.support.packages import project_toml


def with_bound(bound):
    text = project_toml("Widget", "1.0.0", {"Backend": bound})
    return Workspace((parse_project(text.encode(), "Project.toml"),))


@pytest.mark.parametrize(
    ("old", "new", "versions"),
    [
        ("9.6", "9.6, 10", ["10.0.0"]),
        ("0.1", "0.1, 0.2, 0.3.4", ["0.3.4"]),
        ("=1.2.0", "1.2", ["1.2.1"]),
        ("1", "1.5", []),
        ("1, 2", "1", []),
        ("1", None, []),
        (None, "2", []),
    ],
)
def test_a_raised_ceiling_has_to_be_tested_in_its_newest_series(old, new, versions):
    assert [str(b.version) for b in raised_bounds(with_bound(old), with_bound(new))] == versions
