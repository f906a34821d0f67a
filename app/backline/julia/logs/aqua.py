"""Aqua prints what it found apart from its tests, whose reports leave it out or abridge it."""

import re

from backline.ci_logs.fingerprints import Fingerprint, file_name
from backline.ci_logs.summary import MAX_REPORTS
from backline.julia.logs.exceptions import without_generated_names

CUES = (b"Ambiguity #", b"type-piracy detected", b"type parameters detected")
_HEADINGS = {
    "Ambiguity #": "ambiguities.jl",
    "Possible type-piracy detected": "piracies.jl",
    "Unbound type parameters detected": "unbound_args.jl",
}
_METHOD = re.compile(r"(?: *\[\d+\] )?(.*\).*?) (?:@|in) \S+ (?:at )?\S+:\d+$")


class Findings:
    def __init__(self) -> None:
        self._methods: dict[str, list[str]] = {}
        """By the file of the test that will fail for them."""
        self._open: list[str] | None = None

    def follow(self, line: str) -> bool:
        """Whether the line belongs to one of Aqua's lists."""
        if self._open is not None and (method := _METHOD.match(line)):
            if len(self._open) < MAX_REPORTS:
                self._open.append(without_generated_names(method[1]))
            return True
        file = next((file for start, file in _HEADINGS.items() if line.startswith(start)), None)
        self._open = self._methods.setdefault(file, []) if file else None
        return file is not None

    def complete(self, location: str, fingerprint: Fingerprint) -> bool:
        """Add the methods that a report is about. False if it cannot be known without them."""
        if "Aqua" not in location:
            return True
        methods = self._methods.pop(file_name(location), [])
        for method in sorted(methods):
            fingerprint.add_source(method)
            fingerprint.show(f"  {method}")
        return bool(methods) or file_name(location) != "ambiguities.jl"
