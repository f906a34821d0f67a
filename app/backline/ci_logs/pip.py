"""The versions that pip and uv say they have installed."""

import re

from backline.ci_logs.summary import MAX_PACKAGES, LogSummary

_VERSION = r"(\d[\w.+!]{0,60})"
_BY_PIP = re.compile(rf"([\w.-]{{1,100}})-{_VERSION}")
_UV_HEADING = re.compile(r"Installed \d+ packages? in ")
_BY_UV = re.compile(rf" ([-+~]) ([\w.-]{{1,100}})=={_VERSION}")


class PipReader:
    cues = (b"nstalled ",)

    def __init__(self) -> None:
        self._versions: dict[str, str] = {}

    def read(self, line: str) -> bool:
        if line.startswith("Successfully installed "):
            for found in filter(None, map(_BY_PIP.fullmatch, line.split())):
                self._add(found[1], found[2])
        elif row := _BY_UV.match(line):
            if row[1] != "-":
                self._add(row[2], row[3])
            return True
        return bool(_UV_HEADING.match(line))

    def _add(self, name: str, version: str) -> None:
        if len(self._versions) < MAX_PACKAGES:
            self._versions[name.lower().replace("_", "-")] = version

    def summary(self) -> LogSummary:
        return LogSummary(installed=tuple(self._versions.items()))
