"""`config check`, the organisation's defaults, and the check on a pull request."""

import pytest

from backline.features.setup.config_check import CHECK_NAME
from tests.service.fixtures import on_sqlite_alone
from tests.service.world import CONFIG, LINE
from tests.support.cli import backline


def check(tmp_path, content, *options):
    file = tmp_path / CONFIG
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return backline("config", "check", tmp_path, *options)


def test_a_valid_file_shows_what_it_sets_however_it_was_saved(tmp_path):
    result = check(tmp_path, '\ufeff[compat]\r\nlabels = ["café"]\r\n')
    assert result.status == 0 and 'compat.labels = ["café"]' in result.stdout


def test_text_of_several_lines_reads_alike_with_either_line_ending(tmp_path):
    result = check(tmp_path, '[backport]\r\nbody = """\r\nOne\r\nTwo\\r"""\r\n', "--json")
    assert result.json["config"] == {"backport": {"body": "One\nTwo\r"}}


def test_every_problem_is_reported_at_once(tmp_path):
    text = 'max_open = 1\n[compat]\nlables = []\nmove = "yes"\nignore = "Plots"\n[line]\n'
    text += "[compat.upstreams.LLVM]\ngate = []"
    result = check(tmp_path, text, "--json")
    assert result.status == 2 and CONFIG in result.stderr
    assert sorted(result.json["problems"]) == [
        'compat.ignore: should be a list, such as ["one", "two"]',
        "compat.move: should be true or false, without quotes",
        "unknown key 'compat.lables'; did you mean labels?",
        "unknown key 'compat.upstreams.LLVM.gate'; did you mean gates?",
        "unknown key 'line'; did you mean lines?",
        "unknown key 'max_open'; it belongs under [compat]",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("[compat", "line 1"), ("[compat]".encode("utf-16"), "UTF-16"), ("#" * 10**7, "larger than")],
    ids=["syntax", "encoding", "size"],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, content, cause):
    result = check(tmp_path, content)
    assert result.status == 2 and CONFIG in result.stderr and cause in result.stderr


def test_a_missing_file_is_not_called_valid(tmp_path):
    result = backline("config", "check", tmp_path)
    assert result.status == 2 and "No such file" in result.stderr


@on_sqlite_alone
@pytest.mark.full
def test_the_organisation_gives_defaults_key_by_key(world):
    text = '[compat]\nautomatic = false\nlabels = ["theirs"]\n'
    defaults = world.github.create_repository("acme/.github", {"backline.toml": text}, private=True)
    service = world.install('[compat]\nlabels = ["ours"]')
    assert world.strand() == []

    defaults.commit("Slip", {"backline.toml": "[compat]\nconfidential = 1"})
    service.settle()
    answer = service.ask(world.thread(), "/backline status")
    assert "defaults are not valid" in answer and "confidential" not in answer + service.page()

    defaults.commit("Switch on", {"backline.toml": text.replace("false", "true")})
    service.settle()
    [pull] = world.compat_pulls
    assert list(pull.labels) == ["ours"]


def test_a_pull_request_that_changes_the_configuration_gets_a_check(world):
    service = world.install()

    def checks(pull):
        service.settle()
        return [run for run in world.repo.latest_checks(pull.head_sha) if run.name == CHECK_NAME]

    assert checks(world.thread()) == []
    fork = world.repo.fork("contributor")
    fork.commit("Configure", {CONFIG: "[compat]\nlables = []"}, branch="labels", start="main")
    pull = world.repo.open_pull("contributor:labels", by="contributor")
    [run] = checks(pull)
    assert run.state == "failure" and "did you mean labels" in run.summary
    pull.commit("Mend", {CONFIG: "[compat]\nlabels = []"})
    assert [run.state for run in checks(pull)] == ["success"]
    [run] = checks(world.repo.propose("Configure", {CONFIG: ""}, base=LINE))
    assert "has no effect" in run.summary
