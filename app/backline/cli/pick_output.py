"""What `backline pick` prints. It has one `Backport` for each commit, each on top of the last."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict

from backline.cli.output import say
from backline.phrases import counted
from backline.planning.backport import by_hand
from backline.planning.backport.results import (
    Backport,
    Evidence,
    FileConflict,
    Outcome,
    Pick,
    Sign,
)

# Fields that make no sense for several commits together.
_PER_PICK = ("evidence", "via", "draft", "conflict_details")
_COLOURS = {Outcome.CONFLICT: "red", Outcome.RECONCILED: "yellow"}
_SIGNS = {
    Sign.ANCESTOR: "is this very commit",
    Sign.TRAILER: "records the same origin",
    Sign.AUTHORSHIP: "has the same author, date and subject",
    Sign.PULL_NUMBER: "names the same pull request",
    Sign.PATCH: "has the same patch",
}


def result_of(backports: Sequence[Backport]) -> str | None:
    """The last commit that was made: finished, a draft, or without the picks that conflict."""
    return next(filter(None, (each.commit or each.draft for each in reversed(backports))), None)


def as_json(backports: Sequence[Backport]) -> dict[str, object]:
    """For several commits, the fields describe them together, and `picks` each by itself."""
    if len(backports) == 1:
        return _fields(backports[0])
    whole, result = _together(backports), result_of(backports)
    fields = {name: value for name, value in _fields(whole).items() if name not in _PER_PICK}
    if whole.outcome is Outcome.CONFLICT and result:
        fields["draft" if any(each.draft for each in backports) else "partial"] = result
    picks = [{"source": each.picks[-1].source, **_fields(each)} for each in backports]
    return fields | {"picks": picks}


def report(backports: Sequence[Backport], into: str | None) -> None:
    whole, result = _together(backports), result_of(backports)
    for pick in whole.picks:
        _report_pick(pick)
    for change in whole.version_changes:
        say(f"This changes the version in {change.path} from {change.old} to {change.new}.")
    for manifest in whole.stale_manifests:
        julia = f" with Julia {manifest.julia}" if manifest.julia else ""
        say(f"{manifest.path} is stale: {manifest.reason}. Refresh it{julia}:")
        say(f"  {manifest.command}")
    stuck = [each for each in backports if each.outcome is Outcome.CONFLICT and not each.draft]
    if result:
        lacking = f", without {counted(len(stuck), 'commit')} that conflicted" if stuck else ""
        say(f"{f'Branch {into} is at' if into else 'The result is'} {result}{lacking}.")
    for backport in stuck:
        source = backport.picks[-1].source[:9]
        if len(backports) > 1:
            say(f"For {source}:", bold=True)
        branch = into if into and len(backports) == 1 else f"backport-{source}"
        _advise(backport, start=result or backport.onto, branch=branch)


def _together(backports: Sequence[Backport]) -> Backport:
    return Backport(
        backports[0].onto,
        tuple(pick for each in backports for pick in each.picks),
        tuple(dict.fromkeys(one for each in backports for one in each.prerequisites)),
        tuple({one.path: one for each in backports for one in each.stale_manifests}.values()),
        tuple(one for each in backports for one in each.version_changes),
        offers=tuple(dict.fromkeys(one for each in backports for one in each.offers)),
    )


def _fields(backport: Backport) -> dict[str, object]:
    """The four fields that are always present, plus any optional field that is not empty."""
    evidence = backport.picks[-1].evidence
    extras = {
        "review": [asdict(place) for place in backport.places],
        "warnings": [asdict(warning) for warning in backport.warnings],
        "via": backport.via and backport.via.commit,
        "conflict_details": [asdict(conflict) for conflict in backport.conflict_details],
        "offers": [{"option": each.option, "path": each.path} for each in backport.offers],
        "prerequisite_details": [asdict(each) for each in backport.prerequisites],
        "stale_manifests": [asdict(manifest) for manifest in backport.stale_manifests],
        "version_changes": [asdict(change) for change in backport.version_changes],
        "evidence": evidence and asdict(evidence),
        "draft": backport.draft,
    }
    return {
        "outcome": backport.outcome,
        "commit": backport.commit,
        "conflicts": backport.conflicts,
        "prerequisites": [prerequisite.commit for prerequisite in backport.prerequisites],
        **{name: value for name, value in extras.items() if value},
    }


def _report_pick(pick: Pick) -> None:
    colour = _COLOURS.get(pick.outcome, "green")
    say(f"{pick.outcome}: {pick.source[:9]} {pick.subject}", colour=colour, bold=True)
    if pick.evidence:
        say(f"  {_explain(pick.evidence)}")
    if pick.evidence and pick.outcome is not Outcome.ALREADY:
        say("  but the target does not have all of it now: check why")
    if pick.via:
        say(f"  picked from {pick.via.commit[:9]}, its backport to {pick.via.branch}")
    for conflict in pick.conflict_details:
        _report_conflict(conflict)
    for place in pick.places:
        say(f"  review {place.path}{f':{place.line}' if place.line else ''}: {place.detail}")
        _quote(place.diff)
    for warning in pick.warnings:
        say(f"  check {warning.file}: {warning.reason}", colour="yellow")


def _report_conflict(conflict: FileConflict) -> None:
    say(f"  conflict in {conflict.path}: {conflict.reason}")
    for hunk in conflict.hunks:
        say(f"    at line {hunk.line}:")
        _quote(hunk.text)
    if conflict.omitted:
        say(f"    {counted(conflict.omitted, 'place')} not shown")


def _quote(text: str) -> None:
    for line in text.split("\n")[:-1]:
        say(f"      {line}")


def _explain(evidence: Evidence) -> str:
    if evidence.commit is None:
        return "picking it would change nothing"
    return f"{evidence.commit[:9]} on the target {_SIGNS[evidence.sign]}"


def _advise(backport: Backport, *, start: str, branch: str) -> None:
    if backport.prerequisites:
        say("It applies after these, which the target lacks:")
        for prerequisite in backport.prerequisites:
            say(f"  {prerequisite.commit[:9]} {prerequisite.subject} ({prerequisite.size})")
        flags = " ".join(f"--with {one.commit[:12]}" for one in backport.prerequisites)
        say(f"To include them, add: {flags}")
    if backport.offers:
        flags = " ".join(f"{each.option} {shlex.quote(each.path)}" for each in backport.offers)
        say(f"The rest applies. To finish without merging those files, add: {flags}")
    say("To finish by hand:")
    for line in by_hand.commands(backport, start=start, branch=branch):
        say(f"  {line}")
