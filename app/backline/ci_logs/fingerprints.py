"""Fingerprints of failures: hashes of a report, with whatever varies between runs masked."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace

from backline.ci_logs.summary import EXCERPT_LINES, MAX_TEXT, Failure, Identity, SetPath

_SOURCE = r"\.(?:jl|py|pyx|md|c|cc|cpp|cxx|cu|cuh|h|hpp|hip|f90)\b"
_ROOTS = "tmp|var|home|Users|root|opt|usr|private|cache|builds?|workspace|__w|mnt|scratch"
# These masks are narrow on purpose. Missed noise only leaves a failure unknown, but a mask that is
# too wide would make a new failure look preexisting.
_NOISE = tuple(
    (re.compile(pattern), mask)
    for pattern, mask in (
        (rf"({_SOURCE})(?::\d+(?:[-:]\d+)?|\(\d+\)|\", line \d+|, line \d+)", r"\1"),
        (
            r"(?:(?<![\w.])/tmp|/T|\\Temp|/_temp)[/\\]{1,2}[\w-]+(?![\w./\\-])",
            "/tmp/*",
        ),
        (rf"(?:(?<![\w./])/(?:{_ROOTS})/|~/|\b[A-Z]:[/\\]{{1,2}})(?:[\w.@+~-]+[/\\]{{1,2}})*", ""),
        (rf"(?<![\w./\\@+~-])(?=[./\\@~])[\w./\\@+~-]*[/\\](?=[\w.-]+{_SOURCE})", ""),
        (
            r"\bjl_[A-Za-z0-9]{6}(?:[A-Za-z0-9]{4})?\b(?<![a-z]{6})|\btmp(?:[a-z0-9_]{8}|\.\w{10})\b",
            "*",
        ),
        (r"(@ ?|at |\}\()0x[0-9a-fA-F]+|\b0x0*[1-9a-fA-F][0-9a-fA-F]{8,11}\b", r"\1*"),
        (r"\.\.\.[0-9a-fx]{3,}'?>| id='\d{9,}'>", ">"),
        (r"\bdatetime\(\d{4}(?:, \d\d?){5}, \d+", "datetime(*"),
        (r"\b[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}\b", "*"),
        (r"\b(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[.,]\d+", "*"),
        (r"(?i)\b(worker|pid|process|thread|world age|world is)([ =:]{1,2})\d+\b", r"\1\2*"),
        (r"\b(localhost|127\.0\.0\.1):\d+|\b(gw)\d+\b", r"\1\2"),
    )
)
_MASKED_LINES = 500
_DURATION = re.compile(r"(?<![\w.])\d+\.\d+ ?(?:[nµμm]?s|secs?|seconds)\b|(?<![\w.])\d+ ?ms\b")
_LONG_FRACTION = re.compile(r"-?(?<![\w.])\d+\.\d{5,}(?:[ef][-+]?\d+)?")


def _without_noise(text: str) -> str:
    """Mask line numbers, folders, temporary names, addresses, times and process ids."""
    for pattern, mask in _NOISE:
        text = pattern.sub(mask, text)
    return text


def _rounded(fraction: re.Match[str]) -> str:
    """The last digits change with the order of a sum. Julia writes a Float32's exponent with f."""
    return f"{float(fraction[0].replace('f', 'e')):.6g}"


def file_name(location: str) -> str:
    """`a.jl`, from `/work/test/a.jl:3`."""
    return location.replace("\\", "/").rpartition("/")[2].partition(":")[0]


def short_name(name: str) -> str:
    """A test's name at a length fit to store. Two long names that start alike stay distinct."""
    if len(name) <= MAX_TEXT:
        return name
    return f"{name[: MAX_TEXT - 9]}…{hashlib.blake2b(name.encode(), digest_size=4).hexdigest()}"


class Fingerprint:
    """Takes in one failure's report line by line, in constant memory."""

    def __init__(self) -> None:
        self._assertion = hashlib.blake2b(digest_size=8)
        self._values = hashlib.blake2b(digest_size=8)
        self._shown: list[str] = []
        self._lines = 0

    def add_source(self, code: str) -> None:
        """Add code or a name, without masking."""
        self._assertion.update(f"{' '.join(code.split())}\n".encode())

    def add_message(self, text: str) -> None:
        text = _DURATION.sub("*", self._masked(text))
        # A long fraction may come from random input, so another one does not make a failure new.
        self.add_source(_LONG_FRACTION.sub("*", text))
        for fraction in _LONG_FRACTION.finditer(text):
            self._values.update(f"{_rounded(fraction)}\n".encode())

    def add_values(self, text: str) -> None:
        text = _LONG_FRACTION.sub(_rounded, self._masked(text))
        self._values.update(f"{text.strip()}\n".encode())

    def _masked(self, text: str) -> str:
        # Masking is slow, so the rest of an enormous report is compared as it stands.
        self._lines += 1
        return text if self._lines > _MASKED_LINES else _without_noise(text)

    def show(self, line: str) -> None:
        """Add a line to the excerpt, which is for people and is not compared."""
        if line.strip() and len(self._shown) < EXCERPT_LINES:
            self._shown.append(line[:MAX_TEXT])

    @property
    def excerpt(self) -> str:
        return "\n".join(self._shown)

    def identity(self) -> Identity:
        return Identity(self._assertion.hexdigest(), self._values.hexdigest(), 1, self.excerpt)


def tally(identities: Iterable[Identity]) -> tuple[Identity, ...]:
    """Each distinct identity once, with its total count and its first excerpt."""
    found: dict[tuple[str, str], Identity] = {}
    for one in identities:
        first = found.get((one.assertion, one.values))
        found[one.assertion, one.values] = (
            replace(first, count=first.count + one.count) if first else one
        )
    return tuple(found.values())


def merged(failures: Iterable[Failure]) -> tuple[Failure, ...]:
    """One failure for each path: test sets in a loop often share a name."""
    by_path: dict[SetPath, list[Failure]] = {}
    for failure in failures:
        by_path.setdefault(failure.test, []).append(failure)
    return tuple(
        replace(
            same[0],
            count=sum(one.count for one in same),
            identities=tally(identity for one in same for identity in one.identities),
            excerpt=next((one for one in same if one.unidentified), same[0]).excerpt,
            crashed=all(one.crashed for one in same),
            aborted=any(one.aborted for one in same),
        )
        for same in by_path.values()
    )
