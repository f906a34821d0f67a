"""Each long text would take a quadratic pattern far past the suite's patience."""

from types import SimpleNamespace

import pytest

from backline.features.backport.other_pulls import says_it_backports
from backline.git.text_merge import Versions
from backline.julia.manifest_merge import merge_manifest
from backline.planning.backport import messages

LONG = 300_000


@pytest.mark.parametrize("filler", [" ", "\n", "\r\n", "-\n"])
def test_a_message_is_read_past_a_long_run_of_filler(filler):
    run = filler * LONG
    message = f"Batch{run}x\n * Fix (#7)\n> (Cherry picked from commit ABCDEF0)\n"
    assert messages.origins(message) == ("abcdef0",)
    assert [messages.mentions_pull(message, number) for number in (7, 8)] == [True, False]
    pull = SimpleNamespace(title="Mend", body=f"{run}x\n**Backport of #7**")
    sources = [SimpleNamespace(number=n, title="Fix", url=f"/pull/{n}") for n in (7, 8)]
    assert [says_it_backports(pull, source) for source in sources] == [True, False]


def test_a_long_subject_loses_only_what_backporting_adds():
    spaces, digits = " " * LONG, "1" * LONG
    assert messages.title(f"[1.2] Fix{spaces}it{spaces}(#7) (#8)") == "Fix it"
    assert messages.title(f"[{digits}") == f"[{digits}"
    assert messages.title(f"[skip{spaces}x [skip ci]") == "[skip x (skip ci)"


def test_a_manifest_of_unclosed_headers_is_kept():
    assert merge_manifest(Versions(b"", b"line", b"[[\n" * LONG)).content == b"line"


@pytest.mark.parametrize(
    "prefix",
    ["[release-2.0]", "[3.12]", "[v1.x]:", "[release-3]", "[PR #7/0a1b backport][3.9]", "[blue]"],
)
def test_an_earlier_backports_prefix_is_dropped(prefix):
    assert messages.without_line_prefix(f"{prefix} Fix [1.2]", "blue") == "Fix [1.2]"


@pytest.mark.parametrize("prefix", ["[ARM64]", "[JIRA-12]", "[1/3]", "[CUDA 12.4]", "[docs]"])
def test_a_prefix_that_names_no_line_is_kept(prefix):
    assert messages.without_line_prefix(f"{prefix} Fix") == f"{prefix} Fix"


def test_another_repositorys_number_is_no_mention():
    assert not messages.mentions_pull("Work around other/tool#7", 7)
