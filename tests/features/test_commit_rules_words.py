"""Telling outcome labels from triggers, and DCO checks from others."""

import pytest

from backline.errors import InputError
from backline.features.backport.config import BackportConfig
from backline.service.commit_remedies import is_dco_check
from backline.service.config import examine
from backline.settings import Settings


def test_an_outcome_label_never_asks_for_a_backport():
    config = BackportConfig(conflict_label="backport conflict", landed_label="backport {target}-ok")
    labels = ("Backport Conflict", "backport 1.0-ok", "backport 1.0", "bug")
    assert [config.word_in(label) for label in labels] == [None, None, "1.0", None]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('landed_label = "Backport {target}"', "may not match 'backport 1.0'"),
        ('label = "bp-to-{target}"\nconflict_label = "bp-{target}"', "may not match 'bp-to-1.0'"),
        ('landed_label = "x"\nconflict_label = "X"', "must differ"),
        ('landed_label = "{target}"', "backport.landed_label: must be text"),
        ('conflict_label = "in {number}"', "{number} is unknown"),
    ],
)
def test_labels_that_could_be_confused_are_refused(table, cause):
    [problem] = examine(f"[backport]\n{table}".encode(), [BackportConfig]).problems
    assert cause in problem


def test_a_dco_check_is_known_by_its_name():
    assert all(map(is_dco_check, ("DCO", "dco_check", "CI / Signed-off-by", "Check signoff")))
    assert not any(map(is_dco_check, ("hardcoded paths", "codecov", "design office", "test")))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"signing_key_file": "key"}, "so BACKLINE_COMMITTER_EMAIL must be too"),
        ({"committer_email": "Robot <robot@acme.example>"}, "COMMITTER_EMAIL: must be a plain"),
    ],
)
def test_signing_needs_a_plain_address(settings, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        Settings.load(data_dir=tmp_path, **settings)
