"""pytest, in each of its traceback styles, with or without xdist."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace

from backline.ci_logs.fingerprints import Fingerprint, short_name
from backline.ci_logs.summary import MAX_REPORTS, MAX_TEXT, Failure, LogSummary, SetPath

RUNNER = "pytest"
_PART = re.compile(r"=+ (.+?) =+$")
_TOTALS = re.compile(
    r"(?:=+ )?(no tests ran|\d+ [a-z ]{1,30}(?:, \d+ [a-z ]{1,30})*) in \d[\d.]* ?s(?:econds)?"
    r"(?: \([\w:, ]+\))?(?: =+)?$"
)
_BAD_TOTAL = re.compile(r"(\d{1,9}) (?:failed|errors?)\b")
_TITLE = re.compile(r"_+ (?!_ )(.+?) _+$")
_PHASE = re.compile(r"ERROR (at setup of|at teardown of|collecting) (.*)")
# Parameters may hold `] - ` themselves, and then a bracket is still to be closed.
_NODE = r"[^\[]+?(?:\[.*?\](?! - [^\[\]]*\](?: - |$)))?"
_LISTED = re.compile(rf"(FAILED|ERROR) ({_NODE})(?: - (.*))?$")
_SUBTEST = re.compile(rf"SUBFAILED(.*?[\])]) (\S+::{_NODE})(?: - (.*))?$")
_HALTED = re.compile(r"!+ (.*(?:Interrupt|stopping after|Exit).*?) !+$")
_FRAME = re.compile(r'(\S+):\d+: in \S+$|  File "(.*)", line \d+')
_OWN_FRAME = re.compile(r"_pytest|pluggy|importlib")
_ONE_LINE = re.compile(r"\S+:\d+: (.+)")
_ASSERT = re.compile(r"(?:AssertionError: )?assert |AssertionError\b")
_SAYS_NOTHING = re.compile(r"(?:AssertionError:? ?)?(?:assert (?:False|None|0))?|.*\.\.\.")
# Without a traceback, these first lines leave out the part that tells failures apart.
_ONLY_A_HEADING = re.compile(
    r"[\w.]+|.*:|.*Regex pattern did not match\.|.* \(\d+ sub-exceptions?\)"
)
# Any failure of another program ends in the same exit status.
_EXIT_STATUS = re.compile(r"(?:subprocess\.)?CalledProcessError: |SystemExit: \d+$")
_CHECKS_EXIT_STATUS = re.compile(r"assert .*\b(?:returncode|exit_code) == 0$")
_CHAINED = ("The above exception was the direct cause", "During handling of the above exception")
_NARROWEST = 40
"""pytest draws no shorter rule, so a shorter one is something that a test printed."""
_DEAD_WORKER = re.compile(r"(?:worker|Worker) '\w+' crashed while running")


class _Traceback:
    """The section about one failure. Its exceptions identify it, with the lines that led there."""

    def __init__(self, title: str, is_error: bool) -> None:
        phase = _PHASE.match(title)
        self.name = phase[2] if phase else title
        self.phase = phase[1] if phase else ""
        self.is_error = is_error
        self._exceptions, self._whole_text = Fingerprint(), Fingerprint()
        self._exceptions.add_source(self.phase)
        self._has_exception = self._has_source = self._crashed = self._says_why = False
        self._innermost_source = ""
        self._lines_above: Counter[str] = Counter()
        self._is_native = self._is_assert = self._in_message = self._source_is_next = False

    def add(self, line: str) -> None:
        source_is_next, self._source_is_next = self._source_is_next, False
        if line.startswith(_CHAINED):
            self._has_source = self._in_message = False
        elif line == "Traceback (most recent call last):":
            self._is_native = True
        elif line.startswith("E ") and not self._is_native:
            self._add_exception(line[1:])
        elif frame := _FRAME.match(line):
            self._source_is_next = not _OWN_FRAME.search(frame[1] or frame[2])
        elif line.startswith("> ") or (source_is_next and line.startswith("    ")):
            self._add_source(line[1:])
        elif self._is_native and line and (self._in_message or not line.startswith("    ")):
            self._add_exception(line)
        elif not self._has_exception and not line.startswith("[gw"):
            # Doctests and strict expected failures print no exception.
            self._crashed |= bool(_DEAD_WORKER.match(line))
            self._whole_text.add_message(re.sub(r"^\d{3,} ", "", line))
            self._whole_text.show(line)
            if len(self._lines_above) < MAX_REPORTS:
                self._lines_above[line.strip()] += 1

    def _add_source(self, code: str) -> None:
        self._innermost_source = code.strip()
        if not (self._has_source or self._in_message):
            self._exceptions.add_source(code)
            # A test may repeat a line, such as `with pytest.raises(ValueError):`.
            if repeats := self._lines_above[code.strip()]:
                self._exceptions.add_values(f"after {repeats} like it")
            self._exceptions.show(code.strip())
            self._has_source = True

    def _add_exception(self, text: str) -> None:
        if not self._in_message:
            self._is_assert = bool(_ASSERT.match(text.strip()))
            # One exception, such as a bare ValueError, can come from many places.
            self._exceptions.add_values(self._innermost_source)
            self._says_why |= not (
                _EXIT_STATUS.match(text.strip())
                or _CHECKS_EXIT_STATUS.match(self._innermost_source)
            )
        self._has_exception = self._in_message = True
        self._exceptions.show(text.strip())
        if not self._is_assert:
            self._exceptions.add_message(text)
        elif text.strip() and not text.lstrip().startswith("? "):
            self._exceptions.add_values(text.strip().removeprefix("AssertionError: "))

    def failure(self, test: SetPath, *, placed: bool) -> Failure:
        found = self._exceptions if self._has_exception else self._whole_text
        # A traceback that ends before its exception shows only where the test was.
        is_whole = self._in_message or not (self._has_exception or self._has_source)
        is_vague = self._crashed or (self._has_exception and not self._says_why)
        is_known = is_whole and bool(found.excerpt) and not is_vague
        return Failure(
            test,
            1,
            (found.identity(),) if is_known else (),
            found.excerpt,
            crashed=self._crashed,
            aborted=self.phase == "collecting",
            placed=placed,
            runner=RUNNER,
        )


class _Session:
    def __init__(self) -> None:
        self.part = ""
        self.tracebacks: list[_Traceback] = []
        self.one_liners: deque[tuple[str, Fingerprint]] = deque()
        """What `--tb=line` prints in place of tracebacks, each with the `E` lines above it."""
        self._above_one_liner = Fingerprint()
        self._in_message = False
        self.listed: list[tuple[bool, str, str]] = []
        """From the short summary: whether it is an error, the test's id, and the message."""
        self.halted: str | None = None
        self._open: _Traceback | None = None

    def add(self, line: str) -> None:
        if part := _rule(_PART, line):
            self.part, self._open = part[1], None
        elif halted := _HALTED.match(line):
            self.halted, self._open = self.halted or halted[1][:MAX_TEXT], None
        elif self.size >= MAX_REPORTS:
            self._open = None
        elif self.part in ("FAILURES", "ERRORS"):
            self._add_to_traceback(line)
        elif self.part == "short test summary info":
            self._add_to_list(line)

    def _add_to_list(self, line: str) -> None:
        if listed := _LISTED.match(line):
            self.listed.append((listed[1] == "ERROR", listed[2], listed[3] or ""))
        elif subtest := _SUBTEST.match(line):
            self.listed.append((False, f"{subtest[2]} {subtest[1].strip()}", subtest[3] or ""))

    def _add_to_traceback(self, line: str) -> None:
        # With `--tb=line`, only a message's first line has the `E`.
        self._in_message = line.startswith("E ") or (self._in_message and line[:1] in ("", " "))
        if title := _rule(_TITLE, line):
            self._open = _Traceback(title[1], self.part == "ERRORS")
            self.tracebacks.append(self._open)
        elif line.startswith("-") and " Captured " in line:
            self._open = None
        elif self._open:
            self._open.add(line)
        elif self._in_message:
            self._above_one_liner.add_values(line)
        elif one_liner := _ONE_LINE.match(line):
            self.one_liners.append((one_liner[1], self._above_one_liner))
            self._above_one_liner = Fingerprint()

    @property
    def size(self) -> int:
        return max(len(self.tracebacks), len(self.listed), len(self.one_liners))

    def failures(self) -> Iterator[Failure]:
        """The summary gives each test's file, and lists them in the order of their tracebacks."""
        waiting: defaultdict[tuple[bool, str], deque[_Traceback]] = defaultdict(deque)
        for traceback in self.tracebacks:
            waiting[traceback.is_error, traceback.name].append(traceback)
        for is_error, node, message in self.listed:
            file, *inner = _names(node)
            title, test = ".".join(inner), tuple(map(short_name, (file, *inner)))
            queues = (waiting[is_error, name] for name in (title, f"[doctest] {title}", file))
            if queue := next(filter(None, queues), None):
                yield queue.popleft().failure(test, placed=True)
            else:
                yield self._from_one_line(test, message, is_error)
        for queue in waiting.values():
            yield from (one.failure((short_name(one.name),), placed=False) for one in queue)

    def _from_one_line(self, test: SetPath, message: str, is_error: bool) -> Failure:
        """The summary cuts a message to the terminal's width, which `--tb=line` does not."""
        start, found = message.removesuffix("..."), Fingerprint()
        fitting = (each for each in self.one_liners if each[0].startswith(start))
        if one_liner := next(fitting, None) if start and not is_error else None:
            # Those before it belong to tests that the summary words in another way.
            while self.one_liners.popleft() is not one_liner:
                pass
            message, found = one_liner
        crashed = bool(_DEAD_WORKER.match(message))
        (found.add_values if _ASSERT.match(message) else found.add_message)(message)
        found.show(message)
        is_vague = crashed or _SAYS_NOTHING.fullmatch(message) or _EXIT_STATUS.match(message)
        is_vague = is_vague or _ONLY_A_HEADING.fullmatch(message)
        identities = () if is_vague else (found.identity(),)
        is_file = len(test) == 1
        return Failure(test, 1, identities, found.excerpt, crashed, is_file, runner=RUNNER)


def _names(node: str) -> list[str]:
    """A test's file, classes and own name. Its parameters may hold anything, even `::`."""
    path, bracket, parameters = node.partition("[")
    *outer, own = path.split("::")
    return [*outer, own + bracket + parameters]


def _rule(pattern: re.Pattern[str], line: str) -> re.Match[str] | None:
    return pattern.match(line) if len(line) >= _NARROWEST else None


def _are_pytest_totals(totals: str, session: _Session | None, *, is_framed: bool) -> bool:
    """With `-q` the totals have no frame, and a test or another program can print the like."""
    if session and session.tracebacks:
        return bool(_BAD_TOTAL.search(totals))
    return is_framed or bool(session) or " passed" in totals or " failed" in totals


class PytestReader:
    cues = (
        *(b"test session starts", b"= FAILURES =", b"= ERRORS =", b"short test summary info"),
        *(b" passed", b" failed", b"no tests ran", b"!!! ", b"Fatal Python error"),
        *(b"while loading conftest", b"INTERNALERROR>"),
    )

    def __init__(self) -> None:
        self._found = LogSummary()
        self._session: _Session | None = None
        self._inner_sessions = 0
        """A test of a plugin runs pytest itself, and that shows in its captured output."""
        self._conftest: _Traceback | None = None

    def read(self, line: str) -> bool:
        if self._conftest and (line.startswith(("E ", "    ")) or _FRAME.match(line)):
            self._conftest.add(line)
            return True
        self._end_conftest()
        session, part = self._session, _rule(_PART, line)
        totals = _TOTALS.match(line)
        if part and part[1] == "test session starts":
            self._begin()
        elif self._inner_sessions:
            self._inner_sessions -= bool(totals)
        elif totals and _are_pytest_totals(totals[1], session, is_framed=bool(part)):
            self._end(totals[1])
        elif line.startswith("ImportError while loading conftest"):
            self._conftest = _Traceback("conftest", is_error=True)
            return True
        elif session or (part and part[1] in ("FAILURES", "ERRORS", "short test summary info")):
            self._session = session = session or _Session()
            session.add(line)
            self._note_crash(line, session)
        return bool(self._session and self._session.part)

    def _begin(self) -> None:
        if self._session and self._session.part in ("FAILURES", "ERRORS", "PASSES"):
            self._inner_sessions += 1
        else:
            self._abandon()
            self._session = _Session()

    def _note_crash(self, line: str, session: _Session) -> None:
        if line.startswith("INTERNALERROR>"):
            session.halted = "an internal error"
        elif "Fatal Python error" in line and not session.part:
            said = line[line.index("Fatal Python error") :][:MAX_TEXT]
            self._found = replace(self._found, crash=said)

    def _end(self, totals: str) -> None:
        session, self._session = self._session or _Session(), None
        failures = list(session.failures())
        unlisted = sum(map(int, _BAD_TOTAL.findall(totals))) - len(failures)
        if unlisted > 0:
            said = f"pytest counts {totals}, but does not name them all."[:MAX_TEXT]
            failures.append(Failure((), unlisted, excerpt=said, runner=RUNNER))
        halted = session.halted or ("no tests ran" if totals == "no tests ran" else None)
        self._add(failures, halted and f"pytest ended early ({halted}), so some tests never ran.")
        self._found = replace(
            self._found,
            # The run went on, so it was only one of xdist's workers that died.
            crash=None,
            cut=self._found.cut or session.size >= MAX_REPORTS,
            succeeded=self._found.succeeded or not (failures or halted),
            finished=(RUNNER,),
            error=self._found.error or halted,
        )

    def _abandon(self) -> None:
        if self._session:
            stopped = "The log ends before pytest's totals, so some tests may never have run."
            self._add(list(self._session.failures()), stopped)
            self._found = replace(self._found, error="pytest did not finish.")
        self._session = None

    def _end_conftest(self) -> None:
        if self._conftest:
            stopped = "pytest could not load a conftest.py, so no tests ran."
            self._add([self._conftest.failure((), placed=True)], stopped)
        self._conftest = None

    def _add(self, failures: list[Failure], stopped: str | None) -> None:
        found = self._found
        every = (*found.failures, *failures)
        self._found = replace(
            found,
            failures=every[:MAX_REPORTS],
            cut=found.cut or len(every) > MAX_REPORTS,
            stopped=found.stopped or stopped,
        )

    def summary(self) -> LogSummary:
        self._end_conftest()
        self._abandon()
        return replace(self._found, finished=()) if self._found.stopped else self._found
