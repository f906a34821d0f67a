"""Running one git command: hardened, time-limited, and with credentials kept out of sight."""

import base64
import os
import re
import selectors
import signal
import subprocess
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

import git

from backline.errors import InputError

DEFAULT_TIMEOUT_SECONDS = 600.0
# The system counts a wait in milliseconds, in 32 bits.
_LONGEST_WAIT_SECONDS = 2_000_000

# These override the repository's and the operator's own configuration.
_HARDENED_CONFIG = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.attributesFile": os.devnull,
    "core.quotePath": "false",
    "log.showSignature": "false",
    "submodule.recurse": "false",
    "fetch.recurseSubmodules": "no",
    "push.recurseSubmodules": "no",
    "maintenance.auto": "false",
    "gc.auto": "0",
    # If we are killed, our timeout no longer applies. This ends a stalled, orphaned transfer.
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "300",
}
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TRACE_REDACT": "1",
    "LC_ALL": "C",
}
_USER_INFO = re.compile(r"(?<=://)[^/@\s]+@")


class GitError(Exception):
    """A git command failed. The message holds no credentials."""

    def __init__(self, subcommand: str, detail: str) -> None:
        super().__init__(subcommand, detail)
        self.subcommand = subcommand
        self.detail = detail

    def __str__(self) -> str:
        return f"git {self.subcommand} failed: {self.detail}"


class GitTimeoutError(GitError):
    @classmethod
    def after(cls, subcommand: str, seconds: float) -> Self:
        return cls(subcommand, f"no answer within {seconds:g} s")


@dataclass(frozen=True)
class Remote:
    """Where to fetch and push. The password reaches git through its environment alone."""

    url: str
    password: str | None = field(default=None, repr=False)
    user: str = "x-access-token"

    @classmethod
    def parse(cls, location: str) -> "Remote":
        """Lift `user:password@` out of an HTTP address, so that it stays out of argv."""
        try:
            parts = urlsplit(location)
        except ValueError:
            raise InputError(without_credentials(location), "is not a valid address") from None
        if parts.scheme not in ("http", "https") or parts.username is None:
            return cls(location)
        url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        return cls(url, unquote(parts.password or ""), unquote(parts.username))

    def config(self) -> dict[str, str]:
        if self.password is None:
            return {}
        basic = base64.b64encode(f"{self.user}:{self.password}".encode()).decode()
        return {
            f"http.{self.url}.extraHeader": f"Authorization: Basic {basic}",
            # An extra header would follow a redirect, and a helper might store what it sees.
            f"http.{self.url}.followRedirects": "false",
            "credential.helper": "",
        }


@dataclass(frozen=True)
class Output:
    status: int
    stdout: bytes
    stderr: str

    @property
    def text(self) -> str:
        return self.stdout.decode("utf-8", "surrogateescape").removesuffix("\n")


def without_credentials(text: str) -> str:
    return _USER_INFO.sub("", text)


def start_git(
    git_dir: Path | None,
    arguments: Sequence[str],
    *,
    config: Mapping[str, str] | None = None,
    environment: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> "git.Git.AutoInterrupt":
    """Start git in its own process group. It is stopped when the handle is dropped."""
    settings = {**_HARDENED_CONFIG, **(config or {})}
    env = {**_ENVIRONMENT, **(environment or {})}
    # The operator may pass settings of their own this way, such as a proxy.
    inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    for index, (key, value) in enumerate(settings.items(), inherited):
        env[f"GIT_CONFIG_KEY_{index}"], env[f"GIT_CONFIG_VALUE_{index}"] = key, value
    env["GIT_CONFIG_COUNT"] = str(inherited + len(settings))
    location = [f"--git-dir={git_dir}"] if git_dir else []
    runner = git.Git(cwd or git_dir)
    process: git.Git.AutoInterrupt = runner.execute(
        ["git", *location, *arguments],
        as_process=True,
        istream=subprocess.PIPE,
        env=env,
        start_new_session=True,
    )
    return process


def await_output(process: "git.Git.AutoInterrupt", subcommand: str, timeout: float) -> None:
    """Wait for output from a long-running git. Its earlier output must all have been read."""
    with selectors.PollSelector() as waiting:
        waiting.register(process.stdout, selectors.EVENT_READ)
        if not waiting.select(min(timeout, _LONGEST_WAIT_SECONDS)):
            raise GitTimeoutError.after(subcommand, timeout)


def run_git(
    git_dir: Path | None,
    arguments: Sequence[str],
    *,
    stdin: bytes = b"",
    accept: Collection[int] = (0,),
    config: Mapping[str, str] | None = None,
    environment: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT_SECONDS,
    cwd: Path | None = None,
) -> Output:
    """Run git to its end. An exit status outside `accept` raises `GitError`."""
    handle = start_git(git_dir, arguments, config=config, environment=environment, cwd=cwd)
    process = handle.proc
    assert process is not None
    try:
        stdout, stderr = process.communicate(stdin, min(timeout, _LONGEST_WAIT_SECONDS))
    except BaseException as error:
        # The whole group, or git's transport helpers would outlive it.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        if isinstance(error, subprocess.TimeoutExpired):
            raise GitTimeoutError.after(arguments[0], timeout) from None
        raise
    message = without_credentials(stderr.decode("utf-8", "replace").strip())
    if process.returncode == -signal.SIGXFSZ:
        message = "File size quota exceeded"
    if process.returncode not in accept:
        raise GitError(arguments[0], message or f"exit status {process.returncode}")
    return Output(process.returncode, stdout, message)
