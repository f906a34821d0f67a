"""Registrator's language: its command, its replies, and the registry pull requests it opens."""

import posixpath
import re
from dataclasses import dataclass
from typing import NamedTuple

from backline.errors import InputError

REGISTRATOR = "JuliaRegistrator"
RELAY_EVENT = "backline-register"
RELAY_LOGIN = "github-actions[bot]"

# The relay workflow holds the same pattern.
_SUBDIR = re.compile(r"(?!.*(?:^|/)\.\.?(?:/|$))[\w.+-]+(?:/[\w.+-]+)*")
_RELEASE_TAG = re.compile(r"(?:(\w+)-v|v?)([0-9]{1,9}(?:\.[0-9]{1,9}){2})(?:\+[0-9]{1,9})?")
_MENTION = re.compile(f"@{REGISTRATOR}", re.IGNORECASE)
_COMMAND = re.compile(rf'(?i:@{REGISTRATOR}) register(?:\(\)| subdir=("?)([^\s",]+)\1)?')
_SUCCESS = re.compile(
    r"Registration pull request (?:created|updated): "
    r"\[([\w.-]+/[\w.-]+)[/#](\d{1,9})\]\(([^\s)]+)\)"
)
# From AutoMerge's cron.jl, which matches these in any case and exempts no author.
NON_BLOCKING_MARKERS = ("[noblock]", "[no block]", "[merge approved]")
IGNORE_COMMENTS_LABEL = "Override AutoMerge: ignore blocking comments"

NO_RIGHTS_REPLY = "**Register Failed**"

# What Registrator, the registry and TagBot act on. They search raw text, even in code spans.
KEYWORDS = re.compile(
    r"(?i)@(?=\w)|<(?=!--)|--(?=>)|(?:subdir|branch|target)(?=\s*=)|notes(?=:)"
    r"|(?:commit|tree|repo|repository|subdirectory|version|uuid|package|by)(?=:)"
)
TRIGGER = re.compile(r"(?i)@(?=JuliaRegistrator)")


@dataclass(frozen=True)
class Registration:
    """One version of one package. Plain values, so that it can be stored."""

    name: str
    uuid: str
    version: str
    folder: str
    """`.` for the root."""
    tree: str
    notes: str = ""
    expects_tag: bool = True

    @property
    def command(self) -> str:
        """The first line of `comment`."""
        if not can_name(self.folder):
            raise InputError(self.folder, "cannot be named in a Registrator command")
        subdir = "" if self.folder == "." else f' subdir="{self.folder}"'
        return f"@{REGISTRATOR} register{subdir}"

    @property
    def comment(self) -> str:
        notes = self.safe_notes
        return f"{self.command}\n\nRelease notes:\n\n{notes}" if notes else self.command

    @property
    def safe_notes(self) -> str:
        """`Notes.markdown` needs none of this, but notes may come from elsewhere."""
        unmentioned = _MENTION.sub(lambda found: f"@\u200b{found[0][1:]}", self.notes.strip())
        return re.sub(r"`{4,}", "```", unmentioned).replace("<!--", "<\u200b!--")

    @property
    def pull_titles(self) -> tuple[str, ...]:
        return tuple(f"New {kind}: {self.name} v{self.version}" for kind in ("version", "package"))

    @property
    def pull_branch(self) -> str:
        """The start of the registry branch's name. A digest of the repository's URL follows."""
        return f"registrator-{self.name.lower()}-{self.uuid[:8]}-v{self.version}-"


class PullLink(NamedTuple):
    repository: str
    """Such as "JuliaRegistries/General"."""
    number: int
    url: str


def can_name(folder: str) -> bool:
    return folder == "." or (len(folder) <= 255 and bool(_SUBDIR.fullmatch(folder)))


def tag_names(name: str, folder: str, version: str) -> tuple[str, ...]:
    """TagBot's first, then the one that Registrator suggests."""
    prefixes = [""] if folder == "." else [f"{name}-", f"{posixpath.basename(folder)}-"]
    return tuple(dict.fromkeys(f"{prefix}v{version}" for prefix in prefixes))


def parse_tag(tag: str) -> tuple[str | None, tuple[int, ...]] | None:
    """The subpackage, if any, and the version that a release's tag names. No prerelease counts."""
    match = _RELEASE_TAG.fullmatch(tag)
    return (match[1], tuple(map(int, match[2].split(".")))) if match else None


def mentions_registrator(body: str) -> bool:
    return bool(_MENTION.search(body))


def requested_folder(body: str) -> str | None:
    """By the whole first line, as the root's command is a prefix of every other."""
    found = _COMMAND.fullmatch(body.strip().partition("\n")[0].strip())
    return (found[2] or ".") if found else None


def linked_pull(reply: str) -> PullLink | None:
    """None for any reply but a success."""
    found = _SUCCESS.match(reply.lstrip())
    return PullLink(found[1], int(found[2]), found[3]) if found else None


def stated_commit(pull_body: str) -> str | None:
    fields = pull_body.partition("<!-- BEGIN RELEASE NOTES -->")[0]
    found = re.search(r"(?m)^- Commit: ([0-9a-f]{40})\b", fields)
    return found[1] if found else None
