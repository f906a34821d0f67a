"""An exception as Julia prints it, with those that it wraps, between their stack traces."""

import re

from backline.ci_logs.fingerprints import Fingerprint, file_name

DEAD_WORKER = re.compile(
    r"TerminatedWorkerException|ProcessExitedException|Worker process aborted \(signal="
)
LOADED_FROM = re.compile(r"in expression starting at (.*?):(\d{0,9})$")
_INNER = re.compile(r"(?:nested task error|caused by): ?(.*)")
_PREFIX = re.compile(r"^(?:(?:ERROR|LoadError|InitError): )+")
_FRAME = re.compile(r"\[\d+\] ([^\s(]+)")
_IN_JULIA = re.compile(r"@ (?:\S+ )?(?:\.[/\\]|.*[/\\]julia[/\\](?:base|stdlib)[/\\])")
_RAISES_ONLY = re.compile(r"error|macro|top-level|.*throw.*|eval|_?include.*|#.*")
# These say that something went wrong, but not what.
_WRAPPER = re.compile(
    r"(?:TaskFailed|Composite|Captured|Remote|Interrupt)Exception|On worker \d+:"
    r"|The following \d+ .* failed to precompile|Failed to precompile |Error building `"
    r"|Packages? .* errored during testing|failed process|Some tests did not pass"
    r"|There was an error during testing|Test run finished with errors|FallbackTestSetException"
    r"|`makedocs` encountered|during initialization of module"
)
_UNPRINTED = re.compile(r"\.\.\.and \d+ more exception")
# Advice, which depends on the version of Julia and on which packages are loaded.
_ADVICE = ("Suggestion:", "Hint:", "Closest candidates are:", "The function `", "The type `")
# Names that the compiler makes up, and the source positions of macro calls.
_GENERATED = re.compile(
    r'#=.*?=#|(?:(?<=[\w#.!]#)|(?<=var"#)|(?<=^#))\d+|(?<=#)\d+(?=[#(]| \(generic)'
    r"|(?<=Main_)[0-9a-f]{8}|`"
)


def without_generated_names(text: str) -> str:
    return _GENERATED.sub("", text)


class ExceptionText:
    def __init__(self, fingerprint: Fingerprint, indent: str = "") -> None:
        self._fingerprint, self._indent = fingerprint, indent
        self.wrapper = ""
        """The outermost wrapper's message, if there is one."""
        self.is_identified = False
        """It has a message that is more than a wrapper's."""
        self.is_dead_worker = False
        self.in_message = True
        self._wants_frame = self._wants_own_frame = self._is_wrapper = False
        self._frame = ""

    def add(self, line: str) -> None:
        text = line.strip()
        if inner := _INNER.match(text):
            self.in_message, self._is_wrapper, text = True, False, inner[1]
        if text.startswith(("Stacktrace:", *_ADVICE)):
            self.in_message = False
        elif loaded := LOADED_FROM.match(text):
            self.in_message = False
            self._fingerprint.add_values(file_name(loaded[1]))
        elif _UNPRINTED.match(text):
            self._fingerprint.add_values(text)
        elif self.in_message:
            self._add_message(_PREFIX.sub("", text))
        elif self._wants_own_frame:
            self._add_frame(text)

    def _add_frame(self, text: str) -> None:
        """One message can come from many places. So can one of Julia's own, such as `getindex`."""
        name, self._frame = self._frame, ""
        if (frame := _FRAME.match(text)) and not _RAISES_ONLY.fullmatch(frame[1]):
            self._frame = without_generated_names(frame[1])
            if self._wants_frame:
                self._fingerprint.add_values(self._frame)
            self._wants_frame = False
        elif name and text.startswith("@ ") and not _IN_JULIA.match(text):
            self._fingerprint.add_values(name)
            self._wants_own_frame = False

    def _add_message(self, text: str) -> None:
        if _WRAPPER.match(text):
            # What follows "On worker 2:" is the exception itself. Otherwise it is more wrapping.
            self._is_wrapper = not text.startswith("On worker")
            self.wrapper = self.wrapper or text
        elif text and not self._is_wrapper:
            self.is_dead_worker |= bool(DEAD_WORKER.search(text))
            self.is_identified = not self.is_dead_worker
            self._wants_frame = self._wants_own_frame = True
            self._fingerprint.add_message(without_generated_names(text))
            self._fingerprint.show(self._indent + text)
