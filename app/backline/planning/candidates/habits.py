"""What a repository's maintainers backport, learnt from what its lines took before."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from backline.git.commits import read_log
from backline.git.diffs import paths_between_each
from backline.git.sandbox import Sandbox
from backline.planning.backport.presence import MAX_HISTORY
from backline.planning.candidates.mainline import Entry, Index, first_parents, read_entries
from backline.planning.candidates.model import Example, Weight, fit
from backline.planning.candidates.traits import prior_weight, traits_of
from backline.planning.lines.branch_lookup import release_branches
from backline.planning.lines.branches import LineRules

_OLDER_LINES, _NEWER_LINES = 4, 2
#: How far back the default branch is read, and how many of those changes are learnt from.
_MAX_ENTRIES, _MAX_EXAMPLES = 3000, 1000
_PERIOD = 40
_DIGITS = re.compile(r"[0-9]{1,9}")


@dataclass(frozen=True)
class Habits:
    #: The lines that they were learnt from, with their tips.
    lines: dict[str, str] = field(default_factory=dict)
    weights: dict[str, Weight] = field(default_factory=dict)
    backported: int = 0
    seen: int = 0
    #: For a change, the lines with a commit that says it is a backport of it.
    taken_by: dict[str, list[str]] = field(default_factory=dict)

    def weight(self, trait: str) -> float:
        return self.weights[trait].value if trait in self.weights else prior_weight(trait)


def line_order(branch: str) -> list[int]:
    return [int(number) for number in _DIGITS.findall(branch)]


def nearby_lines(branch: str, branches: Collection[str], rules: LineRules) -> list[str]:
    """`branch` and its neighbours. A branch that is named like it, as `7-1-stable`, is a line."""
    shape = _DIGITS.sub("0", branch)
    alike = (name for name in branches if _DIGITS.sub("0", name) == shape)
    lines = sorted(sorted({branch, *alike, *release_branches(branches, rules)}), key=line_order)
    place = lines.index(branch)
    return lines[max(place - _OLDER_LINES, 0) : place + _NEWER_LINES + 1]


def learn(sandbox: Sandbox, source: str, lines: Mapping[str, str]) -> Habits:
    """`source` is the default branch's tip."""
    chains = {name: first_parents(sandbox, source, tip) for name, tip in lines.items()}
    entries = read_entries(sandbox, max(chains.values(), key=len)[:_MAX_ENTRIES])
    index, backported, taken_by = Index(entries), set[str](), defaultdict[str, set[str]](set)
    # A line that was cut from another shares most of its commits.
    likely_sources, declared_sources = cache(index.likely_sources), cache(index.declared_sources)
    for name, chain in chains.items():
        # Not `^source`: some projects merge their lines back into the default branch.
        before_fork = [f"^{chain[-1]}^@"] if chain else [f"^{source}"]
        since_fork = set(chain)
        for commit in read_log(sandbox, f"--max-count={MAX_HISTORY}", lines[name], *before_fork):
            backported |= since_fork & {entry.sha for entry in likely_sources(commit)}
            for entry in declared_sources(commit):
                taken_by[entry.sha].add(name)
    examples = _examples(sandbox, entries, backported)
    return Habits(
        dict(lines),
        fit(examples, prior_weight),
        sum(example.was_backported for example in examples),
        len(examples),
        {sha: sorted(names, key=line_order) for sha, names in taken_by.items()},
    )


def _examples(sandbox: Sandbox, entries: Sequence[Entry], backported: set[str]) -> list[Example]:
    """While nobody was backporting, a change that was left says nothing of their habits."""
    places = [place for place, entry in enumerate(entries) if entry.sha in backported]
    busy = {place // _PERIOD for place in places}
    span = range(places[0], places[-1] + 1) if places else ()
    chosen = [place for place in span if place // _PERIOD in busy][-_MAX_EXAMPLES:]
    paths = paths_between_each(sandbox, [entries[place].trees(sandbox) for place in chosen])
    return [
        Example(traits_of(entries[place], own), place // _PERIOD, entries[place].sha in backported)
        for place, own in zip(chosen, paths, strict=True)
    ]
