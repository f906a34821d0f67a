import pytest

from backline.service.logs import redact


@pytest.mark.parametrize("prefix", ["ghp", "ghs_42", "github_pat_11AB", "bkua", "bkct", "bkpat"])
def test_a_token_is_known_by_its_form(prefix):
    assert redact(f"TOKEN={prefix}_{'aB3' * 9}.x-y_z failed") == "TOKEN=[redacted] failed"


def test_names_that_resemble_a_token_are_kept():
    names = "highs_optimizer_attributes and bkgd_colour"
    assert redact(names) == names
