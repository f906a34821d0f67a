"""What to set when a rule for commits is in the way. Comments and `doctor` say the same."""

import re

from backline.paths import CONFIG_FILE
from backline.settings import Settings

SIGN_OFF = f"Set sign_off = true under [commits] in {CONFIG_FILE}."
_DCO_CHECK = re.compile(r"(?i)(?<![a-z])dco(?![a-z])|\bsign(?:ed)?[ -]?off\b")


def is_dco_check(name: str) -> bool:
    return _DCO_CHECK.search(name) is not None


def for_signatures(settings: Settings) -> str:
    if settings.signing_key_file is None:
        return (
            "Backline's operator must set BACKLINE_SIGNING_KEY_FILE to a machine user's SSH "
            "signing key, and BACKLINE_COMMITTER_EMAIL to that account's address."
        )
    return (
        "Backline's operator must add the public half of BACKLINE_SIGNING_KEY_FILE, as a signing "
        "key, to the GitHub account that has verified BACKLINE_COMMITTER_EMAIL."
    )
