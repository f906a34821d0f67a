import pytest

from backline.errors import InputError
from backline.features.backport.arguments import Arguments, read_arguments
from backline.features.backport.config import BackportConfig
from backline.planning.backport.facts import BackportOptions as Options
from backline.planning.backport.results import Resolution, Side
from backline.service.commands.parser import parse
from backline.service.config import read_config

BRANCHES = {"main", "release-6.2", "stable", "decade0"}


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("to 6.2 and v5.11 6.2", Arguments(("6.2", "v5.11"))),
        ("6.2 stable stabel", Arguments(("6.2", "stable", "stabel"))),
        ("#5 and #3 #5 to 6.2", Arguments(("6.2",), pulls=(5, 3))),
        ("6.2 #5 --with #1 #2", Arguments(("6.2",), Options(("#1", "#2")), pulls=(5,))),
        ("6.2 because of #5", Arguments(("6.2",))),
        ("6.2 since main is broken", Arguments(("6.2",))),
        ("6.2 but not 5.11", Arguments(("6.2",), unread=("5.11",))),
        ("6.2 --with #1 and #02 ABCDEF0", Arguments(("6.2",), Options(("#1", "#2", "abcdef0")))),
        ("--WITH=12 decade0 --create", Arguments(("decade0",), Options(("#12",)), create=True)),
        ("6.2 --with https://example.org/a/b/pull/3", Arguments(("6.2",), Options(("#3",)))),
    ],
)
def test_words_are_read_as_a_person_means_them(words, meant):
    assert read_arguments(words.split(), BRANCHES) == meant


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("6.2 --creat", "did you mean --create"),
        ("6.2 --with", "needs a pull request"),
        ("6.2 --without --draft", "needs a file or folder"),
        ("6.2 #1 #2 --draft", "only --create and --cancel with a list"),
        ("6.2 " + " ".join(f"#{n}" for n in range(31)), "at most 30 pull requests"),
        ("6.2 --with main", "takes a pull request"),
        ("6.2 --with " + " ".join(f"#{n}" for n in range(11)), "at most 10 changes"),
    ],
)
def test_bad_words_are_refused_with_the_cause(words, cause):
    with pytest.raises(InputError, match=cause):
        read_arguments(words.split(), BRANCHES)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('title = "{titel}"', "{titel} is unknown"),
        ('branch = "backport-{number}"', "must hold {number} and {target}"),
        ('branch = "-{number} {target}"', "must be letters"),
        ('label = "backport"', "must hold {target} once"),
    ],
)
def test_a_bad_template_is_refused_with_the_cause(line, cause):
    with pytest.raises(InputError) as refusal:
        read_config(f"[backport]\n{line}".encode(), [BackportConfig])
    assert cause in refusal.value.cause


def test_the_label_pattern_is_text_and_can_be_turned_off():
    config = BackportConfig(label="to: ({target})")
    assert [config.word_in(label) for label in ("TO: (6.2)", "to: 6.2")] == ["6.2", None]
    assert BackportConfig(label="").word_in("backport 6.2") is None


def test_a_list_may_name_this_pull_request_and_link_to_others_of_the_repository():
    def pulls(words):
        return read_arguments(words.split(), BRANCHES, 9, "acme/tool").pulls

    assert pulls("this and https://example.org/Acme/tool/pull/3 to 6.2") == (9, 3)
    assert pulls("this to 6.2") == ()
    with pytest.raises(InputError, match="not a pull request of this repository"):
        pulls("6.2 https://example.org/acme/other/pull/3")


@pytest.mark.parametrize(
    "path",
    ["test/a_b.jl", "lines", "src/__init__.py", "a b, c.md", "100%20.", "--x", "*[é]<b>&amp;`'"],
)
def test_a_suggested_command_is_read_back_as_it_was_meant(path):
    chosen = (Resolution(path, Side.TARGET), Resolution("b", Side.SOURCE))
    options = Options(("#1",), True, chosen)
    [call] = parse(options.command("6.2"), ["backport"])
    assert read_arguments(call.words, BRANCHES) == Arguments(("6.2",), options)
