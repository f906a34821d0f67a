"""What a `/compat` command asks for. It is answered anew each time the pull request is rebuilt."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from backline.errors import InputError
from backline.features.compat.forecast import Answer, Outlook
from backline.julia.target import Target
from backline.planning.compat.findings import Kind, LinePlan, State
from backline.planning.compat.planner import Query
from backline.store.base import Json

_FILLERS = frozenset({"to", "on", "onto", "for", "with"})


@dataclass(frozen=True)
class Ask:
    by: str
    upstream: str | None = None
    julia: str | None = None
    move: bool = False
    needed: list[str | None] = field(default_factory=list)
    """For a command that names only the branch: the upstreams that were needed at the time."""

    @property
    def query(self) -> Query:
        return Query(Target.parse(self.upstream) if self.upstream else None, self.julia)

    @property
    def is_bare(self) -> bool:
        return self.upstream is None and self.julia is None

    def answers(self, outlook: Outlook, plan: LinePlan) -> list[Answer]:
        """Its findings that have edits, given the line's own `plan`."""
        if self.is_bare:
            return [Answer(f) for f in self.query.answers(plan) if f.upstream in self.needed]
        return [each for each in outlook.answers(plan, self.query) if each.finding.edits]

    def replaces(self, earlier: "Ask") -> bool:
        mine, theirs = (ask.query.upstream for ask in (self, earlier))
        if mine and theirs:
            return mine.name == theirs.name and self.julia == earlier.julia
        return self == earlier

    def could_have_become(self, stored: "Ask") -> bool:
        """A stored ask names its version, which the command may have left open."""
        target = self.query.upstream
        if target is None or not self.replaces(stored):
            return False
        return target.version is None or self.upstream == stored.upstream


def parse_ask(words: Sequence[str], by: str) -> tuple[str, Ask]:
    """The branch as it was typed, and the rest."""
    plain, julia, move = [], None, False
    rest = iter(words)
    for word in rest:
        option, has_value, value = word.lower().partition("=")
        if option == "--julia":
            if not (julia := value if has_value else next(rest, "")):
                raise InputError("--julia", "needs a version, such as 1.12")
        elif option == "--move" and not has_value:
            move = True
        elif word.startswith("-"):
            raise InputError(word, "is not an option of this command")
        elif word.lower() not in _FILLERS:
            plain.append(word)
    if not plain:
        raise InputError("/compat", "needs a branch")
    if len(plain) > 2:
        raise InputError(plain[2], "is one word too many; give one branch and one upstream")
    upstream = str(Target.parse(plain[1])) if len(plain) == 2 else None
    return plain[0], Ask(by, upstream, julia, move)


def command_for(branch: str, finding: Json) -> str | None:
    """The comment that asks for a finding, which is given as `Finding.as_json` gives it."""
    if not finding["edits"] or finding["state"] == State.BLOCKED:
        return None
    if finding["kind"] == Kind.UNINSTALLABLE and not finding["upstream"]:
        return f"/compat {branch} --julia {finding['julia'][-1]}"
    return f"/compat {branch} {finding['upstream']}@{finding['version']}"
