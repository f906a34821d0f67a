import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from backline.julia.bounds import parse_compat
from backline.julia.version import Version, parse_version
from backline.planning.compat import entries


@pytest.mark.parametrize(
    ("entry", "version", "widened", "moved"),
    [
        ("9.6", "10.1.1", "9.6, 10", "10"),
        ("4,5,6", "7.0.0", "4,5,6,7", "7"),
        ("^0.22.1", "0.23.4", "^0.22.1, ^0.23", "^0.23"),
        ("0.0.47", "0.0.48+2", "0.0.47, 0.0.48", "0.0.48"),
        ("v1", "2.0.0", "v1, v2", "v2"),
        ("~1.0, ~1.1", "1.2.3", "~1.0, ~1.1, ~1.2", "~1.2"),
        ("= 1.2.3", "1.3.0", "= 1.2.3, = 1.3.0", "= 1.3.0"),
        ("1.13.1 - 1.17", "1.23.1", "1.13.1 - 1.23", "1.23.1"),
        ("0.5 - 0.7", "0.8.1", "0.5 - 0.8", "0.8"),
        ("0.5 - 0.7", "0.10.0", "0.5 - 0.7, 0.10", "0.10"),
        ("1 - 1.5", "2.0.0", "1 - 1.5, 2", "2"),
        ("< 1.5", "1.7.2", "< 1.8", "1.7.2"),
        ("1, 3", "2.1.0", "1, 2, 3", "2, 3"),
    ],
)
def test_entries_keep_their_style(entry, version, widened, moved):
    version = parse_version(version)
    assert entries.widen(entry, version) == widened
    assert entries.move(entry, version) == moved


@pytest.mark.parametrize(
    ("entry", "raised"),
    [
        ("1.19", "1.23.1"),
        ("0.27, 1", "1.23.1"),
        ("^1, ^2", "^1.23.1, ^2"),
        ("1.4 - 1.30", "1.23.1 - 1.30"),
        ("<2", "1.23.1 - 1"),
        (">= 1", ">= 1.23.1"),
    ],
)
def test_raising_a_floor_keeps_the_ceiling(entry, raised):
    assert entries.raise_floor(entry, Version(1, 23, 1)) == raised


NUMBERS = st.lists(st.integers(0, 3), min_size=1, max_size=3).filter(any)
DOTTED = NUMBERS.map(lambda numbers: ".".join(map(str, numbers)))
ITEMS = st.one_of(
    st.tuples(st.sampled_from(["", "^", "~", "=", "<", "v", "= "]), DOTTED).map("".join),
    st.tuples(DOTTED, DOTTED).map(" - ".join),
)
ENTRIES = st.lists(ITEMS, min_size=1, max_size=3).map(", ".join)
VERSIONS = st.tuples(*[st.integers(0, 4)] * 3).filter(any).map(lambda triple: Version(*triple))


@given(ENTRIES, VERSIONS)
def test_no_edit_lowers_a_floor_and_each_admits_its_version(entry, version):
    before = parse_compat(entry)
    assume(before.floor < version.triple and version.triple >= before.ceiling)
    widened, moved = (parse_compat(edit(entry, version)) for edit in (entries.widen, entries.move))
    assert widened.admits(version) and moved.admits(version)
    assert widened.intersection(before) == before
    assert widened.floor == before.floor <= moved.floor
