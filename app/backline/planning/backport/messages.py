"""Commit messages: what a backport's says, and what others' tell us.

Anybody can write one, so no pattern may scan the same run of characters from many starts.
"""

import re
from functools import lru_cache

_ORIGIN = "(cherry picked from commit "
_TRAILER = re.compile(r"[A-Za-z0-9-]+[ \t]*:")
_CI_MARKER = re.compile(
    r"\[(\s*(?:(?:skip|only)(?:[\s:-][^\[\]]{0,200}+)?|no[\s_-]ci|\w{1,40}[ _-]skip|skip_ci"
    r"|ci[ _-]skip[^\[\]]{0,200}+)\s*)\]",
    re.IGNORECASE,
)
_PICKED_FROM = re.compile(
    r"(?im)^(?:[^\S\n]|[>*(-])*+(?:cherry[ -]picked|backported) from(?: commit)? ([0-9a-f]{7,64})\b"
)
_DECLARED = re.compile(
    r"(?im)\[PR #(\d+)/\w+ backport(?=\])|(?:^|\] ?)backport(?:s| of| PR)? #(\d+)\b"
)
# GitHub's and GitLab's, which have the title in the body.
_TITLED_MERGE = re.compile(r"Merge pull request #|Merge branch '[^']+' into '")
_BORS_MERGE = re.compile(r"Merge #(\d{1,9})")
_GERRIT_MERGE = re.compile(r'Merge "(.+)"(?: into \S+)?')
# `[1.2]`, `[release-1.2]`, `[v1.x]` or `[Backport stable]`, but not `[ARM64]` or `[JIRA-12]`.
_LINE = (
    r"(?:v|(?:release|stable|maint\w{0,9}|lts)[-/_ ]v?)?\d{1,9}|[\w/-]{0,40}\d\.[\dx][\w./-]{0,40}"
)
_LINE_PREFIXES = re.compile(
    rf"(?i)(?:\s*+\[(?:{_LINE}|[^\]]{{0,99}}backport[^\]]{{0,99}})\]:?)++\s*+"
)


def defuse_ci_markers(text: str) -> str:
    """Reword whatever would make CI skip a message or title: `[skip ci]` becomes `(skip ci)`."""
    count = 1
    while count:
        text, count = _CI_MARKER.subn(r"(\1)", text)
    text = re.sub(r"(?i)\*\*\*NO_CI\*\*\*", "(no ci)", text)
    return re.sub(r"(?im)^skip-checks:[ \t]*true\b", "Source-Skipped-Checks: yes", text)


def backport_message(message: str, *sources: str) -> str:
    """`message` as `git cherry-pick -x` of each source would leave it, with CI markers defused."""
    lines = [line.rstrip(" \t\r") for line in defuse_ci_markers(message).split("\n")]
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
    gap = "\n" if _ends_in_trailers(text) else "\n\n"
    trailers = "".join(f"{origin_line(source)}\n" for source in sources)
    return f"{text}{gap}{trailers}".lstrip("\n")


def origin_line(source: str) -> str:
    return f"{_ORIGIN}{source})"


def origins(message: str) -> tuple[str, ...]:
    """The commits, perhaps abbreviated, that a message says it was picked from."""
    return tuple(sha.lower() for sha in _PICKED_FROM.findall(message))


def change_id(message: str) -> str | None:
    """What Gerrit calls a change on every branch. A squash of several changes has none."""
    found = set(re.findall(r"(?m)^Change-Id: (I[0-9a-f]{40})\b", message))
    return found.pop() if len(found) == 1 else None


def reverted_commits(message: str) -> tuple[str, ...]:
    return tuple(re.findall(r"This reverts commit\s+([0-9a-f]{7,64})\b", message))


def reverted_title(subject: str) -> str | None:
    found = re.search(r'(?:^|\] |: )Revert "(.*)"', subject)
    return title(found[1]) if found else None


def lists_revert_of(message: str, subject: str) -> bool:
    """Whether a squashed batch lists a commit and, last, its revert."""
    wanted, is_reverted = title(subject), False
    for entry in re.findall(r"(?m)^[*-] (.{1,500})", message):
        if title(entry) == wanted or entry.startswith(("Reapply ", 'Revert "Revert ')):
            is_reverted = is_reverted and wanted not in entry
        elif reverted_title(entry) == wanted:
            is_reverted = True
    return is_reverted


def lists_other_pulls(message: str, original: str) -> bool:
    """Whether it lists other pull requests than `original` does, as a squashed batch would."""
    entry = re.compile(r"(?m)^[*-] .{0,500}\(#(\d{1,9})\)[^\S\n]*$")
    known = {*entry.findall(original), str(pull_number(original.strip().partition("\n")[0]))}
    return not known.issuperset(entry.findall(message))


def headline(message: str) -> str:
    """Its subject; but for a merge, the title of what was merged, if the message has it."""
    subject, *body = [row.strip() for row in message.splitlines() if row.strip()] or [""]
    if quoted := _GERRIT_MERGE.fullmatch(subject):
        return quoted[1]
    if body and _BORS_MERGE.fullmatch(subject):
        return re.sub(r"^\d+: | r=\S* a=\S*$", "", body[0])
    return body[0] if body and _TITLED_MERGE.match(subject) else subject


def pull_number(subject: str) -> int | None:
    """The pull request that GitHub's wording of a squash or merge names."""
    found = re.match(r"Merge pull request #(\d{1,9})\b", subject)
    found = found or _BORS_MERGE.fullmatch(subject) or re.search(r"\(#(\d{1,9})\)$", subject)
    return int(found[1]) if found else None


def mentions_pull(message: str, number: int) -> bool:
    """Whether the subject, or an entry in a squashed batch's list, names the pull request."""
    if f"#{number}" not in message:
        return False
    subject = message.strip().partition("\n")[0]
    listed = rf"(?m)^[^\S\n]*[*-] .*\(#{number}\)|^(?i:backport(?:s| of)?) #{number}\b"
    # `other/repository#12` is not ours.
    return bool(re.search(rf"(?<![\w/])#{number}\b", subject) or re.search(listed, message))


def names_as_backport(message: str, number: int) -> bool:
    """Whether it says that it backports the pull request, and does not only mention it."""
    return any(str(number) in numbers for numbers in _DECLARED.findall(message))


def without_line_prefix(subject: str, branch: str = "") -> str:
    """Without the `[1.2]` that an earlier backport, perhaps to `branch`, put in front."""
    rest = subject.removeprefix(f"[{branch}] ") if branch else subject
    found = _LINE_PREFIXES.match(rest)
    return (rest[found.end() :] if found else rest) or subject


@lru_cache(maxsize=5000)
def title(subject: str) -> str:
    """A subject without what backporting adds: a `[1.2]` in front, pull numbers behind."""
    bare = re.sub(r"(?<!\s)\s*\(#\d+\)", "", defuse_ci_markers(subject))
    return " ".join(without_line_prefix(bare).split()).rstrip(".")


def _ends_in_trailers(text: str) -> bool:
    """git's rule: a last paragraph of trailers alone, or a quarter of them with one of git's."""
    paragraphs = [
        [line for line in paragraph.split("\n") if not line.startswith("#")]
        for paragraph in text.split("\n\n")
    ]
    body = [paragraph for paragraph in paragraphs if paragraph][1:]
    trailers = others = 0
    has_gits_own = in_trailer = False
    for line in body[-1] if body else ():
        if line[:1] in " \t" and in_trailer:
            continue
        is_gits_own = line.startswith(("Signed-off-by: ", _ORIGIN))
        in_trailer = is_gits_own or bool(_TRAILER.match(line))
        has_gits_own |= is_gits_own
        trailers += in_trailer
        others += not in_trailer
    return trailers > 0 and (others == 0 or (has_gits_own and trailers * 3 >= others))
