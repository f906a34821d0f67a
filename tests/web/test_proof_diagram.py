from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from backline.web.proof_diagram import ProofDiagram

NAMES = st.sampled_from("ABCDEF")


@settings(max_examples=100)
@given(st.lists(st.tuples(NAMES, NAMES, st.booleans()), min_size=1, max_size=9), st.booleans())
def test_any_proof_is_drawn_whole_and_nothing_overlaps(links, upright):
    """Circles, parallel bounds and parts that the line does not reach included."""
    steps = [
        {
            "subject": a,
            "dependency": b,
            "ours": ours,
            "allowed": str(n),
            "versions": "1.0.0 to 1.2.3, " * n,
        }
        for n, (a, b, ours) in enumerate(links)
    ]
    drawn = {
        step["allowed"] for step in steps if step["ours"] or step["subject"] != step["dependency"]
    }
    picture = ProofDiagram(
        "release-1.0", {"upstream": "A", "proof": {"steps": steps, "clash": "B"}}
    )
    assert bool(picture) == bool(drawn)
    if picture:
        drawing = picture.upright() if upright else picture.across()
        assert {each.box.text for each in drawing.boxes if each.box.kind == "bound"} == drawn
        assert len(drawing.paths) == len(drawn)
        assert len(drawing.boxes) == len(picture.across().boxes)
        for each in drawing.boxes:
            assert 0 <= each.x <= drawing.width - each.width
            assert 0 <= each.y <= drawing.height - each.height
            assert "".join(line.text for line in each.labels) == each.box.text + each.box.note
        for a, b in combinations(sorted(drawing.boxes, key=lambda each: each.y), 2):
            assert abs(a.x - b.x) >= a.width or b.y - a.y >= a.height
